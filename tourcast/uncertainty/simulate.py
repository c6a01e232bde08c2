"""Joint sample paths, so that totals, years and targets respect correlation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tourcast.core.arrays import Array, blocks, has_values, ratio
from tourcast.core.fingerprint import derive_seed
from tourcast.core.parallel import side_by_side
from tourcast.core.paths import Paths
from tourcast.uncertainty.spread import ALTERNATIVE_CHANCE, DEGREES_OF_FREEDOM, Spread, moved

_VALUES_PER_BLOCK = 500_000
_VALUES_IN_ALL = 4_000_000
_FEWEST_PATHS, _MOST_PATHS = 500, 4000
_SHARED_DOUBT = 0.25, 0.75
"""The part of its variance that all series share: at first, and ten years on."""


def path_count(values: int) -> int:
    """How many paths to draw of so many series or totals × periods."""
    return int(np.clip(_VALUES_IN_ALL // values, _FEWEST_PATHS, _MOST_PATHS)) // 2 * 2


def simulate(
    centre: Paths, spread: Spread, years: Sequence[slice], per_year: int, count: int, seed: int
) -> Iterator[Paths]:
    """Blocks of paths round `centre`, whose one path is the forecast. The draws depend only on the seed and the
    shapes, so a what-if gets the same ones as its baseline."""
    points = np.nan_to_num(centre.draws[..., 0])  # a gap must spoil only the totals that hold it
    now, horizon, half = centre.actuals.shape[1], points.shape[1], count // 2
    random = np.random.default_rng(derive_seed(seed, "paths"))
    heavy_tail = np.sqrt(DEGREES_OF_FREEDOM / random.chisquare(DEGREES_OF_FREEDOM, half)).astype(np.float32)
    own_seed, normals = derive_seed(seed, "series"), random.standard_normal(1 << 16, dtype=np.float32)
    shared_doubt = random.standard_normal(half, dtype=np.float32)
    factors = np.random.default_rng(derive_seed(seed, "factors")).standard_normal(
        (spread.loadings.shape[1], horizon * half), dtype=np.float32
    )
    shared = np.interp(np.arange(horizon) / per_year, (0, 10), _SHARED_DOUBT).astype(np.float32)[:, None]
    whole_years = [slice(span.start - now, span.stop - now) for span in years if span.start >= now]

    def block(rows: slice) -> Paths:
        random = np.random.Generator(np.random.SFC64([own_seed, rows.start]))
        loadings = spread.loadings[rows].astype(np.float32)
        own_share = np.sqrt(np.maximum(1 - np.square(loadings).sum(axis=1, keepdims=True), 0))
        # Picking among normal draws is five times as fast as making new ones.
        draws = normals.take(random.integers(normals.size, size=(len(loadings), horizon * half), dtype=np.uint16))
        draws *= own_share
        draws += loadings @ factors
        draws = draws.reshape(-1, horizon, half)
        surprise, lasting, doubt = (
            each[rows, :, None].astype(np.float32) for each in (spread.surprise, spread.lasting, spread.doubt)
        )
        own_doubt = random.standard_normal((len(loadings), 1, half), dtype=np.float32)
        errors = draws * lasting
        for step in range(1, horizon):  # quicker than cumsum along a middle axis
            errors[:, step] += errors[:, step - 1]
        errors += doubt * (np.sqrt(shared) * shared_doubt + np.sqrt(1 - shared) * own_doubt)
        noise = draws * (surprise - lasting)
        noise *= heavy_tail
        inflation = _within_years(noise, points[rows] * (surprise[..., 0] > 0), whole_years)
        errors *= heavy_tail
        errors += noise
        # Each draw comes with its mirror image, which halves the cost and centres the paths.
        errors = np.concatenate([errors, -errors], axis=-1)
        for year, own in inflation:
            errors[:, year] -= np.tile(own, 2)
        start, offset = (each[rows, :, None].astype(np.float32) for each in (points, spread.offset))
        values = moved(start, errors, offset, spread.measure)
        for row in np.flatnonzero(has_values(spread.alternative[rows])):
            paths = random.random(count) < ALTERNATIVE_CHANCE
            other = np.where(np.isnan(spread.alternative[rows][row]), points[rows][row], spread.alternative[rows][row])
            values[row][:, paths] = moved(other[:, None], errors[row][:, paths], offset[row], spread.measure)
        for at in np.flatnonzero((rows.start <= spread.lumpy) & (spread.lumpy < rows.stop)):
            row, lumps = spread.lumpy[at], spread.lumps[at][~np.isnan(spread.lumps[at])]
            unsure = spread.surprise[row] > 0
            drawn = points[row, unsure, None] * random.choice(lumps, (unsure.sum(), count))
            values[row - rows.start, unsure] = drawn * np.exp(
                random.standard_normal(count) * lumps.std() / len(lumps) ** 0.5
            )
        return replace(centre.select(rows), draws=values)

    return side_by_side(block, blocks(len(points), max(1, _VALUES_PER_BLOCK // (2 * half * horizon))))


def _within_years(noise: Array, points: Array, years: Sequence[slice]) -> list[tuple[slice, Array]]:
    """What a whole year's sum can do is all in the wander, so noise may only move visitors between its periods. This
    takes each year's mean out of `noise`, and gives what is left to subtract: noise in logarithms raises a sum."""
    inflation = []
    for year in years:
        shares = ratio(points[:, year], points[:, year].sum(axis=1, keepdims=True), otherwise=0).astype(np.float32)
        is_forecast = True if shares.all() else shares[..., None] > 0
        noise[:, year] -= shares[:, None] @ noise[:, year] * is_forecast
        inflation.append((year, np.log1p(shares[:, None] @ np.square(noise[:, year]) / 2) * is_forecast))
    return inflation

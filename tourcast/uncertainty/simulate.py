"""Joint sample paths, so that totals, years and targets respect correlation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tourcast.core.arrays import blocks
from tourcast.core.fingerprint import derive_seed
from tourcast.core.paths import Paths
from tourcast.uncertainty.spread import DEGREES_OF_FREEDOM, Spread, moved

_VALUES_PER_BLOCK = 500_000
_VALUES_IN_ALL = 4_000_000
_FEWEST_PATHS, _MOST_PATHS = 500, 4000
_SHARED_DOUBT = 0.5  # of the variance: markets tend to recover fast, or slowly, together


def path_count(values: int) -> int:
    """How many paths to draw of so many series or totals × periods."""
    return int(np.clip(_VALUES_IN_ALL // values, _FEWEST_PATHS, _MOST_PATHS)) // 2 * 2


def simulate(centre: Paths, spread: Spread, count: int, seed: int) -> Iterator[Paths]:
    """Blocks of paths round `centre`, whose one path is the forecast. The draws depend only on the seed and the
    shapes, so a what-if gets the same ones as its baseline."""
    points = centre.draws[..., 0]
    horizon, half = points.shape[1], count // 2
    random = np.random.default_rng(derive_seed(seed, "paths"))
    heavy_tail = np.sqrt(DEGREES_OF_FREEDOM / random.chisquare(DEGREES_OF_FREEDOM, half)).astype(np.float32)
    shared_doubt = random.standard_normal(half, dtype=np.float32)
    factors = np.random.default_rng(derive_seed(seed, "factors")).standard_normal(
        (spread.loadings.shape[1], horizon * half), dtype=np.float32
    )
    over_time = np.linalg.cholesky(spread.over_time).astype(np.float32)
    for rows in blocks(len(points), max(1, _VALUES_PER_BLOCK // (2 * half * horizon))):
        loadings = spread.loadings[rows].astype(np.float32)
        own_share = np.sqrt(np.maximum(1 - np.square(loadings).sum(axis=1, keepdims=True), 0))
        draws = loadings @ factors + own_share * random.standard_normal(
            (len(loadings), horizon * half), dtype=np.float32
        )
        errors = over_time @ draws.reshape(-1, horizon, half) * spread.scale[rows, :, None].astype(np.float32)
        own_doubt = random.standard_normal((len(loadings), 1, half), dtype=np.float32)
        if spread.doubt[rows].any():
            recovery = _SHARED_DOUBT**0.5 * shared_doubt + (1 - _SHARED_DOUBT) ** 0.5 * own_doubt
            errors += spread.doubt[rows, :, None].astype(np.float32) * recovery
        errors *= heavy_tail
        # Each draw comes with its mirror image, which halves the cost and centres the paths.
        errors = np.concatenate([errors, -errors], axis=-1)
        start, offset = (each[rows, :, None].astype(np.float32) for each in (points, spread.offset))
        yield replace(centre.select(rows), draws=moved(start, errors, offset, spread.measure))

"""SMOGN, written from Branco, Torgo and Ribeiro (2017), "SMOGN: a pre-processing approach for imbalanced
regression". Every new row of a bin is made in one pass over arrays."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array, blocks, ratio
from tourcast.core.notices import Notice
from tourcast.core.settings import Many, Settings

_WHISKER = 1.5
_DISTANCES_AT_ONCE = 2_000_000

NOTHING_RARE = Notice.of("nothing_to_augment")


class Smogn(Settings):
    """Adds synthetic training rows where the target's values are rare: between a rare row and a near
    neighbour, or, when the neighbour is far, as the row with a little noise."""

    kind: Literal["smogn"] = "smogn"
    k: Many[Annotated[int, Field(ge=1, le=100)]] = Field(
        (5,), min_length=1, max_length=10, description="How many neighbours. Each `k` of a list adds its own rows."
    )
    threshold: float = Field(0.5, gt=0, lt=1, description="The relevance, from 0 to 1, above which a value is rare.")
    noise: float = Field(0.02, ge=0, le=1, description="The most noise, in standard deviations.")
    undersample: bool = Field(False, description="Also drop common rows, so that the table keeps about its size.")

    def shortfalls(self, target: Array) -> list[tuple[Array, int]]:
        """Each run of rare or of common values, as its rows and how many it should gain (or lose) for all runs
        to be of one size. Empty if there is nothing to add."""
        if not target.size:
            return []
        order = np.argsort(target, kind="stable")
        rare = relevance(target)[order] >= self.threshold
        starts = np.flatnonzero(np.diff(rare)) + 1
        size = target.size // (starts.size + 1)
        changes = [
            (rows, max(size - rows.size, 0) * (rows.size > 1) if is_rare else min(size - rows.size, 0))
            for rows, is_rare in zip(np.split(order, starts), rare[np.r_[0, starts]], strict=True)
        ]
        return changes if any(change > 0 for _, change in changes) else []

    def resample(self, x: Array, y: Array, categorical: Array, seed: int) -> tuple[Array, Array]:
        """The rows that are kept, then the new ones. A `categorical` column only takes values that it has."""
        random = np.random.default_rng(seed)
        kept, made = np.ones(y.size, dtype=bool), []
        for rows, change in self.shortfalls(y):
            if change > 0:
                rare = _RareRows(x[rows], y[rows], categorical, max(self.k))
                made += [rare.synthetic(change, k, self.noise, random) for k in self.k]
            elif self.undersample:
                kept[random.choice(rows, -change, replace=False)] = False
        joined = np.vstack([np.column_stack([x, y])[kept], *made])
        return joined[:, :-1], joined[:, -1]

    def cost(self, rows: float) -> tuple[float, float]:
        """Roughly how many rows there are afterwards, and the seconds: every pair of rare rows is compared."""
        return rows * (1 + len(self.k) / 3), 4e-10 * rows**2


def relevance(target: Array) -> Array:
    """Ribeiro's box-plot rule: 0 at the median, rising as a cubic to 1 at a whisker that has outliers beyond it."""
    lower, middle, upper = np.quantile(target, [0.25, 0.5, 0.75])
    reach = _WHISKER * (upper - lower)
    usual = target[(lower - reach <= target) & (target <= upper + reach)]
    share = np.zeros(target.size)
    for whisker, side in ((usual.min(), target < middle), (usual.max(), target > middle)):
        distance = np.abs(target[side] - middle)
        if (distance > abs(whisker - middle)).any():
            share[side] = np.minimum(ratio(distance, abs(whisker - middle), otherwise=1), 1)
    return share * share * (3 - 2 * share)


class _RareRows:
    """One run of rare values. Distances are HEOM: numbers by their range, and 1 for a category that differs."""

    def __init__(self, x: Array, y: Array, categorical: Array, most_neighbours: int) -> None:
        self.rows = np.column_stack([x, y])
        self.categorical = np.r_[categorical, False].astype(bool)
        self.points = np.where(categorical, x, ratio(x - x.min(axis=0), np.ptp(x, axis=0), otherwise=0))
        self.neighbours = np.empty((y.size, min(most_neighbours, y.size - 1)), dtype=int)
        self.safe = np.empty(y.size)
        """Half the median distance to the others: a neighbour within it is safe to interpolate with."""
        for block in blocks(y.size, max(_DISTANCES_AT_ONCE // y.size, 1)):
            distances = self._distance(self.points[block, None], self.points)
            distances[np.arange(len(distances)), np.arange(block.start, block.stop)] = np.inf
            ordered = np.sort(distances, axis=1)[:, :-1]
            self.safe[block] = (ordered[:, (y.size - 2) // 2] + ordered[:, (y.size - 1) // 2]) / 4
            nearest = np.argpartition(distances, self.neighbours.shape[1] - 1)[:, : self.neighbours.shape[1]]
            ranks = np.argsort(np.take_along_axis(distances, nearest, 1), kind="stable")
            self.neighbours[block] = np.take_along_axis(nearest, ranks, 1)

    def synthetic(self, count: int, k: int, noise: float, random: np.random.Generator) -> Array:
        seeds = np.resize(random.permutation(len(self.rows)), count)
        others = self.neighbours[seeds, random.integers(min(k, self.neighbours.shape[1]), size=count)]
        near = self._distance(self.points[seeds], self.points[others]) < self.safe[seeds]
        return np.where(near[:, None], self._between(seeds, others, random), self._around(seeds, noise, random))

    def _between(self, seeds: Array, others: Array, random: np.random.Generator) -> Array:
        """SmoteR: the new target is the mean of the two, weighted by how near the new row is to each."""
        share = np.where(
            self.categorical, random.integers(2, size=self.rows[seeds].shape), random.random((seeds.size, 1))
        )
        point = (1 - share[:, :-1]) * self.points[seeds] + share[:, :-1] * self.points[others]
        to_seed, to_other = self._distance(point, self.points[seeds]), self._distance(point, self.points[others])
        share[:, -1] = ratio(to_seed, to_seed + to_other, otherwise=0.5)
        return (1 - share) * self.rows[seeds] + share * self.rows[others]

    def _around(self, seeds: Array, noise: float, random: np.random.Generator) -> Array:
        """Gaussian noise within the run's range; categories are drawn by their frequency in it."""
        shape = self.rows[seeds].shape
        size = np.minimum(self.safe[seeds], noise)[:, None] * self.rows.std(axis=0)
        moved = np.clip(self.rows[seeds] + size * random.normal(size=shape), self.rows.min(0), self.rows.max(0))
        drawn = np.take_along_axis(self.rows, random.integers(len(self.rows), size=shape), 0)
        return np.where(self.categorical, drawn, moved)

    def _distance(self, one: Array, other: Array) -> Array:
        total = np.zeros(np.broadcast_shapes(one.shape, other.shape)[:-1])
        for column, is_category in enumerate(self.categorical[:-1]):
            a, b = one[..., column], other[..., column]
            total += a != b if is_category else np.square(a - b)
        return np.sqrt(total)

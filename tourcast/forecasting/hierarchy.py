"""Totals over crossed and nested keys."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from tourcast.core.arrays import carry_both_ways, carry_by_season, mean, padded, ratio
from tourcast.core.panel import TOTAL, Array, Panel


def levels_of(totals: bool | tuple[tuple[str, ...], ...], keys: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """The keys kept at each level that `series.totals` asks for, the grand total first."""
    every = [kept for size in range(len(keys)) for kept in combinations(keys, size)]
    if isinstance(totals, bool):
        return tuple(every) if totals else ()
    return tuple(kept for kept in every if set(kept) in map(set, totals))


@dataclass(frozen=True)
class Hierarchy:
    """Which series each total holds. Arrays over *nodes* have the totals first, then the series."""

    keys: tuple[tuple[str, ...], ...]
    parents: Array
    """Level × series: the total that holds the series."""

    @classmethod
    def of(cls, panel: Panel, levels: tuple[tuple[str, ...], ...]) -> Self:
        index: dict[tuple[str, ...], int] = {}
        parents = np.empty((len(levels), panel.n_series), dtype=int)
        for row, kept in enumerate(levels):
            summed = [name not in kept for name in panel.key_names]
            keys = [tuple(TOTAL if s else part for s, part in zip(summed, key, strict=True)) for key in panel.keys]
            index |= {key: len(index) + position for position, key in enumerate(sorted(set(keys)))}
            parents[row] = [index[key] for key in keys]
        return cls(tuple(index), parents)

    def totals(self, values: Array, weights: Array | None = None) -> Array:
        """Sums, or weighted means, over the first axis. A total with a missing part is missing."""
        if weights is not None:
            return ratio(self.totals(values * weights), self.totals(weights))
        sums = np.zeros((len(self.keys), *values.shape[1:]))
        for parent in self.parents:
            order = parent.argsort(kind="stable")
            totals, starts = np.unique(parent[order], return_index=True)
            sums[totals] = np.add.reduceat(values[order], starts, axis=0)
        return sums

    def with_totals(self, values: Array, weights: Array | None = None) -> Array:
        return np.concatenate([self.totals(values, weights), values])


def weights_through(panel: Panel, horizon: int) -> Array | None:
    """Series × (past + horizon): what a rate is averaged by, or None for a count. A period with no weight
    takes that of the same season a year before."""
    if not panel.is_rate:
        return None
    if panel.weights is None:
        return np.ones((panel.n_series, panel.n_periods + horizon))
    weights = carry_by_season(padded(panel.weights, after=horizon), panel.per_year, carry_both_ways)
    return np.where(np.isnan(weights), mean(weights)[:, None], weights)


def over_span(values: Array, weights: Array | None) -> Array:
    """Several periods as one, along the second axis: a sum, or for a rate a weighted mean."""
    return values.sum(axis=1) if weights is None else ratio((values * weights).sum(axis=1), weights.sum(axis=1))

"""Totals over crossed and nested keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, carry_both_ways, carry_by_season, mean, padded
from tourcast.core.measure import aggregated
from tourcast.core.panel import TOTAL, Panel
from tourcast.core.paths import Paths

_WORTH_A_LOOP = 2000  # values in each total, from which `reduceat` is the slower way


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
            columns = zip(panel.key_names, zip(*panel.keys, strict=True), strict=True)
            keys = list(zip(*(own if name in kept else (TOTAL,) * len(own) for name, own in columns), strict=True))
            index |= {key: len(index) + position for position, key in enumerate(sorted(set(keys)))}
            parents[row] = [index[key] for key in keys]
        return cls(tuple(index), parents)

    def totals(self, values: Array, weights: Array | None = None) -> Array:
        """Sums, or weighted means, over the first axis. A total with a missing part is missing."""
        return aggregated(values, weights, self._sums)

    def _sums(self, values: Array) -> Array:
        sums = np.zeros((len(self.keys), *values.shape[1:]))
        for parent in self.parents:
            order = parent.argsort(kind="stable")
            totals, starts = np.unique(parent[order], return_index=True)
            if values.size < _WORTH_A_LOOP * len(totals):
                sums[totals] = np.add.reduceat(values[order], starts, axis=0)
                continue
            for total, rows in zip(totals, np.split(order, starts[1:]), strict=True):
                sums[total] = values[rows].sum(axis=0)
        return sums

    def wholly_in(self, series: Array) -> Array:
        """The nodes that hold only series of this mask."""
        return self.with_totals(1.0 * ~series) == 0

    def with_groups(self, groups: Sequence[Array]) -> "Hierarchy":
        """With one more total for each mask of series, and a last one, unused, for those that a mask leaves out."""
        count = len(self.keys)
        parents = [np.where(mask, count + index, count + len(groups)) for index, mask in enumerate(groups)]
        return Hierarchy(
            self.keys + ((),) * (len(groups) + bool(groups)), np.vstack([self.parents, *parents]).astype(int)
        )

    def of_forecast(self, series: Paths) -> Paths:
        """The totals of all the series, which are given as one block."""
        weights = None if series.weights is None else self.totals(series.weights)
        before = None if series.weights is None else series.weights[:, : series.actuals.shape[1]]
        draws = self.totals(series.draws, series.future_weights)
        return Paths(slice(0, len(self.keys)), self.totals(series.actuals, before), draws, weights, series.measure)

    def add_to(self, sums: Array, wanted: slice, block: Paths) -> None:
        """Add one block of series to the paths of the `wanted` totals. A rate is added times its weight."""
        parents = self.parents[:, block.rows]
        touched = np.unique(parents[(wanted.start <= parents) & (parents < wanted.stop)])
        holds = (parents[:, None] == touched[:, None]).any(axis=0).astype(np.float32)
        parts = block.draws if block.future_weights is None else block.draws * block.future_weights
        sums[touched - wanted.start] += np.tensordot(holds, parts, 1)

    def with_totals(self, values: Array, weights: Array | None = None) -> Array:
        return np.concatenate([self.totals(values, weights), values])


def weights_through(panel: Panel, horizon: int) -> Array | None:
    """Series × (past + horizon): what a rate is averaged by, or None for a count. A period with no weight
    takes that of the same season a year before."""
    if not panel.measure.is_rate:
        return None
    if panel.weights is None:
        return np.ones((panel.n_series, panel.n_periods + horizon))
    weights = carry_by_season(padded(panel.weights, after=horizon), panel.timeline.season_length, carry_both_ways)
    return np.where(np.isnan(weights), mean(weights)[:, None], weights)

"""From a prediction to what is published: totals, years, intervals and targets, after any adjustments."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tourcast.aggregate.targets import Target
from tourcast.aggregate.totals import Hierarchy, weights_through
from tourcast.core.arrays import Array, blocks
from tourcast.core.panel import Panel
from tourcast.core.paths import Paths, bounds_of
from tourcast.uncertainty.simulate import path_count, simulate
from tourcast.uncertainty.spread import Spread


@dataclass(frozen=True)
class Bands:
    point: Array
    """Node × period."""
    lower: Array
    """Level × node × period."""
    upper: Array


@dataclass(frozen=True)
class Projection:
    """Arrays are over nodes: the totals, then the series."""

    periods: Bands
    years: Bands
    """The years that the forecast completes: actuals where there are any, then the forecast."""
    targets: list[dict[str, Any]]

    @classmethod
    def from_output(cls, output: Mapping[str, Any]) -> Self:
        return cls(**{**output, "periods": Bands(**output["periods"]), "years": Bands(**output["years"])})


_TOTAL_VALUES_HELD = 40_000_000  # more totals than fit in this many draws take further passes over the same paths


def project(
    panel: Panel,
    points: Array,
    spread: Spread,
    factor: Array,
    hierarchy: Hierarchy,
    levels: tuple[float, ...],
    targets: tuple[Target, ...],
    seed: int,
) -> Projection:
    """`factor` (series × horizon) multiplies the points and every path."""
    horizon, n_totals, timeline = points.shape[1], len(hierarchy.keys), panel.timeline
    years = timeline.spans(timeline.years_completed(horizon))
    count = path_count(max(panel.n_series, n_totals) * horizon)
    unadjusted = Paths(
        slice(0, panel.n_series), panel.values, points[..., None], weights_through(panel, horizon), panel.measure
    )
    series = unadjusted.times(factor)
    series_years = np.empty((2, len(levels), panel.n_series, len(years)))

    def simulated() -> Iterator[Paths]:
        for block in simulate(unadjusted, spread, count, seed):
            block = block.times(factor[block.rows])
            series_years[:, :, block.rows] = bounds_of(block.over(years), levels)
            yield block

    groups = hierarchy.with_groups([panel.matching(target.where) for target in targets])
    totals = groups.of_forecast(series)
    total_periods, total_years = (np.empty((2, len(levels), len(groups.keys), size)) for size in (horizon, len(years)))
    assessed = []
    for rows in blocks(len(groups.keys), max(_TOTAL_VALUES_HELD // (horizon * count), 1)):
        paths = groups.of_paths(totals.select(rows), simulated(), count)
        total_periods[:, :, rows], total_years[:, :, rows] = (
            bounds_of(each, levels) for each in (paths.draws, paths.over(years))
        )
        for row in range(max(rows.start, n_totals), min(rows.stop, n_totals + len(targets))):
            own = paths.select(slice(row - rows.start, row - rows.start + 1))
            assessed.append(targets[row - n_totals].assess(timeline, totals.select(slice(row, row + 1)), own))
    if years and not groups.keys:
        deque(simulated(), maxlen=0)

    shown = totals.select(slice(0, n_totals))
    series_periods = panel.measure.bounded(
        np.array([spread.bounds(points, level) for level in levels]).swapaxes(0, 1) * factor
    )
    return Projection(
        periods=_bands([shown.draws, series.draws], [total_periods[:, :, :n_totals], series_periods]),
        years=_bands([shown.over(years), series.over(years)], [total_years[:, :, :n_totals], series_years]),
        targets=assessed,
    )


def _bands(points: list[Array], bounds: list[Array]) -> Bands:
    point, (lower, upper) = np.concatenate(points)[..., 0], np.concatenate(bounds, axis=2)
    return Bands(point, np.minimum(lower, point), np.maximum(upper, point))

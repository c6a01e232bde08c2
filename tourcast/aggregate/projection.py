"""From a prediction to what is published: totals, years, intervals and targets, after any adjustments."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np

from tourcast.aggregate.targets import Target
from tourcast.aggregate.totals import Hierarchy, weights_through
from tourcast.core.arrays import Array, blocks, latest_seen, ratio
from tourcast.core.panel import Panel
from tourcast.core.paths import Paths, bounds_of
from tourcast.core.timeline import Timeline
from tourcast.effects.roster import Roster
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


def years_of(roster: Roster, horizon: int) -> Timeline:
    """The years that a forecast completes, together with the estimates of values that are late."""
    timeline, late = roster.panel.timeline, roster.panel.n_periods - roster.known_until()
    return timeline.between(timeline.start, timeline.stop - late).years_completed(late + horizon)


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
    roster, horizon, n_totals = Roster.of(panel), points.shape[1], len(hierarchy.keys)
    years = panel.timeline.spans(years_of(roster, horizon))
    series_periods = panel.measure.bounded(
        np.array([spread.bounds(points, level) for level in levels]).swapaxes(0, 1) * factor
    )

    # Late values are uncertain too, so the paths start with the first of them.
    late = panel.n_periods - roster.known_until()
    unadjusted = _centre(roster, points, panel.n_periods - late)
    spread = spread.after_estimates(roster.late[:, panel.n_periods - late :])
    factor = np.hstack([np.ones((panel.n_series, late)), factor])
    series = unadjusted.times(factor)
    picked = [panel.matching(target.where) for target in targets]
    for series_picked, (old, new) in product(picked, roster.renamed.items()):
        series_picked[new] |= series_picked[old]
    groups = hierarchy.with_groups(picked)
    totals = groups.of_forecast(series)
    count = path_count(max(panel.n_series, n_totals) * horizon)
    series_year_points, total_year_points = series.over(years), totals.over(years)
    series_years = np.empty((2, len(levels), panel.n_series, len(years)))

    def simulated() -> Iterator[Paths]:
        for block in simulate(unadjusted, spread, years, panel.per_year, count, seed):
            block = block.times(factor[block.rows] * ~roster.ended[block.rows, None])
            series_years[:, :, block.rows] = _round(series_year_points[block.rows], block.over(years), levels)
            yield block

    total_periods, total_years = (np.empty((2, len(levels), len(groups.keys), size)) for size in (horizon, len(years)))
    assessed = []
    for rows in blocks(len(groups.keys), max(_TOTAL_VALUES_HELD // (horizon * count), 1)):
        paths = groups.of_paths(totals.select(rows), simulated(), count)
        total_periods[:, :, rows] = bounds_of(paths.draws[:, late:], levels)
        total_years[:, :, rows] = _round(total_year_points[rows], paths.over(years), levels)
        for row in range(max(rows.start, n_totals), min(rows.stop, n_totals + len(targets))):
            known = panel.timeline.between(panel.start, panel.start + roster.known_until(picked[row - n_totals]))
            own = paths.select(slice(row - rows.start, row - rows.start + 1))
            assessed.append(targets[row - n_totals].assess(known, totals.select(slice(row, row + 1)), own))
    if years and not groups.keys:
        deque(simulated(), maxlen=0)

    shown, ended = totals.select(slice(0, n_totals)), hierarchy.wholly_in(roster.ended)
    return Projection(
        periods=_bands(
            [shown.draws[:, late:], series.draws[:, late:]], [total_periods[:, :, :n_totals], series_periods], ended
        ),
        years=_bands(
            [total_year_points[:n_totals], series_year_points],
            [panel.measure.bounded(each) for each in (total_years[:, :, :n_totals], series_years)],
            ended,
        ),
        targets=assessed,
    )


def _centre(roster: Roster, points: Array, now: int) -> Paths:
    """The forecast as one path from the position `now` on. A renamed series counts under its new name throughout."""
    panel = roster.panel
    line, weights = np.hstack([roster.completed, points]), weights_through(panel, points.shape[1])
    gone = roster.ended[:, None] & (np.arange(line.shape[1]) > roster.last[:, None])
    gone[list(roster.renamed)] = True
    gone |= latest_seen(~np.isnan(line)) < 0  # a series adds nothing before it starts
    line = np.where(gone, 0, line)
    weights = None if weights is None else np.where(gone, 0, roster.joined(weights))
    return Paths(slice(0, panel.n_series), line[:, :now], line[:, now:, None], weights, panel.measure)


def _round(points: Array, draws: Array, levels: tuple[float, ...]) -> Array:
    """A year's forecast is the sum of its periods' medians, so its bounds are centred on that."""
    bounds = bounds_of(draws, (*levels, 0))
    return bounds[:, :-1] * ratio(points[..., 0], bounds[0, -1], otherwise=1)


def _bands(points: list[Array], bounds: list[Array], ended: Array) -> Bands:
    point = np.where(ended[:, None], np.nan, np.concatenate(points)[..., 0])
    lower, upper = np.concatenate(bounds, axis=2)
    return Bands(point, np.minimum(lower, point), np.maximum(upper, point))

"""From a prediction to what is published: totals, years, intervals and targets, after any adjustments."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tourcast.core.arrays import blocks, ratio
from tourcast.core.panel import Array, Panel
from tourcast.forecasting.hierarchy import Hierarchy, over_span, weights_through
from tourcast.forecasting.paths import path_count, sample_paths
from tourcast.forecasting.prediction import Prediction
from tourcast.forecasting.targets import Target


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
    """The years of `whole_years`: actuals where there are any, then the forecast."""
    targets: list[dict[str, Any]]

    @classmethod
    def from_output(cls, output: Mapping[str, Any]) -> Self:
        return cls(**{**output, "periods": Bands(**output["periods"]), "years": Bands(**output["years"])})


def whole_years(panel: Panel, horizon: int) -> range:
    """The years that the forecast completes. None for yearly data, whose periods are years already."""
    first = max(panel.stop // panel.per_year, -(-panel.start // panel.per_year))
    return range(first, (panel.stop + horizon) // panel.per_year if panel.per_year > 1 else first)


def project(
    panel: Panel,
    prediction: Prediction,
    factor: Array,
    hierarchy: Hierarchy,
    levels: tuple[float, ...],
    targets: tuple[Target, ...],
    seed: int,
) -> Projection:
    """`factor` (series × horizon) multiplies the points and every path."""
    assert prediction.spread is not None
    now, horizon, n_totals = panel.n_periods, factor.shape[1], len(hierarchy.keys)
    ceiling = np.inf if panel.maximum is None else panel.maximum
    # Each target is one more total, of the series that it picks. The rest go into a last one, unused.
    picked = [np.where(panel.matching(t.where), n_totals + i, n_totals + len(targets)) for i, t in enumerate(targets)]
    groups = Hierarchy(hierarchy.keys + ((),) * (len(targets) + 1), np.vstack([hierarchy.parents, *picked]).astype(int))
    weights = weights_through(panel, horizon)
    lines = np.hstack([panel.values, np.minimum(prediction.points * factor, ceiling)])
    parts = _Lines(lines, weights, now)
    sums = _Lines(groups.totals(lines, weights), None if weights is None else groups.totals(weights), now)
    years = [
        slice(y * panel.per_year - panel.start, (y + 1) * panel.per_year - panel.start)
        for y in whole_years(panel, horizon)
    ]

    part_years = np.empty((2, len(levels), panel.n_series, len(years)))
    sum_paths = np.zeros((len(groups.keys), horizon, path_count(factor)), dtype=np.float32)
    for rows, paths in sample_paths(prediction.points, prediction.spread, seed) if years or groups.parents.size else ():
        paths = np.minimum(paths * factor[rows, :, None], ceiling)
        part_years[:, :, rows] = _bounds(parts.over(years, rows, paths), levels)
        touched = np.unique(groups.parents[:, rows])
        holds = (groups.parents[:, None, rows] == touched[:, None]).any(axis=0).astype(float)
        sum_paths[touched] += np.tensordot(holds, paths if weights is None else paths * weights[rows, now:, None], 1)

    sum_periods = np.empty((2, len(levels), len(groups.keys), horizon))
    sum_years = np.empty((2, len(levels), len(groups.keys), len(years)))
    for rows in blocks(len(groups.keys), 16):
        # The point is the sum of the parts' medians, so centre the paths on it. This also undoes the weights.
        centring = ratio(sums.values[rows, now:], np.median(sum_paths[rows], axis=-1), otherwise=1)
        sum_paths[rows] = np.minimum(sum_paths[rows] * centring[..., None], ceiling)
        sum_periods[:, :, rows] = _bounds(sum_paths[rows], levels)
        sum_years[:, :, rows] = _bounds(sums.over(years, rows, sum_paths[rows]), levels)

    part_periods = np.array([prediction.spread.bounds(prediction.points, level) for level in levels]).swapaxes(0, 1)
    shown = slice(n_totals)
    return Projection(
        periods=_bands(
            sums.values[shown, now:],
            lines[:, now:],
            sum_periods[:, :, shown],
            np.minimum(part_periods * factor, ceiling),
        ),
        years=_bands(sums.points(years)[shown], parts.points(years), sum_years[:, :, shown], part_years),
        targets=[
            target.assess(
                panel,
                sums.values[row],
                sums.over([target.span(panel)], slice(row, row + 1), sum_paths[row : row + 1]),
                None if sums.weights is None else sums.weights[row],
            )
            for row, target in enumerate(targets, n_totals)
        ],
    )


@dataclass(frozen=True)
class _Lines:
    """History and forecast end to end, with `now` periods of history."""

    values: Array
    weights: Array | None
    now: int

    def over(self, spans: list[slice], rows: slice, paths: Array) -> Array:
        """Row × span × path: each span as one value, from its actuals and then the paths."""
        result = np.empty((len(paths), len(spans), paths.shape[-1]))
        for column, span in enumerate(spans):
            values = paths[:, max(span.start - self.now, 0) : max(span.stop - self.now, 0)]
            if span.start < self.now:
                actuals = self.values[rows, span.start : min(span.stop, self.now), None]
                values = np.concatenate([np.repeat(actuals, paths.shape[-1], axis=-1), values], axis=1)
            result[:, column] = over_span(values, None if self.weights is None else self.weights[rows, span, None])
        return result

    def points(self, spans: list[slice]) -> Array:
        return self.over(spans, slice(None), self.values[:, self.now :, None])[..., 0]


def _bounds(draws: Array, levels: tuple[float, ...]) -> Array:
    """Side × level × the leading axes of `draws`."""
    tails = (1 - np.array(levels) / 100) / 2
    ranks = np.round(np.array([tails, 1 - tails]) * (draws.shape[-1] - 1)).astype(int)
    return np.moveaxis(np.sort(draws, axis=-1)[..., ranks], (-2, -1), (0, 1))


def _bands(totals: Array, parts: Array, total_bounds: Array, part_bounds: Array) -> Bands:
    point, (lower, upper) = (
        np.concatenate([totals, parts]),
        np.concatenate([total_bounds, part_bounds], axis=2),
    )
    return Bands(point, np.minimum(lower, point), np.maximum(upper, point))

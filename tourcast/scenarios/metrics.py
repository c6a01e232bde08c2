"""Scores of predictions against actuals."""

from collections.abc import Mapping, Sequence

import numpy as np

from tourcast.core.arrays import Array, mean, ratio, shifted

Score = tuple[float, int]
"""A value, and how many predictions it rests on."""
Scores = tuple[Array, Array]
"""The same for each of several groups."""

CRPS_LEVELS = tuple(range(5, 100, 10))
"""The intervals whose bounds are twenty evenly spaced quantiles."""

_ROUNDING = 1e-12  # what scaling and unscaling leave of an exact prediction


def bound_columns(level: float) -> tuple[str, str]:
    return f"lo_{level:g}", f"hi_{level:g}"


def naive_error(values: Array, season_length: int) -> Array:
    """MASE's scale for each series: the mean absolute change from a year before. NaN where there is none."""
    scale = mean(np.abs(values - shifted(values, season_length)))
    return np.where(scale > 0, scale, np.nan)


def absolute_error(rows: Mapping[str, Array]) -> Array:
    error = np.abs(rows["actual"] - rows["forecast"])
    return np.where(error < _ROUNDING * rows["actual"], 0, error)


def interval_score(actual: Array, lower: Array, upper: Array, level: float) -> Array:
    """The width, and a penalty for the distance by which it missed (Gneiting and Raftery, 2007)."""
    return upper - lower + np.maximum(np.maximum(lower - actual, actual - upper), 0) * 2 / (1 - level / 100)


def crps(actual: Array, bounds: Sequence[tuple[Array, Array]]) -> Array:
    """From the bounds at `CRPS_LEVELS`. The CRPS is the integral over α of α/2 × the score of the 1 − α interval."""
    total = np.zeros(actual.shape)
    for level, (lower, upper) in zip(CRPS_LEVELS, bounds, strict=True):
        total += (1 - level / 100) / 2 * interval_score(actual, lower, upper, level)
    return total / len(CRPS_LEVELS)


def scores(rows: Mapping[str, Array], levels: tuple[float, ...] = ()) -> dict[str, Score]:
    """`rows` has `actual` and `forecast`; and for the scores that need them, `series` with `scale` (MASE's),
    `peak` (the training rows' largest value), `crps` and the bounds. A score that is undefined is left out."""
    found = scores_by(np.zeros(rows["actual"].size, dtype=int), rows, levels) if rows["actual"].size else {}
    return {name: (float(value[0]), int(count[0])) for name, (value, count) in found.items() if np.isfinite(value[0])}


def scores_by(group: Array, rows: Mapping[str, Array], levels: tuple[float, ...] = ()) -> dict[str, Scores]:
    """Within each group, numbered from 0. A score that is undefined is NaN."""
    actual, error, size = rows["actual"], absolute_error(rows), int(group.max()) + 1
    counts = np.bincount(group, None, size)

    def average(values: Array) -> Scores:
        known = ~np.isnan(values)
        own = counts if known.all() else np.bincount(group[known], None, size)
        return ratio(np.bincount(group, np.where(known, values, 0), size), own), own

    found = {"mae": average(error), "mse": average(np.square(error))}
    found["rmse"] = np.sqrt(found["mse"][0]), counts
    centre = average(actual)[0]
    variance = average(np.square(actual - centre[group]))[0]
    found["r2"] = 1 - ratio(found["mse"][0], variance * (variance > np.square(_ROUNDING * centre))), counts
    found["mape"] = average(100 * ratio(error, actual))
    if "scale" in rows:
        scaled = error / rows["scale"]
        weights = mase_weights(group * (rows["series"].max() + 1) + rows["series"], scaled)
        sums = (np.bincount(group, each, size) for each in (weights * np.nan_to_num(scaled), weights))
        found["mase"] = ratio(next(sums), next(sums)), np.bincount(group[weights > 0], None, size)
    if "peak" in rows:
        found["scaled_mae"] = average(ratio(error, rows["peak"]))
        found["scaled_mse"] = average(np.square(ratio(error, rows["peak"])))
    if "crps" in rows:
        found["crps"] = average(rows["crps"])
    for level in levels:
        lower, upper = (rows[column] for column in bound_columns(level))
        found[f"coverage_{level:g}"] = average(1.0 * ((lower <= actual) & (actual <= upper)))
        found[f"interval_score_{level:g}"] = average(interval_score(actual, lower, upper, level))
    return found


def mase_weights(series: Array, scaled: Array) -> Array:
    """For each row, so that every series counts once however many scaled errors it has."""
    known = ~np.isnan(scaled)
    if series.max() > 8 * series.size:
        series = np.unique(series, return_inverse=True)[1]
    return ratio(1.0 * known, np.bincount(series, known)[series], otherwise=0)


def mase_by_series(rows: Mapping[str, Array], n_series: int) -> Array:
    return mean_by_series(absolute_error(rows) / rows["scale"], rows["series"], n_series)


def mean_by_series(values: Array, series: Array, n_series: int) -> Array:
    known = ~np.isnan(values)
    return ratio(np.bincount(series[known], values[known], n_series), np.bincount(series[known], None, n_series))

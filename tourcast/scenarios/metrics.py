"""Scores of predictions against actuals."""

from collections.abc import Mapping

import numpy as np

from tourcast.core.arrays import Array, mean, ratio, shifted

Score = tuple[float, int]
"""A value, and how many predictions it rests on."""

_ROUNDING = 1e-12  # what scaling and unscaling leave of an exact prediction


def bound_columns(level: float) -> tuple[str, str]:
    return f"lo_{level:g}", f"hi_{level:g}"


def naive_error(values: Array, season_length: int) -> Array:
    """MASE's scale for each series: the mean absolute change from a year before. NaN where there is none."""
    scale = mean(np.abs(values - shifted(values, season_length)))
    return np.where(scale > 0, scale, np.nan)


def scores(rows: Mapping[str, Array], levels: tuple[float, ...] = ()) -> dict[str, Score]:
    """`rows` has `actual` and `forecast`; and for the scores that need them, `series` with `scale` (MASE's),
    `peak` (the training rows' largest value) and the bounds. A score that is undefined is left out."""
    actual = rows["actual"]
    if not actual.size:
        return {}
    error = np.abs(actual - rows["forecast"])
    error[error < _ROUNDING * actual] = 0
    found = {"mae": _average(error), "mse": _average(np.square(error))}
    found["rmse"] = float(np.sqrt(found["mse"][0])), actual.size
    found["r2"] = float(1 - ratio(found["mse"][0], actual.var())), actual.size
    found["mape"] = _average(100 * ratio(error, actual))
    if "scale" in rows:
        known = ~np.isnan(rows["scale"])
        found["mase"] = float(mean(mase_by_series(rows, rows["series"].max() + 1))), int(known.sum())
    if "peak" in rows:
        found["scaled_mae"] = _average(ratio(error, rows["peak"]))
        found["scaled_mse"] = _average(np.square(ratio(error, rows["peak"])))
    for level in levels:
        lower, upper = (rows[column] for column in bound_columns(level))
        found[f"coverage_{level:g}"] = _average(1.0 * ((lower <= actual) & (actual <= upper)))
    return {name: score for name, score in found.items() if np.isfinite(score[0])}


def mase_by_series(rows: Mapping[str, Array], n_series: int) -> Array:
    return mean_by_series(np.abs(rows["actual"] - rows["forecast"]) / rows["scale"], rows["series"], n_series)


def mean_by_series(values: Array, series: Array, n_series: int) -> Array:
    known = ~np.isnan(values)
    return ratio(np.bincount(series[known], values[known], n_series), np.bincount(series[known], None, n_series))


def _average(values: Array) -> Score:
    return float(mean(values)), int((~np.isnan(values)).sum())

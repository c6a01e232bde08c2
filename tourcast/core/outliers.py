"""Stray values: a slipped digit, or a zero that stands for missing."""

import numpy as np

from tourcast.core.arrays import median, quantile, shifted
from tourcast.core.panel import Array

_SPREADS = 5.0
_LEAST_JUMP = np.log(1.35)
_LEAST_JUMP_YEARLY = np.log(2.5)
_FLOOR = 0.02  # of the typical value, added so that zeros have a logarithm


def find_outliers(values: Array, per_year: int) -> Array:
    """Series × period: True where a value stands far from its neighbours, and from its season in other years."""
    return ~np.isnan(repairs(values, per_year))


def repairs(values: Array, per_year: int) -> Array:
    """Series × period: what each outlier should have been, and NaN elsewhere."""
    floor = _FLOOR * quantile(values, 0.75)[:, None] + 1e-300
    logs = np.log(values + floor)
    season = np.zeros_like(logs)
    if per_year > 1:
        relative = logs - _around(logs, (-2, -1, 1, 2))
        season = _around(relative, (-2 * per_year, -per_year, per_year, 2 * per_year, 3 * per_year))
    jump = (logs - _around(logs, (-2, -1, 1, 2)) if per_year == 1 else relative) - season
    size = np.abs(jump)
    least = _LEAST_JUMP if per_year > 1 else _LEAST_JUMP_YEARLY
    stray = size > np.maximum(_SPREADS * quantile(size, 0.7)[:, None], least)
    return np.where(stray, np.maximum(np.exp(logs - jump) - floor, 0), np.nan)


def _around(values: Array, lags: tuple[int, ...]) -> Array:
    return median(np.stack([shifted(values, lag) for lag in lags], axis=-1))

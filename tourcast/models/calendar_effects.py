"""What holidays and events do to a series, learned from how they move between years."""

from collections.abc import Mapping

import numpy as np

from tourcast.core.arrays import mean, median, shifted, trailing_mean
from tourcast.core.panel import Array

_PRIOR = 0.35  # the spread of a column's whole effect on the logarithm, before seeing the data
_LARGEST = 3  # whole effect on the logarithm: twenty times up or down
_LEAST_NOISE = 0.005
_FLOOR = 0.01  # of the mean, added so that zeros have a logarithm


def calendar_factors(effects: Array, calendar: Mapping[str, Array], periods: int) -> Array:
    """Series × (past + horizon): the multiple that the calendar explains."""
    if not calendar:
        return np.broadcast_to(1.0, (len(effects), periods))
    return np.exp(np.matmul(np.stack(list(calendar.values()), axis=-1), effects[..., None])[..., 0])


def calendar_effects(values: Array, calendar: Mapping[str, Array], per_year: int) -> Array:
    """Series × column: the change in the logarithm for each day of a holiday, or while an event lasts.

    A robust ridge regression, on changes from a year before less their local trend, so that level, trend
    and fixed season all drop out.
    """
    if not calendar:
        return np.empty((len(values), 0))
    logs = np.log(values + _FLOOR * mean(values)[:, None] + 1e-300)
    columns = np.stack([column[:, : values.shape[1]] for column in calendar.values()], axis=1)
    target = _surprise(logs, per_year)
    design = np.nan_to_num(_surprise(columns + 0 * logs[:, None], per_year))
    seen, target = ~np.isnan(target), np.nan_to_num(target)
    most_days = np.maximum(columns.max(axis=-1), 1)
    ridge = np.square(most_days / _PRIOR)[:, None] * np.eye(len(calendar))
    residual = target
    for _ in range(6):
        noise = np.nan_to_num(1.5 * median(np.where(seen, np.abs(residual), np.nan)))[:, None] + _LEAST_NOISE
        weighted = design * (seen / np.square(np.maximum(noise, np.abs(residual) / 2)))[:, None]
        effects = np.linalg.solve(weighted @ design.mT + ridge, weighted @ target[..., None])[..., 0]
        residual = target - np.matmul(effects[:, None], design)[:, 0]
    return np.clip(effects, -_LARGEST / most_days, _LARGEST / most_days)


def _surprise(values: Array, per_year: int) -> Array:
    change = values - shifted(values, per_year)
    reach = max(per_year // 2, 2)
    around = trailing_mean(np.concatenate([change, np.full((*change.shape[:-1], reach), np.nan)], -1), 2 * reach + 1)
    return change - around[..., reach:]

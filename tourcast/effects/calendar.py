"""What holidays and events do to a series: as stated, or learned from how they move between years."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array, mean, median, shifted, trailing_mean
from tourcast.core.measure import to_log
from tourcast.core.panel import Panel
from tourcast.effects.base import Removal
from tourcast.models.calendar import Calendar

_PRIOR = 0.35  # the spread of a column's whole effect on the logarithm, before seeing the data
_LARGEST = 3  # whole effect on the logarithm: twenty times up or down
_LEAST_NOISE = 0.005
_FLOOR = 0.01  # of the mean, added so that zeros have a logarithm


@dataclass(frozen=True)
class StatedEvents:
    calendar: Calendar

    def remove(self, past: Panel, horizon: int) -> Removal:
        return Removal.of(past, horizon, self.calendar.stated_effects(past, horizon) if self.calendar.events else None)


@dataclass(frozen=True)
class LearnedCalendar:
    columns: Mapping[str, Array]
    """Series × (past + horizon), for each holiday or event."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        effects = calendar_effects(past.values, self.columns, past.timeline.season_length)
        details = {"calendar_effects": dict(zip(self.columns, np.expm1(effects).T, strict=True))}
        factor = calendar_factors(effects, self.columns, past.n_periods + horizon)
        return Removal.of(past, horizon, factor, details=details)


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
    logs = to_log(values, _FLOOR * mean(values)[:, None] + 1e-300)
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

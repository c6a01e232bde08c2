"""Replays: a model's forecasts from earlier origins, each made from the data before it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.timeline import MONTHLY, QUARTERLY, YEARLY, Timeline
from tourcast.effects.base import after_origins
from tourcast.models.auto.prepared import YEARS_MODELLED

_ORIGINS = 12
_MONTHS_APART = {YEARLY: 12, QUARTERLY: 9, MONTHLY: 7}  # no multiple of a year, so origins fall in every season
_ORIGINS_OF_DAYS, _DAYS_APART, _DAYS_BEFORE_FIRST = 48, 15, 21  # 15 days reach every weekday in turn
DAYS_REPLAYED = 84


@dataclass(frozen=True)
class ReplayPlan:
    origins: tuple[int, ...] = ()
    """Lengths of the past, ascending."""
    horizon: int = 0

    @classmethod
    def of(cls, values: Array, timeline: Timeline) -> Self:
        """Periods that most series lack are passed over."""
        seen, year = (~np.isnan(values)).sum(axis=0), timeline.per_year
        usable = seen > 0.5 * np.maximum.accumulate(seen)
        if length := timeline.frequency.days:
            days = usable.nonzero()[0][_DAYS_BEFORE_FIRST // length :].tolist()
            step = max(1, min(_DAYS_APART // length, len(days) // _ORIGINS_OF_DAYS))
            return cls(tuple(days[::-step][:_ORIGINS_OF_DAYS][::-1]), DAYS_REPLAYED // length)
        candidates = [int(t) for t in usable.nonzero()[0] if t >= max(year + 1, 3) and usable[t - 1]]
        step = max(1, min(_MONTHS_APART[timeline.frequency] * year // 12, len(candidates) // _ORIGINS))
        return cls(tuple(candidates[::-step][:_ORIGINS][::-1]), YEARS_MODELLED[year] * year)

    def affordable(self, refits: int, now: int) -> Self:
        """The origins for a model that bears only so many refits. One that needs none has them all."""
        if not refits or not self.origins:
            return self
        if refits == 1:  # it goes where a year or two of errors follow
            return replace(
                self, origins=(max([t for t in self.origins if t <= now - self.horizon] or self.origins[:1]),)
            )
        chosen = np.unique(np.linspace(0, len(self.origins) - 1, min(refits, len(self.origins)), dtype=int))
        return replace(self, origins=tuple(self.origins[index] for index in chosen))

    def outcomes(self, values: Array) -> Array:
        """Origin × series × horizon: what followed each origin."""
        return after_origins(values, self.origins, self.horizon, values.shape[1])


def refitted(past: Panel, plan: ReplayPlan, forecast: Callable[[int, int], Array]) -> Array:
    """Origin × series × horizon, from a function that fits the model again at an origin, for a horizon."""
    replays = np.full((len(plan.origins), past.n_series, plan.horizon), np.nan)
    for replay, origin in zip(replays, plan.origins, strict=True):
        horizon = min(plan.horizon, past.n_periods - origin)
        replay[:, :horizon] = forecast(origin, horizon)
    return replays

"""The model that `auto` is on days and weeks."""

from dataclasses import replace
from typing import Any

import numpy as np

from tourcast.core.arrays import Array, ratio
from tourcast.core.forecast import Forecast, Future
from tourcast.core.panel import Panel
from tourcast.core.timeline import DAILY
from tourcast.models.auto.combination import Auto
from tourcast.models.auto.growth import long_run_of
from tourcast.models.base import Model
from tourcast.models.days.fit import fit
from tourcast.models.days.patterns import DAYS_NEEDED, patterns
from tourcast.models.days.prior import PRIOR
from tourcast.models.days.process import one_thread
from tourcast.models.days.trend import Trend
from tourcast.models.days.weeks import Weeks


class DayAuto(Auto):
    """A Gaussian process on the logarithm, with a level, a season, weekdays, days off and each holiday with the days
    round it. Four variants, from steady to noisy, are weighted by how well each has forecast the series. The pandemic
    and closures are left out, and stray values count for little. After a year, growth passes to a long-run rate."""

    needs_cleaning = False
    reconciles = False

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        measure, timeline, features = past.measure, past.timeline, self.features
        is_daily = timeline.frequency == DAILY
        events = {name: column for name, column in future.calendar.items() if name not in features.holidays}
        years = -(-future.horizon // past.per_year)
        horizon = max(years * past.per_year, DAYS_NEEDED * is_daily)
        events = {name: np.pad(column, ((0, 0), (0, horizon - future.horizon))) for name, column in events.items()}
        values, observed = measure.unbounded(past.values), measure.unbounded(past.observed)
        wanted = replace(future, horizon=horizon, calendar=events)
        with one_thread():
            weeks = Weeks.of(values, timeline, features, future.calendar)
            names, trend = features.holidays + weeks.feasts_shown(), Trend.of(weeks.without(past.estimated))
            made = fit(values, timeline, wanted, names, features.feasts, PRIOR, trend.lasting)

        details: dict[str, Any] = {"calendar_effects": made.events} if events else {}
        if is_daily:
            year = measure.from_unbounded(made.points[:, :DAYS_NEEDED])
            details |= patterns(past.values, year, timeline, names)
        points = made.points
        if years > 1:
            growth = trend.by_year(long_run_of(observed, timeline.season_length, measure), years)
            if (stated := future.long_run_growth) is not None:
                growth = np.where(np.isnan(stated[:, None]), growth, np.log1p(stated[:, None]))
            points = _with_growth(points[:, : years * past.per_year], growth)
            details["long_run_growth"] = np.expm1(growth[:, 1])
        return Forecast(
            measure.from_unbounded(points[:, : future.horizon]),
            details=details,
            replays=measure.from_unbounded(made.replays),
            stand_ins=measure.from_unbounded(made.stand_ins),
        )


def on_its_data(model: Model, past: Panel) -> Model:
    """The model that does the work for this one."""
    if past.timeline.counts_days and type(model) is Auto:
        return DayAuto.model_construct(model.model_fields_set, **dict(model))
    return model


def _with_growth(points: Array, growth: Array) -> Array:
    """From the second year on, each year's sum grows as `growth` (series × year) says. Its weekdays and holidays stay
    the process's own."""
    years = points.reshape(*growth.shape, -1)
    sums = years.sum(axis=-1)
    wanted = sums[:, :1] * np.exp(np.cumsum(growth, axis=1) - growth[:, :1])
    return (years * ratio(wanted, sums, otherwise=1)[..., None]).reshape(points.shape)

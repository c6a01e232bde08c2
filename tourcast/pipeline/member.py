"""One model that stands alone, or one member of a vote, with the effects that it asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from tourcast.aggregate.reconcile import reconciled
from tourcast.core.arrays import Array, bridged
from tourcast.core.fingerprint import derive_seed
from tourcast.core.forecast import Forecast, Future
from tourcast.core.memo import remember
from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.effects.base import Effect, Removal, remove_all
from tourcast.effects.breaks import Breaks
from tourcast.effects.calendar import LearnedCalendar, StatedEvents
from tourcast.effects.cleaning import cleaning_for, forecast_cleaned
from tourcast.effects.closures import BeforeOpening, ClosedSeasons
from tourcast.effects.days.expected import effects_on_days
from tourcast.effects.elasticities import DriverPath, Elasticities, own_driver_growth
from tourcast.effects.judgement import BegunSteps
from tourcast.effects.roster import LateAndRenamed
from tourcast.effects.shocks.effect import Shocks
from tourcast.effects.shocks.settings import inside_any
from tourcast.models.auto.stated_growth import stated_growth
from tourcast.models.base import Model
from tourcast.models.days.model import on_its_data
from tourcast.pipeline.drivers import DriverInputs, Extend, explained_by_drivers, future_of, is_elastic
from tourcast.pipeline.setup import Setup
from tourcast.uncertainty.replay import ReplayPlan, refitted


def effects_for(
    model: Model, past: Panel, calendar: Mapping[str, Array], setup: Setup, drivers: Mapping[str, DriverPath]
) -> list[Effect]:
    """Those that shape a series' level, in the order in which they are removed."""
    shocks = () if model.ignore_shocks else setup.shocks
    as_stated: list[Effect] = [
        LateAndRenamed(estimate=model.needs_cleaning),
        BegunSteps(tuple((each, each.step) for each in setup.begun_steps if each.step and each.driver is None)),
        StatedEvents(model.features),
        Breaks(setup.breaks, inside_any(shocks, past)),
    ]
    if past.timeline.counts_days:
        return [*as_stated, *effects_on_days(model, shocks, setup.detects_for(model))]
    spared = explained_by_drivers(past, model, setup)
    spared[list(setup.spared)] = True
    collapses = Shocks(shocks, setup.detects_for(model), LearnedCalendar(calendar, model.feasts), spared)
    return [
        *as_stated,
        BeforeOpening(),
        ClosedSeasons(hidden=model.needs_cleaning),
        Elasticities(drivers, collapses),
        collapses,
    ]


def removed_for(model: Model, past: Panel, setup: Setup) -> Removal:
    """All that would be taken out of the past before a model is fitted, without fitting it."""
    model = on_its_data(model, past)
    calendar, setup = model.features.calendar_columns(past, 1), setup.narrowed(model, past)
    drivers = {
        name: DriverPath(np.hstack([bridged(values), values[:, -1:]]), values[:, -1:])
        for name, values in past.drivers.items()
        if name in model.drivers_needed(past) and is_elastic(model, past, name)
    }
    cleaning = cleaning_for(setup.heeded_by(model), calendar)
    return remove_all([*effects_for(model, past, calendar, setup, drivers), *cleaning], past, 1)


@dataclass(frozen=True)
class Member:
    model: Model
    past: Panel
    setup: Setup
    calendar: Mapping[str, Array]
    drivers: DriverInputs
    removal: Removal
    extend: Extend

    @classmethod
    def prepared(cls, model: Model, past: Panel, horizon: int, setup: Setup, extend: Extend) -> Self:
        calendar = {
            name: days for part in model.walk() for name, days in part.features.calendar_columns(past, horizon).items()
        }
        drivers = DriverInputs.of(past, model, horizon, setup, extend)
        removal = remove_all(effects_for(model, past, calendar, setup, drivers.elastic), past, horizon)
        if not model.ignore_shocks:
            explained = notice_for(past, explained_by_drivers(past, model, setup), "shock_explained")
            removal = replace(removal, notices=removal.notices + explained)
        return cls(setup.heeded_by(model), past, setup, calendar, drivers, removal, extend)

    @cached_property
    def usual(self) -> Panel:
        """What the model sees."""
        values = self.past.measure.bounded(self.removal.usual.values)
        return replace(self.removal.usual, values=values, drivers=self.drivers.usual_past, future_drivers={})

    def forecast(self, horizon: int, plan: ReplayPlan, wanted: ReplayPlan) -> tuple[Forecast, Removal]:
        """In the data's terms, with replays from the `wanted` origins; and all that was removed for it. A model that
        replays in one pass uses all of `plan` to decide on reconciliation."""
        growth, of_drivers = stated_growth(self.setup.long_run_growth, self.past), own_driver_growth(self.removal)
        if growth is not None:  # a stated rate holds what the series' drivers usually add
            growth = np.expm1(np.log1p(growth) - of_drivers)
        future = Future(horizon, self.drivers.usual_future, self.calendar, plan.origins, plan.horizon, growth)
        seed = derive_seed(self.setup.seed, "model")
        levels = (
            self.setup.total_levels
            if self.model.reconciles and not self.past.measure.is_rate and growth is None
            else ()
        )

        def fitted() -> tuple[Forecast, Removal]:
            forecast, cleaning = forecast_cleaned(self.model, self.usual, future, seed)
            if levels:
                truth = plan.outcomes(np.where(self.removal.disturbed, np.nan, self.usual.values))
                forecast = reconciled(forecast, truth, self.model, self.usual, future, levels, seed)
            return forecast, cleaning

        # Another future for a driver with an elasticity changes nothing that the model sees.
        inputs = (self.model, self.usual, future, levels, seed, self.removal.disturbed)
        forecast, cleaning = (
            remember(inputs, fitted)
            if self.removal.details.get("elasticities") and not self.model.is_users_code
            else fitted()
        )
        if forecast.replays is None:
            replays = refitted(self.usual, wanted, partial(self._from_earlier, seed))
        elif wanted == plan:
            replays = forecast.replays
        else:
            replays = forecast.replays[np.isin(plan.origins, wanted.origins)][..., : wanted.horizon]
        details = dict(forecast.details)
        if "long_run_growth" in details:
            details["long_run_growth"] = np.expm1(np.log1p(details["long_run_growth"]) + of_drivers)
        restored = self.removal.restore(replace(forecast, replays=replays, details=details), wanted.origins)
        return restored, self.removal.followed_by(cleaning)

    def _from_earlier(self, seed: int, origin: int, horizon: int) -> Array:
        """Drivers that are known in advance keep their values, and the others are forecast again."""
        used = self.drivers.usual_future
        earlier = self.usual.before(self.usual.start + origin, self.past.future_drivers.keys() & used.keys())
        plain = Setup(self.setup.seed, detect_shocks=False, driver_models=self.setup.driver_models)
        future = Future(
            horizon,
            {name: future_of(earlier, name, horizon, plain, self.extend) for name in used},
            {name: days[:, : origin + horizon] for name, days in self.calendar.items()},
        )
        return forecast_cleaned(self.model, replace(earlier, future_drivers={}), future, seed)[0].points

"""The drivers as one model is given them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from tourcast.aggregate.adjustments import combined_factor
from tourcast.core.arrays import Array, mean, ratio
from tourcast.core.measure import Measure
from tourcast.core.memo import remember
from tourcast.core.panel import Panel
from tourcast.effects.drivers import fell_with_demand
from tourcast.effects.shocks.effect import Shocks
from tourcast.models.base import Model
from tourcast.pipeline.setup import Setup

Extend = Callable[[Panel, Model, int, Setup], Array]
"""Forecasts a panel through the whole pipeline."""


@dataclass(frozen=True)
class DriverInputs:
    """A driver whose future is given is never rewritten. One that is forecast has the declared shocks removed, but
    only in the series where it fell with demand: otherwise a shock that shows in spending would count twice."""

    future: Mapping[str, Array]
    """Series × horizon, in the data's terms."""
    usual_past: Mapping[str, Array]
    usual_future: Mapping[str, Array]

    @classmethod
    def of(cls, past: Panel, model: Model, horizon: int, setup: Setup, extend: Extend) -> Self:
        future, usual_past, usual_future = {}, {}, {}
        explained = explained_by_drivers(past, model, setup)
        for name in model.drivers_used(past):
            change = combined_factor(setup.driver_changes, past, horizon, name)
            future[name] = future_of(past, name, horizon, setup, extend) * change
            usual_past[name], usual_future[name] = past.drivers[name], future[name]
            struck = fell_with_demand(past, name, setup.shocks) & ~explained
            if struck.any() and not model.ignore_shocks:
                effect, driver = Shocks(setup.shocks, detect=False, spared=~struck), _as_panel(past, name)
                removal = remember(("usual driver", effect, driver, horizon), partial(effect.remove, driver, horizon))
                usual_past[name] = removal.usual.values
                usual_future[name] = ratio(future[name], removal.factor[:, past.n_periods :], otherwise=0)
        return cls(future, usual_past, usual_future)


def explained_by_drivers(past: Panel, model: Model, setup: Setup) -> Array:
    """The series in which a driver with a given future, such as air seats, carries the shock and the recovery."""
    explained = np.zeros(past.n_series, dtype=bool)
    for name in past.future_drivers.keys() & model.drivers_used(past):
        explained |= fell_with_demand(past, name, setup.shocks)
    return explained


def future_of(past: Panel, name: str, horizon: int, setup: Setup, extend: Extend) -> Array:
    """Series × horizon: as given, or else forecast."""
    if name in past.future_drivers:
        return past.future_drivers[name][:, :horizon]
    driver, model = _as_panel(past, name), setup.driver_models[name]
    spared = tuple(np.flatnonzero(~fell_with_demand(past, name, setup.shocks)).tolist())
    own = Setup(setup.seed, setup.shocks, detect_shocks=False, spared=spared)
    if not setup.shocks:
        own = Setup(setup.seed, detect_shocks=setup.detect_shocks)
    # Models work on positive numbers, so a driver such as a temperature is lifted clear of zero and back.
    lowest = np.nan_to_num(driver.values).min(axis=1, keepdims=True)
    lift = np.where(lowest < 0, 4 * np.nan_to_num(mean(np.abs(driver.values)))[:, None] - 2 * lowest, 0)
    if lift.any():
        driver, own = driver.with_values(driver.values + lift), Setup(setup.seed, detect_shocks=False)
    begun = (each.model_copy(update={"driver": None}) for each in setup.begun_steps if each.driver == name)
    inputs = (driver, model, horizon, replace(own, begun_steps=tuple(begun)))
    return remember(("driver", inputs), lambda: extend(*inputs)) - lift


def _as_panel(past: Panel, name: str) -> Panel:
    return Panel(past.drivers[name], past.timeline, past.key_names, past.keys, Measure(name))

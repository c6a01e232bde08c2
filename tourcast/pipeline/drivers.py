"""The drivers as one model is given them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from tourcast.aggregate.adjustments import combined_factor
from tourcast.core.arrays import Array, bridged, latest_seen, mean, padded, ratio
from tourcast.core.drivers import departing
from tourcast.core.measure import Measure
from tourcast.core.memo import remember
from tourcast.core.panel import Panel
from tourcast.core.timeline import Frequency, Timeline
from tourcast.effects.drivers import fell_with_demand
from tourcast.effects.elasticities import DriverPath
from tourcast.effects.shocks.effect import Shocks
from tourcast.models.base import Model
from tourcast.pipeline.setup import Setup

Extend = Callable[[Panel, Model, int, Setup], Array]
"""Forecasts a panel through the whole pipeline."""

_YEARS_CONTINUED = 7


@dataclass(frozen=True)
class DriverInputs:
    """A driver whose future is given is never rewritten. One that is forecast has the declared shocks removed, but
    only in the series where it fell with demand: otherwise a shock that shows in spending would count twice."""

    future: Mapping[str, Array]
    """Series × horizon, in the data's terms."""
    usual_past: Mapping[str, Array]
    usual_future: Mapping[str, Array]
    elastic: Mapping[str, DriverPath]
    """Those that are taken out by an elasticity, and so never reach the model."""

    @classmethod
    def of(cls, past: Panel, model: Model, horizon: int, setup: Setup, extend: Extend) -> Self:
        future, usual_past, usual_future, elastic = {}, {}, {}, {}
        explained = explained_by_drivers(past, model, setup)
        for name in model.drivers_needed(past):
            future[name] = baseline = future_of(past, name, horizon, setup, extend)
            if name in setup.driver_futures:
                future[name] = departing(baseline, padded(setup.driver_futures[name], after=horizon)[:, :horizon])
            future[name] = future[name] * combined_factor(setup.driver_changes, past, horizon, name)
            if is_elastic(model, past, name):
                elastic[name] = DriverPath(bridged(np.hstack([past.drivers[name], baseline])), future[name])
                continue
            usual_past[name], usual_future[name] = past.drivers[name], future[name]
            struck = fell_with_demand(past, name, setup.shocks) & ~explained
            if struck.any() and not model.ignore_shocks:
                effect, driver = Shocks(setup.shocks, detect=False, spared=~struck), _as_panel(past, name)
                removal = remember(("usual driver", effect, driver, horizon), partial(effect.remove, driver, horizon))
                usual_past[name] = removal.usual.values
                usual_future[name] = ratio(future[name], removal.factor[:, past.n_periods :], otherwise=0)
        return cls(future, usual_past, usual_future, elastic)


def is_elastic(model: Model, past: Panel, name: str) -> bool:
    return model.takes_elasticities or past.role(name).deflates


def explained_by_drivers(past: Panel, model: Model, setup: Setup) -> Array:
    """The series in which a driver with a given future, such as air seats, carries the shock and the recovery."""
    explained = np.zeros(past.n_series, dtype=bool)
    for name in past.future_drivers.keys() & model.drivers_used(past):
        explained |= fell_with_demand(past, name, setup.shocks) & (not is_elastic(model, past, name))
    return explained


def future_of(past: Panel, name: str, horizon: int, setup: Setup, extend: Extend) -> Array:
    """Series × horizon: as far as it is given, and then forecast."""
    known = np.hstack([past.drivers[name], past.future_drivers.get(name, np.empty((past.n_series, 0)))])
    length, step = past.n_periods + horizon, past.role(name).step
    values = padded(known, after=horizon)[:, :length]
    last = latest_seen(~np.isnan(values))[:, -1]
    if name in setup.driver_models and name not in past.future_drivers and step == 1:
        return _forecast(_as_panel(past, name), past, name, horizon, setup, extend)
    for stop in np.unique(last[(last >= 0) & (last < length - 1)] + 1) if name in setup.driver_models else ():
        # A driver is forecast at the frequency of its own figures, and joined to the line that it was on.
        rows, ahead = last + 1 == stop, -(-(length - stop) // step)
        points = values[rows, (stop - 1) % step : stop : step]
        if stop > past.n_periods:  # a projection has left the growth of long ago behind, and so should its sequel
            points = points[:, -max(_YEARS_CONTINUED * past.per_year, stop - past.n_periods) // step :]
        frequency, end = Frequency.with_periods(past.per_year // step), (past.start + stop) // step
        own = replace(
            _as_panel(past, name).select(rows), values=points, timeline=Timeline(frequency, end - points.shape[1], end)
        )
        made = np.hstack([points[:, -1:], _forecast(own, None, name, ahead, setup, extend)])
        place = np.arange(1, length - stop + 1) / step
        before = np.ceil(place).astype(int) - 1
        values[rows, stop:] = made[:, before] + (place - before) * np.diff(made, axis=1)[:, before]
    return values[:, past.n_periods :]


def _forecast(driver: Panel, past: Panel | None, name: str, horizon: int, setup: Setup, extend: Extend) -> Array:
    """`past` is the demand over the same periods, if the driver has no others."""
    model = setup.driver_models[name]
    if past is None:
        past, setup = (
            driver,
            replace(setup, shocks=(), begun_steps=(), detect_shocks=setup.detect_shocks and driver.per_year > 1),
        )
    spared = tuple(np.flatnonzero(~fell_with_demand(past, name, setup.shocks)).tolist()) if setup.shocks else ()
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

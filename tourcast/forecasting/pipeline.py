"""From a cut past to a prediction: find and mask shocks, forecast, add the recovery, calibrate.

The past is cut before it gets here, so nothing in this module or below it can see a later value.
"""

from dataclasses import replace

import numpy as np

from tourcast.core.arrays import mean
from tourcast.core.fingerprint import derive_seed
from tourcast.core.forecast import Future
from tourcast.core.memo import remember
from tourcast.core.panel import Array, Panel
from tourcast.forecasting.adjustments import Adjustment, combined_factor
from tourcast.forecasting.calibration import after_origins, calibrate, replay_plan
from tourcast.forecasting.guard import guarded
from tourcast.forecasting.prediction import Prediction
from tourcast.forecasting.reconcile import reconciled
from tourcast.forecasting.setup import Setup
from tourcast.forecasting.usual import usual_past
from tourcast.models.base import Model
from tourcast.models.naive import SeasonalNaive


def predict(
    past: Panel,
    model: Model,
    horizon: int,
    setup: Setup,
    *,
    intervals: bool = True,
    driver_changes: tuple[Adjustment, ...] = (),
) -> Prediction:
    """A driver in `past.ahead` keeps those values; any other that the model uses is forecast first."""
    setup, now = setup.narrowed(model, past), past.n_periods
    seed = derive_seed(setup.seed, "model")
    calendar = {
        name: days for part in model.walk() for name, days in part.features.calendar_columns(past, horizon).items()
    }
    usual = usual_past(past, model, horizon, setup, calendar)

    # Drivers are made usual too, or a shock that shows in spending would be counted twice.
    given, usual_drivers, drivers_ahead = {}, {}, {}
    for name in model.drivers_used(past):
        given[name] = _driver_ahead(past, name, horizon, setup) * combined_factor(driver_changes, past, horizon, name)
        usual_drivers[name], factor = _usual_driver(past, name, horizon, setup)
        drivers_ahead[name] = given[name] / factor
    seen = replace(past, values=_bounded(usual.values, past), drivers=usual_drivers, ahead={})
    observed = np.where(usual.inside, np.nan, seen.values)

    origins, reach = replay_plan(observed, past.per_year) if intervals or setup.total_levels else ((), 0)
    future = Future(horizon, drivers_ahead, calendar, origins, reach)
    forecast = guarded(model, seen, future, seed)
    if setup.total_levels and not past.is_rate:
        truth = after_origins(observed, origins, reach)
        forecast = reconciled(forecast, truth, model, seen, future, setup.total_levels, seed)

    spread, factor = None, usual.factor[:, now:]
    if intervals:
        replays = forecast.replays
        if replays is None:
            origins, replays = _refitted(model, seen, future, setup, known=past.ahead.keys() & given.keys())
        truth = after_origins(observed, origins, reach)
        spread = calibrate(
            replace(seen, values=np.where(np.isnan(past.values), np.nan, seen.values)),
            origins,
            _bounded(replays, past),
            truth,
            factor,
            usual.doubt,
            usual.inside,
        )
    past_factor = np.where(usual.inside, np.nan, usual.factor[:, :now])
    return Prediction(
        points=_bounded(forecast.points * factor, past),
        spread=spread,
        fitted=None if forecast.fitted is None else forecast.fitted * past_factor,
        details=forecast.details,
        shocks=tuple(usual.shocks),
        drivers=given,
        notices=usual.notices + forecast.notices,
    )


def _bounded(values: Array, past: Panel) -> Array:
    return np.clip(values, 0, past.maximum)


def _refitted(
    model: Model, past: Panel, future: Future, setup: Setup, known: set[str]
) -> tuple[tuple[int, ...], Array]:
    """Forecasts from a few earlier origins, for a model that has to be fitted again at each. Drivers that are
    `known` in advance keep their values."""
    everything, reach = future.replay_from, future.replay_horizon
    # With one refit to spend, it goes where a year or two of errors follow.
    origins = [t for t in everything if t <= past.n_periods - reach] or everything[:1]
    if model.refits > 1:
        origins = sorted(
            {everything[i] for i in np.linspace(0, len(everything) - 1, min(model.refits, len(everything)), dtype=int)}
        )
    origins = origins[-max(model.refits, 1) :]
    plain = Setup(seed=setup.seed, detect_shocks=False, driver_models=setup.driver_models)
    replays = np.full((len(origins), past.n_series, reach), np.nan)
    for replay, origin in zip(replays, origins, strict=True):
        earlier, ahead = past.before(past.start + origin, known), min(reach, past.n_periods - origin)
        inputs = Future(
            ahead,
            {name: _driver_ahead(earlier, name, ahead, plain) for name in future.drivers},
            {name: days[:, : origin + ahead] for name, days in future.calendar.items()},
        )
        replay[:, :ahead] = guarded(model, replace(earlier, ahead={}), inputs, derive_seed(setup.seed, "model")).points
    return tuple(origins), replays


def _driver_panel(past: Panel, name: str) -> Panel:
    return Panel(past.drivers[name], past.start, past.per_year, past.key_names, past.keys, name=name)


def _driver_ahead(past: Panel, name: str, horizon: int, setup: Setup) -> Array:
    if name in past.ahead:
        return past.ahead[name][:, :horizon]
    driver, model = _driver_panel(past, name), setup.driver_models[name]
    setup = replace(setup, breaks=(), total_levels=(), driver_models={})
    # Models work on positive numbers, so a driver such as a temperature is lifted clear of zero and back.
    lowest = np.nan_to_num(driver.values).min(axis=1, keepdims=True)
    lift = np.where(lowest < 0, 4 * np.nan_to_num(mean(np.abs(driver.values)))[:, None] - 2 * lowest, 0)
    if lift.any():
        driver, setup = (
            replace(driver, values=driver.values + lift),
            replace(setup, shocks=(), detect_shocks=False),
        )
    inputs = (driver, model, horizon, setup)
    return remember(("driver", inputs), lambda: predict(*inputs, intervals=False).points) - lift


def _usual_driver(past: Panel, name: str, horizon: int, setup: Setup) -> tuple[Array, Array | float]:
    """The driver's past without the declared shocks, and what they do to its future."""
    driver = _driver_panel(past, name)
    if not setup.shocks or (driver.values < 0).any():
        return driver.values, 1.0
    inputs = (driver, SeasonalNaive(), horizon, Setup(shocks=setup.shocks))
    usual = remember(("usual", inputs), lambda: usual_past(*inputs, {}))
    return usual.values, usual.factor[:, past.n_periods :]

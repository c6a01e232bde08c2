"""From a cut past to a prediction: remove effects, forecast, restore them, and calibrate.

The past is cut before it gets here, so nothing in this module or below it can see a later value.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.forecast import Forecast
from tourcast.core.panel import Panel
from tourcast.effects.roster import Roster
from tourcast.models.base import Model
from tourcast.models.combine import mean_forecast, weighted_mean
from tourcast.models.days.model import on_its_data
from tourcast.pipeline.member import Member
from tourcast.pipeline.prediction import Prediction
from tourcast.pipeline.setup import Setup
from tourcast.uncertainty.calibrate import calibrate
from tourcast.uncertainty.days import calibrate_days
from tourcast.uncertainty.own_quantiles import with_own_quantiles
from tourcast.uncertainty.replay import ReplayPlan
from tourcast.uncertainty.spread import Spread


def predict(past: Panel, model: Model, horizon: int, setup: Setup, *, intervals: bool = True) -> Prediction:
    """Each member of a vote goes through its own effects, as it would alone."""
    setup, shares = setup.narrowed(model, past), model.shares()
    members = [Member.prepared(on_its_data(part, past), past, horizon, setup, _points) for part, _ in shares]
    weights = [weight for _, weight in shares]
    disturbed = np.any([member.removal.disturbed for member in members], axis=0)
    observed = np.where(disturbed | np.isnan(members[0].usual.values), np.nan, past.values)
    plan = ReplayPlan.of(observed, past.timeline) if intervals or setup.total_levels else ReplayPlan()
    wanted = plan.affordable(model.refits, past.n_periods) if intervals else ReplayPlan()
    forecasts, removals = zip(*(member.forecast(horizon, plan, wanted) for member in members), strict=True)
    forecast = mean_forecast(forecasts, weights)
    spread = None
    if intervals:
        doubt = weighted_mean([removal.doubt for removal in removals], weights)
        spread = _spread(members, weights, wanted, forecast, observed, doubt)
        if forecast.quantiles:
            spread = with_own_quantiles(spread, forecast.points, forecast.quantiles, doubt)
    return Prediction(
        points=np.where(Roster.of(past).ended[:, None], np.nan, past.measure.bounded(forecast.points)),
        spread=spread,
        fitted=forecast.fitted,
        details=forecast.details,
        shocks=max((member.removal.shocks for member in members), key=len),
        replaced=tuple(each for removal in removals for each in removal.replaced),
        parts={
            name: weighted_mean(
                [each.parts.get(name, 0 * each.factor)[:, -horizon - 2 * past.per_year :] for each in removals], weights
            )
            for name in dict.fromkeys(name for each in removals for name in each.parts)
        },
        drivers={name: values for member in members for name, values in member.drivers.future.items()},
        notices=forecast.notices,
        prices=next((path.line for name, path in members[0].drivers.elastic.items() if past.role(name).deflates), None),
    )


def _points(past: Panel, model: Model, horizon: int, setup: Setup) -> Array:
    return predict(past, model, horizon, setup, intervals=False).points


def _spread(
    members: list[Member], weights: list[float], plan: ReplayPlan, forecast: Forecast, observed: Array, doubt: Array
) -> Spread:
    """Errors are compared with the effects taken out, so that those from before and after a break are alike."""
    assert forecast.replays is not None
    past, removals = members[0].past, [member.removal for member in members]
    factor = weighted_mean([removal.factor for removal in removals], weights)
    usual = observed / factor[:, : past.n_periods]
    estimated = [removal.usual.estimated for removal in removals if removal.usual.estimated is not None]
    holidays = tuple(dict.fromkeys(name for member in members for name in member.model.features.holidays))
    return (partial(calibrate_days, holidays=holidays) if past.timeline.counts_days else calibrate)(
        replace(past, values=past.measure.bounded(usual), estimated=np.any(estimated, axis=0) if estimated else None),
        plan,
        past.measure.bounded(forecast.replays / plan.outcomes(factor[:, : past.n_periods])),
        plan.outcomes(usual),
        factor[:, past.n_periods :],
        doubt,
        None if forecast.alternative is None else past.measure.bounded(forecast.alternative),
    )

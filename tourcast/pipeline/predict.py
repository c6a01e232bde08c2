"""From a cut past to a prediction: remove effects, forecast, restore them, and calibrate.

The past is cut before it gets here, so nothing in this module or below it can see a later value.
"""

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.models.base import Model
from tourcast.models.combine import mean_forecast, weighted_mean
from tourcast.pipeline.member import Member
from tourcast.pipeline.prediction import Prediction
from tourcast.pipeline.setup import Setup
from tourcast.uncertainty.calibrate import calibrate
from tourcast.uncertainty.replay import ReplayPlan
from tourcast.uncertainty.spread import Spread


def predict(past: Panel, model: Model, horizon: int, setup: Setup, *, intervals: bool = True) -> Prediction:
    """Each member of a vote goes through its own effects, as it would alone."""
    setup, shares = setup.narrowed(model, past), model.shares()
    members = [Member.prepared(part, past, horizon, setup, _points) for part, _ in shares]
    weights = [weight for _, weight in shares]
    disturbed = np.any([member.removal.disturbed for member in members], axis=0)
    observed = np.where(disturbed | np.isnan(members[0].usual.values), np.nan, past.values)
    plan = ReplayPlan.of(observed, past.timeline) if intervals or setup.total_levels else ReplayPlan()
    wanted = plan.affordable(model.refits, past.n_periods) if intervals else ReplayPlan()
    forecasts, replaced = zip(*(member.forecast(horizon, plan, wanted) for member in members), strict=True)
    forecast = mean_forecast(forecasts, weights)
    spread = None
    if intervals:
        assert forecast.replays is not None
        spread = _spread(members, weights, wanted, past.measure.bounded(forecast.replays), observed, disturbed)
    return Prediction(
        points=past.measure.bounded(forecast.points),
        spread=spread,
        fitted=forecast.fitted,
        details=forecast.details,
        shocks=max((member.removal.shocks for member in members), key=len),
        replaced=tuple(each for own in replaced for each in own),
        drivers={name: values for member in members for name, values in member.drivers.future.items()},
        notices=forecast.notices,
    )


def _points(past: Panel, model: Model, horizon: int, setup: Setup) -> Array:
    return predict(past, model, horizon, setup, intervals=False).points


def _spread(
    members: list[Member], weights: list[float], plan: ReplayPlan, replays: Array, observed: Array, disturbed: Array
) -> Spread:
    """Errors are compared with the effects taken out, so that those from before and after a break are alike."""
    past = members[0].past
    factor = weighted_mean([member.removal.factor for member in members], weights)
    usual = weighted_mean([member.usual.values for member in members], weights)
    return calibrate(
        past.with_values(np.where(np.isnan(past.values), np.nan, usual)),
        plan.origins,
        replays / plan.outcomes(factor[:, : past.n_periods]),
        plan.outcomes(observed / factor[:, : past.n_periods]),
        factor[:, past.n_periods :],
        weighted_mean([member.removal.doubt for member in members], weights),
        disturbed,
    )

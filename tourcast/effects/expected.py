"""The path that a series was on, against which shocks and breaks are measured."""

from tourcast.core.arrays import Array
from tourcast.core.forecast import Future
from tourcast.core.panel import Panel
from tourcast.effects.cleaning import forecast_cleaned
from tourcast.effects.days.expected import expected_days
from tourcast.effects.shocks.effect import Shocks
from tourcast.models.auto.combination import Auto


def expected_path(past: Panel, horizon: int) -> Array:
    """Series × horizon; NaN for a series with no past. It is the same for every model, so that they all
    agree on what a shock cost."""
    if past.timeline.counts_days:
        return expected_days(past, horizon)
    shocks = Shocks((), detect=True).remove(past, horizon)
    return shocks.restore(forecast_cleaned(Auto(), shocks.usual, Future(horizon), seed=0)[0]).points

"""The path that a series was on, against which shocks and breaks are measured."""

from tourcast.core.arrays import Array
from tourcast.core.forecast import Future
from tourcast.core.panel import Panel
from tourcast.effects.cleaning import forecast_cleaned
from tourcast.models.auto.combination import Auto


def expected_path(past: Panel, horizon: int) -> Array:
    """Series × horizon; NaN for a series with no past. It is the same for every model, so that they all
    agree on what a shock cost."""
    return forecast_cleaned(Auto(), past, Future(horizon), seed=0)[0].points

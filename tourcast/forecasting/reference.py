"""The path that a series was on, against which shocks and breaks are measured."""

import numpy as np

from tourcast.core.arrays import has_values
from tourcast.core.forecast import Future
from tourcast.core.panel import Array, Panel
from tourcast.models.auto import Auto


def expected_path(past: Panel, horizon: int) -> Array:
    """Series × horizon; NaN for a series with no past. It is the same for every model, so that they all
    agree on what a shock cost."""
    path = np.full((past.n_series, horizon), np.nan)
    has_past = has_values(past.values)
    if has_past.any():
        path[has_past] = Auto().forecast(past.select(has_past), Future(horizon), seed=0).points
    return path

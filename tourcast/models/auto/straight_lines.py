"""The members that `auto` adds on yearly data, where growth is more often a straight line than a compound one."""

import numpy as np

from tourcast.core.arrays import Array, latest_seen, median
from tourcast.models.auto.prepared import Prepared

_LOWEST = 0.3  # of the latest value: a falling line would reach zero, which has no logarithm


def straight_lines(data: Prepared) -> Array:
    """Origin × series × horizon, as logarithms: the mean of two lines from the latest value. One rises by the
    series' own mean step, and one at the panel's median growth."""
    latest = data.logs[:, data.origins - 1]
    years = np.maximum(latest_seen(data.seen)[:, data.origins - 1] - data.seen.argmax(axis=1)[:, None], 1)
    own = -np.expm1(data.logs[:, :1] - latest) / years
    # A series that hardly moves is not made to follow the others.
    volatility = data.volatility[:, data.origins - 1]
    shared = np.clip(median(data.growth.T), -volatility, volatility) / (1 + data.floor)
    steps = np.arange(1, data.horizon + 1)
    lines = [np.log(np.maximum(1 + slope.T[..., None] * steps, _LOWEST)) for slope in (own, shared)]
    return latest.T[..., None] + np.mean(lines, axis=0)

"""The distribution round a forecast: Student's t on a log scale, so bounds never go below zero."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.panel import Array

DEGREES_OF_FREEDOM = 4
_FARTHEST = 12.0  # in log units; keeps the rarest draws finite


@dataclass(frozen=True)
class Spread:
    scale: Array
    """Series × horizon: the scale of the model's errors."""
    doubt: Array
    """Series × horizon: the scale of the uncertainty about a recovery, which is the same error throughout."""
    offset: Array
    """Series × horizon: added before the logarithm, so that a zero can still grow."""
    over_time: Array
    """Horizon × horizon: the correlation of one series' errors."""
    loadings: Array
    """Series × factor: rows whose dot products are the correlations between series."""
    maximum: float | None

    def bounds(self, points: Array, level: float) -> tuple[Array, Array]:
        reach = t_quantile(0.5 + level / 200) * np.hypot(self.scale, self.doubt)
        return moved(points, -reach, self.offset, self.maximum), moved(points, reach, self.offset, self.maximum)


def t_quantile(share: float) -> float:
    """The upper quantiles of t with four degrees of freedom, which have a closed form (Shaw, 2006)."""
    root = np.sqrt(4 * share * (1 - share))
    return float(2 * np.sqrt(np.cos(np.arccos(root) / 3) / root - 1))


def to_scale(values: Array, offset: Array, maximum: float | None) -> Array:
    """The logarithm, or for a bounded rate the log odds."""
    logs = np.log(values + offset)
    return logs if maximum is None else logs - np.log(np.maximum(maximum - values, 0) + offset)


def moved(points: Array, errors: Array, offset: Array, maximum: float | None) -> Array:
    """The values that lie `errors` away from `points` on the scale of `to_scale`."""
    growth = np.expm1(np.clip(errors, -_FARTHEST, _FARTHEST))
    if maximum is None:
        return np.maximum(points + (points + offset) * growth, 0)
    share = (points + offset) / (maximum + 2 * offset)
    return np.clip(points + (points + offset) * growth * (1 - share) / (1 + share * growth), 0, maximum)

"""The Theta method, in its form as smoothing with drift (Hyndman and Billah, 2003)."""

from typing import Literal

import numpy as np

from tourcast.core.arrays import carry_both_ways, centred_mean
from tourcast.core.panel import Array
from tourcast.models.batched.base import Batched
from tourcast.models.batched.grid import averaged, grid_of
from tourcast.models.batched.prepared import Prepared

_LEVEL = (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0)
_SEASON_MEMORY = 2.2  # the half-life, in years, of a year's weight in the season
_YEARLY_DAMPING = 0.95
_WINDOW = 48  # periods; older ones have next to no weight in the level
_FILLED_WEIGHT = np.float32(1e-4)


class Theta(Batched):
    """Simple smoothing with drift, on the logarithm of the series less its season. The drift is the series'
    long-run growth, leaning toward that of the other series where it is uncertain."""

    kind: Literal["theta"] = "theta"

    def logs_ahead(self, data: Prepared) -> Array:
        return averaged(data, _Smoother, root=False)


class _Smoother:
    def __init__(self, values: Array, data: Prepared) -> None:
        self.data, (self.gain,) = data, grid_of(_LEVEL)
        self.weights = np.maximum(data.seen, _FILLED_WEIGHT)
        trend = carry_both_ways(centred_mean(data.logs, data.year)) if data.year > 1 else data.logs
        self.swings = (data.logs - trend) * self.weights
        self.plain = values - self._season(len(values))[:, np.arange(len(values)) % data.year].T
        self.drift = np.ascontiguousarray(data.growth[:, -1] / data.year * data.seen.T)
        self.level = np.tile(self.plain[data.year], (len(self.gain), 1))

    def step(self, period: int) -> Array:
        self.level += self.drift[period]
        errors = self.plain[period] - self.level
        self.level += self.gain * errors
        return errors

    def ahead(self, origin: int, weights: Array, horizon: int) -> Array:
        """The level is smoothed again, with the season and the drift that were known at this origin."""
        data, season = self.data, self._season(origin)
        drift = data.growth[:, [np.searchsorted(data.origins, origin)]] / data.year
        age, steps = np.arange(min(_WINDOW, origin)), np.arange(horizon)
        recent = origin - 1 - age
        smoothing = (weights.T @ (self.gain * (1 - self.gain) ** age)) * self.weights[:, recent]
        levels = data.logs[:, recent] - season[:, recent % data.year] + drift * age
        level = (levels * smoothing).sum(axis=1, keepdims=True) / smoothing.sum(axis=1, keepdims=True)
        damped = np.cumsum(_YEARLY_DAMPING ** ((steps + 1) / data.year))
        return level + drift * damped + season[:, (origin + steps) % data.year]

    def _season(self, origin: int) -> Array:
        """Series × season: the recent years' mean swing round the trend."""
        year, periods = self.data.year, np.arange(origin)[:, None]
        memory = 0.5 ** np.minimum((origin - periods) / (_SEASON_MEMORY * year), 40) * (
            periods % year == np.arange(year)
        )
        memory = memory.astype(np.float32)
        return self.swings[:, :origin] @ memory / (self.weights[:, :origin] @ memory)

"""The Theta method, in its form as smoothing with drift (Hyndman and Billah, 2003)."""

from typing import Literal

import numpy as np

from tourcast.core.arrays import Array, by_cycle, carry_both_ways, centred_mean, shifted, trailing_mean
from tourcast.models.auto.base import Batched
from tourcast.models.auto.grid import averaged, grid_of
from tourcast.models.auto.prepared import Prepared

_LEVEL = (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0)
_SEASON_MEMORY = 2.2  # the half-life, in years, of a year's weight in the season
_DRIFT_YEARS = 12
_YEARLY_DAMPING = 0.95
_WINDOW = 48  # periods; older ones have next to no weight in the level
_FILLED_WEIGHT = np.float32(1e-4)


class Theta(Batched):
    """Simple smoothing with drift, on the logarithm of the series less its season. The drift is the series'
    long-run growth, leaning toward that of the other series where it is uncertain."""

    kind: Literal["theta"] = "theta"

    def logs_ahead(self, data: Prepared) -> Array:
        return averaged(data, _DriftSmoother, root=False)


class _DriftSmoother:
    def __init__(self, values: Array, data: Prepared) -> None:
        self.data, (self.gain,) = data, grid_of(_LEVEL)
        self.weights = np.maximum(data.seen, _FILLED_WEIGHT)
        self.trend = carry_both_ways(centred_mean(data.logs, data.year)) if data.year > 1 else data.logs
        self.swings = (data.logs - self.trend) * self.weights
        # The smoothing rates are judged on the season and the drift that were known at each period.
        fading = 0.5 ** (1 / _SEASON_MEMORY)
        sums, weights = (_faded_sums(each, data.year, fading) for each in (self.swings, self.weights))
        self.plain = values - np.nan_to_num(shifted(sums / weights, data.year)).T
        changes = np.where(data.seen, data.logs - shifted(data.logs, data.year), np.nan)
        growth = trailing_mean(changes.clip(-data.volatility, data.volatility), _DRIFT_YEARS * data.year)
        self.drift = np.ascontiguousarray(np.nan_to_num(shifted(growth, 1)).T / data.year * data.seen.T, np.float32)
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
        # The trend of the last half year is a mean that reaches past the origin, so the one before stands in.
        swings, known = self.swings[:, :origin].copy(), origin - year // 2
        latest = self.data.logs[:, known:origin] - self.trend[:, known - 1, None]
        swings[:, known:] = latest * self.weights[:, known:origin]
        return swings @ memory / (self.weights[:, :origin] @ memory)


def _faded_sums(values: Array, year: int, fading: float) -> Array:
    """Each value plus those of the same season before it, which count for less with each year."""
    sums = by_cycle(values, year)
    for later in range(1, sums.shape[1]):
        sums[:, later] += fading * sums[:, later - 1]
    return sums.reshape(len(values), -1)[:, : values.shape[1]]

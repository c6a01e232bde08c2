"""Exponential smoothing."""

from typing import Literal

import numpy as np

from tourcast.core.arrays import Array
from tourcast.models.auto.base import Batched
from tourcast.models.auto.grid import averaged, grid_of
from tourcast.models.auto.prepared import Prepared

_LEVEL = {1: (0.3, 0.6, 0.8, 1.0), 4: (0.1, 0.25, 0.45, 0.7, 0.9), 12: (0.05, 0.12, 0.25, 0.45, 0.7)}
_TREND = (0.06, 0.2, 0.45)
_YEARLY_DAMPING = (0.85, 1.0)
_SEASON = (0.25, 0.55)


class Ets(Batched):
    """Holt-Winters smoothing with a damped trend, on the square root of the series. A grid of smoothing
    rates is run, and averaged by how well each forecast the past."""

    kind: Literal["ets"] = "ets"

    def logs_ahead(self, data: Prepared) -> Array:
        return averaged(data, _Smoother, root=True)


class _Smoother:
    def __init__(self, values: Array, data: Prepared) -> None:
        self.values, self.year = values, data.year
        level, trend, damping, season = grid_of(
            _LEVEL[self.year], _TREND, _YEARLY_DAMPING, _SEASON if self.year > 1 else (0,)
        )
        self.damping = damping ** np.float32(1 / self.year)
        gains = level, trend * np.sqrt(level) / self.year**1.5, season * (1 - level), self.damping
        # NumPy multiplies whole arrays faster than it broadcasts a column.
        self.gains = [np.repeat(gain, values.shape[1], axis=1) for gain in gains]
        opening = values[1 : self.year + 1]
        self.level = np.tile(opening.mean(axis=0), (len(level), 1))
        self.trend = np.zeros_like(self.level)
        self.season = np.repeat(np.roll(opening - self.level[0], 1, axis=0)[:, None], len(level), axis=1)

    def step(self, period: int) -> Array:
        level_gain, trend_gain, season_gain, damping = self.gains
        season = self.season[period % self.year]
        self.trend *= damping
        self.level += self.trend
        errors = self.values[period] - self.level
        errors -= season
        self.level += level_gain * errors
        self.trend += trend_gain * errors
        season += season_gain * errors
        return errors

    def ahead(self, origin: int, weights: Array, horizon: int) -> Array:
        steps = np.arange(horizon)
        trend = (weights * self.trend).T @ np.cumsum(self.damping ** (steps + 1), axis=1)
        season = np.einsum("gs,mgs->sm", weights, self.season)[:, (origin + steps) % self.year]
        return (weights * self.level).sum(axis=0)[:, None] + trend + season

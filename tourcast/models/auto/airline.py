"""Box and Jenkins's airline model."""

from typing import Literal

import numpy as np

from tourcast.core.arrays import Array
from tourcast.models.auto.base import Batched
from tourcast.models.auto.grid import averaged, grid_of
from tourcast.models.auto.prepared import Prepared

_REGULAR = (0.1, 0.35, 0.55, 0.7, 0.82, 0.92)
_SEASONAL = (0.3, 0.5, 0.7, 0.88)
_YEARLY_DAMPING = 0.7


class Airline(Batched):
    """ARIMA(0,1,1)(0,1,1) with its growth damped, on the logarithm and on the square root of the series. A
    grid of coefficients is run, and averaged by how well each forecast the past."""

    kind: Literal["airline"] = "airline"

    def logs_ahead(self, data: Prepared) -> Array:
        return (averaged(data, _Filter, root=False) + averaged(data, _Filter, root=True)) / 2


class _Filter:
    """(1 - B)(1 - Bᵐ) y = (1 - θB)(1 - ΘBᵐ) e, inverted one factor at a time."""

    def __init__(self, values: Array, data: Prepared) -> None:
        self.values, self.year = values, data.year
        self.regular, self.seasonal = (
            np.repeat(axis, values.shape[1], axis=1) for axis in grid_of(_REGULAR, _SEASONAL)
        )
        self.differences = np.diff(values[self.year :] - values[: -self.year], axis=0)
        self.halfway = np.zeros_like(self.regular)
        self.errors = np.zeros((self.year, *self.regular.shape), dtype=np.float32)

    def step(self, period: int) -> Array:
        self.halfway *= self.regular
        self.halfway += self.differences[period - self.year - 1]
        errors = self.errors[period % self.year]
        errors *= self.seasonal
        errors += self.halfway
        return errors

    def ahead(self, origin: int, weights: Array, horizon: int) -> Array:
        """With future errors at zero, next year's change from this year has a closed form."""
        year, steps = self.year, np.arange(horizon)
        carried, lagged = (
            -np.einsum("gs,mgs->sm", weights * factor, self.errors)[:, (origin + np.arange(year)) % year]
            for factor in (self.seasonal, self.seasonal * self.regular)
        )
        latest = (
            self.values[origin - 1]
            - self.values[origin - 1 - year]
            - (weights * self.regular * self.halfway).sum(axis=0)
        )
        change = latest[:, None] + np.cumsum(carried - lagged, axis=1) + lagged
        growth = change[:, -1:] - lagged[:, -1:]
        next_year = self.values[origin - year : origin].T + change
        damped = np.cumsum(_YEARLY_DAMPING ** ((steps + 1) / year))
        return next_year[:, steps % year] + growth * (damped - (steps % year + 1)) / year

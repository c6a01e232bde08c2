"""A forecaster that the user wrote in Python."""

from typing import Literal, Self

import numpy as np
from pydantic import PrivateAttr

from tourcast.core.forecast import Forecast, Forecaster, Future
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.models.base import Model


class CustomForecaster(Model):
    """A forecaster of one's own, passed from Python."""

    kind: Literal["custom"] = "custom"
    identity: int
    """Tells the steps of two such models apart. Nothing that they compute is cached."""
    _forecaster: Forecaster = PrivateAttr()

    feature_fields = ("events", "holidays")

    @classmethod
    def wrapping(cls, forecaster: Forecaster) -> Self:
        model = cls(identity=id(forecaster))
        model._forecaster = forecaster
        return model

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        forecast = self._forecaster.forecast(past, future, seed=seed)
        wanted = (past.n_series, future.horizon)
        if not isinstance(forecast, Forecast) or np.shape(forecast.points) != wanted:
            message = f"{type(self._forecaster).__name__}.forecast did not return {wanted[0]} × {wanted[1]} points"
            raise InputError(Problem(message, "Return tourcast.Forecast(points), series × horizon.", ("models",)))
        return forecast

    @property
    def is_users_code(self) -> bool:
        return True

    def drivers_used(self, panel: Panel) -> tuple[str, ...]:
        return tuple(panel.drivers)

    @property
    def refits(self) -> int:
        return 4


def wrap(model: object) -> Model | None:
    """The user's object as a model, or None if it follows neither protocol."""
    if isinstance(model, Model):
        return model
    return CustomForecaster.wrapping(model) if isinstance(model, Forecaster) else None

"""Forecasters and learners that the user wrote in Python."""

from copy import deepcopy
from dataclasses import replace
from typing import Any, Literal, Protocol, Self, runtime_checkable

import numpy as np
from pydantic import PrivateAttr

from tourcast.core.arrays import Array
from tourcast.core.forecast import Forecast, Forecaster, Future
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.models.base import Model
from tourcast.models.learners.catalogue import CATALOGUE
from tourcast.models.learners.single import SingleLearner, Task


@runtime_checkable
class Learner(Protocol):
    def estimator(self, task: Task, *, seed: int) -> Any:
        """An unfitted scikit-learn estimator, or any object with `fit(x, y)` and `predict(x)`."""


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
        # Copies, so that a model which works in place cannot change the data for what follows.
        own = replace(past, values=past.values.copy(), drivers=deepcopy(past.drivers))
        made = self._forecaster.forecast(own, deepcopy(future), seed=seed)
        if not isinstance(made, Forecast):
            raise self._fault("own_result")
        shapes = {
            "points": (past.n_series, future.horizon),
            "fitted": past.values.shape,
            "replays": (len(future.replay_from), past.n_series, future.replay_horizon),
        }
        arrays: dict[str, Any] = {}
        for name, shape in shapes.items():
            if name == "points" or getattr(made, name) is not None:
                arrays[name] = np.asarray(getattr(made, name), dtype=float)
                if arrays[name].shape != shape:
                    raise self._fault("own_shape", name=name, shape=arrays[name].shape, expected=shape)
        return replace(made, **arrays)

    def _fault(self, kind: str, **parameters: Any) -> InputError:
        return InputError(Problem.of(kind, ("models",), type=type(self._forecaster).__name__, **parameters))

    @property
    def is_users_code(self) -> bool:
        return True

    def drivers_used(self, panel: Panel) -> tuple[str, ...]:
        return tuple(panel.drivers)

    @property
    def refits(self) -> int:
        return 4


class CustomLearner(SingleLearner):
    """A learner of one's own, passed from Python."""

    kind: Literal["custom"] = "custom"
    identity: int
    _learner: Learner = PrivateAttr()

    @classmethod
    def wrapping(cls, learner: Learner) -> Self:
        model = cls(identity=id(learner))
        model._learner = learner
        return model

    def estimator(self, task: Task, *, seed: int) -> Any:
        from sklearn.base import clone

        estimator = self._learner.estimator(task, seed=seed)
        if isinstance(estimator, type) or not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise InputError(Problem.of("own_estimator", ("models",), type=type(self._learner).__name__, task=task))
        # Folds would overwrite each other's fits if the same object came back each time.
        return clone(estimator, safe=False)

    @property
    def is_users_code(self) -> bool:
        return True

    def cost(self, rows: float) -> Array:
        """Unknown, so taken to be a quick learner's."""
        fixed, each = CATALOGUE["linear"].seconds
        return np.array([1, fixed + each * rows])


def wrap(model: object) -> Model | None:
    """The user's object as a model, or None if it follows neither protocol."""
    if isinstance(model, type):
        return None
    if isinstance(model, Model):
        return model
    if isinstance(model, Forecaster):
        return CustomForecaster.wrapping(model)
    # A scikit-learn ensemble has an `estimator` too, but it is no method.
    return CustomLearner.wrapping(model) if isinstance(model, Learner) and callable(model.estimator) else None

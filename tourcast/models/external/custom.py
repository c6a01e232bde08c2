"""Forecasters and learners that the user wrote in Python."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from numbers import Real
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
    """A forecaster of one's own, from Python or from an installed package."""

    kind: Literal["custom"] = "custom"
    identity: int
    """Tells the steps of two such models apart. Nothing that they compute is cached."""
    _forecaster: Forecaster = PrivateAttr()

    feature_fields = ("events", "holidays")
    takes_days = True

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
        return replace(made, **arrays, quantiles=self._quantiles(made.quantiles, shapes["points"]))

    def _quantiles(self, given: Any, shape: tuple[int, ...]) -> dict[float, Array] | None:
        if given is None:
            return None
        shares = list(given) if isinstance(given, Mapping) and all(isinstance(x, Real) for x in given) else []
        if not shares or not 0 < min(shares) < 0.5 < max(shares) < 1:
            raise self._fault("own_quantiles")
        quantiles = {float(share): np.asarray(given[share], dtype=float) for share in shares}
        for own in (own for own in quantiles.values() if own.shape != shape):
            raise self._fault("own_shape", name="quantiles", shape=own.shape, expected=shape)
        return quantiles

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
    """A learner of one's own, from Python or from an installed package."""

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
        if not _is_estimator(estimator):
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


@dataclass(frozen=True)
class _Estimator:
    """A scikit-learn estimator as a learner."""

    given: Any

    def estimator(self, task: Task, *, seed: int) -> Any:
        from sklearn.base import BaseEstimator, clone, is_classifier

        if not isinstance(self.given, BaseEstimator):
            return self.given
        if is_classifier(self.given) != (task == "classify"):
            raise InputError(Problem.of("wrong_task", ("models",), type=type(self.given).__name__, task=task))
        # Every seed that is not stated, in a pipeline too, comes from the spec's.
        unseeded = (
            name for name, own in self.given.get_params().items() if name.endswith("random_state") and own is None
        )
        return clone(self.given).set_params(**dict.fromkeys(unseeded, seed))


def _is_estimator(model: object) -> bool:
    """Asked of the class too, since some of scikit-learn's hide `predict` until they are fitted."""
    methods = (hasattr(model, name) or hasattr(type(model), name) for name in ("fit", "predict"))
    return not isinstance(model, type) and all(methods)


def wrap(model: object) -> Model | None:
    """The user's object as a model, or None if it is no forecaster, learner or estimator."""
    if isinstance(model, type):
        return None
    if isinstance(model, Model):
        return model
    if isinstance(model, Forecaster):
        return CustomForecaster.wrapping(model)
    # A scikit-learn ensemble has an `estimator` too, but it is no method.
    if isinstance(model, Learner) and callable(model.estimator):
        return CustomLearner.wrapping(model)
    return CustomLearner.wrapping(_Estimator(model)) if _is_estimator(model) else None

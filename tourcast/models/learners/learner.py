"""The built-in learners, with `params` and `tune`."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, WithJsonSchema, field_validator

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Invalid, Problem, SpecPath, suggest
from tourcast.core.settings import Many
from tourcast.models.learners.catalogue import CATALOGUE, OF_OTHER_TASK, SIZES, Entry
from tourcast.models.learners.fitting import UNSPLIT, Fitted
from tourcast.models.learners.forest import Forest
from tourcast.models.learners.single import Explainer, SingleLearner, Task
from tourcast.models.learners.table import FeatureTable

MOST_COMBINATIONS = 200

# `check` judges the values: it knows what each parameter takes.
Parameter = Annotated[Any, WithJsonSchema({"type": ["number", "string", "boolean", "null"]})]


class BuiltInLearner(SingleLearner):
    """One of scikit-learn's estimators, or LightGBM's, fitted to the `features` of all series at once."""

    kind: Literal["linear", "knn", "dt", "rf", "et", "bagging", "ada", "gb", "hgb", "lightgbm"]
    params: dict[str, Parameter] = Field({}, description="The library's parameters, as in `{max_depth: 4}`.")
    tune: dict[str, Annotated[Many[Parameter], Field(min_length=1)]] = Field(
        {},
        description="Values to try, as in `{max_depth: [2, 3, 4]}`. Every combination is scored on inner folds, "
        f"by RMSE or accuracy. At most {MOST_COMBINATIONS} combinations.",
    )
    folds: int = Field(10, ge=2, le=20, description="How many inner folds `tune` uses.")

    @field_validator("tune")
    @classmethod
    def _bearable(cls, tune: dict[str, tuple[Any, ...]]) -> dict[str, tuple[Any, ...]]:
        if (count := math.prod(map(len, tune.values()))) > MOST_COMBINATIONS:
            raise Invalid("too_many_combinations", count=count, most_combinations=MOST_COMBINATIONS)
        return tune

    @property
    def entry(self) -> Entry:
        return CATALOGUE[self.kind]

    def describe(self) -> str:
        return self.entry.description

    def estimator(self, task: Task, *, seed: int) -> Any:
        module, name = (self.entry.classifier if task == "classify" else self.entry.regressor).rsplit(".", 1)
        estimator = getattr(import_module(module), name)(**self.entry.fixed)
        taken = estimator.get_params().keys()
        stated = (key for key in self.params if key not in OF_OTHER_TASK[task])
        wanted: dict[str, Any] = {key: self.entry.parameters[key].admitted(self.params[key]) for key in stated}
        if "C" in wanted and "alpha" in taken:  # scikit-learn 1.10 states the same penalty by its inverse
            wanted["alpha"] = 1 / wanted.pop("C")
        if unknown := sorted(wanted.keys() - taken):
            raise InputError(Problem.of("parameter_not_taken", ("models",), estimator=name, names=unknown))
        return estimator.set_params(**dict.fromkeys(taken & {"random_state"}, seed) | wanted)

    def _trained(self, task: Task, x: Array, y: Array, seed: int) -> Any:
        from sklearn import config_context

        estimator = self.estimator(task, seed=seed)
        if task == "regress" and self.kind in ("rf", "et"):
            estimator = Forest(estimator)
        # The catalogue has checked the parameters, which scikit-learn would check again for every tree.
        with config_context(skip_parameter_validation=True):
            return estimator.fit(x, y)

    @property
    def explainer(self) -> Explainer | None:
        return self.entry.explainer

    def _for_rows(self, count: int) -> Self:
        if "n_neighbors" in self.entry.parameters and self.params.get("n_neighbors", 5) > count:
            return self._with({"n_neighbors": count})
        if self.params.get("subsample", 1) * count < 1:
            return self._with({"subsample": 1})
        return self

    def _fit(self, training: FeatureTable, seed: int) -> Fitted:
        if not self.tune:
            return super()._fit(training, seed)
        grid, folds = self._grid(), [(rest, training.take(held)) for rest, held in training.folds(self.folds)]
        if not folds:
            return replace(self._with(grid[0]).fit(training, seed), notices=(UNSPLIT,))
        errors = [
            np.mean([held.error(model.fit(rest, seed).predict(held)) for rest, held in folds])
            for model in map(self._with, grid)
        ]
        ranked = [{"params": grid[i], "error": errors[i]} for i in np.argsort(errors, kind="stable")]
        best = self._with(grid[np.argmin(errors)]).fit(training, seed)
        return replace(best, details={**best.details, "tuned": {"ranked": ranked, "measure": training.error_name}})

    def _grid(self) -> list[dict[str, Any]]:
        return [dict(zip(self.tune, values, strict=True)) for values in itertools.product(*self.tune.values())]

    def _with(self, params: dict[str, Any]) -> Self:
        return self.model_copy(update={"params": self.params | params, "tune": {}})

    def check(self, panel: Panel) -> Iterator[Problem]:
        for name, value in self.params.items():
            yield from self._check_parameter(("params", name), {(): value})
        for name, values in self.tune.items():
            yield from self._check_parameter(("tune", name), {(index,): value for index, value in enumerate(values)})
            if name in self.params:
                yield Problem.of("tuned_and_set", ("tune", name), name=name)

    def _check_parameter(self, path: tuple[str, str], values: dict[SpecPath, Any]) -> Iterator[Problem]:
        name, known = path[1], self.entry.parameters
        if name not in known:
            yield Problem.of("unknown_parameter", path, fix=suggest(name, known), kind=self.kind, name=name)
            return
        for position, value in values.items():
            try:
                known[name].admitted(value)
            except ValueError:
                hint = " To try several values, put them under `tune`." if isinstance(value, list) else ""
                yield Problem.of(
                    "bad_parameter", (*path, *position), name=name, value=value, known=known[name], hint=hint
                )

    def cost(self, rows: float) -> Array:
        if self.tune:
            costs = np.array([self._with(params).cost(rows) for params in self._grid()])
            return self.folds * costs.sum(axis=0) + costs.max(axis=0)
        size = next((self.params[name] for name in SIZES if name in self.params), self.entry.size)
        rows, resampling = self.features.augment.cost(rows) if self.features.augment else (rows, 0)
        fixed, each = self.entry.seconds
        return np.array([1, resampling + (fixed + each * rows) * size / self.entry.size])

    @property
    def refits(self) -> int:
        return 1 if self.tune else super().refits

"""SHAP values: what moves a learner's predictions."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array, ratio
from tourcast.core.fingerprint import derive_seed
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.core.problems import Problem, SpecPath
from tourcast.core.settings import Text
from tourcast.core.steps import Output, Step, Work
from tourcast.models.learners.base import TableModel, as_learner, long_wait
from tourcast.models.learners.encoding import training_table
from tourcast.models.learners.fitting import one_quiet_thread
from tourcast.scenarios.base import Context, Scenario, ScenarioResult
from tourcast.scenarios.sampled import check_rows_left, outside_shocks
from tourcast.scenarios.scored import check_learner, metrics_table

_SECONDS_FOR_EACH_PAIR = 5e-5
_SWARM_BINS = 80
_SWARM_ROWS = 500


class Explain(Scenario):
    """A learner is fitted to all the data, and SHAP values share out each prediction among the features. They
    describe the model, not what causes visits."""

    kind: Literal["explain"] = "explain"
    model: Text | None = Field(None, description="The learner to explain. By default, the headline.")
    rows: int = Field(200, ge=1, le=5000, description="How many rows are explained, drawn at random.")
    background: int = Field(100, ge=1, le=1000, description="How many rows stand for a feature that is left out.")

    def references(self) -> Iterator[tuple[SpecPath, str]]:
        if self.model:
            yield ("model",), self.model

    def explained(self, context: Context) -> str:
        return self.model or context.forecast_models[0]

    def check(self, context: Context) -> Iterator[Problem]:
        name, path = self.explained(context), ("model",) if self.model else ()
        if problems := list(check_learner(name, context, "`explain`", path)):
            yield from problems
            return
        model = as_learner(context.models[name])
        yield from (problem.under(*path) for problem in model.check_table())
        table = training_table(model.table_features(), outside_shocks(context))
        yield from check_rows_left(name, table)
        if not table.names:
            yield Problem.of("nothing_to_explain", path, name=name)

    def cautions(self, context: Context) -> Iterator[Notice]:
        return long_wait("explain", self._seconds, self.rows)

    @property
    def _seconds(self) -> float:
        return _SECONDS_FOR_EACH_PAIR * self.rows * self.background

    def plan(self, name: str, context: Context) -> Work[ScenarioResult]:
        label, panel = self.explained(context), outside_shocks(context)
        model = context.models[label]
        step = Step(
            f"{name}: SHAP values of {label}",
            _explain,
            {"panel": panel, "model": model, "sizes": (self.rows, self.background), "seed": context.setup.seed},
            fits=model.fits(panel),
            seconds=model.seconds(panel) + self._seconds,
            local=model.is_users_code,
        )
        return Work([step], partial(_finish, label))


def _explain(panel: Panel, model: TableModel, sizes: tuple[int, int], seed: int) -> Output:
    table = training_table(model.table_features(), panel)
    random = np.random.default_rng(derive_seed(seed, "explain"))
    rows, background = (table.take(np.sort(random.permutation(len(table))[:size])) for size in sizes)
    with one_quiet_thread():
        fitted = model.fit(table, derive_seed(seed, "model"))
        return {
            "features": rows.names,
            "inputs": rows.x,
            "series": rows.series,
            "ordinal": rows.ordinal,
            # In the data's units: for each row, `base` and its `values` add up to its `prediction`.
            "values": fitted.shap_values(rows, background, derive_seed(seed, "coalitions")) * rows.unit[:, None],
            "base": fitted.predict(background).mean() * rows.unit,
            "prediction": fitted.predict(rows) * rows.unit,
        }


def _finish(model: str, outputs: Sequence[Output]) -> ScenarioResult:
    (made,) = outputs
    sizes = dict(zip(made["features"], np.abs(made["values"]).mean(axis=0).tolist(), strict=True))
    ranking = dict(sorted(sizes.items(), key=lambda item: -item[1]))
    found = {f"shap_{name}": (size, len(made["values"])) for name, size in ranking.items()}
    details = {**made, "model": model, "ranking": ranking, "swarm": _swarm(made, list(ranking))}
    return ScenarioResult(metrics_table([(model, "train", found)], "actual"), details=details)


def _swarm(made: Output, ranking: list[str]) -> dict[str, Array]:
    """A beeswarm's dots: a line for each feature, on which equal values pile up to either side."""
    order = [made["features"].index(name) for name in ranking]
    shown = slice(None, None, -(-len(made["values"]) // _SWARM_ROWS))
    values, inputs = made["values"][shown, order].T, made["inputs"][shown, order].T
    bins = np.round(ratio(_SWARM_BINS * values, np.ptp(values), otherwise=0))
    place = np.tril(bins[:, :, None] == bins[:, None], -1).sum(axis=2)
    offset = (place + 1) // 2 * (-1) ** place
    low, high = np.quantile(inputs, [0.05, 0.95], axis=1, keepdims=True)
    heights = np.arange(len(order))[:, None] + 0.4 * offset / np.maximum(offset.max(axis=1, keepdims=True), 8)
    shade = np.clip(ratio(inputs - low, high - low, otherwise=0.5), 0, 1)
    return {"x": values.ravel(), "y": heights.ravel(), "shade": shade.ravel()}

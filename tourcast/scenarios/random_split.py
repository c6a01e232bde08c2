"""Rows held out at random."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from tourcast.core.steps import Output, Work
from tourcast.models.learners.base import TableModel
from tourcast.models.learners.fitting import one_quiet_thread
from tourcast.scenarios.base import Context, ScenarioResult
from tourcast.scenarios.metrics import scores
from tourcast.scenarios.sampled import Sampled, Split, notices_of
from tourcast.scenarios.scored import metrics_table


class RandomSplit(Sampled):
    """Rows are held out at random, and learners are fitted on the rest. They see later periods and each row's
    actual drivers, so the scores are not forecast accuracy."""

    kind: Literal["random_split"] = "random_split"

    def plan(self, name: str, context: Context) -> Work[ScenarioResult]:
        split, models = self.split(context), self.learners(context)
        steps = [
            self.step(f"{name}: {label}", _predict, split, model, context.setup.seed) for label, model in models.items()
        ]
        return Work(steps, partial(self._finish, list(models), split))

    def _finish(self, names: list[str], split: Split, outputs: Sequence[Output]) -> ScenarioResult:
        values = split.panel.values
        metrics, tables = [], []
        for name, output in zip(names, outputs, strict=True):
            for part, rows in (("train", output["train"]), ("test", output["test"])):
                metrics.append((name, part, scores(rows | {"peak": values[split.train].max()})))
            tables.append(split.predictions(name, **output["test"]))
        details = {
            "rows": {"train": split.train[0].size, "test": split.test[0].size},
            "by_fold": {name: {"details": [output["details"]]} for name, output in zip(names, outputs, strict=True)},
        }
        table = pd.concat(tables, ignore_index=True)
        return ScenarioResult(metrics_table(metrics, self.drivers), table, details, notices_of(outputs))


def _predict(split: Split, model: TableModel, seed: int) -> Output:
    panel = split.panel
    train, test = split.tables(model.table_features())
    with one_quiet_thread():
        fitted = model.fit(train, seed)
        parts = {
            part: {
                "actual": panel.values[rows.series, rows.ordinal - panel.start],
                "forecast": np.clip(fitted.predict(rows) * rows.unit, 0, panel.measure.maximum),
            }
            for part, rows in (("train", train), ("test", test))
        }
    return {**parts, "details": fitted.details, "notices": fitted.notices}

"""Learners as classifiers of k-means clusters."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from tourcast.core.arrays import Array
from tourcast.core.fingerprint import derive_seed
from tourcast.core.problems import Problem
from tourcast.core.steps import Output, Step, Work
from tourcast.models.features import Features
from tourcast.models.learners.base import TableModel
from tourcast.models.learners.fitting import one_quiet_thread
from tourcast.scenarios.base import Context, ScenarioResult
from tourcast.scenarios.clusters import cluster, curve_sizes
from tourcast.scenarios.sampled import Sampled, Split, notices_of
from tourcast.scenarios.scored import metrics_table

_ROC_POINTS = 200


class Classify(Sampled):
    """k-means sorts the rows into clusters, and each learner's classifier twin learns to tell a row's cluster.
    The labels come from the features themselves, so high scores say nothing about forecasting."""

    kind: Literal["classify"] = "classify"
    clusters: int = Field(8, ge=2, le=50, description="How many clusters.")

    def check(self, context: Context) -> Iterator[Problem]:
        problems = list(super().check(context))
        yield from problems
        if self.augment:
            yield Problem.of("smogn_on_classes", ("augment",))
        if problems:
            return
        rows = self.split(context).tables(self._clustered(context))[0].x
        if (distinct := len(np.unique(rows, axis=0))) < self.clusters:
            yield Problem.of("too_few_distinct_rows", ("clusters",), distinct=distinct, clusters=self.clusters)

    def _clustered(self, context: Context) -> list[Features]:
        """Every column that any learner here sees."""
        features = (own for model in self.learners(context).values() for own in model.table_features())
        distinct = {own.columns(context.panel): own for own in features}
        return [own.unscaled(context.panel) for own in distinct.values()]

    def plan(self, name: str, context: Context) -> Work[ScenarioResult]:
        split, models = self.split(context), self.learners(context)
        seed, fits = derive_seed(context.setup.seed, "clusters"), len(curve_sizes(self.clusters))
        clusters = Step(
            f"{name}: clusters",
            cluster,
            {"split": split, "features": self._clustered(context), "count": self.clusters, "seed": seed},
            fits=fits,
            seconds=fits * (0.02 + 1e-5 * split.train[0].size),
        )
        steps = [
            self.step(f"{name}: {label}", _classify, split, model, context.setup.seed)
            for label, model in models.items()
        ]
        # Boosting grows a tree for each class.
        steps = [replace(s, needs={"clusters": clusters}, seconds=s.seconds * self.clusters / 4) for s in steps]
        return Work([clusters, *steps], partial(self._finish, list(models), split))

    def _finish(self, names: list[str], split: Split, outputs: Sequence[Output]) -> ScenarioResult:
        clusters, by_model = outputs[0], dict(zip(names, outputs[1:], strict=True))
        metrics = [(name, part, made[part]) for name, made in by_model.items() for part in ("train", "test")]
        # Clusters are numbered from 1 wherever people see them.
        tables = [split.predictions(name, clusters["test"] + 1, made["chosen"] + 1) for name, made in by_model.items()]
        details = {
            "rows": {"train": split.train[0].size, "test": split.test[0].size},
            "clusters": clusters,
            "by_fold": {name: {"details": [made["details"]]} for name, made in by_model.items()},
            "by_model": {name: {key: made[key] for key in ("confusion", "roc")} for name, made in by_model.items()},
        }
        table = pd.concat(tables, ignore_index=True)
        return ScenarioResult(metrics_table(metrics, self.drivers), table, details, notices_of(outputs[1:]))


def _classify(split: Split, model: TableModel, seed: int, clusters: Output) -> Output:
    from sklearn.metrics import confusion_matrix

    count = len(clusters["centres"])
    labels = np.zeros(split.panel.values.shape, dtype=int)
    labels[split.train], labels[split.test] = clusters["train"], clusters["test"]
    train, test = (
        replace(rows, y=labels[rows.series, rows.ordinal - split.panel.start], classes=count)
        for rows in split.tables(model.table_features())
    )
    with one_quiet_thread():
        fitted = model.fit(train, seed)
        chosen, chances = fitted.predict(test), fitted.scores(test)
        return {
            "train": _scores(train.y, fitted.predict(train), fitted.scores(train)),
            "test": _scores(test.y, chosen, chances),
            "chosen": chosen,
            "confusion": confusion_matrix(test.y, chosen, labels=range(count)),
            "roc": _roc(test.y, chances),
            "details": fitted.details,
            "notices": fitted.notices,
        }


def _scores(actual: Array, chosen: Array, chances: Array) -> dict[str, tuple[float, int]]:
    """Each class is scored against the rest, and weighted by its rows."""
    from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

    precision, recall, f1, _ = precision_recall_fscore_support(actual, chosen, average="weighted", zero_division=0)
    found = {"accuracy": np.mean(actual == chosen), "precision": precision, "recall": recall, "f1": f1}
    present, counts = np.unique(actual, return_counts=True)
    if present.size > 1:
        found["roc_auc"] = np.average([roc_auc_score(actual == c, chances[:, c]) for c in present], weights=counts)
    return {name: (float(value), actual.size) for name, value in found.items()}


def _roc(actual: Array, chances: Array) -> dict[str, Array]:
    """One curve over all pairs of a row and a class."""
    from sklearn.metrics import roc_curve

    false, true, _ = roc_curve(np.eye(chances.shape[1])[actual].ravel(), chances.ravel())
    kept = np.unique(np.linspace(0, false.size - 1, _ROC_POINTS).astype(int))
    return {"false_rate": false[kept], "true_rate": true[kept]}

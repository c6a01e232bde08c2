"""The settings that every scenario with scores shares."""

from collections.abc import Iterable, Iterator

import pandas as pd
from pydantic import Field

from tourcast.core.notices import Notice
from tourcast.core.problems import Problem, SpecPath, suggest
from tourcast.core.settings import Many, Text
from tourcast.models.base import Model
from tourcast.models.features import ALL_LAGS
from tourcast.models.learners.base import as_learner
from tourcast.models.learners.smogn import NOTHING_RARE, Smogn
from tourcast.models.learners.table import FeatureTable
from tourcast.scenarios.base import Context, Scenario
from tourcast.scenarios.metrics import Score

METRIC_COLUMNS = ["model", "split", "drivers", "metric", "value", "n"]


class Scored(Scenario):
    models: Many[Text] = Field((), description="The models to score. By default, those of `forecast`.")
    without: Many[Text] = Field((), description="Features, drivers, holidays or events to withhold.")
    augment: Smogn | None = Field(None, description="Adds synthetic training rows, as in `{kind: smogn, k: 5}`.")

    def references(self) -> Iterator[tuple[SpecPath, str]]:
        return ((("models", position), name) for position, name in enumerate(self.models))

    def named(self, context: Context) -> list[tuple[SpecPath, str]]:
        """The models to score, each with the place to report its faults at."""
        return list(self.references()) or [((), name) for name in context.forecast_models]

    def contestants(self, context: Context) -> dict[str, Model]:
        names = self.models or context.forecast_models
        return {name: self._augmented(self.model(name, context).without(self.without, context.panel)) for name in names}

    def model(self, name: str, context: Context) -> Model:
        """As this kind of scenario takes it, before anything is withheld."""
        return context.models[name]

    def _augmented(self, model: Model) -> Model:
        if self.augment and model.is_learner:
            return as_learner(model).with_features(lambda own: own.model_copy(update={"augment": self.augment}))
        return model

    def withholdable(self, context: Context) -> list[str]:
        names = self.models or context.forecast_models
        models = [model for name in names for model in (context.models[name], self.model(name, context))]
        parts = [part for model in models for part in model.walk()]
        calendar = [name for part in parts for name in (*part.features.holidays, *part.feasts, *part.features.events)]
        columns = [name for part in parts if part.is_learner for name in part.features.columns(context.panel)]
        has_lags = any(part.is_learner and part.features.lags_used(context.panel) for part in parts)
        columns += [name for part in parts for name in part.features.driver_columns(context.panel)]
        return [*context.panel.drivers, *calendar, *columns, *[ALL_LAGS] * has_lags]

    def check(self, context: Context) -> Iterator[Problem]:
        known = self.withholdable(context)
        for position, name in enumerate(self.without):
            if name not in known:
                yield Problem.of("unused_name", ("without", position), fix=suggest(name, known), name=name)
        if needer := self.needs_learners():
            for path, name in self.named(context):
                yield from check_learner(name, context, needer, path)

    def needs_learners(self) -> str | None:
        """What it is that rules out forecasters, if anything does."""
        return "`augment`" if self.augment else None

    def training_tables(self, context: Context) -> Iterator[FeatureTable]:
        """What each learner would be fitted on, or on the most data if there are folds."""
        raise NotImplementedError

    def cautions(self, context: Context) -> Iterator[Notice]:
        if self.augment and not all(self.augment.shortfalls(rows.y) for rows in self.training_tables(context)):
            yield NOTHING_RARE


def check_learner(name: str, context: Context, needer: str, path: SpecPath) -> Iterator[Problem]:
    model = context.models[name]
    if not model.is_learner:
        yield Problem.of("needs_learners", path, needer=needer, name=name)


def metrics_table(rows: Iterable[tuple[str, str, dict[str, Score]]], drivers: str) -> pd.DataFrame:
    """From each model's name, split and scores."""
    return pd.DataFrame(
        [(model, split, drivers, metric, *score) for model, split, found in rows for metric, score in found.items()],
        columns=METRIC_COLUMNS,
    )

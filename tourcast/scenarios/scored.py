"""The settings that every scenario with scores shares."""

from collections.abc import Iterable, Iterator

import pandas as pd
from pydantic import Field

from tourcast.core.problems import Problem, SpecPath, suggest
from tourcast.core.settings import Many, Text
from tourcast.models.base import Model
from tourcast.scenarios.base import Context, Scenario
from tourcast.scenarios.metrics import Score

METRIC_COLUMNS = ["model", "split", "drivers", "metric", "value", "n"]


class Scored(Scenario):
    models: Many[Text] = Field((), description="The models to score. By default, those of `forecast`.")
    without: Many[Text] = Field((), description="Features, drivers, holidays or events to withhold.")

    def references(self) -> Iterator[tuple[SpecPath, str]]:
        return ((("models", position), name) for position, name in enumerate(self.models))

    def contestants(self, context: Context) -> dict[str, Model]:
        names = self.models or context.forecast_models
        return {name: context.models[name].without(self.without, context.panel) for name in names}

    def withholdable(self, context: Context) -> list[str]:
        parts = [part for name in self.models or context.forecast_models for part in context.models[name].walk()]
        calendar = [name for part in parts for name in (*part.features.holidays, *part.features.events)]
        return [*context.panel.drivers, *calendar]

    def check(self, context: Context) -> Iterator[Problem]:
        known = self.withholdable(context)
        for position, name in enumerate(self.without):
            if name not in known:
                yield Problem(f"no model here uses {name!r}", suggest(name, known), ("without", position))


def metrics_table(rows: Iterable[tuple[str, str, dict[str, Score]]], drivers: str) -> pd.DataFrame:
    """From each model's name, split and scores."""
    return pd.DataFrame(
        [(model, split, drivers, metric, *score) for model, split, found in rows for metric, score in found.items()],
        columns=METRIC_COLUMNS,
    )

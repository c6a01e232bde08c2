"""Scenarios that hold out rows at random. They measure how well a learner fills in a table, not how it forecasts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field, field_validator

from tourcast.core.arrays import Array
from tourcast.core.fingerprint import derive_seed, fingerprint
from tourcast.core.notices import Notice, merged
from tourcast.core.panel import Panel
from tourcast.core.problems import Invalid, Problem
from tourcast.core.settings import Fraction
from tourcast.core.steps import Output, Step
from tourcast.effects.shocks.settings import inside_any
from tourcast.models.base import Model
from tourcast.models.features import ALL_LAGS, Features
from tourcast.models.learners.base import TableModel, as_learner
from tourcast.models.learners.encoding import Cells, Encoder, nothing_ahead
from tourcast.models.learners.table import FeatureTable
from tourcast.scenarios.base import Context
from tourcast.scenarios.scored import Scored

LEAST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Split:
    panel: Panel
    train: Cells
    test: Cells
    """Both in shuffled order."""

    def tables(self, features: Sequence[Features]) -> tuple[FeatureTable, FeatureTable]:
        encoder = Encoder(features, self.panel, nothing_ahead(features, self.panel), self.train)
        return encoder.training, encoder.rows(self.test)

    def predictions(self, model: str, actual: Array, forecast: Array) -> pd.DataFrame:
        """The test rows, by series and period."""
        series, position = self.test
        columns = {"series": series, "ordinal": self.panel.start + position, "actual": actual, "forecast": forecast}
        rows = pd.DataFrame({"model": model, "fold": 1, **columns, "in_shock": False})
        return rows.sort_values(["series", "ordinal"], ignore_index=True)


class Sampled(Scored):
    test_fraction: Annotated[Fraction, Field(gt=0, lt=1)] = Field(0.2, description="The share of rows held out.")
    drivers: Literal["actual"] = Field("actual", description="Always `actual`: a row comes with its own drivers.")

    @field_validator("drivers", mode="before")
    @classmethod
    def _never_forecast(cls, drivers: object) -> object:
        if drivers == "forecast":
            raise Invalid("split_with_forecast_drivers")
        return drivers

    def split(self, context: Context) -> Split:
        """It depends on the seed and on which cells have values, so scenarios of one spec share it."""
        series, position = (~np.isnan(outside_shocks(context).values) & ~context.subtotals()[:, None]).nonzero()
        order = np.random.default_rng(derive_seed(context.setup.seed, "split")).permutation(series.size)
        test, train = np.split(order, [int(np.ceil(round(self.test_fraction * order.size, 6)))])
        return Split(context.panel, (series[train], position[train]), (series[test], position[test]))

    def model(self, name: str, context: Context) -> Model:
        model = context.models[name]
        return as_learner(model).with_features(lambda own: own.with_year(context.panel)) if model.is_learner else model

    def learners(self, context: Context) -> dict[str, TableModel]:
        """Less the lag that `features` has by default. Stated ones are refused."""
        contestants = self.contestants(context).items()
        return {name: as_learner(model.without([ALL_LAGS], context.panel)) for name, model in contestants}

    def training_tables(self, context: Context) -> Iterator[FeatureTable]:
        split = self.split(context)
        return (split.tables(model.table_features())[0] for model in self.learners(context).values())

    def step(self, label: str, function: Callable[..., Output], split: Split, model: TableModel, seed: int) -> Step:
        """The scenario's steps run together, so that its ensembles share their members' fits."""
        fits, seconds = model.cost(split.train[0].size)
        return Step(
            label,
            function,
            {"split": split, "model": model, "seed": derive_seed(seed, "model")},
            fits=int(fits),
            seconds=float(seconds),
            group=fingerprint([self.kind, split, self.without, self.augment]),
            local=model.is_users_code,
        )

    def needs_learners(self) -> str | None:
        return f"`{self.kind}`"

    def check(self, context: Context) -> Iterator[Problem]:
        if problems := list(super().check(context)):
            yield from problems
            return
        for path, name in self.named(context):
            model = as_learner(context.models[name].without(self.without, context.panel))
            yield from (problem.under(*path) for problem in model.check_table())
            stated = as_learner(context.models[name]).table_features()
            if any(a.lags and b.lags for a, b in zip(stated, model.table_features(), strict=True)):
                yield Problem.of("lags_in_random_split", path, name=name, all_lags=ALL_LAGS)
        split = self.split(context)
        if (count := split.train[0].size) < LEAST_ROWS:
            yield Problem.of("too_few_rows", ("test_fraction",), count=count, least_rows=LEAST_ROWS)
            return
        for name, model in self.learners(context).items():
            yield from check_rows_left(name, split.tables(model.table_features())[0])


def check_rows_left(name: str, training: FeatureTable) -> Iterator[Problem]:
    if not len(training):
        yield Problem.of("no_training_row", name=name)


def outside_shocks(context: Context) -> Panel:
    panel = context.panel
    return replace(panel, values=np.where(inside_any(context.setup.shocks, panel), np.nan, panel.values))


def notices_of(outputs: Sequence[Output]) -> tuple[Notice, ...]:
    return merged(Notice.from_json(notice) for output in outputs for notice in output["notices"])

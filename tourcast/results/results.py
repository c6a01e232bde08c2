"""Everything that a run found."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tourcast.aggregate.projection import Projection, months_of, years_of
from tourcast.aggregate.totals import Hierarchy, weights_through
from tourcast.core.arrays import Array, any_in_row
from tourcast.core.figures import figures_of, real_name
from tourcast.core.notices import Notice, merged
from tourcast.core.steps import Step
from tourcast.core.timeline import YEARLY, Timeline, touched_by
from tourcast.effects.base import MeasuredShock
from tourcast.effects.shocks.detection import collapse_names
from tourcast.engine.runner import Outcome
from tourcast.pipeline.measures import rosters_of
from tourcast.pipeline.prediction import Prediction
from tourcast.pipeline.projecting import measure_need
from tourcast.planning import Plan
from tourcast.reading.formats.stored import Frame
from tourcast.results import notebook, tables
from tourcast.results.growth import growth_parts
from tourcast.results.joining import like_input
from tourcast.results.parameters import parameters
from tourcast.results.parts import ModelResult, ShockResult, WhatIfResult
from tourcast.results.record import run_record
from tourcast.results.scores import comparisons, scores
from tourcast.results.searches import convergence, search
from tourcast.results.sweep import over_variants
from tourcast.scenarios.base import Scenario, ScenarioResult


class Results:
    """The output tables are DataFrames, named as their files are. The rest is arrays over *nodes*: the totals
    first, then the series."""

    def __init__(self, plan: Plan, outcome: Outcome, seconds: float) -> None:
        self.plan, self.spec, self.panel = plan, plan.spec, plan.panel
        self.headline, self.horizon, self.levels = (
            plan.spec.headline,
            plan.context.horizon,
            plan.context.levels,
        )
        self.hierarchy = Hierarchy.of(self.panel, plan.context.setup.total_levels)
        self.nodes = self.hierarchy.keys + self.panel.keys
        self.measures = plan.context.measures
        self.rosters = rosters_of(self.panel, self.measures)
        self.roster = self.rosters[value := self.panel.measure.name]
        self.figures = {
            each.name: each
            for own in (figures_of(value, None, False), *(each.figures for each in self.measures))
            for each in own
        }
        """What is published: the value first, then each measure with those derived from it."""
        self.years = years_of(self.rosters.values(), self.horizon)
        self.months = months_of(self.panel.timeline, self.horizon)
        self.weights = weights_through(self.panel, self.horizon)
        """Series × (past + horizon): what a rate is averaged by. None for counts."""
        self.folder: Path | None = None
        """Where the files were written, if they were."""

        def projection(step: Step) -> Projection:
            return Projection.from_output(outcome.outputs[step.key])

        self.models = {
            name: ModelResult(
                plan.context.models[name],
                Prediction.from_output(outcome.outputs[step.needs["prediction"].key]),
                projection(step),
                {
                    each.name: Prediction.from_output(outcome.outputs[step.needs[measure_need(each.name)].key])
                    for each in self.measures
                },
            )
            for name, step in plan.forecasts.items()
        }
        self.unadjusted = projection(plan.unadjusted) if plan.unadjusted else None
        self.year_start = Prediction.from_output(outcome.outputs[plan.year_start.key]) if plan.year_start else None
        self.what_ifs = {
            name: WhatIfResult(
                what_if.model or self.headline,
                projection(plan.what_ifs[name][0]),
                projection(plan.what_ifs[name][1]),
                shocks={
                    key: shock
                    for key, shock in what_if.merged_shocks(self.spec.shocks).items()
                    if key in what_if.shocks
                },
            )
            for name, what_if in self.spec.what_ifs.items()
        }
        self.scenarios: dict[str, tuple[Scenario, ScenarioResult]] = {
            name: (scenario, work.finish([outcome.outputs[step.key] for step in work.steps]))
            for name, (scenario, work) in plan.scenarios.items()
        }
        self.notices: tuple[Notice, ...] = merged(
            [
                *plan.notices,
                *(replace(n, source=name) for name, made in self.models.items() for n in made.prediction.notices),
                *(
                    replace(n, source=name)
                    for name, made in self.models[self.headline].further.items()
                    for n in made.notices
                    if n.kind == "fallback"
                ),
                *(replace(n, source=name) for name, (_, result) in self.scenarios.items() for n in result.notices),
            ]
        )
        self.variants = [Results(variant.plan, outcome, 0) for variant in plan.variants]
        self.run = run_record(plan, outcome, self.notices, seconds)
        """What run.json holds, less the list of files."""

    def __repr__(self) -> str:
        return f"<Results of {self.panel.n_series} series: {', '.join(self.table_names)}>"

    def _repr_html_(self) -> str:
        return notebook.summary_html(self)

    def plot(self, series: object = None, *, model: str | None = None, measure: str | None = None) -> Any:
        """A Plotly figure of one series with its forecast and ranges. `series` is a label or a tuple of keys; by
        default the total, or else the largest."""
        return notebook.plot(self, series, model, measure)

    def like(self, frame: Frame, table: pd.DataFrame | str = "forecast") -> pd.DataFrame:
        """One of the tables, with its periods and keys in the columns and types that `frame` has them in."""
        return like_input(self, frame, getattr(self, table) if isinstance(table, str) else table)

    # Tables

    @cached_property
    def forecast(self) -> pd.DataFrame:
        return tables.forecast(self, yearly=False)

    @cached_property
    def forecast_monthly(self) -> pd.DataFrame:
        """Whole months only, and empty unless the data is daily or weekly."""
        return tables.forecast_monthly(self)

    @cached_property
    def forecast_yearly(self) -> pd.DataFrame:
        """Whole years only, and empty for yearly data."""
        return tables.forecast(self, yearly=True)

    @cached_property
    def history(self) -> pd.DataFrame:
        return tables.history(self)

    @cached_property
    def metrics(self) -> pd.DataFrame:
        return tables.metrics(self)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return scores(self)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return comparisons(self)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return tables.predictions(self)

    @cached_property
    def what_if(self) -> pd.DataFrame:
        return tables.what_if(self)

    @cached_property
    def what_if_yearly(self) -> pd.DataFrame:
        return tables.what_if_yearly(self)

    @cached_property
    def targets(self) -> pd.DataFrame:
        return tables.targets(self)

    @cached_property
    def shocks(self) -> pd.DataFrame:
        return tables.shocks(self)

    @cached_property
    def changes(self) -> pd.DataFrame:
        return tables.changes(self)

    @cached_property
    def parameters(self) -> pd.DataFrame:
        return parameters(self)

    @cached_property
    def growth(self) -> pd.DataFrame:
        """Empty unless the headline has elasticities."""
        return tables.growth(self)

    @cached_property
    def search(self) -> pd.DataFrame:
        return search(self)

    @cached_property
    def convergence(self) -> pd.DataFrame:
        return convergence(self)

    @cached_property
    def sweep(self) -> pd.DataFrame:
        return over_variants(self, lambda variant: variant.metrics)

    @cached_property
    def sweep_forecast(self) -> pd.DataFrame:
        """By year, unless the forecast completes none."""
        return over_variants(self, lambda variant: variant.forecast_yearly if self.years else variant.forecast)

    @cached_property
    def table_names(self) -> list[str]:
        """The tables that this run writes, by the names of their files."""
        always = ["forecast", "history", "metrics", "predictions"] + ["forecast_yearly"] * (
            self.panel.timeline.frequency != YEARLY
        )
        return [name for name in tables.NAMES if name in always or len(getattr(self, name))]

    @property
    def tables(self) -> Mapping[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in self.table_names}

    # Arrays

    def over_nodes(self, values: Array, first: int, measure: str | None = None) -> Array:
        """Series × period from the ordinal `first` on, with the totals put on top."""
        span = slice(first - self.panel.start, first - self.panel.start + values.shape[1])
        roster = self.rosters[measure] if measure else self.roster
        weights = (
            None
            if self.weights is None or roster is not self.roster
            else roster.counted(self.weights[:, span], span.start)
        )
        return np.concatenate([self.hierarchy.totals(roster.counted(values, span.start), weights), values])

    @cached_property
    def past_of(self) -> dict[str, Array]:
        """Node × past, for each figure that is not a ratio."""
        past = {self.panel.measure.name: self.actuals}
        for each in self.measures:
            past[each.name] = self.over_nodes(each.values, self.panel.start, each.name)
            if each.prices:
                deflator = each.deflator(self.panel, self.models[self.headline].further[each.name])
                past[real_name(each.name)] = self.over_nodes(
                    each.values * deflator[:, : self.panel.n_periods], self.panel.start, each.name
                )
        return past

    @cached_property
    def growth_parts(self) -> dict[str, Array]:
        return growth_parts(self)

    def yearly_basis(self, measure: str | None = None, months: Timeline | None = None) -> Array:
        """Node × year: what each of `years`, or of `months`, is made of."""
        spans = list(map(touched_by, self.panel.timeline.extents(self.years if months is None else months)))
        now, basis = self.panel.n_periods, np.empty((len(self.nodes), len(spans)), dtype=object)
        late = (self.rosters[measure] if measure else self.roster).late
        for column, span in enumerate(spans):
            estimated = ~self.hierarchy.wholly_in(~any_in_row(late[:, span]))
            plain, partly = (
                " + ".join(["actuals"] * (span.start < now) + estimates + ["forecast"] * (span.stop > now))
                for estimates in ([], ["estimates"])
            )
            basis[:, column] = np.where(estimated, partly, plain)
        return basis

    @cached_property
    def actuals(self) -> Array:
        """Node × past."""
        return self.over_nodes(self.panel.values, self.panel.start)

    @cached_property
    def past_shocks(self) -> list[ShockResult]:
        prediction = self.models[self.headline].prediction
        return list(map(self._shock, prediction.shocks, self.shock_names(prediction)))

    def shock_names(self, prediction: Prediction) -> list[str]:
        names = [name for name, shock in self.spec.shocks.items() if shock.has_begun(self.panel)]
        found = [self.panel.period(each.first) for each in prediction.shocks if each.declared is None]
        detected = iter(collapse_names(found))
        return [next(detected) if each.declared is None else names[each.declared] for each in prediction.shocks]

    def _shock(self, effect: MeasuredShock, name: str) -> ShockResult:
        line = np.hstack([self.panel.values, self.models[self.headline].prediction.points])
        values = line[:, effect.first - self.panel.start :][:, : effect.without.shape[1]]
        touched = ~np.isnan(effect.half_life)[:, None]
        without = self.over_nodes(np.where(touched, effect.without, values), effect.first)
        without[self.hierarchy.with_totals(1.0 * touched)[:, 0] == 0] = np.nan
        return ShockResult(
            name,
            effect.declared is None,
            effect.first,
            effect.last,
            without,
            self.over_nodes(values, effect.first),
            effect.ceiling,
            effect.half_life,
        )

    def tests_of(self, model: str) -> dict[str, ScenarioResult]:
        """The scenarios that made real forecasts with a model."""
        return {
            name: result
            for name, (_, result) in self.scenarios.items()
            if result.details.get("reach") and model in result.details["by_series"]["mae"]
        }

    def reach_of(self, model: str) -> int:
        """The furthest that any scenario forecast with a model. Periods beyond it are untested."""
        return max((result.details["reach"] for result in self.tests_of(model).values()), default=0)

    @cached_property
    def tested_horizon(self) -> int:
        return self.reach_of(self.headline)

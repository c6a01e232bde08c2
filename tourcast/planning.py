"""From a spec and its data to steps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from tourcast.aggregate.adjustments import Adjustment
from tourcast.aggregate.totals import levels_of
from tourcast.core.dataset import Dataset
from tourcast.core.notices import Notice, merged
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.core.steps import Step, Work
from tourcast.effects.blank_seasons import with_closed_seasons
from tourcast.models.base import Model
from tourcast.models.external.custom import wrap
from tourcast.pipeline.setup import Setup
from tourcast.pipeline.steps import prediction_step, projection_step
from tourcast.reading.read import Reading, read_panel
from tourcast.scenarios.backtest import DefaultBacktest
from tourcast.scenarios.base import Context, Scenario, ScenarioResult
from tourcast.spec.cautions import cautions
from tourcast.spec.checks import check_against, check_alone, check_horizon, check_totals
from tourcast.spec.loading import Draft
from tourcast.spec.model import Spec
from tourcast.spec.names import Names
from tourcast.spec.origin import beside


@dataclass(frozen=True, eq=False)
class Plan:
    """A checked spec, its data, and the steps that `apply` would run."""

    spec: Spec
    dataset: Dataset
    context: Context
    notices: tuple[Notice, ...]
    forecasts: Mapping[str, Step]
    """The projection of each model of `forecast`. Its `needs` hold the prediction."""
    unadjusted: Step | None
    """The headline without the analyst's adjustments, if there are any."""
    what_ifs: Mapping[str, tuple[Step, Step]]
    """Each what-if's baseline and its own projection."""
    scenarios: Mapping[str, tuple[Scenario, Work[ScenarioResult]]]

    @property
    def panel(self) -> Panel:
        return self.context.panel

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """Each distinct step once, after those that it needs."""
        ends = [
            *self.forecasts.values(),
            *filter(None, [self.unadjusted]),
            *(step for pair in self.what_ifs.values() for step in pair),
            *(step for _, work in self.scenarios.values() for step in work.steps),
        ]
        distinct: dict[str, Step] = {}
        for step in (step for end in ends for step in _with_needs(end)):
            distinct.setdefault(step.key, step)
        return tuple(distinct.values())


def _with_needs(step: Step) -> Iterator[Step]:
    for need in step.needs.values():
        yield from _with_needs(need)
    yield step


def make_plan(draft: Draft, data: Path | pd.DataFrame | None, own_models: Mapping[str, object]) -> Plan:
    """Raises `InputError` with every fault that can be found."""
    if data is not None:
        draft = replace(draft, spec=_with_data(draft.spec, data))
    spec = draft.spec
    own = {name: wrap(model) for name, model in own_models.items()}
    names = Names(spec, {name: model for name, model in own.items() if model is not None})
    if strangers := [name for name, model in own.items() if model is None]:
        raise InputError(*(Problem.of("not_a_model", ("models", name), name=name) for name in strangers))
    draft = draft.with_problems([*names.unknown(), *names.malformed(), *check_alone(spec)])
    if not (draft.intact("data") and draft.intact("series")):
        draft.finished()
    try:
        reading = _read(spec, data)
    except InputError as error:
        raise spec.origin.error([*draft.problems, *error.problems]) from None
    if too_much := [*check_horizon(spec, reading.panel), *check_totals(spec, reading.panel)]:
        draft.with_problems(too_much).finished()
    context = _context(spec, reading.panel, names.resolved())
    later = check_against(spec, context)
    if not draft.intact("forecast"):  # these depend on the horizon and the headline
        later = (problem for problem in later if problem.path[:1] not in (("targets",), ("what_ifs",)))
    draft.with_problems(later).finished()
    return _compile(spec, context, reading)


def _with_data(spec: Spec, data: Path | pd.DataFrame) -> Spec:
    path = data.name if isinstance(data, Path) else None
    return spec.model_copy(update={"data": spec.data.model_copy(update={"path": path, "synthetic": False})})


def _read(spec: Spec, data: Path | pd.DataFrame | None) -> Reading:
    if data is None:
        if spec.data.path is None:
            raise InputError(Problem.of("no_data", ("data",)))
        # Joining to the path as typed keeps messages short.
        folder = spec.origin.file.parent if spec.origin.file and spec.origin.file.exists() else spec.origin.folder
        data = beside(folder, spec.data.path)
    reading = read_panel(data, spec.data, spec.series)
    panel, closed = with_closed_seasons(reading.panel)
    return replace(reading, panel=panel, notices=reading.notices + closed)


def _context(spec: Spec, panel: Panel, models: Mapping[str, Model]) -> Context:
    setup = Setup(
        seed=spec.seed,
        shocks=tuple(spec.shocks.values()),
        breaks=tuple(spec.breaks.values()),
        detect_shocks=spec.detect_shocks,
        driver_models={
            name: models[driver.future].without(panel.drivers, panel)
            for name, driver in spec.series.drivers.items()
            if driver.future in models
        },
        long_run_growth=spec.forecast.long_run_growth,
        total_levels=levels_of(spec.series.totals, panel.key_names),
    )
    forecast = spec.forecast
    return Context(
        panel,
        models,
        tuple(dict.fromkeys(forecast.models)),
        forecast.periods_after(panel),
        forecast.levels,
        setup,
    )


def _unexplained(adjustment: Adjustment) -> Adjustment:
    """Rewording a reason reruns nothing."""
    return adjustment.model_copy(update={"reason": ""})


def _compile(spec: Spec, context: Context, reading: Reading) -> Plan:
    def projection(label: str, name: str, adjustments: tuple[Adjustment, ...], setup: Setup = context.setup) -> Step:
        adjustments = tuple(map(_unexplained, adjustments))
        begun = (
            tuple(_unexplained(item) for item in judgement(name) if item.has_begun(context.panel))
            if adjustments
            else ()
        )
        prediction = prediction_step(
            f"{label}: {name}",
            context.panel,
            context.models[name],
            context.horizon,
            replace(setup, begun_steps=begun, driver_changes=tuple(item for item in adjustments if item.driver)),
        )
        targets = tuple(spec.targets.values())
        return projection_step(
            f"{label}: totals and ranges of {name}", prediction, setup, context.levels, adjustments, targets
        )

    def judgement(name: str) -> tuple[Adjustment, ...]:
        return spec.forecast.adjust if name == spec.headline else ()

    what_ifs = {}
    for label, what_if in spec.what_ifs.items():
        name = what_if.model or spec.headline
        setup = replace(context.setup, shocks=tuple(what_if.merged_shocks(spec.shocks).values()))
        what_ifs[label] = (
            projection("forecast", name, judgement(name)),
            projection(label, name, judgement(name) + what_if.adjust, setup),
        )
    scenarios: dict[str, Scenario] = dict(spec.scenarios)
    if not scenarios and (backtest := DefaultBacktest.fitting(context)):
        scenarios["backtest"] = backtest
    return Plan(
        spec=spec,
        dataset=reading.dataset,
        context=context,
        notices=merged([*reading.notices, *cautions(spec, context)]),
        forecasts={name: projection("forecast", name, judgement(name)) for name in context.forecast_models},
        unadjusted=projection("unadjusted", spec.headline, ()) if spec.forecast.adjust else None,
        what_ifs=what_ifs,
        scenarios={name: (scenario, scenario.plan(name, context)) for name, scenario in scenarios.items()},
    )

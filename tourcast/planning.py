"""From a spec and its data to steps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tourcast.aggregate.adjustments import Adjustment, in_force
from tourcast.aggregate.totals import levels_of
from tourcast.core.dataset import Dataset
from tourcast.core.memo import remember
from tourcast.core.notices import Notice, merged
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.core.steps import Step, Work
from tourcast.models.base import Model
from tourcast.models.external.custom import wrap
from tourcast.pipeline.projecting import Aims, projection_step
from tourcast.pipeline.setup import Setup
from tourcast.pipeline.steps import measure_steps, prediction_step
from tourcast.reading.formats.stored import Frame
from tourcast.reading.settings import KNOWN, USUAL_FUTURE, Driver
from tourcast.scenarios.backtest import DefaultBacktest
from tourcast.scenarios.base import Context, Scenario, ScenarioResult
from tourcast.scenarios.year_start import year_start_step
from tourcast.spec.cautions import cautions
from tourcast.spec.checks import check_against, check_alone, check_horizon, check_totals
from tourcast.spec.inputs import Inputs, read_inputs
from tourcast.spec.loading import Draft
from tourcast.spec.model import Spec
from tourcast.spec.names import Names
from tourcast.spec.outlook_checks import check_driver_settings, check_measures
from tourcast.spec.years import in_own_years, with_dates_on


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
    """The headline without the analyst's adjustments, if there are any. It has no ranges."""
    what_ifs: Mapping[str, tuple[Step, Step]]
    """Each what-if's baseline and its own projection."""
    scenarios: Mapping[str, tuple[Scenario, Work[ScenarioResult]]]
    year_start: Step | None
    """If the data ends inside a year, the headline's forecast from where that year began."""
    variants: tuple["Variant", ...] = ()
    """One for each combination of the sweep."""

    def __repr__(self) -> str:
        return f"<Plan of {len(self.steps):,} steps for {self.panel!r}, with {', '.join(self.forecasts)}>"

    @property
    def panel(self) -> Panel:
        return self.context.panel

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """Each distinct step once, after those that it needs."""
        ends = [
            *self.forecasts.values(),
            *filter(None, [self.unadjusted, self.year_start]),
            *(step for pair in self.what_ifs.values() for step in pair),
            *(step for _, work in self.scenarios.values() for step in work.steps),
            *(step for variant in self.variants for step in variant.plan.steps),
        ]
        distinct: dict[str, Step] = {}
        for step in (step for end in ends for step in _with_needs(end)):
            distinct.setdefault(step.key, step)
        return tuple(distinct.values())


@dataclass(frozen=True)
class Variant:
    settings: Mapping[str, object]
    plan: Plan


def _with_needs(step: Step) -> Iterator[Step]:
    for need in step.needs.values():
        yield from _with_needs(need)
    yield step


def make_plan(draft: Draft, data: Path | Frame | None, own_models: Mapping[str, object]) -> Plan:
    """Raises `InputError` with every fault that can be found."""
    if data is not None:
        draft = replace(draft, spec=_with_data(draft.spec, data))
    spec, unstated, plain_years = in_own_years(draft.spec)
    draft = replace(draft, spec=spec).with_problems(unstated)
    own = {name: wrap(model) for name, model in own_models.items()}
    names = Names(spec, {name: model for name, model in own.items() if model is not None})
    if strangers := [name for name, model in own.items() if model is None]:
        raise InputError(*(Problem.of("not_a_model", ("models", name), name=name) for name in strangers))
    draft = draft.with_problems([*names.unavailable(), *names.unknown(), *names.malformed(), *check_alone(spec)])
    if not all(map(draft.intact, ("data", "series", "measures"))) or [
        *check_measures(spec),
        *check_driver_settings(spec),
    ]:
        draft.finished()
    try:
        # The variants of a sweep read the data once, unless they differ in how.
        inputs = remember((spec.data, spec.series, spec.measures, spec.what_ifs), lambda: read_inputs(spec, data))
    except InputError as error:
        raise spec.origin.error([*draft.problems, *error.problems]) from None
    spec = with_dates_on(spec, inputs.panel.timeline.frequency)
    if too_much := [*check_horizon(spec, inputs.panel), *check_totals(spec, inputs.panel)]:
        draft.with_problems(too_much).finished()
    context = _context(spec, inputs, names.resolved())
    later = check_against(spec, context)
    if not draft.intact("forecast"):  # these depend on the horizon and the headline
        later = (problem for problem in later if problem.path[:1] not in (("targets",), ("what_ifs",), ("limits",)))
    draft.with_problems(later).finished()
    return _compile(spec, context, replace(inputs, notices=(*inputs.notices, *plain_years)))


def _with_data(spec: Spec, data: Path | Frame) -> Spec:
    path = data.name if isinstance(data, Path) else None
    return spec.model_copy(update={"data": spec.data.model_copy(update={"path": path, "synthetic": False})})


def _context(spec: Spec, inputs: Inputs, models: Mapping[str, Model]) -> Context:
    panel, forecast = inputs.panel, spec.forecast
    setup = Setup(
        seed=spec.seed,
        shocks=tuple(spec.shocks.values()),
        breaks=tuple(spec.breaks.values()),
        detect_shocks=spec.detect_shocks,
        driver_models=_driver_models(spec.series.drivers, models, panel),
        long_run_growth=forecast.long_run_growth,
        total_levels=levels_of(spec.series.totals, panel.key_names),
    )
    return Context(
        panel,
        models,
        tuple(dict.fromkeys(forecast.models)),
        forecast.periods_after(panel),
        forecast.levels,
        setup,
        inputs.measures,
        {n.parameters["key"]: n.parameters["totals"] for n in inputs.notices if n.kind == "totals_among_parts"},
    )


def _driver_models(drivers: Mapping[str, Driver], models: Mapping[str, Model], panel: Panel) -> dict[str, Model]:
    """A known future may run out too."""
    names = {name: USUAL_FUTURE if driver.future == KNOWN else driver.future for name, driver in drivers.items()}
    return {name: models[model].without(panel.drivers, panel) for name, model in names.items() if model in models}


def _unexplained(adjustment: Adjustment) -> Adjustment:
    """Rewording a reason reruns nothing."""
    return adjustment.model_copy(update={"reason": ""})


def _compile(spec: Spec, context: Context, inputs: Inputs) -> Plan:
    def judgement(name: str) -> tuple[Adjustment, ...]:
        return in_force(spec.forecast.adjust, context.panel) if name == spec.headline else ()

    def projection(
        label: str,
        name: str,
        adjustments: tuple[Adjustment, ...],
        panel: Panel = context.panel,
        setup: Setup = context.setup,
        baseline: Step | None = None,
        ranges: bool = True,
    ) -> Step:
        adjustments = tuple(map(_unexplained, adjustments))
        begun = tuple(_unexplained(item) for item in judgement(name) if adjustments and item.has_begun(panel))
        setup = replace(setup, begun_steps=begun, driver_changes=tuple(item for item in adjustments if item.driver))
        of_value = replace(setup, begun_steps=tuple(item for item in begun if item.measure not in spec.measures))
        aims = Aims(adjustments, tuple(spec.limits.values()), tuple(spec.targets.values()), context.levels)
        inputs = f"{label}: {name}", panel, context.models[name], context.horizon
        return projection_step(
            f"{label}: totals and ranges of {name}",
            prediction_step(*inputs, of_value),
            measure_steps(*inputs, setup, context.measures),
            context.measures,
            setup,
            aims if ranges else replace(aims, targets=(), levels=()),
            baseline,
        )

    what_ifs = {}
    for label, what_if in spec.what_ifs.items():
        name, drivers = what_if.model or spec.headline, spec.series.drivers
        panel, futures = inputs.what_ifs[label]
        setup = replace(
            context.setup,
            driver_futures=futures,
            shocks=tuple(what_if.merged_shocks(spec.shocks).values()),
            driver_models=_driver_models(drivers | what_if.merged_drivers(drivers), context.models, context.panel),
        )
        # A number that the analyst has set belongs to the baseline, and a what-if moves on from it.
        baseline, relative = (
            projection("forecast", name, judgement(name)),
            tuple(item for item in judgement(name) if item.set_ is None),
        )
        inherits = baseline if relative != judgement(name) else None
        what_ifs[label] = (
            baseline,
            projection(label, name, relative + in_force(what_if.adjust, context.panel), panel, setup, inherits),
        )
    scenarios: dict[str, Scenario] = dict(spec.scenarios)
    if not scenarios and (backtest := DefaultBacktest.fitting(context)):
        scenarios["backtest"] = backtest
    return Plan(
        spec=spec,
        dataset=inputs.dataset,
        context=context,
        notices=merged([*inputs.notices, *cautions(spec, context)]),
        forecasts={name: projection("forecast", name, judgement(name)) for name in context.forecast_models},
        unadjusted=projection("unadjusted", spec.headline, (), ranges=False) if judgement(spec.headline) else None,
        what_ifs=what_ifs,
        scenarios={name: (scenario, scenario.plan(name, context)) for name, scenario in scenarios.items()},
        year_start=year_start_step(context),
    )

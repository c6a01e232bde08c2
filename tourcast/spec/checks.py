"""The checks that span sections, and those of a spec against its data."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from pydantic import ValidationError

from tourcast.core.panel import Panel
from tourcast.core.problems import Problem, suggest
from tourcast.forecasting.adjustments import Adjustment
from tourcast.models.base import Model
from tourcast.scenarios.base import Context
from tourcast.spec.model import MOST_YEARS_AHEAD, Spec
from tourcast.spec.what_if import WhatIf

BASELINE = "baseline"


def check_alone(spec: Spec) -> Iterator[Problem]:
    for position, adjustment in enumerate(spec.forecast.adjust):
        if not adjustment.reason.strip():
            fix = "Add `reason`: the report shows it beside the unadjusted forecast."
            yield Problem("an adjustment to the forecast has no reason", fix, ("forecast", "adjust", position))
    for name, model in spec.models.items():
        for key in sorted(model.features.model_fields_set - set(model.feature_fields)):
            yield Problem(f"`{model.kind}` does not use `{key}`", "Remove it.", ("models", name, "features", key))
    if BASELINE in spec.what_ifs:
        yield Problem(f"{BASELINE!r} is the forecast itself", "Rename the what-if.", ("what_ifs", BASELINE))
    yield from _under(spec.report.check(spec.origin.folder), "report")


def check_horizon(spec: Spec, panel: Panel) -> Iterator[Problem]:
    horizon, most = spec.forecast.periods_after(panel), MOST_YEARS_AHEAD * panel.per_year
    path = ("forecast", "until" if spec.forecast.until else "horizon")
    if horizon < 1:
        yield Problem(f"the data already runs to {panel.periods[-1]}", "Name a later period.", path)
    elif horizon > most:
        yield Problem(f"the limit is {MOST_YEARS_AHEAD} years ahead", f"Forecast at most {most} periods.", path)


def check_against(spec: Spec, context: Context) -> Iterator[Problem]:
    """A part that names a model which could not be built is passed over: that is reported already."""
    panel, models = context.panel, context.models
    calendar_problems = list(spec.features.check(panel, context.horizon))
    yield from _under(calendar_problems, "features")
    for name, model in models.items():
        yield from _under(model.check(panel), *(("models", name) if name in spec.models else ()))
        own = (problem for problem in model.features.check(panel, context.horizon) if problem not in calendar_problems)
        yield from _under(own, "models", name, "features")
    for name, shock in spec.shocks.items():
        yield from _under(shock.check(panel), "shocks", name)
    if spec.breaks and not any(list(shock.check(panel)) for shock in spec.shocks.values()):
        shocked = context.shocked(models.values())
        for name, change in spec.breaks.items():
            yield from _under(change.check_against(panel, shocked), "breaks", name)
    for name, target in spec.targets.items():
        yield from _under(
            target.check_against(panel, context.horizon, bool(context.setup.total_levels)), "targets", name
        )
    for name, scenario in spec.scenarios.items():
        if {*context.forecast_models, *(held for _, held in scenario.references())} <= models.keys():
            yield from _under(scenario.check(context), "scenarios", name)
    for name, what_if in spec.what_ifs.items():
        if (start := what_if.model or spec.headline) in models:
            yield from _under(_check_what_if(what_if, spec, models[start], context), "what_ifs", name)
    if spec.headline in models:
        yield from _under(_check_adjustments(spec.forecast.adjust, models[spec.headline], context), "forecast")
    for position, overlay in enumerate(spec.report.compare_with):
        problems = overlay.check(spec.origin.folder, spec.data, spec.series, panel)
        yield from (problem.under("report", "compare_with", position) for problem in problems)
    starts = [*spec.forecast.models, *(what_if.model or spec.headline for what_if in spec.what_ifs.values())]
    yield from _check_drivers({name: models[name] for name in starts if name in models}, context)


def _under(problems: Iterable[Problem], *parents: str) -> Iterator[Problem]:
    return (problem.under(*parents) for problem in problems)


def _check_what_if(what_if: WhatIf, spec: Spec, model: Model, context: Context) -> Iterator[Problem]:
    yield from _check_adjustments(what_if.adjust, model, context)
    for name, change in what_if.shocks.items():
        if name not in spec.shocks and change.from_ is None:
            fix = f"{suggest(name, spec.shocks) if spec.shocks else ''} A new shock needs `from`.".strip()
            yield Problem(f"there is no shock {name!r}", fix, ("shocks", name))
            continue
        try:
            shock = change.applied_to(spec.shocks.get(name))
        except ValidationError:
            yield Problem("the shock would end before it starts", "Change `from` or `to`.", ("shocks", name))
            continue
        if name not in spec.shocks or not list(spec.shocks[name].check(context.panel)):
            yield from _under(shock.check(context.panel), "shocks", name)
        if model.ignore_shocks and shock.has_begun(context.panel):
            yield Problem("the model ignores shocks", "Start the what-if from another `model`.", ("shocks", name))


def _check_adjustments(adjustments: tuple[Adjustment, ...], model: Model, context: Context) -> Iterator[Problem]:
    panel = context.panel
    for position, adjustment in enumerate(adjustments):
        problems = list(adjustment.check(panel))
        if adjustment.driver is not None and adjustment.driver not in panel.drivers:
            problems.append(
                Problem(
                    f"there is no driver {adjustment.driver!r}",
                    suggest(adjustment.driver, panel.drivers),
                    ("driver",),
                )
            )
        elif adjustment.driver is not None and adjustment.driver not in model.drivers_used(panel):
            fix = "Name a `model` that uses it, such as a learner."
            problems.append(Problem(f"`{model.kind}` ignores {adjustment.driver!r}", fix, ("driver",)))
        if not problems and not adjustment.covers(panel, context.horizon)[:, panel.n_periods :].any():
            span = f"{panel.period(panel.stop)} to {panel.period(panel.stop + context.horizon - 1)}"
            problems.append(Problem("the adjustment touches no forecast period", f"Move it into {span}, or remove it."))
        yield from (problem.under("adjust", position) for problem in problems)


def _check_drivers(forecasters: Mapping[str, Model], context: Context) -> Iterator[Problem]:
    panel = context.panel
    for name in dict.fromkeys(name for model in forecasters.values() for name in model.drivers_used(panel)):
        if name in panel.ahead:
            known = int(np.cumprod(~np.isnan(panel.ahead[name]).all(axis=0)).sum())
            if known < context.horizon:
                yield Problem(
                    f"the file has no {name!r} for {panel.period(panel.stop + known)}, which is to be forecast",
                    "Add rows with its future values, shorten the forecast, or name a forecaster as its `future`.",
                    ("series", "drivers", name, "future"),
                )

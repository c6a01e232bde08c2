"""The checks that span sections, and those of a spec against its data."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from pydantic import ValidationError

from tourcast.aggregate.adjustments import Adjustment
from tourcast.core.panel import Panel
from tourcast.core.problems import Problem, suggest
from tourcast.effects.shocks.effect import Shocks
from tourcast.effects.shocks.settings import inside_any
from tourcast.models.base import Model
from tourcast.scenarios.base import Context
from tourcast.spec.day_checks import check_days
from tourcast.spec.model import MOST_YEARS_AHEAD, Spec
from tourcast.spec.outlook_checks import check_amounts, check_driver_settings, check_measures
from tourcast.spec.what_if import WhatIf

BASELINE = "baseline"
MOST_SERIES_IN_TOTALS = 500_000
"""Of series × levels of totals."""


def check_alone(spec: Spec) -> Iterator[Problem]:
    for position, adjustment in enumerate(spec.forecast.adjust):
        if not adjustment.reason.strip():
            yield Problem.of("adjustment_without_reason", ("forecast", "adjust", position))
    for name, model in spec.models.items():
        for key in sorted(model.features.model_fields_set - set(model.feature_fields)):
            yield Problem.of("unused_feature_setting", ("models", name, "features", key), kind=model.kind, key=key)
    if BASELINE in spec.what_ifs:
        yield Problem.of("reserved_what_if", ("what_ifs", BASELINE), baseline=BASELINE)
    yield from check_measures(spec)
    yield from check_driver_settings(spec)
    yield from _under(spec.report.check(spec.origin.folder), "report")


def check_totals(spec: Spec, panel: Panel) -> Iterator[Problem]:
    totals = spec.series.totals
    levels = 2 ** len(panel.key_names) - 1 if totals is True else len(totals or ())
    if levels * panel.n_series > MOST_SERIES_IN_TOTALS:
        yield Problem.of(
            "too_many_totals", ("series", "totals"), levels=levels, series=panel.n_series, most=MOST_SERIES_IN_TOTALS
        )


def check_horizon(spec: Spec, panel: Panel) -> Iterator[Problem]:
    horizon, most = spec.forecast.periods_after(panel), MOST_YEARS_AHEAD * panel.per_year
    path = ("forecast", "until" if spec.forecast.until else "horizon")
    if horizon < 1:
        yield Problem.of("forecast_in_past", path, last_period=panel.periods[-1])
    elif horizon > most:
        yield Problem.of("horizon_too_long", path, most_years_ahead=MOST_YEARS_AHEAD, most=most)


def check_against(spec: Spec, context: Context) -> Iterator[Problem]:
    """A part that names a model which could not be built is passed over: that is reported already."""
    panel, models = context.panel, context.models
    if refused := list(check_days(spec, context)):
        yield from refused
        return
    calendar_problems = list(spec.features.check(panel, context.horizon))
    yield from _under(calendar_problems, "features")
    for name, model in models.items():
        yield from _under(model.check(panel), *(("models", name) if name in spec.models else ()))
        own = (problem for problem in model.features.check(panel, context.horizon) if problem not in calendar_problems)
        yield from _under(own, "models", name, "features")
    for position, growth in enumerate(spec.forecast.long_run_growth):
        yield from (problem.under("forecast", "long_run_growth", position) for problem in growth.check(panel))
    forecasters = [part for name in spec.forecast.models if name in models for part, _ in models[name].shares()]
    if spec.forecast.long_run_growth and forecasters and not any(part.heeds_long_run for part in forecasters):
        yield Problem.of("growth_ignored", ("forecast", "long_run_growth"))
    for name, shock in spec.shocks.items():
        yield from _under(shock.check(panel), "shocks", name)
    if spec.breaks and not any(list(shock.check(panel)) for shock in spec.shocks.values()):
        shocked = inside_any(context.setup.shocks, panel)
        if any(context.setup.detects_for(part) for model in models.values() for part in model.walk()):
            for episode in Shocks(context.setup.shocks, detect=True).episodes(panel):
                shocked[:, episode.first : episode.stop] |= episode.series.all()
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
    yield from check_amounts(spec, context)
    yield from _under(spec.report.check_against(panel.timeline), "report")
    for position, overlay in enumerate(spec.report.compare_with):
        problems = overlay.check(spec.origin.folder, spec.data, spec.series, panel)
        yield from (problem.under("report", "compare_with", position) for problem in problems)
    starts = [*spec.forecast.models, *(what_if.model or spec.headline for what_if in spec.what_ifs.values())]
    yield from _check_drivers({name: models[name] for name in starts if name in models}, context)


def _under(problems: Iterable[Problem], *parents: str) -> Iterator[Problem]:
    return (problem.under(*parents) for problem in problems)


def _check_what_if(what_if: WhatIf, spec: Spec, model: Model, context: Context) -> Iterator[Problem]:
    yield from _check_adjustments(what_if.adjust, model, context)
    for name in what_if.drivers.keys() & context.panel.drivers.keys():
        is_used = name in model.drivers_used(context.panel) or context.panel.role(name).is_price_index
        if not is_used and not (model.takes_elasticities and what_if.drivers[name].elasticity):
            yield Problem.of("driver_ignored", ("drivers", name), kind=model.kind, driver=name)
    for name, change in what_if.shocks.items():
        if name not in spec.shocks and change.from_ is None:
            kind = "unknown_shock" if spec.shocks else "new_shock_without_start"
            yield Problem.of(kind, ("shocks", name), name=name, suggestion=suggest(name, spec.shocks))
            continue
        try:
            shock = change.applied_to(spec.shocks.get(name))
        except ValidationError:
            yield Problem.of("changed_shock_reversed", ("shocks", name))
            continue
        if name not in spec.shocks or not list(spec.shocks[name].check(context.panel)):
            yield from _under(shock.check(context.panel), "shocks", name)
        if all(part.ignore_shocks for part, _ in model.shares()) and shock.has_begun(context.panel):
            yield Problem.of("model_ignores_shocks", ("shocks", name))


def _check_adjustments(adjustments: tuple[Adjustment, ...], model: Model, context: Context) -> Iterator[Problem]:
    panel = context.panel
    for position, adjustment in enumerate(adjustments):
        if adjustment.has_expired(panel):  # it does nothing, so it may even name a series that has gone
            continue
        problems = list(adjustment.check(panel))
        if adjustment.driver is not None and adjustment.driver not in panel.drivers:
            problems.append(
                Problem.of(
                    "unknown_driver",
                    ("driver",),
                    fix=suggest(adjustment.driver, panel.drivers),
                    driver=adjustment.driver,
                )
            )
        elif (
            adjustment.driver is not None
            and adjustment.driver not in model.drivers_used(panel)
            and not panel.role(adjustment.driver).is_price_index
        ):
            problems.append(Problem.of("driver_ignored", ("driver",), kind=model.kind, driver=adjustment.driver))
        acts_from = panel.n_periods - bool(adjustment.step)
        if not problems and not adjustment.covers(panel, context.horizon)[:, acts_from:].any():
            span = f"{panel.period(panel.stop)} to {panel.period(panel.stop + context.horizon - 1)}"
            problems.append(Problem.of("adjustment_outside_forecast", span=span))
        yield from (problem.under("adjust", position) for problem in problems)


def _check_drivers(forecasters: Mapping[str, Model], context: Context) -> Iterator[Problem]:
    panel = context.panel
    parts = [part for model in forecasters.values() for part, _ in model.shares() if not part.takes_elasticities]
    for name in dict.fromkeys(name for part in parts for name in part.drivers_used(panel)):
        if name in panel.future_drivers and not panel.role(name).is_assumed:
            known = int(np.cumprod(~np.isnan(panel.future_drivers[name]).all(axis=0)).sum())
            if known < context.horizon:
                yield Problem.of(
                    "driver_future_missing",
                    ("series", "drivers", name, "future"),
                    name=name,
                    period=panel.period(panel.stop + known),
                )

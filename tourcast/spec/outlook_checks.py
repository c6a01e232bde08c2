"""The checks of measures, drivers, set numbers and limits."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError

import numpy as np

from tourcast.aggregate.adjustments import Adjustment
from tourcast.aggregate.amounts import Amount, in_conflict
from tourcast.aggregate.totals import weights_through
from tourcast.core.figures import MEASURE, Figure, figures_of
from tourcast.core.panel import Panel
from tourcast.core.problems import Problem, SpecPath, suggest
from tourcast.core.timeline import YEARLY
from tourcast.pipeline.measures import in_order, rosters_of
from tourcast.reading.settings import Driver
from tourcast.scenarios.base import Context
from tourcast.spec.model import Spec

_FILE_ONLY = ("period", "keys", "value")


def check_measures(spec: Spec) -> Iterator[Problem]:
    series = spec.series
    for name, measure in spec.measures.items():
        path = ("measures", name)
        if name in (series.value, series.weight, *series.keys, *series.period, *series.drivers):
            yield Problem.of("measure_used_twice", path, name=name)
        choices = [each for each in (series.value, *spec.measures) if each != name]
        if measure.per is not None and measure.per not in choices:
            if figure := _derived(spec).get(measure.per):
                yield Problem.of("ratio_to_derived", (*path, "per"), name=measure.per, measure=figure.measure)
            else:
                yield Problem.of("unknown_measure", (*path, "per"), fix=suggest(measure.per, choices), name=measure.per)
        elif measure.per == series.value and series.kind == "rate":
            yield Problem.of("ratio_to_rate", (*path, "per"), name=measure.per)
        if measure.prices is not None and measure.prices not in series.drivers:
            yield Problem.of(
                "unknown_driver", (*path, "prices"), fix=suggest(measure.prices, series.drivers), driver=measure.prices
            )
        if measure.base and (measure.prices is None or measure.base.frequency != YEARLY):
            yield Problem.of("base_without_prices", (*path, "base"))
        for figure in figures_of(name, measure.per, bool(measure.prices))[1:]:
            if figure.name in choices:
                yield Problem.of("derived_name_taken", path, name=figure.name)
    if spec.measures and MEASURE in series.keys:
        yield Problem.of("key_named_measure", ("series", "keys"))
    try:
        in_order({name: each for name, each in spec.measures.items() if each.per != name})
    except CycleError as error:
        yield Problem.of("measure_cycle", ("measures", error.args[1][0], "per"), cycle=" → ".join(error.args[1]))


def _derived(spec: Spec) -> dict[str, Figure]:
    """Real terms and ratios, by name. The tables list them as measures, but they are only worked out from those."""
    figures = (figures_of(name, each.per, bool(each.prices))[1:] for name, each in spec.measures.items())
    return {figure.name: figure for own in figures for figure in own}


def check_driver_settings(spec: Spec) -> Iterator[Problem]:
    drivers = spec.series.drivers
    places: list[tuple[SpecPath, Mapping[str, Driver]]] = [(("series", "drivers"), drivers)]
    for label, what_if in spec.what_ifs.items():
        places.append((("what_ifs", label, "drivers"), what_if.merged_drivers(drivers)))
        for name in what_if.drivers.keys() - drivers.keys():
            yield Problem.of("unknown_driver", (*places[-1][0], name), fix=suggest(name, drivers), driver=name)
    for path, own in places:
        for name, driver in own.items():
            if driver.data is not None and driver.data.path is None:
                yield Problem.of("driver_without_path", (*path, name, "data"), name=name)
            given = [key for key in _FILE_ONLY if getattr(driver, key)] + ["as"] * (driver.as_ == "growth")
            for key in given if driver.data is None else ():
                yield Problem.of("setting_needs_file", (*path, name, key), key=key)


def check_amounts(spec: Spec, context: Context) -> Iterator[Problem]:
    """Each on its own, and if those are sound, all together."""
    problems = list(_check_each(spec, context))
    yield from problems
    adjustments = _in_force(spec, context.panel)
    problems += [problem for _, each in adjustments for problem in each.check(context.panel)]
    if problems or not (spec.limits or any(each.set_ is not None for _, each in adjustments)):
        return
    limits = [(("limits", name), limit) for name, limit in spec.limits.items()]
    for name, roster in rosters_of(context.panel, context.measures).items():
        capped: list[tuple[SpecPath, Amount]] = [
            (path, amount)
            for path, each in limits
            if (each.measure or spec.series.value) == name
            for amount in each.amounts(roster, context.horizon)
        ]
        stated = [
            (path, each.amount(roster))
            for path, each in adjustments
            if each.set_ is not None
            and (each.measure or spec.series.value) == name
            and each.covers(context.panel, context.horizon)[:, context.panel.n_periods :].any()
        ]
        for path, amount in stated:
            if not amount.series.any():
                yield Problem.of("empty_selection", (*path, "where"))
            elif amount.level > (roster.panel.measure.maximum or np.inf):
                yield Problem.of("set_above_maximum", (*path, "set"), maximum=roster.panel.measure.maximum)
        weights = weights_through(roster.panel, context.horizon)
        for owner in dict.fromkeys([("forecast", "adjust"), *(path[:-1] for path, _ in stated)]):
            together = [each for each in stated if each[0][:-1] == owner and each[1].series.any()] + capped
            found = in_conflict([amount for _, amount in together], roster.completed, weights, context.horizon)
            if len(found) == 1:
                path, amount = together[found[0]]
                yield Problem.of(
                    "limit_passed" if amount.is_limit else "set_below_actuals", path, period=context.panel.periods[-1]
                )
                break
            if found:
                paths = list(dict.fromkeys(together[position][0] for position in found))
                yield Problem.of("amounts_conflict", paths[0], others=[dotted(each) for each in paths[1:]])


def dotted(path: SpecPath) -> str:
    """An entry of a list is counted from 1."""
    return ".".join(f"{part + 1}" if isinstance(part, int) else part for part in path)


def adjustments_of(spec: Spec) -> Iterator[tuple[SpecPath, Adjustment]]:
    yield from ((("forecast", "adjust", at), each) for at, each in enumerate(spec.forecast.adjust))
    for name, what_if in spec.what_ifs.items():
        yield from ((("what_ifs", name, "adjust", at), each) for at, each in enumerate(what_if.adjust))


def _in_force(spec: Spec, panel: Panel) -> list[tuple[SpecPath, Adjustment]]:
    return [(path, each) for path, each in adjustments_of(spec) if not each.has_expired(panel)]


def _check_each(spec: Spec, context: Context) -> Iterator[Problem]:
    panel, stop = context.panel, context.panel.n_periods + context.horizon
    measures = [spec.series.value, *spec.measures]
    figures = [measures[0], *(figure.name for each in context.measures for figure in each.figures)]
    last = panel.period(panel.start + stop - 1)

    def named(path: SpecPath, name: str | None, choices: list[str]) -> Iterator[Problem]:
        if name is None or name in choices:
            return
        if figure := _derived(spec).get(name):
            kind = "ratio_not_settable" if figure.bottom else "real_terms_not_settable"
            yield Problem.of(kind, (*path, MEASURE), name=name, measure=figure.measure)
        else:
            yield Problem.of("unknown_measure", (*path, MEASURE), fix=suggest(name, choices), name=name)

    for name, target in spec.targets.items():
        yield from named(("targets", name), target.measure, figures)
    for name, limit in spec.limits.items():
        yield from named(("limits", name), limit.measure, measures)
        yield from (problem.under("limits", name) for problem in limit.check(panel))
        if limit.from_ and limit.to and limit.to.ends_before(limit.from_):
            yield Problem.of("window_reversed", ("limits", name), last=limit.to, first=limit.from_)
        for key, period, edge in (("from", limit.from_, "start"), ("to", limit.to, "stop")):
            edges = {
                getattr(span, edge) for span in panel.timeline.spans(panel.timeline.following(context.horizon).years)
            }
            if period and limit.per == "year":
                at = getattr(panel.timeline.span(period), edge)
                if panel.n_periods < at < stop and at not in edges:
                    yield Problem.of("limit_inside_year", ("limits", name, key), period=period)
    for path, adjustment in _in_force(spec, panel):
        yield from named(path, adjustment.measure, measures)
        span = panel.timeline.span(adjustment.from_)
        if adjustment.set_ is not None and adjustment.from_.frequency.per_year > panel.per_year:
            yield Problem.of("target_too_fine", (*path, "period"), name=panel.timeline.frequency.name)
        elif adjustment.set_ is not None and (span.start < 0 or span.start < stop < span.stop):
            yield Problem.of(
                "set_for_part", (*path, "period"), period=adjustment.from_, first=panel.periods[0], last=last
            )
    for measure in context.measures:
        if measure.prices and measure.base:
            span = panel.timeline.span(measure.base)
            is_before = span.stop <= panel.n_periods and np.isnan(panel.drivers[measure.prices][:, : span.stop]).all()
            if span.start < 0 or span.stop > stop or is_before:
                yield Problem.of(
                    "base_outside", ("measures", measure.name, "base"), base=measure.base, prices=measure.prices
                )

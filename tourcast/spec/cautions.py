"""What a valid spec and its data should still be told of, before anything is fitted."""

from collections.abc import Iterator
from dataclasses import replace

from tourcast.core.arrays import has_values
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.effects.roster import Roster
from tourcast.effects.shocks.detection import MOST_REPORTED, detection_notice, episodes_of
from tourcast.models.base import Model
from tourcast.scenarios.base import Context
from tourcast.spec.model import Spec
from tourcast.spec.outlook_checks import adjustments_of, dotted

_YEARS_OPEN = 4
_BEFORE_DATA = Notice.of("before_data")


def cautions(spec: Spec, context: Context) -> Iterator[Notice]:
    panel = context.panel
    if spec.data.synthetic:
        yield Notice.of("synthetic_data")
    yield from Roster.of(panel).notices()
    for name, model in context.models.items():
        yield from (replace(notice, source=name) for notice in model.cautions(panel))
    for name, scenario in spec.scenarios.items():
        yield from (replace(notice, source=name) for notice in scenario.cautions(context))
    yield from _dates(spec, panel)
    yield from _fitted_through_collapses(context)
    used = {name for model in _in_use(spec, context) for name in model.drivers_used(panel)}
    for name in panel.drivers:
        if name not in used and not panel.role(name).is_price_index:
            yield Notice.of("driver_unused", name=name)
    for measure in context.measures:
        yield from notice_for(panel, ~has_values(measure.values), "measure_lacks_series", name=measure.name)


def _in_use(spec: Spec, context: Context) -> Iterator[Model]:
    named = [name for scenario in spec.scenarios.values() for _, name in scenario.references()]
    named += [what_if.model for what_if in spec.what_ifs.values() if what_if.model]
    return (context.models[name] for name in (*context.forecast_models, *named))


def _fitted_through_collapses(context: Context) -> Iterator[Notice]:
    """The published methods and users' own models are given the data as it is, until the spec declares a shock."""
    setup, panel = context.setup, context.panel
    literal = [
        name
        for name in context.forecast_models
        if any(not (part.needs_cleaning or part.ignore_shocks) for part, _ in context.models[name].shares())
    ]
    if literal and setup.detect_shocks:
        episodes = episodes_of(panel, [each for each in setup.shocks if each.has_begun(panel)], detect=True)
        if found := [each for each in episodes if each.declared is None][-MOST_REPORTED:]:
            yield from (replace(detection_notice(found, panel, "shock_undeclared"), source=name) for name in literal)


def _dates(spec: Spec, panel: Panel) -> Iterator[Notice]:
    for name, shock in spec.shocks.items():
        years = shock.covers(panel).any(axis=0).sum() / panel.per_year
        if shock.has_begun(panel) and not years:
            yield replace(_BEFORE_DATA, source=name)
        elif shock.effect is not None and years:
            yield Notice.of("effect_measured", source=name)
        if shock.to is None and years > _YEARS_OPEN:
            yield Notice.of("shock_never_ends", source=name, years=years)
    for name, change in spec.breaks.items():
        if not change.has_happened(panel):
            yield replace(_BEFORE_DATA, source=name)
    for path, adjustment in adjustments_of(spec):
        if adjustment.has_expired(panel):
            yield Notice.of("adjustment_expired", place=dotted(path), period=str(adjustment.to))

"""What a valid spec and its data should still be told of, before anything is fitted."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tourcast.core.arrays import any_in_row, by_year, has_values
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.scenarios.base import Context
from tourcast.spec.model import Spec

_YEARS_OPEN = 4
_BEFORE_DATA = Notice("before_data", "This lies before the data, so it has no effect.")


def cautions(spec: Spec, context: Context) -> Iterator[Notice]:
    panel = context.panel
    if spec.data.synthetic:
        message = "The data is SYNTHETIC: it is generated, and the results say nothing about any real place."
        yield Notice("synthetic_data", message)
    yield from _gaps(panel)
    for name, model in context.models.items():
        yield from (replace(notice, source=name) for notice in model.cautions(panel))
    for name, scenario in spec.scenarios.items():
        yield from (replace(notice, source=name) for notice in scenario.cautions(context))
    yield from _dates(spec, panel)


def _gaps(panel: Panel) -> Iterator[Notice]:
    """Missing is not zero, so these are forecast. Only the user can tell whether they should be."""
    yield from notice_for(
        panel,
        np.isnan(panel.values[:, -1]),
        "ended_early",
        f"Some series end before {panel.periods[-1]}. They are forecast across the gap, and count in any totals. "
        "If one has closed, write its zeros in the file or leave it out with `data.drop`.",
    )
    years = by_year(panel.values, panel.per_year)
    yield from notice_for(
        panel,
        any_in_row(~has_values(years.mT)) & (has_values(years).sum(axis=1) > 2),
        "season_never_seen",
        "Part of the year has no figure in any year, and is forecast from the rest. If the place is closed then, "
        "write zeros in the file.",
    )


def _dates(spec: Spec, panel: Panel) -> Iterator[Notice]:
    for name, shock in spec.shocks.items():
        years = shock.covers(panel).any(axis=0).sum() / panel.per_year
        if shock.has_begun(panel) and not years:
            yield replace(_BEFORE_DATA, source=name)
        elif shock.effect is not None and years:
            message = "The data has reached this shock, so its effect is measured, not as stated."
            yield Notice("effect_measured", message, source=name)
        if shock.to is None and years > _YEARS_OPEN:
            message = f"This shock has no `to`, so the last {years:.0f} years are neither fitted nor scored."
            yield Notice("shock_never_ends", message, source=name)
    for name, change in spec.breaks.items():
        if not change.has_happened(panel):
            yield replace(_BEFORE_DATA, source=name)
    if any(item.step and item.from_.first(panel.per_year) < panel.stop for item in spec.forecast.adjust):
        message = "An adjustment starts before the data ends. If the data already shows it, it is counted twice."
        yield Notice("adjustment_begun", message)

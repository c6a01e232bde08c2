"""Each what-if against its baseline."""

from typing import Any

import numpy as np

from tourcast.aggregate.adjustments import in_force
from tourcast.core.arrays import Array, ratio
from tourcast.core.messages import Message
from tourcast.report.moved_measures import MovedMeasure, measure_sentences, moved_measures
from tourcast.report.outlook import Outlook
from tourcast.report.shocks import stated_shocks
from tourcast.report.units import label_of, spaced

View = dict[str, Any]

_TRACE = 5e-4  # of the largest gap


def what_if_views(outlook: Outlook, shown: Array) -> list[View]:
    results, views = outlook.results, []
    for name, made in results.what_ifs.items():
        own, baseline = outlook.bands_of(made.projection), outlook.bands_of(made.baseline)
        moved = np.nan_to_num(own.point - baseline.point).any(axis=1)
        focus = outlook.focus(moved, shown) or 0
        node = shown[focus]
        compared = _compared(outlook.names[node], baseline.point[node], own.point[node])
        # A change to one series is lost in the chart of a total.
        alone = outlook.focus(moved & (np.arange(len(moved)) >= outlook.n_totals), shown)
        measures = list(moved_measures(outlook, made, shown))
        stated = results.spec.what_ifs[name]
        adjust = in_force(stated.adjust, results.panel)
        changed_drivers = [*stated.drivers, *(each.driver for each in adjust if each.driver)]
        # What a price index does to money is arithmetic, and nothing that a model has learned.
        learned = [each for each in changed_drivers if not results.panel.role(each).is_price_index]
        if moved.any():
            outcome = _outcome(outlook, node, compared["difference"][-1])
        elif measures:
            outcome = Message("report.what_if.value_idle", figure=spaced(results.panel.measure.name))
        else:
            outcome = Message("report.what_if.idle")
        views.append(
            {
                "name": name,
                "model": made.model,
                "adjust": adjust,
                "drivers": list(stated.drivers),
                "shocks": stated_shocks(made.shocks, results.panel),
                "changes_anything": moved.any(),
                "is_association": bool(changed_drivers if moved.any() else measures and learned),
                "outcome": outcome,
                "measure_outcomes": measure_sentences(outlook, measures),
                "measure": _measure_view(outlook, measures[0]) if measures and not moved.any() else None,
                "node": focus,
                "only_series": alone if moved[outlook.n_totals :].sum() == 1 and alone != focus else None,
                "periods": outlook.future,
                **compared,
            }
        )
    return views


def _compared(series: str, baseline: Array, forecast: Array) -> View:
    gaps = forecast - baseline
    # A recovery never quite closes its gap, and a thousandth of a visitor is nothing to report.
    gaps = np.where(np.abs(gaps) < _TRACE * np.nan_to_num(np.abs(gaps)).max(), 0, gaps)
    return {
        "series": series,
        "baseline": baseline,
        "forecast": forecast,
        "difference": gaps,
        "relative": ratio(gaps, baseline),
    }


def _measure_view(outlook: Outlook, moved: MovedMeasure) -> View:
    """What is drawn in place of the value, where that does not move."""
    label = label_of(outlook.results, moved.figure)
    return {"label": label, **_compared(outlook.names[moved.node], moved.baseline, moved.forecast)}


def _outcome(outlook: Outlook, node: int, difference: float) -> Message | str:
    if np.isnan(difference):
        return ""
    side = "level" if difference == 0 else "above" if difference > 0 else "below"
    gap = outlook.unit.gap(difference)
    return Message(f"report.what_if.{side}", period=outlook.future[-1], name=outlook.subject(node), gap=gap)

"""Each what-if against its baseline."""

from typing import Any

import numpy as np

from tourcast.aggregate.adjustments import in_force
from tourcast.core.arrays import Array, ratio
from tourcast.core.messages import Message
from tourcast.report.outlook import Outlook
from tourcast.report.shocks import stated_shocks

View = dict[str, Any]


def what_if_views(outlook: Outlook, shown: Array) -> list[View]:
    results, views = outlook.results, []
    for name, made in results.what_ifs.items():
        own, baseline = outlook.bands_of(made.projection), outlook.bands_of(made.baseline)
        difference = own.point - baseline.point
        moved = np.nan_to_num(difference).any(axis=1)
        focus = outlook.focus(moved, shown) or 0
        node = shown[focus]
        # A change to one series is lost in the chart of a total.
        alone = outlook.focus(moved & (np.arange(len(moved)) >= outlook.n_totals), shown)
        views.append(
            {
                "name": name,
                "model": made.model,
                "adjust": in_force(results.spec.what_ifs[name].adjust, results.panel),
                "drivers": list(results.spec.what_ifs[name].drivers),
                "shocks": stated_shocks(made.shocks, results.panel),
                "changes_anything": moved.any(),
                "outcome": _outcome(outlook, node, difference[node, -1])
                if moved.any()
                else Message("report.what_if.idle"),
                "node": focus,
                "series": outlook.names[node],
                "only_series": alone if moved[outlook.n_totals :].sum() == 1 and alone != focus else None,
                "periods": outlook.future,
                "baseline": baseline.point[node],
                "forecast": own.point[node],
                "difference": difference[node],
                "relative": ratio(difference[node], baseline.point[node]),
            }
        )
    return views


def _outcome(outlook: Outlook, node: int, difference: float) -> Message | str:
    if np.isnan(difference):
        return ""
    side = "level" if difference == 0 else "above" if difference > 0 else "below"
    gap = outlook.unit.gap(difference)
    return Message(f"report.what_if.{side}", period=outlook.future[-1], name=outlook.subject(node), gap=gap)

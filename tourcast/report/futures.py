"""Other paths than the headline's: without a shock, and under each what-if."""

from typing import Any

import numpy as np

from tourcast.core.arrays import Array, has_values, mean, ratio
from tourcast.report.outlook import Outlook
from tourcast.results.parts import ShockResult

View = dict[str, Any]

_SERIES_LISTED = 12


def shock_views(outlook: Outlook, shown: Array) -> list[View]:
    return [_shock(outlook, shown, shock) for shock in outlook.results.past_shocks]


def _shock(outlook: Outlook, shown: Array, shock: ShockResult) -> View:
    """What is lost is a sum over periods, or for a rate the mean gap."""
    panel, gap = outlook.results.panel, shock.without - shock.values
    inside, seen = shock.last + 1 - shock.first, panel.stop - shock.first

    def over(values: Array) -> Array:
        return (
            mean(values) if panel.measure.is_rate else np.where(has_values(values), np.nansum(values, axis=1), np.nan)
        )

    lost, since = over(gap[:, :inside]), over(gap[:, inside:seen])
    share = ratio(lost, over((shock.without + 0 * gap)[:, :inside]))
    focus = outlook.focus(~np.isnan(lost), shown)
    node = None if focus is None else shown[focus]
    series = outlook.series_by_size[~np.isnan(lost[outlook.series_by_size])]
    recovery = np.vstack([np.full((outlook.n_totals, 2), np.nan), np.column_stack([shock.ceiling, shock.half_life])])
    measured = np.flatnonzero(has_values(gap[:, :seen].T))
    return {
        "name": shock.name,
        "detected": shock.detected,
        "first": panel.period(shock.first),
        "last": panel.period(shock.last),
        "followed_to": panel.period(shock.first + measured.max(initial=0)),
        "node": focus,
        "series": None if node is None else outlook.names[node],
        "lost": None if node is None else lost[node],
        "share": None if node is None else share[node],
        "since": None if node is None else since[node],
        "touched": len(series),
        "rows": [
            [outlook.names[row], lost[row], share[row], since[row], *recovery[row]] for row in series[:_SERIES_LISTED]
        ],
    }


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
                "adjust": results.spec.what_ifs[name].adjust,
                "drivers": list(results.spec.what_ifs[name].drivers),
                "shocks": [
                    {"name": key, "begun": shock.has_begun(results.panel), "settings": shock}
                    for key, shock in made.shocks.items()
                ],
                "changes_anything": moved.any(),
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


def target_views(outlook: Outlook) -> list[View]:
    """Each target with its rows of targets.csv, the baseline's first."""
    results = outlook.results
    rows = results.targets.to_dict("records") if results.spec.targets else []
    return [
        {"name": name, "settings": target, "rows": [row for row in rows if row["target"] == name]}
        for name, target in results.spec.targets.items()
    ]

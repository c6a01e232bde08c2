"""What each shock cost, and when demand is back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tourcast.core.arrays import Array, has_values, mean, ratio
from tourcast.core.messages import Message
from tourcast.core.panel import Panel
from tourcast.effects.shocks.settings import Shock
from tourcast.report.outlook import Outlook
from tourcast.results.parts import ShockResult

View = dict[str, Any]

_SERIES_LISTED = 12


def shock_views(outlook: Outlook, shown: Array) -> list[View]:
    return [_shock(outlook, shown, shock) for shock in outlook.results.past_shocks]


def stated_shocks(shocks: Mapping[str, Shock], panel: Panel) -> list[View]:
    """As the spec has them. `half_life` is the one that applies if the shock has not begun."""
    return [
        {"name": name, "begun": shock.has_begun(panel), "settings": shock, "half_life": shock.half_life_on(panel)}
        for name, shock in shocks.items()
    ]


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
    series = outlook.series_by_size[~np.isnan(lost[outlook.series_by_size])]
    # A shock to one series is lost in the chart of a total.
    focus = outlook.focus(np.arange(len(lost)) == series[0] if len(series) == 1 else ~np.isnan(lost), shown)
    node = None if focus is None else int(shown[focus])
    lacking = (np.isnan(shock.values) & ~np.isnan(shock.without))[:, :inside]
    recovery = np.vstack([np.full((outlook.n_totals, 2), np.nan), np.column_stack([shock.ceiling, shock.half_life])])
    measured = np.flatnonzero(has_values(gap[:, :seen].T))
    view = {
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
        "gaps": [] if node is None else [panel.period(shock.first + int(at)) for at in np.flatnonzero(lacking[node])],
        "rows_have_gaps": lacking[series[:_SERIES_LISTED]].any(),
        "touched": len(series),
        "rows": [
            [outlook.names[row], lost[row], share[row], since[row], *recovery[row]] for row in series[:_SERIES_LISTED]
        ],
    }
    return view | {"sentences": [] if node is None else _loss(outlook, node, view) + _return(outlook, shock, node)}


def _loss(outlook: Outlook, node: int, view: View) -> list[Message]:
    """A period with no figure adds nothing to a loss, so with any such period the loss is a least value."""
    lost, since, gaps = view["lost"], view["since"], view["gaps"]
    if outlook.results.panel.measure.is_rate:
        kind = "mean_below" if lost >= 0 else "mean_above"
    else:
        kind = "above" if lost < 0 else "at_least" if gaps else "below"
    sentences = [Message(f"report.shock.{kind}", name=outlook.subject(node), gap=outlook.unit.gap(lost))]
    if gaps:
        sentences.append(Message("report.shock.gaps", periods=gaps))
    if kind in ("below", "at_least") and np.isfinite(view["share"]):
        sentences.append(Message("report.shock.share_of_known" if gaps else "report.shock.share", share=view["share"]))
    if np.isfinite(since):
        kind = "report.shock.since_below" if since >= 0 else "report.shock.since_above"
        sentences.append(Message(kind, period=view["followed_to"], gap=outlook.unit.gap(since)))
    return sentences


def _return(outlook: Outlook, shock: ShockResult, node: int) -> list[Message]:
    """When a run of one year, actual or forecast, first matches the year before the shock."""
    panel, year = outlook.results.panel, outlook.per_year
    is_brief = panel.timeline.counts_days and shock.last - shock.first < year // 4  # too brief to show in a year
    if shock.first - year < panel.start or is_brief:
        return []
    # Each is the year that ends with the period `shock.first - 1 + position`.
    years = sliding_window_view(outlook.line[node, shock.first - year - panel.start :], year).mean(axis=1)
    struck = np.flatnonzero(years[: shock.last - shock.first + 2] < years[0])
    if not struck.size:
        return []
    back = np.flatnonzero((years >= years[0]) & (np.arange(len(years)) > struck[-1]))
    if not back.size:
        known = np.flatnonzero(~np.isnan(years))[-1]
        return [Message("report.shock.not_back", period=panel.period(shock.first - 1 + known))]
    ordinal = shock.first - 1 + int(back[0])
    kind = ("was_back" if ordinal < panel.stop else "will_be_back") + ("_in" if year == 1 else "")
    return [Message(f"report.shock.{kind}", period=panel.period(ordinal))]

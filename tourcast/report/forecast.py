"""The facts of the summary, and the tables of the forecast."""

from typing import Any

import numpy as np

from tourcast.aggregate.projection import Projection
from tourcast.core.arrays import Array, ratio, shifted
from tourcast.core.messages import Message
from tourcast.report.outlook import Outlook
from tourcast.report.overlays import Overlaid
from tourcast.report.trust import Contest, contest_of
from tourcast.report.units import spaced

View = dict[str, Any]

LARGEST = 20
"""How many series are compared by growth: a tiny one can grow at any rate."""
_ACTUAL_YEARS = 3


def lead_view(outlook: Outlook) -> View:
    results, lead, bands = outlook.results, outlook.lead, outlook.bands
    base_period, _, base = (column[lead] for column in outlook.base)
    labels, _, past = outlook.past
    peak = int(np.nan_to_num(past[lead]).argmax()) if base_period else None
    return {
        "name": outlook.names[lead],
        "is_total": outlook.has_total,
        "has_gaps": np.isnan(results.actuals[lead]).any(),
        "period": outlook.future[-1],
        "forecast": bands.point[lead, -1],
        "lower": bands.lower[:, lead, -1],
        "upper": bands.upper[:, lead, -1],
        "base_period": base_period,
        "base": base,
        "base_in_shock": outlook.base_in_shock[lead],
        "change": ratio(bands.point[lead, -1], base) - 1,
        "growth": outlook.growth(bands)[lead],
        "peak": None if peak is None else {"period": labels[peak], "value": past[lead, peak]},
    }


def lead_table(outlook: Outlook, overlays: list[Overlaid]) -> list[View]:
    """The latest actuals, then the forecast by year, or by period if it completes no year."""
    panel, lead, bands, timeline = outlook.results.panel, outlook.lead, outlook.bands, outlook.steps
    past, first = outlook.earlier_steps()[1][lead], timeline.start
    line = np.concatenate([past, bands.point[lead]])
    before = shifted(line, timeline.season_length)
    change = line - before if panel.measure.is_rate else ratio(line, before) - 1
    tracks = [item.years if outlook.by_year else item.months or item.periods or item.years for item in overlays]
    rows = []
    for position in range(max(len(past) - _ACTUAL_YEARS, 0), len(line)):
        ahead = position - len(past)
        ordinal = first + ahead
        row = {"period": timeline.name(ordinal), "value": line[position], "change": change[position]}
        row["overlays"] = [
            track.values[lead, ordinal - track.first] if 0 <= ordinal - track.first < track.values.shape[1] else None
            for track in tracks
        ]
        if ahead >= 0:
            rows.append(row | _forecast_row(outlook, ahead))
        elif not np.isnan(line[position]):
            rows.append(row | {"basis": "actual"})
    return rows


def _forecast_row(outlook: Outlook, ahead: int) -> View:
    results, lead = outlook.results, outlook.lead
    steps = outlook.last_periods[ahead] + 1 - results.panel.stop
    return {
        "basis": outlook.basis[lead, ahead] if outlook.by_year or outlook.by_month else "forecast",
        "tested": steps <= results.tested_horizon,
        "lower": outlook.bands.lower[:, lead, ahead],
        "upper": outlook.bands.upper[:, lead, ahead],
        "models": [outlook.bands_of(made.projection).point[lead, ahead] for made in results.models.values()],
        "unadjusted": results.unadjusted and outlook.bands_of(results.unadjusted).point[lead, ahead],
    }


def growth_view(outlook: Outlook) -> View:
    """The largest series by growth, the fastest first, and how many of all series rise."""
    results, series = outlook.results, outlook.running
    labels, _, start = outlook.start
    growth, gain = outlook.growth(outlook.bands), outlook.bands.point[:, -1] - start
    largest = outlook.notable[:LARGEST]
    largest = largest[np.isfinite(growth[largest])]
    largest = largest[np.argsort(-growth[largest], kind="stable")]
    moves = ratio(gain, start, otherwise=0)[series]
    view: View = {
        "names": [outlook.names[node] for node in largest],
        "gain": gain[largest],
        "by_model": [
            {"model": name, "growth": outlook.growth(outlook.bands_of(made.projection))[largest]}
            for name, made in results.models.items()
        ],
        "rising": (moves >= 0.005).sum(),
        "falling": (moves <= -0.005).sum(),
        "count": len(series),
        "compared": len(outlook.notable[:LARGEST]),
        "measured_from": _measured_from(labels[series], outlook.in_trough[series]),
    }
    return view | {"chart": _growth_chart(outlook, view) if len(largest) > 1 else None}


def _measured_from(starts: Array, in_trough: Array) -> list[Message]:
    """What to say of the series whose growth does not run from their base."""
    if not in_trough.any():
        return []
    earlier = set(starts[in_trough])
    if earlier == {None}:
        return [Message("report.growth.unranked")]
    if in_trough.all() and len(earlier) == 1:
        return [Message("report.growth.all_from_before", period=earlier.pop())]
    return [Message("report.growth.some_from_before")] + [Message("report.growth.unranked")] * (None in earlier)


def _growth_chart(outlook: Outlook, growth: View) -> View:
    is_rate, switched = outlook.results.panel.measure.is_rate, len(growth["by_model"]) > 2
    largest = [Message("report.growth.largest", count=growth["compared"])] * (growth["compared"] < growth["count"])
    return {
        "title": Message("report.growth.of_rates" if is_rate else "report.growth.of_counts", period=outlook.future[-1]),
        "note": " ".join(
            map(outlook.words, (growth["measured_from"] or [Message("report.growth.from_latest")]) + largest)
        ),
        "mark": "bar",
        "x": growth["names"],
        "x_type": "category",
        "x_title": Message("report.heading.series"),
        "format": "short" if is_rate else "change",
        "layers": [
            {"name": each["model"], "y": each["growth"], "view": each["model"] if switched else None}
            for each in growth["by_model"]
        ],
    }


def series_table(outlook: Outlook, shown: Array) -> View:
    """Columns, with a row for each node shown. `choices` has those that follow the reader's choice of a forecast."""
    results = outlook.results

    def columns(title: Message, projection: Projection, contest: Contest | None) -> View:
        bands = outlook.bands_of(projection)
        skill = contest.by_node[shown] if contest else np.full(len(shown), np.nan)
        verdicts = [outlook.words(Message(f"report.beat.{kind}")) for kind in ("yes", "no", "tie", "not_scored")]
        return {
            "title": title,
            "forecast": bands.point[shown, -1],
            "lower": bands.lower[0, shown, -1],
            "upper": bands.upper[0, shown, -1],
            "growth": outlook.growth(bands)[shown],
            "beat": np.select(
                [outlook.is_sum[shown], skill < 0, skill > 0, skill == 0], ["–", *verdicts[:3]], verdicts[3]
            ),
            "error_change": skill,
        }

    choices = {
        f"model:{at}": columns(
            Message("report.choice.series_by_model", name=name), made.projection, contest_of(outlook, name)
        )
        for at, (name, made) in enumerate(results.models.items())
    } | {
        f"what_if:{at}": columns(Message("report.choice.series_by_what_if", name=spaced(name)), made.projection, None)
        for at, (name, made) in enumerate(results.what_ifs.items())
    }
    return choices["model:0"] | {
        "name": [outlook.names[node] for node in shown],
        "base_period": outlook.base[0][shown],
        "base": outlook.base[2][shown],
        "growth_from": outlook.start[0][shown] if outlook.in_trough[shown].any() else None,
        "totals": np.flatnonzero(outlook.is_sum[shown]),
        "choices": choices if len(choices) > 1 else {},
    }

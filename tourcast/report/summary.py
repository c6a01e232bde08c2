"""The answer, and the few points that qualify it, for the page's first screen and for the slides."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tourcast.core.messages import Message
from tourcast.report.outlook import Outlook

View = dict[str, Any]

_LEVEL = 0.005
_NOTABLE_RECOVERY = 0.02


def answer(outlook: Outlook, lead: View) -> Message:
    results, unit, level = outlook.results, outlook.unit, outlook.results.levels[0]
    if lead["is_total"]:
        kind = "overall_rate" if results.panel.measure.is_rate else "total"
    elif len(outlook.names) == 1:
        kind = "only"
    elif outlook.is_sum[outlook.lead]:
        kind = "named"
    else:
        kind = "highest" if results.panel.measure.is_rate else "largest"
    starts_with_vowel = f"{level:g}".startswith("8") or int(level) in (11, 18)
    return Message(
        f"report.answer.{kind}",
        name=lead["name"],
        count=len(outlook.series_by_size),
        amount=unit.amount(lead["forecast"]),
        period=lead["period"],
        chance=Message("report.answer.an_chance" if starts_with_vowel else "report.answer.a_chance", level=level / 100),
        lower=unit.bare(lead["lower"][0]),
        upper=unit.bare(lead["upper"][0]),
    )


def points(outlook: Outlook, found: View) -> list[View]:
    """`found` holds the other views, by the names that the templates have for them."""
    listed: list[tuple[str, list[Any]]] = [
        ("change", list(_change(outlook, found["lead"]))),
        ("so_far", found["so_far"]["in_brief"] if found["so_far"] else []),
        ("busiest", found["days"]["in_brief"] if found["days"] else []),
        ("segments", _segments(outlook, found["growth"])),
        ("measures", _measures(found["measures"], found["lead"]["period"])),
        ("target", [each["verdict"] for each in found["targets"]]),
        ("judgement", list(_judgement(outlook, found["lead_rows"]))),
        ("recovery", list(_recovery(outlook))),
        ("models", [*_other_models(outlook, found["lead_rows"]), *found["league"]["sentences"]]),
        *(("note", [_alert(outlook, each)]) for each in found["alerts"]),
        ("trust", found["trust"]["sentences"]),
        ("data", list(_data(outlook, found["lead"]))),
    ]
    return [
        {"kind": kind, "label": Message(f"report.point.{kind}"), "sentences": sentences}
        for kind, sentences in listed
        if sentences
    ]


def _change(outlook: Outlook, lead: View) -> Iterator[Message]:
    if np.isnan(change := float(lead["change"])):
        return
    side = "level" if abs(change) < _LEVEL else "above" if change > 0 else "below"
    yield Message(
        f"report.change.{side}{'_shock' if lead['base_in_shock'] else ''}",
        gap=outlook.gap(lead["forecast"] - lead["base"] if outlook.results.panel.measure.is_rate else change),
        base=outlook.unit.bare(lead["base"]),
        period=lead["base_period"],
    )
    if lead["peak"]["value"] > lead["base"]:
        yield Message(
            "report.change.peak", amount=outlook.unit.bare(lead["peak"]["value"]), period=lead["peak"]["period"]
        )


def _segments(outlook: Outlook, growth: View) -> list[Message]:
    """What they are counted from comes first if it holds for all of them."""
    moves, notes = list(_moves(outlook, growth)), growth["measured_from"]
    return moves and (notes + moves if outlook.in_trough[outlook.running].all() else moves + notes)


def _moves(outlook: Outlook, growth: View) -> Iterator[Message]:
    if growth["count"] < 2 or not growth["names"]:
        return
    rising, falling, count, names = growth["rising"], growth["falling"], growth["count"], growth["names"]
    if not rising + falling:
        yield Message("report.segments.still")
        return
    every = "both" if count == 2 else "all"
    kind = f"{every}_rise" if rising == count else f"{every}_fall" if falling == count else "mixed"
    yield Message(f"report.segments.{kind}", count=count, rising=rising, falling=falling)
    rates, is_rate = growth["by_model"][0]["growth"], outlook.results.panel.measure.is_rate
    pace = "a_year" if not is_rate else "in_points" if outlook.unit.name == "%" else "in_all"
    among = "_among" if growth["compared"] < count else ""
    for kind, at, is_true in (("fastest", 0, rates[0] > 0), ("steepest", -1, rates[-1] < 0)):
        if is_true:
            rate = Message(f"report.segments.{pace}", value=rates[at])
            yield Message(f"report.segments.{kind}{among}", name=names[at], rate=rate, count=growth["compared"])
            among = ""
    if rates[0] > 0 and (most := int(growth["gain"].argmax())):
        yield Message("report.segments.gain", name=names[most], gain=growth["gain"][most] * outlook.unit.times)


def _measures(measures: list[View], period: str) -> list[Message]:
    return [
        Message(
            "report.measure",
            figure=each["label"],
            period=period,
            **{name: each[name][-1] for name in ("forecast", "lower", "upper")},
        )
        for each in measures[1:]
        if not each["per"] and np.isfinite(each["forecast"][-1])
    ]


def _judgement(outlook: Outlook, rows: list[View]) -> Iterator[Message]:
    if not outlook.adjustments:
        return
    yield Message("report.judgement.adjusted")
    moved = [
        row for row in rows if row.get("unadjusted") and abs(row["unadjusted"] - row["value"]) > 1e-9 * row["value"]
    ]
    for row in moved[-1:]:
        yield Message(
            "report.judgement.at_end" if row is rows[-1] else "report.judgement.earlier",
            unadjusted=outlook.unit.bare(row["unadjusted"]),
            adjusted=outlook.unit.bare(row["value"]),
            period=row["period"],
        )


def _recovery(outlook: Outlook) -> Iterator[Message]:
    results, last = outlook.results, outlook.results.panel.stop - 1
    lift = float(outlook.recovery_since(last, last)[outlook.lead])
    if not abs(lift - 1) >= _NOTABLE_RECOVERY:
        return
    if lift > 1:
        yield Message("report.recovery.share", share=1 - 1 / lift, period=outlook.future[-1])
    else:
        yield Message("report.recovery.falls_back", share=1 - lift, period=outlook.future[-1])
    latest = max(results.past_shocks, key=lambda shock: shock.last, default=None)
    stated = results.spec.shocks.get(latest.name) if latest and not latest.detected else None
    if stated and (stated.recovery.half_life or stated.recovery.ceiling):
        yield Message("report.recovery.stated")
    else:
        yield Message("report.recovery.unseen" if outlook.shocked[outlook.lead, -1] else "report.recovery.estimated")


def _other_models(outlook: Outlook, rows: list[View]) -> Iterator[Message]:
    """Each model whose forecast leaves the headline's range, at the last time that it does."""
    ahead = [row for row in rows if "models" in row]
    for at, name in list(enumerate(outlook.results.models))[1:]:
        outside = [row for row in ahead if row["models"][at] < row["lower"][0] or row["models"][at] > row["upper"][0]]
        for row in outside[-1:]:
            yield Message(
                "report.models.above" if row["models"][at] > row["upper"][0] else "report.models.below",
                name=name,
                amount=outlook.unit.bare(row["models"][at]),
                period=row["period"],
                level=outlook.results.levels[0] / 100,
            )


def _alert(outlook: Outlook, alert: View) -> Message | str:
    if outlook.results.panel.n_series == 1 or not alert["series"]:
        return alert["message"]
    return Message("report.alert", names=alert["all_series"], notice=alert["message"])


def _data(outlook: Outlook, lead: View) -> Iterator[Message]:
    yield Message("report.data.ends", period=outlook.results.panel.periods[-1])
    if lead["is_total"] and lead["has_gaps"]:
        yield Message("report.data.no_total", noun=outlook.results.panel.timeline.frequency.noun)
    if outlook.is_sum[outlook.n_totals :].any():
        yield Message("report.data.subtotals")

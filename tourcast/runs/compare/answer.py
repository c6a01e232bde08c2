"""What `diff` opens with: how the recent years moved, and why."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from tourcast.core.messages import Message
from tourcast.core.panel import TOTAL
from tourcast.runs.compare.findings import Column, Finding, FindingTable, compared, named, relative, titled
from tourcast.runs.compare.moves import PARTS, UNSHARED, UNSPLIT
from tourcast.runs.compare.runs import Run, lead_of

_NOTHING = 1e-9  # as a share of the figure: what rounding leaves of two equal sums
_EVERY_PART = (*PARTS, UNSPLIT, UNSHARED)


def answer(old: Run, new: Run, moves: Mapping[str, pd.DataFrame], caveats: list[Message]) -> Finding:
    """`moves` are by measure, the value first."""
    finding, lead = Finding("answer", Message("diff.answer.heading")), lead_of(old, new)
    own = {measure: table[table["series"] == lead] for measure, table in moves.items()}
    rows = own.pop(new.measure)
    if lead is None or rows["was_actual"].all():
        finding.sentences.append(Message("diff.answer.nothing_in_common"))
        return finding
    if not any(_has_moved(table) for table in moves.values()):
        finding.sentences.append(Message("diff.answer.nothing_moved"))
        return finding
    series, focus = named(lead), focus_of(rows)
    for row in rows[rows["is_actual"] & ~rows["was_actual"]].tail(1).to_dict("records"):
        finding.sentences.append(
            compared("diff.answer.actual", row["new"], row["old"], series=series, period=row["period"])
        )
    to_come = rows[~rows["is_actual"]]
    for row in to_come[to_come["period"].isin([focus, rows["period"].max()])].to_dict("records"):
        finding.sentences.append(
            compared("diff.answer.forecast", row["new"], row["old"], series=series, period=row["period"])
        )
        finding.sentences += _reasons(row) if row["period"] == focus else []
    if lead == TOTAL and set(old.series) - old.regrouped != set(new.series) - new.regrouped:
        finding.sentences.append(Message("diff.answer.other_series"))
        finding.sentences += [Message("diff.answer.other_series_in_rate")] * new.is_rate
    finding.sentences += caveats
    finding.sentences += [Message("diff.answer.unsplit")] * (UNSPLIT in rows)
    finding.tables.append(_table("moves", titled(lead, new), rows, "period"))
    if further := [table[table["period"] == focus].assign(measure=measure) for measure, table in own.items()]:
        caption = Message("diff.answer.measures", series=series, period=focus)
        finding.tables.append(_table("measures", caption, pd.concat(further), "measure"))
    return finding


def by_series(old: Run, new: Run, moves: pd.DataFrame) -> list[Finding]:
    """In the year that the answer is about. A series that only one run has counts as zero in the other."""
    listed = old.series.union(new.series).difference(list(old.regrouped | new.regrouped))
    focus = focus_of(moves[moves["series"] == lead_of(old, new)])
    rows = moves[(moves["period"] == focus) & moves["series"].isin(listed)]
    if len(rows) < 2 or not _has_moved(rows):
        return []
    rows = rows.sort_values("difference", key=abs, ascending=False, kind="stable")
    table = _table("series", Message("diff.series.largest", period=focus), rows, "series")
    return [Finding("series", Message("diff.series.heading"), tables=[table])]


def focus_of(rows: pd.DataFrame) -> str | None:
    """The year under way or next to come, or else the latest."""
    periods = [*rows["period"][~rows["is_actual"] & ~rows["was_actual"]][:1], *rows["period"][-1:]]
    return next(iter(periods), None)


def _has_moved(rows: pd.DataFrame) -> bool:
    return bool((rows["difference"].abs() > _NOTHING * rows["old"]).any())


def _reasons(row: Mapping[Any, Any]) -> list[Message]:
    parts = [name for name in _EVERY_PART if abs(row.get(name, 0)) > _NOTHING * row["old"]]
    if len(parts) < 2:
        return [Message(f"diff.answer.only.{name}") for name in parts]
    parts.sort(key=lambda name: -abs(row[name]))
    amounts = [Message(f"diff.answer.part.{name}", amount=row[name]) for name in parts]
    return [Message("diff.answer.parts", move=row["difference"], parts=amounts)]


def _table(name: str, caption: Message | str, rows: pd.DataFrame, first: str) -> FindingTable:
    columns = [Column.of(first, "text"), Column.of("old", "short"), Column.of("new", "short")]
    columns += [Column.of("difference", "signed_short"), Column.of("change", "change")]
    # Most updates keep their series, and the table is wide enough without a column of zeros.
    parts = [part for part in _EVERY_PART if part in rows and (part != UNSHARED or rows[part].any())]
    rows = rows.assign(change=relative(rows["new"], rows["old"]))
    for amount in ("difference", *parts):
        rows[amount] = rows[amount].mask(rows[amount].abs() <= _NOTHING * rows["old"], 0)
    return FindingTable.from_frame(name, caption, rows, columns + [Column.of(part, "signed_short") for part in parts])

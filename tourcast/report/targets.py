"""Each target in words: its chance, and the growth that it takes."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from tourcast.aggregate.targets import Target
from tourcast.core.messages import Message
from tourcast.report.outlook import Outlook
from tourcast.report.units import amount_of, spaced
from tourcast.results.results import Results

View = dict[str, Any]


def target_views(outlook: Outlook) -> list[View]:
    """Each target with its rows of targets.csv, the baseline's first."""
    results, views = outlook.results, []
    table: list[Any] = results.targets.to_dict("records") if results.spec.targets else []
    for name, target in results.spec.targets.items():
        rows, goal = [row for row in table if row["target"] == name], goal_of(results, target)
        views.append(
            {
                "name": name,
                "settings": target,
                "rows": rows,
                "goal": goal,
                "verdict": Message(f"report.target.{rows[0]['status']}", goal=goal, chance=rows[0]["chance"]),
                "growth": _growth_needed(outlook, target, rows[0]),
            }
        )
    return views


def goal_of(results: Results, target: Target) -> Message:
    """As in "at least 60 M visitors in 2028"."""
    kind = ("at_most" if target.at_least is None else "at_least") + "_for" * bool(target.where)
    amount = amount_of(results, target.level, target.measure)
    return Message(f"report.goal.{kind}", amount=amount, period=str(target.period), series=picked(target.where))


def picked(where: Mapping[str, Sequence[str]]) -> Message:
    """The series that a `where` picks."""
    parts = [Message("report.picked.key", key=spaced(key), labels=labels) for key, labels in where.items()]
    return Message("report.picked.keys", parts=parts)


def _growth_needed(outlook: Outlook, target: Target, row: View) -> list[Message]:
    if pd.isna(row["growth_needed"]):
        return []
    results, period = outlook.results, row["base_period"]
    earlier = (target.period.years_before(back) for back in range(1, len(outlook.line[0]) + 1))
    span = results.panel.timeline.span(next(each for each in earlier if str(each) == period))
    kind = "report.target.from_estimate" if span.stop > results.panel.n_periods else "report.target.from_actual"
    base = amount_of(results, row["base"], target.measure)
    in_shock = outlook.shocked[outlook.n_totals :][results.roster.picked(target.where), span].any(axis=1).mean() > 0.5
    return [
        Message(kind, base=base, period=period, growth=row["growth_needed"]),
        *[Message("report.target.from_trough", period=period)] * bool(in_shock),
    ]

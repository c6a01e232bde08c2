"""What only daily data has: the busiest days ahead, the weekday pattern and the holidays' effects."""

from typing import Any

import numpy as np
from babel.dates import get_day_names

from tourcast.core.arrays import Array, ratio
from tourcast.core.holiday_dates import YEAR_END, holidays_of
from tourcast.core.messages import Message
from tourcast.core.timeline import DAILY, WEEK
from tourcast.report.outlook import Outlook
from tourcast.report.units import spaced
from tourcast.results.days import weekday_effects

View = dict[str, Any]

_BUSIEST, _SERIES = 10, 15


def days_view(outlook: Outlook) -> View | None:
    results = outlook.results
    if results.panel.timeline.frequency != DAILY:
        return None
    details = results.models[results.headline].prediction.details
    names = get_day_names("wide", locale=outlook.words.language)
    weekdays = [names[day] for day in range(WEEK)]
    busiest = _busiest(outlook, weekdays)
    return {
        "title": Message("days.title"),
        "in_brief": [
            Message("days.busiest", period=period, weekday=weekday, amount=outlook.unit.amount(amount))
            for period, weekday, _, amount, *_ in busiest[:1]
        ],
        "busiest": busiest,
        "months": _months(outlook) if outlook.by_year else [],
        "weekdays": _weekdays(outlook, details["weekdays"], weekdays) if "weekdays" in details else None,
        "holidays": [row for each in details.get("holidays", ()) if (row := _holiday(outlook, each))],
        "is_unnamed": "weekdays" in details and not results.models[results.headline].model.features.holidays,
    }


def _busiest(outlook: Outlook, weekdays: list[str]) -> list[list[Any]]:
    """For each of the lead's highest days: its date, weekday and holiday, its forecast and its range."""
    results, lead = outlook.results, outlook.lead
    made, ahead = results.models[results.headline], results.panel.timeline.following(results.horizon)
    bands, named = made.projection.periods, dict[int, Message | str]()
    for holiday in holidays_of(made.model.features.holidays, ahead.calendar_years):
        named |= {first + day: _name(holiday.name) for first in holiday.firsts for day in range(holiday.length)}
    for each in made.prediction.details.get("holidays", ()):
        named |= {each["first"] + day: _name(each["name"]) for day in range(each["days"])}
    return [
        [
            ahead.name(day),
            weekdays[day % WEEK],
            named.get(day, ""),
            *(each[lead, at] for each in (bands.point, bands.lower[0], bands.upper[0])),
        ]
        for at in np.argsort(-bands.point[lead], kind="stable")[:_BUSIEST].tolist()
        for day in [ahead.start + at]
        if bands.point[lead, at] > 0
    ]


def _months(outlook: Outlook) -> list[list[Any]]:
    results, lead = outlook.results, outlook.lead
    bands = results.models[results.headline].projection.months
    assert bands is not None
    basis = map(outlook.words.term, results.yearly_basis(months=results.months)[lead])
    columns = results.months.names, bands.point[lead], bands.lower[0, lead], bands.upper[0, lead], basis
    return list(map(list, zip(*columns, strict=True)))


def _over_nodes(outlook: Outlook, amounts: Array) -> Array:
    """A total adds up the series that are forecast, a rate's by their latest weights."""
    results = outlook.results
    amounts = np.where(results.roster.ended[:, None], np.nan, amounts)
    weights = 1 if results.weights is None else results.weights[:, -1:]
    return np.vstack([results.hierarchy.totals(np.nan_to_num(amounts * weights)), amounts])


def _weekdays(outlook: Outlook, amounts: Array, names: list[str]) -> View | None:
    effects = weekday_effects(_over_nodes(outlook, amounts))
    nodes = outlook.order[np.isfinite(effects[outlook.order]).all(axis=1)][:_SERIES]
    if not nodes.size:
        return None
    return {"labels": names, "names": [outlook.names[node] for node in nodes], "effects": effects[nodes]}


def _holiday(outlook: Outlook, holiday: View) -> list[Any]:
    """Its name, its next days, and the lead's change before, during and after them."""
    both = 0 * holiday["value"] * holiday["usual"]
    value, usual = (_over_nodes(outlook, holiday[name] + both)[outlook.lead] for name in ("value", "usual"))
    if np.isnan(effects := ratio(value, usual) - 1).all():
        return []
    return [_name(holiday["name"]), outlook.results.panel.period(holiday["first"]), holiday["days"], *effects]


def _name(holiday: str) -> Message | str:
    return Message("days.year_end") if holiday == YEAR_END else spaced(holiday)

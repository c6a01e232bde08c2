"""Holidays day by day: each one under its own name, and the days that people have off."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.calendars import FEASTS, years_known
from tourcast.core.public_holidays import all_days, holiday_table, named_days, occasions
from tourcast.core.timeline import WEEK, Timeline, day_of, first_days

YEAR_END = "year_end"
"""Christmas to New Year, which no travel escapes, whatever the country's own holidays."""
_WEEKEND = (5, 6)
_SAME_HOLIDAY = 3  # days apart, within which two names are parts of one holiday


@dataclass(frozen=True)
class Holiday:
    name: str
    firsts: tuple[int, ...]
    """The ordinal of its first day, each time that it comes."""
    length: int
    """How many days it lasts as a rule."""
    is_public: bool = False


@lru_cache(maxsize=64)
def holidays_of(names: tuple[str, ...], years: range) -> tuple[Holiday, ...]:
    """Those of these countries and feasts, and the year's end. One that goes by several names is there once."""
    found = [each for name in names if name not in FEASTS for each in _public(name, years)]
    found += [feast(name, years) for name in names if name in FEASTS]
    found.append(Holiday(YEAR_END, tuple(first_days(12 * np.array(years) + 11) + 24), 8))
    kept: list[Holiday] = []
    for holiday in found:
        if holiday.firsts and not is_among(holiday, kept):
            kept.append(holiday)
    return tuple(kept)


@lru_cache(maxsize=64)
def feast(name: str, years: range) -> Holiday:
    known = years_known(name)
    years = range(max(years.start, known.start), min(years.stop, known.stop))
    spans = list(FEASTS[name](years)) if years else []
    return Holiday(name, tuple(day_of(first) for first, _ in spans), max((days for _, days in spans), default=1))


def is_among(holiday: Holiday, others: Iterable[Holiday]) -> bool:
    """Whether it always falls with one of the others, as Easter Monday does with Good Friday."""

    def falls_with(other: Holiday) -> bool:
        lag = np.subtract.outer(other.firsts, holiday.firsts)
        inside = (lag >= -_SAME_HOLIDAY) & (lag <= max(_SAME_HOLIDAY, min(holiday.length, WEEK)))
        return bool(inside.any(axis=0).mean() > 0.8)

    return any(map(falls_with, others))


def days_off(names: tuple[str, ...], days: Timeline) -> list[tuple[Array, Array]]:
    """For each country among the names, which days are off, and which of those are holidays. A weekend day that is
    worked to make up for a holiday is not off. With no country, Saturdays and Sundays are."""
    weekdays, found = days.ordinals % WEEK, []
    for country in (name for name in names if name not in FEASTS):
        tables = [holiday_table(country, year) for year in days.calendar_years]
        holiday = np.isin(days.ordinals, [day for year in days.calendar_years for day in all_days(country, year)])
        worked = np.isin(days.ordinals, [day_of(date) for table in tables for date in table.weekend_workdays])
        found.append((holiday | (np.isin(weekdays, list(tables[-1].weekend)) & ~worked), holiday))
    return found or [(np.isin(weekdays, _WEEKEND), np.zeros(len(days), dtype=bool))]


def _public(country: str, years: range) -> list[Holiday]:
    """The longest first."""
    dates: dict[str, list[int]] = defaultdict(list)
    for year in years:
        for name, days in named_days(country, year).items():
            dates[name] += days
    found = []
    for name, days in dates.items():
        firsts, length = occasions(days)
        found.append(Holiday(name, tuple(firsts.tolist()), length, is_public=True))
    return sorted(found, key=lambda each: -len(dates[each.name]))


def near_holidays(names: tuple[str, ...], days: Timeline) -> Array:
    """For each day: 2 on a holiday or next to one, 1 in the rest of the week on either side, and otherwise 0."""
    near = np.zeros(len(days), dtype=int)
    for rank, reach in ((1, WEEK - 2), (2, 1)):
        for holiday in holidays_of(names, days.calendar_years):
            positions = np.add.outer(holiday.firsts, np.arange(-reach, holiday.length + reach)) - days.start
            near[positions[(positions >= 0) & (positions < len(days))]] = rank
    return near

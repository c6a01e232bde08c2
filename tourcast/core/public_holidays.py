"""A country's public holidays by name: as its table gives them, and by their own rules where the table stops."""

import re
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import filterfalse
from typing import TYPE_CHECKING

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.holiday_rules import rule_of
from tourcast.core.timeline import date_of, day_of

if TYPE_CHECKING:
    from holidays import HolidayBase

_FILTERS = threading.Lock()  # the filters of warnings belong to the whole process
WELL_KNOWN_YEARS = range(2019, 2026)
_LEAST_SHARE_OF_DAYS = 2 / 3
_REMARK = re.compile(r"\s*\((?:observed|estimated|in lieu)[^)]*\)", re.I)
_MOVED = re.compile(r"\((?:observed|in lieu)|substituted", re.I)
_ONE_OCCASION = 30  # days
_YEARS_REGULAR = 3  # running, in which a holiday must have come, and then not have come
_YEARS_LEARNED_FROM = 19  # after which the moon's dates repeat


def named_days(country: str, year: int) -> Mapping[str, list[int]]:
    """The ordinals of each holiday's days. A day that is off in place of another is no holiday of its own."""
    return {**_listed(country, year), **_estimated(country, year)}


def all_days(country: str, year: int) -> list[int]:
    """Also those that are off in place of another."""
    return sorted(set(map(day_of, holiday_table(country, year))).union(*_estimated(country, year).values()))


def occasions(days: Iterable[int]) -> tuple[Array, int]:
    """From all of a holiday's days in order, the first of each time that it comes, and its usual length."""
    ordinals = np.array(list(days))
    firsts = ordinals[np.diff(ordinals, prepend=-_ONE_OCCASION) > _ONE_OCCASION]
    return firsts, round(len(ordinals) / len(firsts))


def continued(known: Iterable[int], year: int, *, only_lunisolar: bool = False) -> list[int]:
    """A holiday's days in a year, by the rule that its `known` days follow."""
    firsts, length = occasions(known)
    rule = rule_of(firsts)
    if rule is None or (only_lunisolar and not rule.is_lunisolar):
        return []
    days = np.add.outer(rule.dates(range(year - 1, year + 2)), np.arange(length))
    return [day for day in days.ravel().tolist() if date_of(day).year == year]


def is_in_table(country: str, year: int) -> bool:
    """Some tables stop. Others go on with the fixed dates alone, when those of their lunar feasts run out."""
    usual = np.median([len(holiday_table(country, each)) for each in WELL_KNOWN_YEARS])
    return bool(len(holiday_table(country, year)) > _LEAST_SHARE_OF_DAYS * usual)


@cache
def holiday_table(country: str, year: int) -> "HolidayBase":
    import holidays

    with _FILTERS, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some countries' tables warn of years that are only estimated
        return holidays.country_holidays(country, years=year, language="en_US", expand=False)


@cache
def _listed(country: str, year: int) -> dict[str, list[int]]:
    table, found = holiday_table(country, year), defaultdict(list)
    for date in sorted(table):
        for name in filterfalse(_MOVED.search, table.get_list(date)):
            found[_REMARK.sub("", name)].append(day_of(date))
    return dict(found)


@cache
def _estimated(country: str, year: int) -> dict[str, list[int]]:
    """The regular holidays that the table lacks. A table that goes on may still have run out of the dates that need
    an almanac. Any other holiday that it drops has been abolished, and one that it has yet to list was not yet kept."""
    latest = WELL_KNOWN_YEARS[-1]
    if year <= latest and holiday_table(country, year):
        return {}
    regular = set.intersection(*(set(_listed(country, latest - back)) for back in range(_YEARS_REGULAR)))
    lacking, found = regular - _listed(country, year).keys(), {}
    for name in sorted(lacking):
        if year > latest and any(name in _listed(country, year + on) for on in range(_YEARS_REGULAR)):
            continue
        years = [
            each
            for each in range(latest - _YEARS_LEARNED_FROM, max(year, latest + 1))
            if name in _listed(country, each)
        ]
        known = [day for each in years[-_YEARS_LEARNED_FROM:] for day in _listed(country, each)[name]]
        found[name] = continued(known, year, only_lunisolar=is_in_table(country, year))
    return {name: days for name, days in found.items() if days}

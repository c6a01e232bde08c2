"""The rule that a holiday's known dates follow, by which it can be dated where its table stops."""

import datetime
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.timeline import DAYS_IN_YEAR, WEEK, date_of, day_of

_LUNATION = 29.530589  # days
_MOST_MISS, _FAR = 1.5, 5  # days: the mean miss of a rule that holds, and the most that one miss counts for


class Rule(NamedTuple):
    dates: Callable[[range], Array]
    """The ordinals of the holiday's first days in about those years."""
    is_lunisolar: bool = False
    """It follows the moon and keeps to its season, as Diwali and Vesak do."""


def rule_of(firsts: Array) -> Rule | None:
    """The one that gives these first days best, and the plainest of equals. None if they follow no rule."""
    rules = [
        Rule(partial(_same_date, firsts)),
        Rule(partial(_in_season, firsts, WEEK)),
        Rule(partial(_with_easter, firsts)),
        Rule(partial(_lunar_years, firsts)),
        Rule(partial(_in_season, firsts, _LUNATION), is_lunisolar=True),
    ]
    years = range(date_of(firsts[0]).year - 1, date_of(firsts[-1]).year + 2)
    misses = [np.abs(firsts[:, None] - rule.dates(years)).min(axis=1).clip(max=_FAR).mean() for rule in rules]
    return rules[int(np.argmin(misses))] if min(misses) <= _MOST_MISS else None


def _same_date(firsts: Array, years: range) -> Array:
    dates = [date_of(first).timetuple()[1:3] for first in firsts[::-1]]
    month, day = max(dates, key=dates.count)
    return np.array([day_of(datetime.date(year, month, 1)) + day - 1 for year in years])


def _with_easter(firsts: Array, years: range) -> Array:
    from dateutil.easter import easter

    after = np.median([first - day_of(easter(date_of(first).year)) for first in firsts])
    return np.array([day_of(easter(year)) + int(after) for year in years])


def _lunar_years(firsts: Array, years: range) -> Array:
    """Every twelfth moon, as in the Islamic calendar."""
    bounds = DAYS_IN_YEAR * (np.array([years.start, years.stop]) - 1)
    return np.unique(_nearest(firsts, 12 * _LUNATION, np.arange(bounds[0], bounds[1], DAYS_IN_YEAR / 2)))


def _in_season(firsts: Array, cycle: float, years: range) -> Array:
    """The day of a week or of a moon that is nearest to the middle of the dates on which it has fallen."""
    offsets = _offsets(firsts, DAYS_IN_YEAR)
    middle = (firsts[-1] + (offsets.min() + offsets.max()) / 2) % DAYS_IN_YEAR
    return _nearest(firsts, cycle, middle + DAYS_IN_YEAR * (np.array(years) - 1))


def _nearest(firsts: Array, cycle: float, days: Array) -> Array:
    """For each of `days`, the nearest that has the place in the cycle that `firsts` have."""
    start = firsts[-1] + np.median(_offsets(firsts, cycle))
    return np.round(start + cycle * np.round((days - start) / cycle)).astype(int)


def _offsets(firsts: Array, cycle: float) -> Array:
    """How much later in a cycle each falls than the last one does."""
    return (firsts - firsts[-1] + cycle / 2) % cycle - cycle / 2

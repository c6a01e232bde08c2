"""Holidays, counted as days in each period."""

import datetime
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.timeline import Timeline

LEAP_DAY = "leap_day"

Span = tuple[datetime.date, int]
"""A first day and a number of days."""


def holiday_names() -> list[str]:
    """The moving feasts, and the ISO codes of the countries whose public holidays are known."""
    import holidays

    return [*FEASTS, *holidays.list_supported_countries()]


def years_known(name: str) -> range:
    """The years for which a holiday's dates are in the tables."""
    if name in _HIJRI:
        return range(1925, 2077)
    return range(1950, 2101)


@lru_cache(maxsize=64)
def days_per_period(name: str, timeline: Timeline) -> Array:
    """How many days of a feast, or of a country's public holidays, fall in each period."""
    start, stop, years = timeline.start, timeline.stop, timeline.calendar_years
    spans = FEASTS[name](years) if name in FEASTS else _public_holidays(name, years)
    counts = np.zeros(stop - start)
    for first, length in spans:
        for day in (first + datetime.timedelta(days) for days in range(length)):
            ordinal = timeline.frequency.holding(day)
            if start <= ordinal < stop:
                counts[ordinal - start] += 1
    counts.flags.writeable = False
    return counts


def _hijri(month: int, day: int, days: int | None) -> Callable[[range], Iterator[Span]]:
    """A feast by the Umm al-Qura calendar. With no `days` it lasts the month."""

    def spans(years: range) -> Iterator[Span]:
        from hijridate import Gregorian, Hijri

        first, last = Gregorian(years[0], 1, 1).to_hijri(), Gregorian(years[-1], 12, 31).to_hijri()
        for year in range(first.year, last.year + 1):
            start = Hijri(year, month, day)
            yield datetime.date(*start.to_gregorian().datetuple()), days or start.month_length()

    return spans


def _easter(years: range) -> Iterator[Span]:
    from dateutil.easter import easter

    # People travel from Palm Sunday to Easter Monday.
    return ((easter(year) - datetime.timedelta(7), 9) for year in years)


def _chinese_new_year(years: range) -> Iterator[Span]:
    import holidays

    # Hong Kong moves a holiday that falls on a Sunday; the mainland's table names the day itself.
    china = holidays.country_holidays("CN", years=years, observed=False, language="en_US")
    days = [day for day in china.get_named("Spring Festival") if "Eve" not in china[day]]
    for year in years:
        yield min(day for day in days if day.year == year) - datetime.timedelta(1), 8


def _public_holidays(country: str, years: range) -> Iterator[Span]:
    import holidays

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some countries' tables warn of years that are only estimated
        return ((day, 1) for day in holidays.country_holidays(country, years=years))


_HIJRI = {
    "ramadan": _hijri(9, 1, None),
    "eid_al_fitr": _hijri(10, 1, 3),
    "eid_al_adha": _hijri(12, 10, 4),
    "hajj": _hijri(12, 8, 6),
}
FEASTS: dict[str, Callable[[range], Iterator[Span]]] = {
    **_HIJRI,
    "easter": _easter,
    "chinese_new_year": _chinese_new_year,
}

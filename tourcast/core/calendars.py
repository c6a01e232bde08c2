"""Holidays, counted as days in each period."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.public_holidays import WELL_KNOWN_YEARS, all_days, holiday_table, is_in_table
from tourcast.core.timeline import MONTHLY, Timeline, date_of

LEAP_DAY = "leap_day"

_USUAL_YEARS = 10

Span = tuple[datetime.date, int]
"""A first day and a number of days."""


def holiday_names() -> list[str]:
    """The moving feasts, and the ISO codes of the countries whose public holidays are known."""
    import holidays

    return [*FEASTS, *holidays.list_supported_countries()]


def years_known(feast: str) -> range:
    """The years for which a feast's dates are in the tables."""
    if feast in _HIJRI:
        return range(1925, 2077)
    return range(1950, 2101)


@lru_cache(maxsize=64)
def days_per_period(name: str, timeline: Timeline) -> Array:
    """How many days of a feast, or of a country's public holidays, fall in each period."""
    years = timeline.calendar_years
    if name in FEASTS:
        counts = _counted(FEASTS[name](years), timeline)
    elif timeline.counts_days:
        counts = _counted(((date_of(day), 1) for year in years for day in all_days(name, year)), timeline)
    else:
        months = timeline.months
        counts = np.concatenate([_public_holidays(name, year) for year in years])[months.start % 12 :][: len(months)]
        counts = counts.reshape(len(timeline), -1).sum(1)
    counts.flags.writeable = False
    return counts


def _counted(spans: Iterable[Span], timeline: Timeline) -> Array:
    counts = np.zeros(len(timeline))
    for first, length in spans:
        for day in (first + datetime.timedelta(days) for days in range(length)):
            ordinal = timeline.frequency.holding(day)
            if timeline.start <= ordinal < timeline.stop:
                counts[ordinal - timeline.start] += 1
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


def _public_holidays(country: str, year: int) -> Array:
    """For each month of a year. Outside the country's table, the mean of the nearest years inside it, so that the
    holidays' effect stays at its usual level."""
    step = 1 if year < WELL_KNOWN_YEARS.stop else -1
    towards_present = range(year, WELL_KNOWN_YEARS[-1] + _USUAL_YEARS if step > 0 else WELL_KNOWN_YEARS[0] - 1, step)
    known = (each for each in towards_present if is_in_table(country, each))
    years = [year] if is_in_table(country, year) else list(islice(known, _USUAL_YEARS)) or [year]
    timelines = {each: Timeline(MONTHLY, each * 12, (each + 1) * 12) for each in years}
    return np.mean(
        [_counted(((day, 1) for day in holiday_table(country, each)), timelines[each]) for each in years], axis=0
    )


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

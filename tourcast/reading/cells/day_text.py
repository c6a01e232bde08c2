"""Days and weeks that no cell shows by itself: the name of their column, or the whole run of them, does."""

import re

import numpy as np

from tourcast.core.timeline import DAILY, WEEK, WEEKLY, Frequency
from tourcast.reading.cells.labels import plain, words
from tourcast.reading.cells.period_text import (
    DATE_WORDS,
    DAY_WORDS,
    WEEK_WORDS,
    Part,
    of_date,
    of_week,
    parse_period,
    serial_day,
)

_NAMES = {
    WEEKLY: re.compile(f"(iso |calendar )?({WEEK_WORDS}|wk|kw)( ?(no|nr|num|number|of year))?"),
    DAILY: re.compile(f"({DAY_WORDS})( of (the )?month)?|date of month"),
}
_NAMES_DATE = re.compile(rf"\b({DATE_WORDS}|{DAY_WORDS}|{WEEK_WORDS})\b")
_WEEK_NUMBER = re.compile(r"(?:(?P<year>\d{4})[-/ ]?(?=\d\d$|[kw]))?(?:k?w ?)?(?P<week>\d\d?)")
_WEEK_THEN_YEAR = re.compile(r"(?:k?w ?)?(?P<week>\d\d?)[-/. ](?P<year>\d{4})")
_DAY_AND_MONTH = re.compile(r"\d\d?[-./ ]*[^\W\d]{3,}\.?|[^\W\d]{3,}[-./ ]*\d\d?")
_LIKELY_SERIALS = range(29221, 55154)  # 1980 to 2050
_LEAP_YEAR = 2024


def counted_by(name: str) -> Frequency | None:
    """For a column that is called `week` or `day`, in any of the main languages."""
    return next((frequency for frequency, pattern in _NAMES.items() if pattern.fullmatch(words(name))), None)


def days_in_column(name: str, labels: list[str], from_1904: bool = False) -> dict[str, Part | None]:
    """The labels that only their column makes a week or a day. Empty for any other column."""
    return numbered_days(name, labels) or dates_without_year(labels) or _serial_days(name, labels, from_1904)


def numbered_days(name: str, labels: list[str]) -> dict[str, Part | None]:
    """The labels that only the name of their column makes a week, or a day of the month."""
    if (frequency := counted_by(name)) == WEEKLY:
        found = (
            (label, _WEEK_NUMBER.fullmatch(plain(label)) or _WEEK_THEN_YEAR.fullmatch(plain(label))) for label in labels
        )
        weeks = {label: of_week(match["year"], match["week"]) for label, match in found if match}
        # KW is a week in German, but a quarter in Dutch and Polish.
        return weeks if words(name) != "kw" or any(part and part.position > 4 for part in weeks.values()) else {}
    numbers = [label for label in labels if frequency == DAILY and label.isdecimal() and len(label) <= 2]
    return {label: Part(day=int(label)) if int(label) else None for label in numbers}


def dates_without_year(labels: list[str]) -> dict[str, Part | None]:
    """`Jan 01` is a month of 2001, unless the numbers run from 1 to 31 and none is too large for its month."""
    if len(chosen := list(filter(_DAY_AND_MONTH.fullmatch, labels))) * 2 < len(labels):
        return {}
    dates = [parse_period(f"{label} {_LEAP_YEAR}") for label in chosen]
    if not all(dates) or not {1, 31} <= {date.day for date in dates if date}:
        return {}
    return {label: date._replace(year=0) for label, date in zip(chosen, dates, strict=True) if date}


def _serial_days(name: str, labels: list[str], from_1904: bool) -> dict[str, Part | None]:
    """A spreadsheet's counts of days, where the column is named for dates and they run by the day or the week."""
    if not _NAMES_DATE.search(words(name)):
        return {}
    serials = {label: int(label) for label in labels if len(label) == 5 and label.isdecimal()}
    numbers = sorted(serials.values())
    if len(numbers) <= 12 or np.median(np.diff(numbers)) > WEEK or not all(n in _LIKELY_SERIALS for n in numbers):
        return {}
    return {label: of_date(serial_day(number, from_1904)) for label, number in serials.items()}

"""Days and ISO weeks in a file, and whether its dates count those or stand for longer periods."""

import datetime
import re
from collections.abc import Sequence

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.timeline import DAILY, WEEK, WEEKLY, Frequency, day_of, first_days
from tourcast.reading.cells.grid import Cells
from tourcast.reading.cells.labels import words
from tourcast.reading.cells.period_text import DATE_ORDERS, parse_period

_SERIES_TRIED, _DATES_TRIED = 5, 400
_NEXT_DAY = 0.3  # of the gaps: a place that opens only at weekends has half
_MOST_WEEKDAYS = 4  # of a place that opens on some days of the week only
_OPENS_WEEK = re.compile(r"\b(start\w*|begin\w*|commenc\w+|from|week of|w/?c|inicio|debut|inizio|baslangic)\b")
_CLOSES_WEEK = re.compile(r"\b(end(ing|ed)?|w/e|fin|fine|ende|bitis)\b")


def to_middle_of_week(names: Sequence[str]) -> int:
    """The days from a date to the middle of its week, where the name of its column says that it opens or closes one."""
    name = words(" ".join(names))
    return WEEK // 2 * (bool(_OPENS_WEEK.search(name)) - bool(_CLOSES_WEEK.search(name)))


def week_ordinals(year: Array, week: Array) -> tuple[Array, Array]:
    """And whether there is such a week: only some years have a 53rd. The first holds 4 January."""
    first, following = ((first_days(12 * (year.astype(int) + later)) + 3) // WEEK for later in (0, 1))
    return first + week - 1, first + week - 1 < following


def day_ordinals(month: Array, day: Array) -> tuple[Array, Array]:
    """And whether there is such a day."""
    starts = first_days(np.arange(lowest := month.min(), month.max() + 2)).astype(np.int32)
    return (ordinal := starts[month - lowest] + day - 1), ordinal < starts[month - lowest + 1]


def frequency_of_dates(days: Array, chosen: Array, keys: Sequence[Cells], stated: str | None) -> Frequency | None:
    """`days` broadcasts against `chosen`, the cells that have a date. None unless a series has several dates in a
    month as a rule: monthly series may each be dated on a day of their own."""
    days, cells = np.broadcast_to(days, chosen.shape), np.flatnonzero(chosen)
    for cell in cells[np.linspace(0, len(cells) - 1, min(_SERIES_TRIED, len(cells))).astype(int)]:
        own = chosen.copy()
        for key in keys:
            own &= key.codes == np.broadcast_to(key.codes, chosen.shape).flat[cell]
        gaps = np.diff(np.unique(days[own]))
        if not len(gaps) or np.median(gaps) > WEEK:
            continue
        if np.median(gaps) == WEEK:
            return WEEKLY
        on_set_weekdays = len(gaps) > 12 and len(np.unique(days[own] % WEEK)) <= _MOST_WEEKDAYS
        if (gaps == 1).mean() >= _NEXT_DAY or on_set_weekdays or stated == DAILY.name:
            return DAILY
    return None


def order_of_days(texts: Sequence[str]) -> str | None:
    """The order of day, month and year under which dates run day by day or week by week, if there is one. Dates that
    can be read as the first or the last of each month are those."""
    spans = {}
    for order in DATE_ORDERS:
        parts = [parse_period(text, order) for text in texts[:_DATES_TRIED]]
        dates = [datetime.date(part.year, part.position, part.day) for part in parts if part and part.day]
        if len(dates) <= 12 or len(dates) < 0.99 * len(parts):
            continue
        if len({date.day for date in dates}) == 1 or min(date.day for date in dates) >= 28:
            return None
        gaps = np.diff(np.unique([day_of(date) for date in dates]))
        if gaps.size and np.median(gaps) in (1, WEEK) and gaps.mean() < 4 * np.median(gaps):
            spans[order] = gaps.sum()
    return min(spans, key=spans.__getitem__, default=None)

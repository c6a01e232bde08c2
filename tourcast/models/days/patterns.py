"""What a forecast of a year's days does with weekdays and holidays, as a record for the report."""

from typing import Any

import numpy as np

from tourcast.core.arrays import Array, has_values, mean
from tourcast.core.holiday_dates import Holiday, days_off, holidays_of
from tourcast.core.timeline import DAILY, WEEK, Timeline

DAYS_NEEDED = 400
"""Of forecast, to hold every holiday's next time."""
_DAYS_ROUND = 3
_WEEKS_COMPARED = np.array([-4, -3, -2, -1, 1, 2, 3, 4])


def patterns(past: Array, ahead: Array, timeline: Timeline, names: tuple[str, ...]) -> dict[str, Any]:
    """`timeline` is that of `past`. Amounts are a day's, so that those of several series can be added up."""
    line, now, timeline = np.hstack([past, ahead]), past.shape[1], timeline.extended(ahead.shape[1])
    off, is_holiday = np.any(days_off(names, timeline), axis=0)
    times = {
        holiday: [_days_of(holiday, first - timeline.start, off, is_holiday) for first in holiday.firsts]
        for holiday in holidays_of(names, timeline.calendar_years)
    }
    ordinary = np.append(line, np.full((len(line), 1), np.nan), axis=1)  # what a position outside the line picks
    for days in (days for each in times.values() for days in each if days):
        ordinary[:, max(days.start - _DAYS_ROUND, 0) : days.stop + _DAYS_ROUND] = np.nan

    def usual(days: range) -> Array:
        """On the same weekdays, in the weeks before and after."""
        return mean(mean(ordinary[:, np.add.outer(days, WEEK * _WEEKS_COMPARED).clip(-1, len(timeline))]))

    holidays = []
    for holiday, spans in times.items():
        earlier = [day for days in spans for day in days[: holiday.length] if day < now]
        days = next((days for days in spans if now <= days.start < days.stop <= len(timeline) - _DAYS_ROUND), range(0))
        if days and (is_known := has_values(past[:, earlier])).any():
            parts = [range(days.start - _DAYS_ROUND, days.start), days, range(days.stop, days.stop + _DAYS_ROUND)]
            value = np.where(is_known[:, None], np.stack([mean(line[:, part]) for part in parts], axis=1), np.nan)
            when = {"name": holiday.name, "first": timeline.start + days.start, "days": len(days)}
            holidays.append(when | {"value": value, "usual": np.stack(list(map(usual, parts)), axis=1)})

    year, order = DAILY.season_length, (timeline.ordinals[now : now + WEEK] % WEEK).argsort()
    weekdays = mean(ordinary[:, now : now + year].reshape(len(line), -1, WEEK), axis=1)
    # A weekday with no value in the last year is shut.
    was_open = np.stack([has_values(past[:, (now + day) % WEEK :: WEEK][:, -52:]) for day in range(WEEK)], axis=1)
    weekdays = np.where(was_open, weekdays, 0 if now >= WEEK else np.nan)[:, order]
    return {"weekdays": weekdays, "holidays": sorted(holidays, key=lambda each: each["first"])}


def _days_of(holiday: Holiday, first: int, off: Array, is_holiday: Array) -> range:
    """Its positions one time. A public holiday runs from the first to the last holiday of its run of days off."""
    if not 0 <= first < len(off):
        return range(0)
    if not holiday.is_public:
        return range(first, first + holiday.length)
    working = np.flatnonzero(np.concatenate([[True], ~off, [True]])) - 1
    start, stop = working[working < first][-1] + 1, working[working > first][0]
    days = start + np.flatnonzero(is_holiday[start:stop])
    return range(days[0], days[-1] + 1)

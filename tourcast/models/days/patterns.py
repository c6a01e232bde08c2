"""What a forecast of a year's days does with weekdays and holidays, as a record for the report."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tourcast.core.arrays import Array, has_values, mean, ratio
from tourcast.core.holiday_dates import Holiday
from tourcast.core.timeline import DAILY, WEEK, Timeline

DAYS_NEEDED = 430
"""Of forecast, to hold every holiday's next time with the weeks after it."""
_WEEKS_COMPARED = (-4, -3, -2, -1, 1, 2, 3, 4)
_DAYS_ROUND = 3
_SHOWN = 0.1  # the change, in any series, from which a feast that the spec does not name is listed


def patterns(past: Array, ahead: Array, timeline: Timeline, holidays: dict[Holiday, float]) -> dict[str, Any]:
    """`timeline` is that of `past`. Amounts are a day's, so that those of several series can be added up."""
    line, now = np.hstack([past, ahead]), past.shape[1]
    is_ordinary = np.ones(line.shape[1], dtype=bool)
    for holiday in (each for each, share in holidays.items() if share == 1):
        is_ordinary[_positions(holiday.firsts, range(-_DAYS_ROUND, holiday.length + _DAYS_ROUND), timeline, line)] = (
            False
        )
    ordinary = np.where(is_ordinary, line, np.nan)

    year, weekday = slice(now, now + DAILY.season_length), (timeline.stop + np.arange(WEEK)) % WEEK
    was_seen = np.stack([has_values(past[:, (day - timeline.start) % WEEK :: WEEK][:, -52:]) for day in range(WEEK)], 1)
    weekdays = mean(ordinary[:, year].reshape(len(line), -1, WEEK), axis=1)[:, weekday.argsort()]

    found = []
    for holiday, share in holidays.items():
        first = next((day for day in holiday.firsts if day >= timeline.stop), None)
        if first is None or first + holiday.length + _DAYS_ROUND > timeline.start + line.shape[1]:
            continue
        is_known = has_values(past[:, _positions(holiday.firsts, range(holiday.length), timeline, past)])
        parts = [range(-_DAYS_ROUND, 0), range(holiday.length), range(holiday.length, holiday.length + _DAYS_ROUND)]
        # Ordinary days are those of the same weekdays in the weeks before and after.
        others = ordinary.copy() if share < 1 else ordinary
        others[:, _positions([first], range(parts[0].start, parts[2].stop), timeline, line)] = np.nan
        days = [_positions([first], part, timeline, line) for part in parts]
        near = [each[:, None] + WEEK * np.array(_WEEKS_COMPARED) for each in days]
        value = np.stack([mean(line[:, each]) for each in days], axis=1)
        usual = np.stack(
            [
                mean(mean(np.where((each >= 0) & (each < line.shape[1]), others.take(each, 1, mode="clip"), np.nan)))
                for each in near
            ],
            axis=1,
        )
        value[~is_known] = np.nan
        if is_known.any() and (share == 1 or (np.abs(ratio(value, usual)[:, 1] - 1) > _SHOWN).mean() >= 0.25):
            found.append({"name": holiday.name, "first": first, "days": holiday.length, "value": value, "usual": usual})
    return {"weekdays": np.where(was_seen, weekdays, 0), "holidays": sorted(found, key=lambda each: each["first"])}


def _positions(firsts: Iterable[int], offsets: range, timeline: Timeline, line: Array) -> Array:
    positions = np.add.outer(np.array(list(firsts), dtype=int), offsets).ravel() - timeline.start
    return positions[(positions >= 0) & (positions < line.shape[1])]

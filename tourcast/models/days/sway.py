"""How far a holiday may have moved each period. Days that it can account for do not show a new level.

A holiday's size and timing vary from year to year, and by more the larger it is. So the measure is what it did to the
same series before. The same dates of last year stand for the holidays that the spec does not name.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tourcast.core.arrays import Array, median, shifted
from tourcast.core.holiday_dates import Holiday, days_off
from tourcast.core.timeline import DAILY, DAYS_IN_YEAR, WEEK, Timeline

MOST_OF_A_WEEK = 4
"""Fewer days than this never pass for a level."""
_TIMES_STRONGER = 2  # than it has been, that a holiday may be
_UNSEEN = 1.0  # on the logarithm, for a long holiday that the series has not had before
_ROUND_A_BREAK = 2  # days, on which people travel
_WEEKS_COMPARED = 5  # on either side, so that most of them are clear of a feast that lasts a month


@dataclass(frozen=True)
class Sway:
    """For one timeline."""

    length: int
    """Of a period, in days."""
    holidays: tuple[tuple[range, ...], ...]
    """For each, the positions of its days each time, with the days off that join them."""

    @classmethod
    def on(cls, timeline: Timeline, names: tuple[str, ...], holidays: Iterable[Holiday]) -> Self:
        days = timeline.touched(DAILY)
        off = np.any([each for each, _ in days_off(names, days)], axis=0)
        working = np.flatnonzero(np.concatenate([[True], ~off, [True]])) - 1

        def times(holiday: Holiday) -> tuple[range, ...]:
            firsts = np.array(holiday.firsts) - days.start
            firsts = firsts[(firsts + holiday.length > 0) & (firsts < len(days))]
            starts = working[np.searchsorted(working, firsts.clip(0)) - 1] + 1
            stops = working[np.searchsorted(working, (firsts + holiday.length).clip(max=len(days)))]
            return tuple(map(range, starts, np.maximum(stops, firsts + holiday.length)))

        return cls(timeline.frequency.days, tuple(map(times, holidays)))

    def of(self, logs: Array) -> Array:
        """Series × period, as `logs` is. Zero at an ordinary time."""
        departures = np.repeat(_departures(logs, WEEK // self.length), self.length, axis=1)
        nearby = np.fmax.reduce(_round_each(departures, WEEK), axis=-1)
        nearby = _TIMES_STRONGER * (nearby - median(nearby)[:, None])  # the rest is the series' noise
        found = np.fmax(shifted(nearby, int(DAYS_IN_YEAR)), 0)
        for times in self.holidays:
            before = np.full((len(logs), 1), np.nan)
            for days in times:
                own = slice(days.start, days.stop)
                is_unseen = np.isnan(before) & (len(days) >= MOST_OF_A_WEEK)
                travel = found[:, max(days.start - _ROUND_A_BREAK, 0) : days.stop + _ROUND_A_BREAK]
                np.fmax(travel, _UNSEEN * is_unseen, out=travel)
                week = found[:, max(days.start - WEEK, 0) : days.stop + WEEK]
                np.fmax(week, before, out=week)
                seen = np.where(np.isnan(departures[:, own]), np.nan, nearby[:, own])
                before = np.fmax(before, median(seen)[:, None])
        return found.reshape(*logs.shape, self.length).max(axis=-1)


def _departures(logs: Array, per_week: int) -> Array:
    """From the same weekday of the weeks round it. A stray day is none."""
    found = logs - median(_round_each(logs, _WEEKS_COMPARED * per_week)[..., ::per_week])
    return np.abs(np.where(np.isnan(logs), np.nan, median(_round_each(found, int(per_week > 1)))))


def _round_each(values: Array, reach: int) -> Array:
    """Series × period × the periods within `reach` of it."""
    return sliding_window_view(np.pad(values, ((0, 0), (reach, reach)), constant_values=np.nan), 2 * reach + 1, axis=1)

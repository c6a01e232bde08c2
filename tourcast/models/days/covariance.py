"""How alike two days are expected to be, by their distance, their time of year, their weekday and their holidays.

Matrices are day × past day, where the first axis goes on into the forecast. A week's is the mean over its days.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tourcast.core.arrays import Array
from tourcast.core.holiday_dates import Holiday, days_off
from tourcast.core.timeline import DAILY, DAYS_IN_YEAR, WEEK, Timeline, dates_of
from tourcast.models.days.prior import Prior, Variant

_FEW_GAPS = 12
_ANY_LEVEL = 0.2  # a variance that all days share
_ROUND_A_HOLIDAY, _ROUND_A_BREAK = 16, 2  # days
_LONGER_IS_LARGER = 0.4  # a holiday's spreads grow with this power of its days, up to four


@dataclass(frozen=True)
class Covariance:
    """Between periods."""

    calendar: Array
    noise: Array
    wander: Array
    """These two are by the distance between periods alone."""

    @classmethod
    def of(
        cls, timeline: Timeline, now: int, names: tuple[str, ...], holidays: dict[Holiday, float], prior: Prior
    ) -> Self:
        """`timeline` has `now` periods of past. `holidays` gives each one's share of the usual spreads."""
        days, length = timeline.touched(DAILY), timeline.frequency.days
        apart, past = np.arange(len(days), dtype=float), now * length
        matrix = _by_distance(_recurring(apart, prior), past).copy()
        dates = dates_of(days.ordinals)
        matrix += _alike(dates, past) * np.float32(prior.date.spread**2 / 2)
        for off, holiday in days_off(names, days):
            by_season = prior.day_off_by_season**2 * _round_the_year(apart, prior.weekday_by_season.days, prior)
            matrix += _alike(off, past) * _by_distance(prior.day_off**2 + by_season, past)
            matrix += _alike(off + 2 * np.roll(off, 1) + 4 * np.roll(off, -1), past) * np.float32(
                prior.next_to_day_off**2
            )
            # A holiday on a working day need not be like a weekend.
            extra = np.flatnonzero(
                holiday & (np.bincount(days.ordinals % WEEK, off) < len(days) / 14)[days.ordinals % WEEK]
            )
            matrix[np.ix_(extra, extra[extra < past])] += prior.any_holiday**2
            _add_breaks(matrix, off, holiday, [np.array(each.firsts) - days.start for each in holidays], prior)
        for each, share in holidays.items():
            _add_holiday(matrix, each, share, days, prior)

        noise = prior.noise**2 * (apart == 0) + prior.weather.at(apart)
        wander = sum(part.at(apart) for part in (prior.spell, prior.phase, prior.level))
        wander = wander + prior.growth.smoothly_at(apart)
        if length > 1:
            matrix = matrix.reshape(len(timeline), length, past).mean(axis=1).reshape(-1, now, length).mean(axis=2)
            noise, wander = (_by_distance(each, length).reshape(-1, length**2).mean(axis=1) for each in (noise, wander))
        return cls(matrix, noise, wander)

    def split(self, variants: tuple[Variant, ...], known: Array, events: list[Array]) -> tuple[Array, Array]:
        """For each variant, the covariance among the `known` periods, and that of the periods ahead with those. The
        second has one more row for each event, which is about its effect."""
        now = self.calendar.shape[1]
        rows = np.append(known, np.arange(now, len(self.calendar)))
        shared = _picked(self.calendar, rows, known)
        for event in events:
            shared = shared + np.outer(event[rows], event[known])
        found = np.empty((len(variants), len(rows) + len(events), len(known)), dtype=np.float32)
        for matrix, variant in zip(found, variants, strict=True):
            own = _by_distance(variant.noise**2 * self.noise + variant.wander**2 * self.wander, now)
            np.add(shared, _picked(own, rows, known), out=matrix[: len(rows)])
        for at, event in enumerate(events, len(rows)):
            found[:, at] = event[known] * event.max()
        return found[:, : len(known)], found[:, len(known) :]


def _picked(matrix: Array, rows: Array, columns: Array) -> Array:
    """Some rows and columns. Gaps are few as a rule, and then slices are several times quicker than indices."""
    down, across = (
        [slice(run[0], run[-1] + 1) for run in np.split(each, np.flatnonzero(np.diff(each) > 1) + 1)]
        for each in (rows, columns)
    )
    if len(down) == 1:
        return matrix[down[0], across[0]]
    if len(down) > _FEW_GAPS:
        return matrix[rows].take(columns, axis=1)
    return np.block([[matrix[one, other] for other in across] for one in down])


def _by_distance(covariance: Array, columns: int) -> Array:
    """A view of it as a Toeplitz matrix."""
    both_ways = np.concatenate([covariance[::-1], covariance[1:columns]]).astype(np.float32)
    return sliding_window_view(both_ways, columns)[::-1]


def _alike(codes: Array, columns: int) -> Array:
    codes = codes.astype(np.int16)
    return codes[:, None] == codes[:columns]


def _round_the_year(apart: Array, days: float, prior: Prior) -> Array:
    """A correlation that fades with the distance in the time of year, and slowly with the years."""
    phase = apart % DAYS_IN_YEAR
    return (np.exp(-phase / days) + np.exp((phase - DAYS_IN_YEAR) / days)) * np.exp(-apart / prior.season_memory)


def seasonal(apart: Array, prior: Prior) -> tuple[Array, Array]:
    """By the days apart, the covariance of the year's broad course and that of its detail."""
    chord = np.sin(np.pi * apart / DAYS_IN_YEAR) * DAYS_IN_YEAR / np.pi
    detail = [part.spread**2 * _round_the_year(apart, part.days, prior) for part in (prior.season_detail, prior.date)]
    return prior.season.spread**2 * np.exp(-0.5 * np.square(chord / prior.season.days)), np.add(*detail)


def _recurring(apart: Array, prior: Prior) -> Array:
    season = np.add(*seasonal(apart, prior))
    weekday = prior.weekday**2 + prior.weekday_lately.at(apart)
    for part in (prior.weekday_by_season, prior.weekday_last_year):
        weekday += part.spread**2 * _round_the_year(apart, part.days, prior)
    return _ANY_LEVEL + season + weekday * (apart % WEEK == 0)


def _add_holiday(matrix: Array, holiday: Holiday, share: float, days: Timeline, prior: Prior) -> None:
    offsets = np.arange(-_ROUND_A_HOLIDAY, holiday.length + _ROUND_A_HOLIDAY)
    outside = np.maximum(np.maximum(-offsets, offsets - holiday.length + 1), 0)
    lag = np.abs(offsets[:, None] - offsets)

    def tapered(size: Array) -> Array:
        return np.outer(size, size) * np.square(share * min(holiday.length, 4) ** _LONGER_IS_LARGER)

    near = tapered(np.exp(-outside / prior.holiday_reach))
    lasting = tapered(np.exp(-outside / prior.holiday_itself.days)) * prior.holiday_itself.spread**2 * (lag == 0)
    lasting += tapered(np.cos(outside / (_ROUND_A_HOLIDAY + 1) * np.pi / 2)) * prior.holiday_season.at(lag)
    shape, by_weekday = near * prior.holiday.at(lag), near * prior.holiday_by_weekday.at(lag)
    starts = [first + offsets[0] - days.start for first in holiday.firsts]
    for row in (start for start in starts if -len(offsets) < start < len(matrix)):
        for column in (start for start in starts if -len(offsets) < start < matrix.shape[1]):
            same_weekday = (row - column + offsets[:, None] - offsets) % WEEK == 0
            block = lasting + (shape + by_weekday * same_weekday) * np.exp(-abs(row - column) / prior.holiday_memory)
            place = matrix[max(row, 0) : row + len(offsets), max(column, 0) : column + len(offsets)]
            place += block[max(-row, 0) :, max(-column, 0) :][: place.shape[0], : place.shape[1]]


def _add_breaks(matrix: Array, off: Array, holiday: Array, firsts: list[Array], prior: Prior) -> None:
    """People leave as a run of days off begins and return as it ends, wherever in it the holiday falls. Runs of a like
    length are alike, and more so if they are for the same holiday."""
    days = []
    for start, stop in np.flatnonzero(np.diff(off, prepend=False, append=False)).reshape(-1, 2):
        if holiday[start:stop].any():
            name = next((at for at, each in enumerate(firsts) if ((start <= each) & (each < stop)).any()), -1)
            round_it = range(max(start - _ROUND_A_BREAK, 0), min(stop + _ROUND_A_BREAK, len(off)))
            days += [(day, day - start, day - stop, stop - start, name) for day in round_it]
    if not days:
        return
    day, since_start, to_end, length, name = np.array(days).T
    past = np.flatnonzero(day < matrix.shape[1])
    for offset in (since_start, to_end):
        rows, columns = (offset[:, None] == offset[past]).nonzero()
        one, other = rows, past[columns]
        spreads = prior.long_break**2 + prior.own_long_break**2 * (name[one] == name[other])
        shorter, longer = np.minimum(length[one], length[other]), np.maximum(length[one], length[other])
        np.add.at(
            matrix, (day[one], day[other]), (spreads * shorter * np.sqrt(shorter / longer) / 3).astype(np.float32)
        )

"""Days and weeks on which a place is shut: a weekday, a date, a holiday, a season, or until further notice."""

from dataclasses import dataclass, replace

import numpy as np

from tourcast.core.arrays import Array, any_in_row, latest_seen, padded, run_lengths, shifted
from tourcast.core.holiday_dates import Holiday, holidays_of
from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.core.timeline import DAILY, DAYS_IN_YEAR, WEEK, Timeline
from tourcast.core.zeros import patchiness
from tourcast.effects.base import Removal, Replaced

_LONG = 14  # days of zeros running that are a closure, and no storm or strike
_LONG_IF_PATCHY = 90
_LONGEST_SEASON = 330
_LONG_GAP = 90
_SEASON_MOVES = 45  # days by which a season may close earlier, or open later, than the year before
_WEEKS_FOR_A_HABIT = 4


@dataclass(frozen=True)
class Closures:
    holidays: tuple[str, ...]

    def remove(self, past: Panel, horizon: int) -> Removal:
        """The zeros are hidden from the model, unless they come and go at random, and those that recur are forecast."""
        rows = np.flatnonzero(any_in_row(past.values == 0))
        if not rows.size:
            return Removal.of(past, horizon)
        values, timeline, now = past.values[rows], past.timeline.extended(horizon), past.n_periods
        # Zeros run on through a few missing days, but not through a shock that was left out.
        is_long_gap = run_lengths(np.isnan(values)) * timeline.frequency.days >= _LONG_GAP
        days = run_lengths(~(values > 0) & ~is_long_gap) * timeline.frequency.days
        is_patchy = patchiness(np.where(days < _LONG_IF_PATCHY, values, np.nan), timeline.season_length) > 0
        shut = (values == 0) & (~is_patchy | (days >= _LONG_IF_PATCHY))
        # 1 is shut and 0 open. Zeros before an opening, or for a year on end, say nothing about the calendar.
        telling = ~np.isnan(values) & (latest_seen(values > 0) >= 0) & (days < _LONGEST_SEASON)
        state = np.where(telling, shut, np.nan)
        is_long = run_lengths(shut) * timeline.frequency.days >= _LONG
        closed = np.zeros((len(rows), horizon), dtype=bool)
        if timeline.frequency == DAILY:
            habits = _habits(np.where(is_long, np.nan, state))
            closed, state = _by_weekday(habits, horizon), np.where(habits == 1, np.nan, state)
        closed |= _by_date(state, is_long, timeline, holidays_of(self.holidays, timeline.calendar_years))
        further, for_good = _going_on(values, shut, is_long & telling, timeline)

        hidden, gone = np.zeros(past.values.shape, dtype=bool), np.zeros(past.n_series, dtype=bool)
        hidden[rows], gone[rows] = shut & any_in_row(values > 0)[:, None], for_good
        if timeline.frequency != DAILY:  # the week in which a place opens is seldom a whole one
            is_first = (shifted(1.0 * (shut & ~telling), 1) == 1) & (values > 0)
            hidden[rows] |= is_first & (shifted(values, -1) > values)
        factor = np.ones((past.n_series, now + horizon))
        factor[rows, now:] = ~(closed | further) & any_in_row(values > 0)[:, None]
        may_reopen = gone & any_in_row(past.values[:, -past.per_year :] > 0)
        usual = np.where(hidden, np.nan, past.values)
        removal = Removal.of(
            past.with_values(usual),
            horizon,
            replaced=Replaced.where("closed", hidden, usual),
            notices=notice_for(past, gone, "market_closed")
            + notice_for(past, any_in_row(factor == 0) & any_in_row(hidden) & ~gone, "closed_days"),
            alternative=np.where(may_reopen[:, None], np.ones(horizon), np.nan) if may_reopen.any() else None,
        )
        return replace(removal, factor=factor)


def _by_date(state: Array, is_long: Array, timeline: Timeline, holidays: tuple[Holiday, ...]) -> Array:
    """Series × horizon: shut on that date, or that day of a holiday, the last two times that are known. Once is
    enough for a season or a holiday that has come only once."""
    now, state, is_long = state.shape[1], padded(state, after=1), np.pad(is_long, ((0, 0), (0, 1)))

    def recurs(times: Array, once_is_enough: Array) -> Array:
        """`times` ends in an axis of three earlier positions, the latest first."""
        seen = state[:, times]
        counted = np.cumsum(~np.isnan(seen), axis=-1) <= 2
        shut = ((seen == 1) & counted).sum(axis=-1)
        return ~any_in_row((seen == 0) & counted) & (shut >= 2 - once_is_enough)

    before = timeline.year_before
    latest = before[now:-1]
    while (latest >= now).any():
        latest = np.where(latest >= now, before[latest], latest)
    closed = recurs(np.stack([latest, before[latest], before[before[latest]]], axis=-1), is_long[:, latest])
    for holiday in holidays if timeline.frequency == DAILY else ():
        for day in range(-1, holiday.length + 1):
            times = np.array(holiday.firsts) + day - timeline.start
            earlier = np.append([-1] * 3, times[(times >= 0) & (times < now)])[:-4:-1]
            is_shut = recurs(earlier, np.array(day == 0)) & ~is_long[:, earlier[0]]
            closed[:, times[(times >= now) & (times < len(timeline))] - now] |= is_shut[:, None]
    return closed


def _habits(state: Array) -> Array:
    """Series × day: 1 on a weekday that is shut week after week, 0 on other days, and NaN where nothing is known."""
    weeks = range(_WEEKS_FOR_A_HABIT)
    lately = 1.0 * np.all([shifted(state, WEEK * back) == 1 for back in weeks], axis=0)
    return np.where(np.isnan(state), np.nan, np.any([shifted(lately, -WEEK * on) == 1 for on in weeks], axis=0))


def _by_weekday(habits: Array, horizon: int) -> Array:
    """Series × horizon: the weekdays that were shut at that time of last year, as some are only in winter. If the last
    few weeks break with last year, they are the new rule."""
    year, weeks, ahead = DAILY.season_length, WEEK * _WEEKS_FOR_A_HABIT, np.arange(horizon)
    habits = padded(habits, before=year + weeks)
    lately, year_ago = (
        each[:, -weeks:].reshape(len(habits), -1, WEEK)[..., ahead % WEEK] for each in (habits, habits[:, :-year])
    )
    is_shut, last_year = lately[:, -1] == 1, habits[:, -year:][:, ahead % year]
    has_begun = is_shut & (year_ago == 0).all(axis=1)
    has_ended = (lately == 0).all(axis=1) & (year_ago == 1).all(axis=1)
    return has_begun | (np.where(np.isnan(last_year), is_shut, last_year == 1) & ~has_ended)


def _going_on(values: Array, shut: Array, in_season: Array, timeline: Timeline) -> tuple[Array, Array]:
    """A closure that the data ends in lasts as long as last year's did, or else for good. Gives the periods ahead that
    it takes, and the series that it takes for good."""
    now, length = values.shape[1], timeline.frequency.days
    since = now - 1 - latest_seen(values > 0)[:, -1]
    zeros = (shut & (np.arange(now) >= now - since[:, None])).sum(axis=1)
    is_closed = (zeros * length >= _LONG) & (since < now)
    year, reach = round(DAYS_IN_YEAR / length), _SEASON_MOVES // length
    last_year = padded(1.0 * in_season, before=year + reach)[:, -year - reach :] == 1
    is_seasonal = any_in_row(last_year[:, : 2 * reach]) & (since * length < _LONGEST_SEASON)
    begins = last_year.argmax(axis=1)[:, None]
    reopens = (~last_year & (np.arange(year + reach) > begins)).argmax(axis=1) - reach
    further = np.arange(len(timeline) - now) < np.where(is_seasonal, np.maximum(reopens, 1), np.inf)[:, None]
    return further & is_closed[:, None], is_closed & ~is_seasonal

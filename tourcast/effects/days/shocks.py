"""Shocks in days and weeks. Their windows are hidden, and what follows is set against the forecast from before. The
recovery from a long one is that of the monthly model."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tourcast.core.arrays import Array, any_in_row, has_values, mean, ratio
from tourcast.core.panel import Panel
from tourcast.effects.base import MeasuredShock, Removal, Replaced
from tourcast.effects.days.months import Months
from tourcast.effects.days.recovery import Climb, inside
from tourcast.effects.shocks.detection import detection_notice, episodes_of, find_episodes
from tourcast.effects.shocks.episodes import Episode, pandemic_span
from tourcast.effects.shocks.recovery import gap_left
from tourcast.effects.shocks.settings import Shock
from tourcast.models.calendar import Calendar

_DAYS_TO_SHOW_LEVEL = 14
_DAYS_TO_FIT = 28
_LONG = 91  # days, from which months can show a shock and the climb out of it
_HALF_LIVES = 5  # after which a stated recovery is over, and the data shows where it led
_YEARS_IF_STATED = 5  # for which one is followed at most
_SHUT = 1e-3  # a share
_DOUBT = 0.5  # of the way to the ceiling
_LEAST_DOUBT = 0.1  # the same, as if so much of the way had been gone


@dataclass(frozen=True)
class _Course:
    """One shock's. Arrays are over all series, with NaN where it was not measured."""

    measured: MeasuredShock
    share: Array
    """Actual over the path without it, lately."""
    lasts_until: Array
    """The position at which recovery starts."""
    is_fresh: bool
    """The data does not yet show the level after it, so the model forecasts the path without it."""
    is_under_way: bool

    def ahead(self, now: int, horizon: int, from_rest: Array | bool = False) -> tuple[Array, Array, Array]:
        """Series × horizon: the share, and the doubts about its logarithm that its start and its speed leave."""
        share, ceiling = self.share[:, None], self.measured.ceiling[:, None]
        since = (np.arange(now, now + horizon) - self.lasts_until[:, None] + 1).clip(0)
        left = gap_left(since / self.measured.half_life[:, None], from_rest)
        way = _DOUBT * np.abs(np.log(np.maximum(share, 0.1) / np.maximum(ceiling, 0.1))) * np.sqrt(left)
        return ceiling + (share - ceiling) * left, way * np.sqrt(_LEAST_DOUBT), way * np.sqrt(1 - left)


@dataclass(frozen=True)
class DayShocks:
    declared: tuple[Shock, ...]
    detect: bool
    calendar: Calendar
    expected: Callable[[Panel, int], Array]
    """The forecast of a past that has no shocks in it."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        episodes, length = episodes_of(past, self.declared, self.detect), past.timeline.frequency.days
        pandemic = _of_the_pandemic(episodes, past)
        long = [each for each in episodes if each in pandemic or (each.stop - each.first) * length >= _LONG]
        brief = [each for each in episodes if each not in long]
        removal = self._long(past, horizon, long, pandemic, inside(brief, past)) if long else Removal.of(past, horizon)
        return removal.followed_by(self._brief(removal.usual, horizon, brief)) if brief else removal

    def _long(
        self, past: Panel, horizon: int, episodes: list[Episode], pandemic: list[Episode], others: Array
    ) -> Removal:
        """The climb out of them is divided out of the past, and goes on in the forecast. `others` are the windows of
        the brief shocks."""
        now, recent = past.n_periods, _DAYS_TO_SHOW_LEVEL // past.timeline.frequency.days
        calm = past.with_values(np.where(others, np.nan, past.values))
        climb = Climb.of(Months(calm), episodes, horizon, self.calendar)
        hidden = _but_for_a_start(past, climb.down)[0]
        is_fresh, share = any_in_row(hidden[:, -recent:]), climb.share[:, -1].copy()
        hidden[is_fresh, -recent:] = True
        usual = calm.with_values(np.where(hidden, np.nan, calm.values / climb.share))
        if is_fresh.any():
            expected = self.expected(usual.select(is_fresh).before(past.stop - recent), recent)
            lately = _share(calm.values[is_fresh, -recent:], expected)
            share[is_fresh] = np.where(np.isnan(lately), share[is_fresh], lately)

        factor, doubt = np.hstack([climb.share, np.ones((past.n_series, horizon))]), climb.doubt.copy()
        measured = []
        for episode in episodes:
            course, recovery = self._course(episode, past, usual, horizon, episode in pandemic), episode.recovery
            # The latest days may already be above where the months expect them to settle.
            ceiling = np.where(is_fresh & (not recovery.ceiling), np.fmax(climb.ceiling, share), climb.ceiling)
            half_life = np.where(episode.series, np.fmin(climb.half_life, course.measured.half_life), np.nan)
            own = replace(course.measured, ceiling=ceiling, half_life=half_life)
            until = np.where(climb.waits, course.lasts_until, now)
            course = replace(course, measured=own, share=share, lasts_until=until)
            from_rest = (climb.may_stay_down & (half_life >= past.per_year))[:, None]
            ahead, of_start, _ = course.ahead(now, horizon, from_rest)
            rows = episode.series & ~np.isnan(climb.half_life)
            factor[rows, now:], doubt[rows] = ahead[rows], np.maximum(climb.doubt, of_start)[rows]
            is_climbing = climb.is_followed & has_values(own.without) & (episode is episodes[-1])
            measured.append(replace(own, ceiling=np.where(is_climbing, ceiling, course.measured.ceiling)))
        found = [episode for episode in episodes if episode.declared is None]
        stays = np.where(climb.may_stay_down, share, np.nan)
        return replace(
            _hiding(replace(past, estimated=climb.unsettled), hidden, factor, doubt, measured),
            notices=(detection_notice(found, past),) if found else (),
            parts={"recovery": np.log(np.maximum(factor, _SHUT))},
            alternative=stays[:, None] * np.ones(horizon) if climb.may_stay_down.any() else None,
        )

    def _brief(self, past: Panel, horizon: int, episodes: list[Episode]) -> Removal:
        now, latest = past.n_periods, np.full(past.n_series, -1)
        for number, episode in enumerate(episodes):
            latest[episode.series] = number
        hidden, has_enough = _but_for_a_start(past, inside(episodes, past))
        usual = past.with_values(np.where(hidden, np.nan, past.values))
        courses = [self._course(episode, past, usual, horizon) for episode in episodes]
        factor, doubt = np.ones((past.n_series, now + horizon)), np.zeros((past.n_series, horizon))
        for number, (episode, course) in enumerate(zip(episodes, courses, strict=True)):
            if course.is_under_way:
                rows = (latest == number) & has_enough & ~np.isnan(course.share)
                ahead, *doubts = course.ahead(now, horizon)
                ahead = ahead if course.is_fresh else ratio(ahead, course.share[:, None], otherwise=1)
                factor[rows, now:], doubt[rows] = ahead[rows], np.max(doubts, axis=0)[rows]
                hidden[rows, episode.stop :] |= course.is_fresh
        return _hiding(past, hidden, factor, doubt, [course.measured for course in courses])

    def _course(self, episode: Episode, past: Panel, usual: Panel, horizon: int, is_pandemic: bool = False) -> _Course:
        now, year, length = past.n_periods, past.per_year, past.timeline.frequency.days
        since, recovery = now - episode.stop, episode.recovery
        if is_pandemic or episode.declared is None:  # its length says nothing of how fast it passes
            half_life = recovery.half_life or year
        else:
            half_life = self.declared[episode.declared].half_life_on(past)
        is_fresh = since * length < _DAYS_TO_SHOW_LEVEL
        is_stated = bool(recovery.ceiling or recovery.half_life) and (is_fresh or since < _HALF_LIVES * half_life)
        # Long after a brief shock, a gap to the old forecast is that forecast's own error.
        followed = int(np.clip(2 * (episode.stop - episode.first), _DAYS_TO_SHOW_LEVEL // length, year))
        stop = min(episode.stop + (_YEARS_IF_STATED * year if is_stated else followed), now + horizon)
        without = self._without(usual, episode, stop)
        recent = slice(-_DAYS_TO_SHOW_LEVEL // length, None)
        actual, expected = past.values[:, episode.first : stop][:, recent], without[:, : now - episode.first][:, recent]
        share = _share(actual, expected)

        is_under_way = (is_fresh or is_stated) and stop > now
        ceiling = (recovery.ceiling or (1 if is_fresh else np.fmax(share, 1))) + 0 * share if is_under_way else share
        measured = MeasuredShock(
            episode.declared,
            past.start + episode.first,
            past.start + episode.stop - 1,
            without,
            ceiling,
            np.where(episode.series, half_life, np.nan),
            whole_panel=bool((episode.series | ~has_values(past.values[:, : episode.stop])).all()),
        )
        return _Course(measured, share, np.full(past.n_series, now + episode.lasts_on), is_fresh, is_under_way)

    def _without(self, usual: Panel, episode: Episode, stop: int) -> Array:
        """Series × period from the shock's start to the position `stop`. NaN for a series with too little before."""
        before = usual.before(usual.start + episode.first)
        without = np.full((usual.n_series, stop - episode.first), np.nan)
        rows = episode.series & ((before.values > 0).sum(axis=1) * usual.timeline.frequency.days >= _DAYS_TO_FIT)
        if rows.any():
            without[rows] = self.expected(replace(before.select(rows), future_drivers={}), without.shape[1])
        return without


def _of_the_pandemic(episodes: list[Episode], past: Panel) -> list[Episode]:
    """Those that were found, and the declared ones that cover most of what would be. To confirm it changes nothing."""
    span = pandemic_span(past.timeline)
    may_be = any(each.declared is not None and each.first < span.stop and each.stop > span.start for each in episodes)
    found = find_episodes(past) if may_be else []

    def covers(own: Episode, other: Episode) -> bool:
        return 2 * (min(own.stop, other.stop) - max(own.first, other.first)) > other.stop - other.first

    return [each for each in episodes if each.declared is None or any(covers(each, other) for other in found)]


def _hiding(past: Panel, hidden: Array, factor: Array, doubt: Array, measured: list[MeasuredShock]) -> Removal:
    values = np.where(hidden, np.nan, past.values / factor[:, : past.n_periods])
    replaced = Replaced.where("shock", hidden & ~np.isnan(past.values), values)
    return Removal(past.with_values(values), factor, hidden, doubt, replaced, tuple(measured))


def _but_for_a_start(past: Panel, hidden: Array) -> tuple[Array, Array]:
    """A series that has hardly anything else is fitted on its latest weeks, shock or not. Gives what stays hidden, and
    which series have enough without it."""
    length = past.timeline.frequency.days
    has_enough = (~hidden & (past.values > 0)).sum(axis=1) * length >= _DAYS_TO_FIT
    values_after = np.cumsum(~np.isnan(past.values[~has_enough, ::-1]), axis=1)[:, ::-1]
    hidden = hidden.copy()
    hidden[~has_enough] &= values_after * length > 2 * _DAYS_TO_FIT
    return hidden, has_enough


def _share(actual: Array, expected: Array) -> Array:
    return ratio(mean(actual + 0 * expected), mean(expected + 0 * actual))

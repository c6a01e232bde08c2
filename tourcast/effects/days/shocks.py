"""Shocks in days and weeks: their windows are hidden, and what follows is set against the forecast from before."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tourcast.core.arrays import Array, has_values, mean, ratio
from tourcast.core.panel import Panel
from tourcast.effects.base import MeasuredShock, Removal, Replaced
from tourcast.effects.shocks.detection import detection_notice, episodes_of
from tourcast.effects.shocks.episodes import Episode
from tourcast.effects.shocks.settings import Shock

_DAYS_TO_SHOW_LEVEL = 14
_DAYS_TO_FIT = 28
_YEARS_IF_STATED = 5  # for which a stated recovery is followed after its window
_DOUBT = 0.5  # of the way to the ceiling


@dataclass(frozen=True)
class _Course:
    """One shock's. Arrays are over all series, with NaN where it was not measured."""

    measured: MeasuredShock
    share: Array
    """Actual over the path without it, lately."""
    lasts_until: int
    """The position at which recovery starts."""
    is_fresh: bool
    """The data does not yet show the level after it, so the model forecasts the path without it."""
    is_under_way: bool

    def ahead(self, now: int, horizon: int) -> tuple[Array, Array]:
        """Series × horizon: what the forecast is multiplied by, and the doubt about that factor's logarithm."""
        share, ceiling = self.share[:, None], self.measured.ceiling[:, None]
        left = 0.5 ** (
            (np.arange(now, now + horizon) - self.lasts_until + 1).clip(0) / self.measured.half_life[:, None]
        )
        course = ceiling + (share - ceiling) * left
        way = np.abs(np.log(np.maximum(share, 0.1) / np.maximum(ceiling, 0.1)))
        doubt = _DOUBT * way * np.sqrt(np.maximum(1 - left, 0.1) * left)
        return course if self.is_fresh else ratio(course, share, otherwise=1), doubt


@dataclass(frozen=True)
class DayShocks:
    declared: tuple[Shock, ...]
    detect: bool
    expected: Callable[[Panel, int], Array]
    """The forecast of a past that has no shocks in it."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        episodes = episodes_of(past, self.declared, self.detect)
        if not episodes:
            return Removal.of(past, horizon)
        now, length = past.n_periods, past.timeline.frequency.days
        hidden, latest = np.zeros(past.values.shape, dtype=bool), np.full(past.n_series, -1)
        for number, episode in enumerate(episodes):
            hidden[episode.series, episode.first : episode.stop], latest[episode.series] = True, number
        # A series that has hardly anything else is fitted on its latest weeks, shock or not.
        has_enough = (~hidden & (past.values > 0)).sum(axis=1) * length >= _DAYS_TO_FIT
        values_after = np.cumsum(~np.isnan(past.values[~has_enough, ::-1]), axis=1)[:, ::-1]
        hidden[~has_enough] &= values_after * length > 2 * _DAYS_TO_FIT

        usual = past.with_values(np.where(hidden, np.nan, past.values))
        courses = [self._course(episode, past, usual, horizon) for episode in episodes]
        factor, doubt = np.ones((past.n_series, now + horizon)), np.zeros((past.n_series, horizon))
        for number, (episode, course) in enumerate(zip(episodes, courses, strict=True)):
            if course.is_under_way:
                rows = (latest == number) & has_enough & ~np.isnan(course.share)
                factor[rows, now:], doubt[rows] = (each[rows] for each in course.ahead(now, horizon))
                hidden[rows, episode.stop :] |= course.is_fresh
        found = [episode for episode in episodes if episode.declared is None]
        values = np.where(hidden, np.nan, past.values)
        return Removal(
            past.with_values(values),
            factor,
            hidden,
            doubt,
            Replaced.where("shock", hidden & ~np.isnan(past.values), values),
            tuple(course.measured for course in courses),
            notices=(detection_notice(found, past),) if found else (),
        )

    def _course(self, episode: Episode, past: Panel, usual: Panel, horizon: int) -> _Course:
        now, year, length = past.n_periods, past.per_year, past.timeline.frequency.days
        shock, recovery = self._shock(episode, past), episode.recovery
        is_stated, is_fresh = (
            bool(recovery.ceiling or recovery.half_life),
            (now - episode.stop) * length < _DAYS_TO_SHOW_LEVEL,
        )
        # Long after a brief shock, a gap to the old forecast is that forecast's own error.
        followed = int(np.clip(2 * (episode.stop - episode.first), _DAYS_TO_SHOW_LEVEL // length, year))
        stop = min(episode.stop + (_YEARS_IF_STATED * year if is_stated else followed), now + horizon)
        without = self._without(usual, episode, stop)
        recent = slice(-_DAYS_TO_SHOW_LEVEL // length, None)
        actual, expected = past.values[:, episode.first : stop][:, recent], without[:, : now - episode.first][:, recent]
        share = ratio(mean(actual + 0 * expected), mean(expected + 0 * actual))

        is_under_way = (is_fresh or is_stated) and stop > now
        ceiling = (recovery.ceiling or (1 if is_fresh else np.fmax(share, 1))) + 0 * share if is_under_way else share
        measured = MeasuredShock(
            episode.declared,
            past.start + episode.first,
            past.start + episode.stop - 1,
            without,
            ceiling,
            np.where(episode.series, shock.half_life_on(past), np.nan),
            whole_panel=bool((episode.series | ~has_values(past.values[:, : episode.stop])).all()),
        )
        lasts_until = max(past.timeline.span(shock.to).stop, now) if shock.to else now
        return _Course(measured, share, lasts_until, is_fresh, is_under_way)

    def _shock(self, episode: Episode, past: Panel) -> Shock:
        """A pandemic that was found has no known end."""
        if episode.declared is not None:
            return self.declared[episode.declared]
        return Shock.model_validate({"from": past.timeline.period(past.start + episode.first)})

    def _without(self, usual: Panel, episode: Episode, stop: int) -> Array:
        """Series × period from the shock's start to the position `stop`. NaN for a series with too little before."""
        before = usual.before(usual.start + episode.first)
        without = np.full((usual.n_series, stop - episode.first), np.nan)
        rows = episode.series & ((before.values > 0).sum(axis=1) * usual.timeline.frequency.days >= _DAYS_TO_FIT)
        if rows.any():
            without[rows] = self.expected(replace(before.select(rows), future_drivers={}), without.shape[1])
        return without

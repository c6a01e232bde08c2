"""Demand as a share of its usual path: what the shocks have done to it so far, and what is still to come."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, carry_by_season, padded
from tourcast.core.measure import from_log
from tourcast.effects.shocks.course import Course
from tourcast.effects.shocks.episodes import SHUT, Episode

YEARS_FOLLOWED = 5  # after its window
_MOST_GAIN = np.log(1.5)  # beyond this above its old path, a series has grown, and the model should see that
_MOST_UNSEEN = 0.5  # with no data from before, how much of a recovery can be inferred to be still to come
_SPEED_DOUBT = 0.5  # of the way that is still to go
_DOWN = 0.3  # of its ceiling, below which a series may well stay where it is
_MOST_DOUBT = 0.7


@dataclass(frozen=True)
class Recovered:
    shift: Array
    """Series × past, as a logarithm: what the level did while it was unsettled. Later moves are left to the model."""
    growth: Array
    """The part of `shift` and the gap that is taken for growth after all."""
    share: Array
    """Series × (past + horizon): actual over usual."""
    ceiling: Array
    half_life: Array
    doubt: Array
    """Series × horizon: how uncertain the logarithm of `share` is."""
    alternative: Array
    """Series × horizon: the share if a series that is still down does the opposite of its forecast. Otherwise NaN."""

    @classmethod
    def of(cls, course: Course, episodes: Sequence[Episode], has_past: Array, horizon: int, year: int) -> Self:
        """`has_past` marks the series that have a year of data before their first shock. What is stated of a recovery
        shapes only the course ahead: forcing a slow half-life on a fast climb would inflate the ceiling instead."""
        shift = np.cumsum(np.diff(course.level, axis=1, prepend=course.level[:, :1]) * course.unsettled, axis=1)
        growth = np.where(has_past[:, None], np.maximum(shift + course.gap - _MOST_GAIN, 0), 0)
        past = shift + course.gap - growth
        # A climb is never carried on past the old path, however steep it is.
        highest = np.where(has_past, np.maximum(past[:, -1], 0), past[:, -1] + _MOST_UNSEEN)
        # Nor does a series climb that is all but shut, with no return hoped for and no sign of one.
        highest = np.where((past[:, -1] < -SHUT) & (course.depth[:, -1] < SHUT / 10), past[:, -1], highest)
        ceiling, half_life = np.exp(np.minimum(shift[:, -1], highest)), course.half_life.copy()
        wait = np.zeros(len(past))
        for episode in episodes:
            # One that is already climbing goes on doing so: a window's end is often that of the recovery.
            wait = np.maximum(wait, episode.lasts_on * (episode.series & course.is_at_bottom))
            if past.shape[1] <= episode.stop + YEARS_FOLLOWED * year:
                half_life[episode.series] = episode.recovery.half_life or half_life[episode.series]
                if episode.recovery.ceiling:
                    stated = episode.recovery.ceiling / np.exp(growth[:, -1])
                    ceiling = np.where(episode.series & has_past, stated, ceiling)
        latest, steps = np.exp(past[:, -1:]), np.arange(1, horizon + 1)
        # Whoever states a quick recovery knows that it is starting.
        from_rest = (course.is_at_bottom & (half_life >= course.half_life))[:, None]
        closed, after_wait = (
            1 - gap_left(each / half_life[:, None], from_rest) for each in (steps, (steps - wait[:, None]).clip(0))
        )
        ahead, at_once = (latest + (ceiling[:, None] - latest) * each for each in (after_wait, closed))
        speed = _SPEED_DOUBT * np.log(at_once / latest) * np.sqrt(1 - after_wait)  # a declared end may be wrong
        doubt = np.minimum(np.hypot(speed, course.gap_spread[:, None] * closed), _MOST_DOUBT)
        alternative = np.where(
            course.is_at_bottom[:, None] & (latest < _DOWN * ceiling[:, None]), latest, np.full(horizon, np.nan)
        )
        for episode in episodes:
            if episode.hope_ends == episode.first > past.shape[1] - max(year, 3):  # it fell alone, and lately
                alternative[episode.series] = 1
        return cls(shift, growth, np.hstack([np.exp(past), ahead]), ceiling, half_life, doubt, alternative)

    def usual_path(self, course: Course) -> Array:
        """Series × past: what the model is shown where the data says nothing of ordinary times."""
        trend = course.drift * np.arange(self.shift.shape[1])
        return from_log(course.level - self.shift + self.growth + course.season + trend, course.floor)

    def settles_at(self, episode: Episode, episodes: Sequence[Episode], year: int) -> Array:
        """For each series, its level after one shock as a share of the path without that shock."""
        later = [other for other in episodes if other.first > episode.first]
        until = min([episode.reach(year), self.shift.shape[1], *(other.first for other in later)])
        is_overtaken = np.any([other.series for other in later], axis=0)
        before = self.shift[:, episode.first - 1] if episode.first else 0
        in_the_end = self.ceiling * np.exp(self.growth[:, -1])
        return np.where(is_overtaken, np.exp(self.shift[:, until - 1]), in_the_end) / np.exp(before)


def gap_left(half_lives: Array, from_rest: Array | bool) -> Array:
    """The share of a gap that is still open after so many half-lives. A climb that has not begun gathers speed through
    the first of them: at full speed from the start, a shut market would multiply in a month."""
    return 0.5 ** np.where(from_rest & (half_lives < 1), np.square(half_lives) * (2 - half_lives), half_lives)


def path_without(course: Course, episode: Episode, episodes: Sequence[Episode], length: int, year: int) -> Array:
    """Series × period from the shock's start on: the path that the series was on, until the next shock. Where one
    shock ran straight into another, it is the path from before both."""
    start = np.full(len(course.level), episode.first)
    for other in reversed(episodes):
        start = np.where(other.series & (other.first < start) & (other.stop >= start), other.first, start)
    level = np.take_along_axis(course.level, np.maximum(start - 1, 0)[:, None], 1)
    season = carry_by_season(padded(course.season, after=length - course.season.shape[1]), year)
    path = from_log(level + season + course.drift * np.arange(length), course.floor)
    path[~episode.series] = np.nan
    for other in episodes:
        if other.first > episode.first:
            path[other.series, max(other.first, episode.stop) :] = np.nan
    return path[:, episode.first : episode.stop + YEARS_FOLLOWED * year]

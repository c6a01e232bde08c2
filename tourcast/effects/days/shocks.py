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
_YEARS_FOLLOWED, _YEARS_IF_STATED = 1, 5  # after its window
_DOUBT = 0.5  # of the way to the ceiling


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
        hidden = _inside(episodes, past)
        # A series that has hardly anything else is fitted on its latest weeks, shock or not.
        has_enough = (~hidden & (past.values > 0)).sum(axis=1) * length >= _DAYS_TO_FIT
        values_after = np.cumsum(~np.isnan(past.values[~has_enough, ::-1]), axis=1)[:, ::-1]
        hidden[~has_enough] &= values_after * length > 2 * _DAYS_TO_FIT
        usual = past.with_values(np.where(hidden, np.nan, past.values))
        factor, doubt = np.ones((past.n_series, now + horizon)), np.zeros((past.n_series, horizon))
        measured, last = [], np.full(past.n_series, -1)
        for number, episode in enumerate(episodes):
            last[episode.series] = number
        for number, episode in enumerate(episodes):
            shock = self._shock(episode, past)
            is_stated = bool(episode.recovery.ceiling or episode.recovery.half_life)
            stop = min(
                episode.stop + (_YEARS_IF_STATED if is_stated else _YEARS_FOLLOWED) * past.per_year, now + horizon
            )
            without = self._without(usual, episode, stop)
            share = _latest_share(past.values[:, episode.first : stop], without, length, now - episode.first)
            # Until the data shows the level after it, the model forecasts the path without it.
            is_fresh = (now - episode.stop) * length < _DAYS_TO_SHOW_LEVEL
            ceiling, half_life = np.where(np.isnan(share), np.nan, 1 if is_fresh else share), shock.half_life_on(past)
            if (is_fresh or is_stated) and stop > now:
                ceiling = np.where(
                    np.isnan(share), np.nan, episode.recovery.ceiling or (1 if is_fresh else np.fmax(share, 1))
                )
                rows = np.flatnonzero((last == number) & has_enough & ~np.isnan(share))
                end = max(past.timeline.span(shock.to).stop, now) if shock.to else now
                left = 0.5 ** ((np.arange(now, now + horizon) - end + 1).clip(0) / half_life)
                course = (ceiling[:, None] + (share - ceiling)[:, None] * left)[rows]
                factor[rows, now:] = course if is_fresh else ratio(course, share[rows, None], otherwise=1)
                way = np.abs(np.log(np.maximum(share, 0.1) / np.maximum(ceiling, 0.1)))[rows, None]
                doubt[rows] = _DOUBT * way * np.sqrt(np.maximum(1 - left, 0.1) * left)
                if is_fresh:
                    hidden[rows, episode.stop :] = True
            measured.append(
                MeasuredShock(
                    episode.declared,
                    past.start + episode.first,
                    past.start + episode.stop - 1,
                    without,
                    ceiling,
                    np.where(episode.series, half_life, np.nan),
                    whole_panel=bool((episode.series | ~has_values(past.values[:, : episode.stop])).all()),
                )
            )
        found = [episode for episode in episodes if episode.declared is None]
        values = np.where(hidden, np.nan, past.values)
        return Removal(
            past.with_values(values),
            factor,
            hidden,
            doubt,
            Replaced.where("shock", hidden & ~np.isnan(past.values), values),
            tuple(measured),
            notices=(detection_notice(found, past),) if found else (),
        )

    def _shock(self, episode: Episode, past: Panel) -> Shock:
        """A pandemic that was found has no known end."""
        if episode.declared is not None:
            return self.declared[episode.declared]
        return Shock.model_validate({"from": past.timeline.period(past.start + episode.first)})

    def _without(self, usual: Panel, episode: Episode, stop: int) -> Array:
        """Series × period from the shock's start to the position `stop`. NaN for a series with too little before."""
        before, without = (
            usual.before(usual.start + episode.first),
            np.full((usual.n_series, stop - episode.first), np.nan),
        )
        rows = episode.series & ((before.values > 0).sum(axis=1) * usual.timeline.frequency.days >= _DAYS_TO_FIT)
        if rows.any():
            without[rows] = self.expected(replace(before.select(rows), future_drivers={}), without.shape[1])
        return without


def _inside(episodes: list[Episode], past: Panel) -> Array:
    """Series × period: True in any of their windows."""
    found = np.zeros(past.values.shape, dtype=bool)
    for episode in episodes:
        found[episode.series, episode.first : episode.stop] = True
    return found


def _latest_share(values: Array, without: Array, length: int, known: int) -> Array:
    """For each series, actual over expected in the last days that both have. After a short shock those are only the
    days since it began."""
    recent = slice(-max(_DAYS_TO_SHOW_LEVEL // length, 1), None)
    actual, expected = values[:, recent], without[:, :known][:, recent]
    return ratio(mean(actual + 0 * expected), mean(expected + 0 * actual))

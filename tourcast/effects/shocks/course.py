"""Each struck series' course through its shocks: the model of `filter.py`, with its priors.

Spreads are standard deviations of logarithms. `benchmarks/leave_one_out.py` shows what each constant is worth.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, latest_seen, mean, median, shifted, softmax
from tourcast.core.measure import Measure
from tourcast.effects.outliers import find_outliers
from tourcast.effects.shocks.episodes import Episode, floored_logs
from tourcast.effects.shocks.filter import Variances, smooth
from tourcast.models.auto.growth import FASTEST, long_run_of

_HALF_LIVES = np.array([1.5, 3, 6, 12]) / 12  # in years
_HALF_LIFE, _HALF_LIFE_SPREAD = 4 / 12, 0.8  # the prior's median and spread
_HALF_LIFE_AT_BOTTOM = 1.0  # for a series that has not begun to climb, since the wait is part of it
_EVIDENCE = 0.4  # the model is only roughly true, so its likelihood is tempered
_WANDER = 0.12  # of the level, in a year
_SHIFT = 0.25  # of the level, when a deep shock starts
_SCAR = 0.15  # what the level is expected to lose for good in each year of closure
_PUSH = 0.35  # of the gap, for each unit of depth
_PUSH_IN_WINDOW = 0.13  # and anywhere inside the window of a deep shock
_PUSH_IN_FALL = 5  # times as much on the way down, so that the fall is all gap and none of it level
_NOISE_BY_DEPTH = 1.0
_MOST_LATE_NOISE = 0.25  # that depth adds in the last quarter, since the forecast must start from where demand is
_SEASON_CHANGE = 0.01  # of the season's variance, in a year
_TYPICAL_NOISE, _LOW_NOISE = 0.07, 0.04  # of one month. A series with less than the latter also climbs smoothly.
_BOTTOM = 0.9  # of the most visitors that it has lacked. Until a series leaves that, the gap does not start to close.
_CALM, _SETTLED = 0.7, 0.15  # the depths below which a period shows the usual noise, and is as good as normal
_YEARS_TO_SETTLE = 1.0  # after that
_HELD_UP = 0.9  # of the year before
_YEARS_BEFORE = 3  # of data that the filter takes in before the first shock


@dataclass(frozen=True)
class Course:
    """Logarithms, series × period from the data's first period on, unless said otherwise."""

    level: Array
    """Net of the drift."""
    gap: Array
    season: Array
    floor: Array
    drift: Array
    """Series × 1: the level's usual change in a period."""
    depth: Array
    unsettled: Array
    """Where the level was still moving because of a shock."""
    half_life: Array
    """For each series, in periods."""
    is_at_bottom: Array
    gap_spread: Array
    """For each series, in the last period."""


@dataclass(frozen=True)
class _Disturbance:
    """What the episodes do to the model. Each is series × period."""

    depth: Array
    shift_variance: Array
    window_push: Array
    falling: Array
    unsettled: Array

    @classmethod
    def of(cls, logs: Array, episodes: Sequence[Episode], year: int) -> Self:
        depth, shift_variance, push = np.zeros((3, *logs.shape))
        falling, unsettled = np.zeros((2, *logs.shape), dtype=bool)
        position = np.arange(logs.shape[1])
        for episode in episodes:
            rows = np.flatnonzero(episode.series)
            own = episode.depth(logs[rows], year)
            deepest = own.max(axis=1, keepdims=True)
            depth[rows] = np.maximum(depth[rows], own)
            push[rows, episode.first : episode.stop] = _PUSH_IN_WINDOW * _missing(deepest)
            lasting = episode.lasting_fall(logs[rows], own, year)
            shift_variance[rows, episode.first] += _SHIFT**2 * _missing(deepest[:, 0]) + np.square(lasting)
            begun = episode.first <= position
            is_low = (own >= _SETTLED) & (_missing(own) >= _BOTTOM * _missing(deepest))
            falling[rows] |= begun & (position <= latest_seen(is_low)[:, -1:])
            last = np.maximum(latest_seen(own > _SETTLED)[:, -1:], episode.stop - 1)
            unsettled[rows] |= begun & (position <= last + _YEARS_TO_SETTLE * year)
        return cls(depth, shift_variance, push, falling, unsettled)

    def variances(self, logs: Array, year: int) -> Variances:
        calm = np.where(self.depth < _CALM, logs, np.nan)
        noise, recent = _noise(calm, year)[:, None], calm[:, -4 * year :]
        swing = np.nan_to_num(mean(np.square(recent - mean(recent)[:, None])), nan=0.05) + 0.01
        roughness = np.minimum(noise / _LOW_NOISE, 1)
        felt = self.depth * _missing(self.depth)  # a shallow dip may be noise, so it counts by its square
        # A border can open overnight, so the gap is also pushed by as much as the depth has just lessened.
        moving = np.maximum(felt, np.nan_to_num(shifted(felt, 1)) - felt)
        # Whole years cannot show the shape of a climb, so inside a window they say nothing of where it ends.
        free = self.falling | ((self.window_push > 0) & (year == 1))
        push = np.hypot(_PUSH * moving, self.window_push) * np.where(free, _PUSH_IN_FALL, roughness)
        blur, late = _NOISE_BY_DEPTH * felt, slice(-max(year // 4, 1), None)
        blur[:, late] = np.minimum(blur[:, late], _MOST_LATE_NOISE)
        return Variances(
            level=(np.square(np.minimum(_WANDER, 3 * noise)) / year + self.shift_variance).T,
            gap=np.square(push).T,
            noise=(np.square(noise) + np.square(blur * roughness)).T * year / 12,
            season=swing,
            season_change=swing * _SEASON_CHANGE / year,
        )

    def gap_kept(self, year: int) -> Array:
        """Half-life × period × series. It is the share of visitors missing that halves, not the gap of logarithms."""
        before = np.maximum(np.nan_to_num(shifted(self.depth, 1)).T, 1e-3)
        kept = -np.log1p(-_missing(before) * (0.5 ** (1 / (_HALF_LIVES * year)))[:, None, None]) / before
        return np.where(self.falling.T, 1, kept)


def fit_course(values: Array, episodes: Sequence[Episode], year: int, measure: Measure) -> Course:
    """Every series is struck by at least one of the episodes."""
    skipped = max(min(episode.first for episode in episodes) - _YEARS_BEFORE * year, 0)
    values = values.copy()
    for episode in episodes:
        # Some series fall ahead of the window, as China did early in 2020, and that is not their old level.
        lead = slice(max(episode.first - year // 6, 0), episode.first)
        held_up = values[:, lead] > _HELD_UP * shifted(values[:, : episode.first], year)[:, lead]
        values[:, lead][episode.series[:, None] & ~held_up] = np.nan
    logs, floor = floored_logs(values[:, skipped:], year)
    own = [episode.shifted(-skipped) for episode in episodes]
    disturbance = _Disturbance.of(logs, own, year)
    if (slips := _latest_is_stray(values, episodes, disturbance.depth, year)).any():
        logs[slips, -1] = np.nan
        disturbance = _Disturbance.of(logs, own, year)

    def whole(part: Array) -> Array:
        return np.pad(part, ((0, 0), (skipped, 0)))

    unsettled = whole(disturbance.unsettled)
    drift = long_run_of(np.where(unsettled, np.nan, values), year, measure).by_year(1).clip(-FASTEST) / year
    scar = -_SCAR * np.cumsum(np.square(_missing(disturbance.depth)) * disturbance.falling, axis=1) / year
    plain = logs - drift * np.arange(skipped, values.shape[1]) - scar
    centre = np.nan_to_num(mean(plain))[:, None]
    states = smooth(plain - centre, disturbance.gap_kept(year), disturbance.variances(logs, year), year)

    prior = -0.5 * np.square(np.log(_HALF_LIVES / _HALF_LIFE) / _HALF_LIFE_SPREAD)[:, None]
    chances = softmax(prior + _EVIDENCE * states.likelihood, axis=0)
    level, gap, season = (np.einsum("hs,hst->st", chances, each) for each in (states.level, states.gap, states.season))
    half_life = np.where(disturbance.falling[:, -1], _HALF_LIFE_AT_BOTTOM, np.exp(np.log(_HALF_LIVES) @ chances))
    gap_variance = (chances * (states.gap_variance + np.square(states.gap[..., -1] - gap[:, -1]))).sum(axis=0)
    return Course(
        level=whole(level + centre + scar),
        gap=whole(gap),
        season=whole(season),
        floor=floor,
        drift=drift,
        depth=whole(disturbance.depth),
        unsettled=unsettled,
        half_life=half_life * year,
        is_at_bottom=disturbance.falling[:, -1],
        gap_spread=np.sqrt(np.maximum(gap_variance, 0)),
    )


def _latest_is_stray(values: Array, episodes: Sequence[Episode], depth: Array, year: int) -> Array:
    """The series that had all but recovered when their latest value jumped. It will be judged as any stray value is,
    and must not have moved the recovery first."""
    now, stray = values.shape[1], np.zeros(len(values), dtype=bool)
    is_calm = depth[:, -1 - year // 2 : -1].max(axis=1, initial=0) < _CALM
    for episode in episodes:
        is_open = episode.first > now - year or (episode.declared is not None and episode.stop >= now)
        is_calm &= ~(episode.series & is_open)
    if year > 1 and is_calm.any():
        stray[is_calm] = find_outliers(values[is_calm], year)[:, -1]
    return stray


def _missing(depth: Array) -> Array:
    """The share of visitors that a depth stands for."""
    return -np.expm1(-depth)


def _noise(calm: Array, year: int) -> Array:
    """Each series' noise, as that of one month, from how its change on a year before jumps between periods. It leans
    on the panel's."""
    changes = calm - shifted(calm, year)
    jumps = np.abs(changes - shifted(changes, 1))
    count = (~np.isnan(jumps)).sum(axis=1)
    own = np.log(np.nan_to_num(median(jumps)) / 1.5 * (12 / year) ** 0.25 + 0.005)  # a jump holds four noises
    panel = (count @ own + 4 * np.log(_TYPICAL_NOISE)) / (count.sum() + 4)
    return np.exp((count * own + 4 * panel) / (count + 4))

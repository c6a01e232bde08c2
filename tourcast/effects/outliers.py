"""Stray values: a slipped digit, or a zero that stands for missing."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from tourcast.core.arrays import (
    Array,
    any_in_row,
    by_cycle,
    carry_backward,
    carry_forward,
    mean,
    median,
    padded,
    quantile,
    ratio,
    seasonal_swings,
    shifted,
)
from tourcast.core.measure import LOG_FLOOR, from_log, to_log
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.parallel import in_blocks
from tourcast.core.zeros import patchiness
from tourcast.effects.base import Removal, Replaced

_SPREADS, _LEAST_JUMP = 6.0, 0.7
"""A stray value is this many times further from its neighbours than is usual, and twice or half their size."""
_SHARP_SPREADS, _SHARP_JUMP = 3.5, 0.2
"""Less is enough in the latest quarter, on which a forecast leans most."""
_LATEST_YEAR = (1.0, 1.95)  # the rise and the fall beyond which even a whole last year is taken for a slip
_FEAST_ALLOWANCE = 3  # times its effect, by which a period may jump in or next to a feast, or a year after it
_NEIGHBOURS = {1: 1, 4: 2, 12: 4}  # on each side, from which a repair is made
_AT_AN_END = 1.2  # times as far, since a real change looks the same there
MOVES_NAMED, _NOTABLE = 3, 0.005  # a move is named if it halves or doubles its series, or is this share of them all


@dataclass(frozen=True)
class StrayValues:
    """A sharp move in the latest period may be a slip or the start of something. The forecast takes one view, and
    its `alternative` the other."""

    feasts: Array | None = None
    """Series × period: the factor of the holidays that were removed."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        values, allowance = past.values, np.zeros(past.values.shape, dtype=np.float32)
        if self.feasts is not None:
            effect = np.abs(np.log(self.feasts[:, : past.n_periods], dtype=np.float32))
            lags = (-1, 0, 1, past.timeline.season_length)
            allowance = _FEAST_ALLOWANCE * np.fmax.reduce([shifted(effect, lag) for lag in lags])
        expected, stray = _expected(values, past.per_year, allowance)
        move = ratio(values[:, -1], expected[:, -1])
        notices = notice_for(past, any_in_row(stray[:, :-1]), "outliers_repaired") + _sharp_moves(
            past, expected[:, -1], stray[:, -1]
        )
        # A few more visitors in a dead month multiply it, and would not multiply the high season.
        move = (
            np.fmin(move, 1 + ratio(np.abs(values[:, -1] - expected[:, -1]), mean(values[:, -past.per_year - 1 : -1])))
            + 0 * move
        )
        other = np.where(stray[:, -1], move, ratio(1.0, move))
        return Removal.of(
            past.with_values(np.where(stray, expected, values)),
            horizon,
            replaced=Replaced.where("stray", stray, expected),
            notices=notices,
            alternative=other[:, None] * np.ones(horizon) if np.isfinite(other).any() else None,
        )


def _sharp_moves(past: Panel, expected: Array, set_aside: Array) -> tuple[Notice, ...]:
    """The largest few that matter each get a notice with its size."""
    latest, period = past.values[:, -1], past.period(past.stop - 1)
    rows = sorted(np.flatnonzero(expected > 0), key=lambda row: -abs(latest[row] - expected[row]))
    matters = np.abs(latest - expected) > np.minimum(_NOTABLE * np.nansum(latest), np.fmin(latest, expected))
    named = [row for row in rows if matters[row]][:MOVES_NAMED]
    notices = [
        Notice.of(
            "sharp_move.set_aside" if set_aside[row] else "sharp_move.followed",
            [past.labels[row]],
            period=period,
            change=latest[row] / expected[row] - 1,
        )
        for row in named
    ]
    others = [past.labels[row] for row in rows if row not in named]
    return (*notices, *[Notice.of("other_sharp_moves", others, period=period)] * bool(others))


def find_outliers(values: Array, per_year: int) -> Array:
    """Series × period: True where a value stands far from both its neighbours, allowing for the season."""
    return _expected(values, per_year, np.zeros(values.shape, dtype=np.float32))[1]


def _expected(values: Array, per_year: int, allowance: Array) -> tuple[Array, Array]:
    """What each stray value and each sharp latest move should have been, with NaN elsewhere; and which are stray."""
    return in_blocks(partial(_in_block, per_year), values, allowance)


def _in_block(per_year: int, values: Array, allowance: Array) -> tuple[Array, Array]:
    floor = LOG_FLOOR * np.fmin(mean(values), quantile(values, 0.75))[:, None]
    # A series that is mostly zeros, or zero at random, has no typical value to stray from.
    floor = np.where((floor > 0) & (patchiness(values, per_year) == 0), floor, np.nan)
    logs = to_log(values / floor, 1).astype(np.float32)
    plain = logs - _season(logs, per_year)
    drift = np.nan_to_num(median(logs - shifted(logs, per_year)))[:, None] / per_year
    up = plain - shifted(carry_forward(plain), 1) - drift
    down = plain - shifted(carry_backward(plain), -1) + drift
    # A value at an end has one neighbour, so it must stand far from the one beyond that too.
    one = np.where(np.isnan(up), down + shifted(down, -1), up)
    other = np.where(np.isnan(down), up + shifted(up, 1), down)
    size = np.minimum(np.abs(one), np.abs(other)) * (one * other > 0) / np.where(np.isnan(up + down), _AT_AN_END, 1)
    usual = np.fmax(quantile(np.abs(up), 0.6), median(np.abs(up[:, -max(2 * per_year, 8) :])))[:, None]
    # The neighbour of a stray value at an end also seems to jump, and so does a value between two of them.
    foremost = ~(shifted(size, 1) > size) & ~(shifted(size, -1) > size)
    latest = np.arange(values.shape[1]) >= values.shape[1] - max(per_year // 4, 1)
    least = np.where(latest, np.maximum(_SHARP_SPREADS * usual, _SHARP_JUMP), np.maximum(_SPREADS * usual, _LEAST_JUMP))
    odd = foremost & (size - allowance > least)
    stray = odd.copy()
    if per_year == 1:
        stray &= ~np.isnan(down) | (up > _LATEST_YEAR[0]) | (-up > _LATEST_YEAR[1])
    series, period = odd.nonzero()
    reach = _NEIGHBOURS[per_year]
    lags = np.arange(-reach, reach + 1)
    around = padded(np.where(odd, np.nan, plain), reach, reach)[series[:, None], period[:, None] + reach + lags]
    level = (logs - plain)[odd] + mean(around - drift[series] * lags)
    highest = np.fmax.reduce(np.where(odd, np.nan, logs), axis=1)[series] + 0.5
    expected = np.full(values.shape, np.nan)
    expected[odd] = from_log(np.minimum(level, highest), 1) * floor[series, 0]
    return expected, stray & ~np.isnan(expected)


def _season(logs: Array, year: int) -> Array | float:
    """The median swing of the same season over five years; NaN where it was seen only once."""
    if year == 1:
        return 0.0
    swings = by_cycle(seasonal_swings(logs, year), year)
    years = swings.shape[1]
    first = np.clip(np.arange(years) - 2, 0, max(years - 5, 0))
    nearby = [swings[:, first + at] if at < years else np.full_like(swings, np.nan) for at in range(5)]
    # Gaps go above and below in turn. An odd one says "no swing", so that a stray value is never half of the median.
    gaps = [np.isnan(each) for each in nearby]
    left = missing = np.asarray(np.sum(gaps, axis=0, dtype=np.int8))
    for each, gap in zip(nearby, gaps, strict=True):
        each[gap] = np.array([0, 0, np.inf, -np.inf])[2 * (left[gap] > missing[gap] % 2) + left[gap] % 2]
        left = left - gap
    return np.where(missing < 4, _middle_of(*nearby), np.nan).reshape(len(logs), -1)[:, : logs.shape[1]]


def _middle_of(a: Array, b: Array, c: Array, d: Array, e: Array) -> Array:
    """Ten times as fast as sorting each five."""
    one, other = np.maximum(np.minimum(a, b), np.minimum(c, d)), np.minimum(np.maximum(a, b), np.maximum(c, d))
    return np.clip(e, np.minimum(one, other), np.maximum(one, other))

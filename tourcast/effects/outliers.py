"""Stray values: a slipped digit, or a zero that stands for missing."""

import numpy as np

from tourcast.core.arrays import (
    Array,
    any_in_row,
    blocks,
    by_cycle,
    carry_forward,
    mean,
    median,
    padded,
    quantile,
    seasonal_swings,
    shifted,
)
from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.core.zeros import patchiness
from tourcast.effects.base import Removal, Replaced

_SPREADS = 4.0
_LEAST_JUMP = {1: 0.5, 4: 0.3, 12: 0.3}
_AT_THE_START = 1.2
_AT_THE_END = {1: (2.0, 3.9), 4: (1.2, 1.2), 12: (1.2, 1.2)}
"""How much larger a rise, and a fall, must be at an end of the series, where a real change looks the same."""
_NEIGHBOURS = {1: 1, 4: 2, 12: 4}  # on each side, from which a repair is made
_SERIES_PER_BLOCK = 128
_FLOOR = 0.05  # of a typical value, added so that zeros have a logarithm


class StrayValues:
    def remove(self, past: Panel, horizon: int) -> Removal:
        repaired = repairs(past.values, past.per_year)
        stray = ~np.isnan(repaired)
        return Removal.of(
            past.with_values(np.where(stray, repaired, past.values)),
            horizon,
            replaced=Replaced.where("stray", stray, repaired),
            notices=notice_for(past, any_in_row(stray), "outliers_repaired"),
        )


def find_outliers(values: Array, per_year: int) -> Array:
    """Series × period: True where a value stands far from both its neighbours, allowing for the season."""
    return ~np.isnan(repairs(values, per_year))


def repairs(values: Array, per_year: int) -> Array:
    """Series × period: what each outlier should have been, and NaN elsewhere."""
    return np.concatenate([_repairs(values[rows], per_year) for rows in blocks(len(values), _SERIES_PER_BLOCK)])


def _repairs(values: Array, per_year: int) -> Array:
    floor = _FLOOR * quantile(values, 0.75)[:, None]
    # A series that is mostly zeros, or zero at random, has no typical value to stray from.
    floor = np.where((floor > 0) & (patchiness(values, per_year) == 0), floor, np.nan)
    logs = np.log(values / floor + 1).astype(np.float32)
    plain = logs - _season(logs, per_year)
    drift = np.nan_to_num(median(logs - shifted(logs, per_year)))[:, None] / per_year
    up = plain - shifted(carry_forward(plain), 1) - drift
    down = plain - shifted(carry_forward(plain[:, ::-1])[:, ::-1], -1) + drift
    only = np.fmax(up, down)
    at_an_end = np.abs(only) / np.where(np.isnan(up), _AT_THE_START, np.where(only > 0, *_AT_THE_END[per_year]))
    size = np.where(np.isnan(up + down), at_an_end, np.minimum(np.abs(up), np.abs(down)) * (up * down > 0))
    usual = quantile(np.abs(up), 0.6)[:, None]
    # The neighbour of a stray value at an end also seems to jump, and so does a value between two of them.
    foremost = ~(shifted(size, 1) > size) & ~(shifted(size, -1) > size)
    stray = foremost & (size > np.maximum(_SPREADS * usual, _LEAST_JUMP[per_year]))
    series, period = stray.nonzero()
    reach = _NEIGHBOURS[per_year]
    lags = np.arange(-reach, reach + 1)
    around = padded(np.where(stray, np.nan, plain), reach, reach)[series[:, None], period[:, None] + reach + lags]
    expected = (logs - plain)[stray] + mean(around - drift[series] * lags)
    highest = np.fmax.reduce(np.where(stray, np.nan, logs), axis=1)[series] + 0.5
    repaired = np.full(values.shape, np.nan)
    repaired[stray] = np.maximum(np.expm1(np.minimum(expected, highest)), 0) * floor[series, 0]
    return repaired


def _season(logs: Array, year: int) -> Array | float:
    """The median swing of the same season over five years; NaN where it was seen only once."""
    if year == 1:
        return 0.0
    swings = by_cycle(seasonal_swings(logs, year), year)
    years = swings.shape[1]
    first = np.clip(np.arange(years) - 2, 0, max(years - 5, 0))
    nearby = np.moveaxis(swings[:, first[:, None] + np.arange(min(years, 5))], 2, -1)
    count = (~np.isnan(nearby)).sum(axis=-1, keepdims=True)
    # An even count takes "no swing" as a tie-breaker, so that a stray value is never half of the median.
    season = median(np.concatenate([nearby, np.where(count % 2, np.nan, 0)], axis=-1, dtype=np.float32))
    return np.where(count[..., 0] > 1, season, np.nan).reshape(len(logs), -1)[:, : logs.shape[1]]

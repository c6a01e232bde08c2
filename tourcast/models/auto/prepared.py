"""Series made fit for the batched models: repaired, filled, and scaled to about one."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from tourcast.core.arrays import (
    Array,
    by_cycle,
    carry_both_ways,
    centred_mean,
    latest_seen,
    mean,
    median,
    padded,
    ratio,
    seasonal_swings,
    shifted,
    trailing_mean,
)
from tourcast.core.measure import LOG_FLOOR, from_log, to_log
from tourcast.core.parallel import in_blocks
from tourcast.core.zeros import patchiness

FIRST_YEARS = 3
"""The first season is estimated from this many years, so forecasts from origins among them are not real."""
YEARS_MODELLED = {1: 5, 4: 2, 12: 2}
"""How far ahead the members forecast. Beyond that their growth is continued, fading."""
_MOST_LEAN = 0.8
_GROWTH_MEMORY = 12  # the half-life, in years, of a change's weight in the usual growth
_OWN_GROWTH = 0.012  # how far a series' lasting growth tends to lie from its panel's


@dataclass(frozen=True)
class Prepared:
    logs: Array
    """Series × period, with no gaps. It starts with a run-in: the first year's level and season, repeated."""
    seen: Array
    """Where `logs` was observed. Only there do errors count."""
    unit: Array
    floor: Array
    """Added before the logarithm. It shrinks changes, so a growth taken from other series is divided by 1 + this."""
    growth: Array
    """Series × origin: the usual yearly change of `logs`, leaning toward the panel's where it is uncertain."""
    volatility: Array
    """Series × period: the recent mean absolute change of `logs` from a year before."""
    year: int
    origins: Array
    """The lengths of `logs` to forecast from, ascending; the last is all of it."""

    @classmethod
    def of(cls, values: Array, year: int, origins: Array) -> Self:
        origins = origins + year + 1
        logs, seen, unit, floor, volatility, changes = in_blocks(partial(_each_series, year), values)
        return cls(logs, seen, unit, floor, _usual_growth(changes, floor, year, origins), volatility, year, origins)

    @property
    def horizon(self) -> int:
        return YEARS_MODELLED[self.year] * self.year

    def select(self, rows: slice) -> Self:
        return replace(
            self,
            **{name: getattr(self, name)[rows] for name in ("logs", "seen", "unit", "floor", "growth", "volatility")},
        )

    def restored(self, logs: Array) -> Array:
        """Logarithms, with series on the last axis but one, in the data's units."""
        return from_log(logs.astype(np.float64), self.floor) * self.unit


def _each_series(year: int, values: Array) -> tuple[Array, ...]:
    """The fields of `Prepared` that need no other series, and the yearly changes with the largest held in."""
    unit = mean(values)[:, None]
    unit = np.where(unit > 0, unit, 1)
    floor = np.maximum(LOG_FLOOR - np.nanmin(values, axis=1, keepdims=True) / unit, 0)
    floor += 4 * patchiness(values, year)  # more than intervals need, since any curve that is left lowers the sums
    logs = padded(to_log(values / unit, floor).astype(np.float32), before=year + 1)
    changes = logs - shifted(logs, year)
    volatility = carry_both_ways(trailing_mean(np.abs(changes), 6 * year)).astype(np.float32)
    volatility[np.isnan(volatility)] = 0.1
    held = np.clip(changes, -2.5 * volatility, 2.5 * volatility)
    return _filled(logs, year), ~np.isnan(logs), unit, floor, volatility, held


def _usual_growth(changes: Array, floor: Array, year: int, origins: Array) -> Array:
    seen = ~np.isnan(changes)
    age = origins - 1 - np.arange(seen.shape[1])[:, None]
    weights = np.where(age >= 0, 0.5 ** (np.abs(age) / (_GROWTH_MEMORY * year)) / year, 0).astype(np.float32)
    years = seen.astype(np.float32) @ weights
    own = np.nan_to_num(changes) @ weights / (years + 0.5)
    doubt = (np.nan_to_num(np.square(changes)) @ weights / (years + 0.5) - np.square(own)).clip(0) / (years + 0.5)
    known = years > 0
    panel = np.nan_to_num(median(np.where(known, own, np.nan).T))
    lean = np.where(known, doubt / (doubt + _OWN_GROWTH**2), 1) * _MOST_LEAN
    return own + lean * (panel / (1 + floor) - own)


def _filled(logs: Array, year: int) -> Array:
    seen = ~np.isnan(logs)
    first_season = np.zeros_like(logs)
    if year > 1:
        swings = seasonal_swings(logs, year)
        early = by_cycle(np.where(np.cumsum(seen, axis=1) <= FIRST_YEARS * year, swings, np.nan), year)
        first_season = np.tile(np.nan_to_num(mean(early, axis=1)), early.shape[1])[:, : logs.shape[1]]
    started = latest_seen(seen) >= 0
    opening = np.where(np.cumsum(seen, axis=1) <= max(year // 2, 1), logs - first_season, np.nan)
    filled = np.where(started, logs, first_season + mean(opening)[:, None])
    gappy = np.flatnonzero(np.isnan(filled).any(axis=1))
    if gappy.size:
        filled[gappy] = _bridged(filled[gappy], year)
    return filled.astype(np.float32)


def _bridged(logs: Array, year: int) -> Array:
    """Gaps take the usual season, on a straight line between their neighbours; a gap at the end stays level."""
    season = np.zeros_like(logs)
    if year > 1:
        swings = by_cycle(logs - carry_both_ways(centred_mean(logs, year)), year)
        season = np.tile(np.nan_to_num(mean(swings, axis=1)), swings.shape[1])[:, : logs.shape[1]]
    level, seen, periods = logs - season, ~np.isnan(logs), np.arange(logs.shape[1])
    before, after = latest_seen(seen), periods[-1] - latest_seen(seen[:, ::-1])[:, ::-1]
    ended = after > periods[-1]
    start = np.take_along_axis(level, before, 1)
    line = start + (np.take_along_axis(level, np.where(ended, before, after), 1) - start) * ratio(
        periods - before, after - before, otherwise=0
    )
    return np.where(
        seen,
        logs,
        season + np.where(ended, np.take_along_axis(trailing_mean(level, max(year // 3, 1)), before, 1), line),
    )

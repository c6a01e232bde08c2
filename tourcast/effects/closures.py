"""Zeros that are no low demand: before a series opened, in a season that is always closed, and once it has closed."""

from dataclasses import dataclass, replace

import numpy as np

from tourcast.core.arrays import Array, any_in_row, by_cycle, latest_seen
from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.core.zeros import before_opening, patchiness
from tourcast.effects.base import Removal, Replaced
from tourcast.effects.shocks.episodes import pandemic_span

_YEARS_CLOSED = 3  # running, in which a season was zero


class BeforeOpening:
    def remove(self, past: Panel, horizon: int) -> Removal:
        return _left_out(past, horizon, before_opening(past.values, past.per_year), "before_opening", "leading_zeros")


@dataclass(frozen=True)
class ClosedSeasons:
    hidden: bool
    """Whether the model is spared the zeros, which would bend its logarithms."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        year, values = past.timeline.season_length, past.values.copy()
        # Many places were shut through the same months of two years of the pandemic.
        span = pandemic_span(past.timeline)
        pandemic = values[:, max(span.start, 0) : max(span.stop - year, 0)]
        pandemic[pandemic == 0] = np.nan
        seasons = by_cycle(values, year).swapaxes(1, 2)
        latest = np.cumsum(~np.isnan(seasons[..., ::-1]), axis=-1)[..., ::-1] <= _YEARS_CLOSED
        closed = ((latest & (seasons == 0)).sum(axis=-1) >= 2) & ~any_in_row(latest & (seasons > 0))
        closed &= ~closed.all(axis=1, keepdims=True) & (patchiness(past.values, year) == 0)
        if not closed.any():
            return Removal.of(past, horizon)
        closed = closed[:, np.arange(past.n_periods + horizon) % year]
        zeros = closed[:, : past.n_periods] & (past.values == 0) & self.hidden
        usual = past.with_values(np.where(zeros, np.nan, past.values))
        return _shut(Removal.of(usual, horizon), closed[:, past.n_periods :])


@dataclass(frozen=True)
class ClosedMarkets:
    hoped_for: Array
    """The series in a shock that is expected to pass."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        values = past.values
        latest = latest_seen(values > 0)
        zeros = (np.arange(past.n_periods) > latest[:, -1:]) & (values == 0)
        closed = (zeros.sum(axis=1) >= 2) & (latest[:, -1] >= 0) & ~self.hoped_for
        # One that has often been zero for as long is only quiet.
        rows = np.flatnonzero(closed)
        runs = np.where(
            (latest[rows] >= 0) & (values[rows] == 0) & ~zeros[rows], np.arange(past.n_periods) - latest[rows], 0
        )
        patchy = patchiness(values[rows], past.per_year)[:, 0] > 0
        closed[rows] = zeros[rows].sum(axis=1) > np.minimum(
            2 * runs.max(axis=1), np.where(patchy, np.inf, past.per_year - 1)
        )
        removal = _left_out(past, horizon, zeros & closed[:, None], "closed", "market_closed")
        if not closed.any():
            return removal
        may_reopen = closed & (zeros.sum(axis=1) < past.per_year)
        return replace(
            _shut(removal, closed[:, None]), alternative=np.where(may_reopen[:, None], np.ones(horizon), np.nan)
        )


def _left_out(past: Panel, horizon: int, zeros: Array, reason: str, notice: str) -> Removal:
    if not zeros.any():
        return Removal.of(past, horizon)
    values = np.where(zeros, np.nan, past.values)
    replaced, notices = Replaced.where(reason, zeros, values), notice_for(past, any_in_row(zeros), notice)
    return Removal.of(past.with_values(values), horizon, replaced=replaced, notices=notices)


def _shut(removal: Removal, closed: Array) -> Removal:
    """With the forecast at zero in the `closed` periods ahead."""
    factor = np.ones(removal.factor.shape)
    factor[:, removal.usual.n_periods :] = ~closed
    return replace(removal, factor=factor)

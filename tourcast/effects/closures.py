"""Zeros that are no low demand: before a series opened, in a season that is always closed, and once it has closed."""

from dataclasses import dataclass, replace

import numpy as np

from tourcast.core.arrays import Array, any_in_row, by_cycle, latest_seen, mean, run_lengths, trailing_mean
from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.core.zeros import before_opening, patchiness
from tourcast.effects.base import Removal, Replaced
from tourcast.effects.shocks.episodes import pandemic_span
from tourcast.reading.assemble.blank_seasons import has_two_summers

_YEARS_CLOSED = 2  # running, in which a season was zero
_DORMANT = 0.02  # of the best year
_BY_CHANCE = 0.002  # zeros that are less likely than this to be random are a closure


class BeforeOpening:
    def remove(self, past: Panel, horizon: int) -> Removal:
        return _left_out(past, horizon, before_opening(past.values, past.per_year), "before_opening", "leading_zeros")


@dataclass(frozen=True)
class ClosedSeasons:
    hidden: bool
    """Whether the model is spared the zeros, which would bend its logarithms."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        year, zero = past.timeline.season_length, past.values == 0
        if year == 1 or not zero.any():
            return Removal.of(past, horizon)
        # A year of next to nothing is no season. And many places were shut in the same months of 2020 and 2021.
        dormant = past.values <= _DORMANT * np.fmax.reduce(trailing_mean(past.values, year), axis=1, keepdims=True)
        values = np.where(run_lengths(dormant) >= year, np.nan, past.values)
        span, position = pandemic_span(past.timeline), np.arange(past.n_periods)
        telling = (values == 0) & ((position < span.start) | (position >= span.stop - year))
        seasons, telling = (by_cycle(1.0 * each, year).swapaxes(1, 2) for each in (values, telling))
        since_open = np.arange(seasons.shape[-1]) > latest_seen(seasons > 0)[..., -1:]
        years = (since_open & (seasons == 0)).sum(axis=-1)
        winter, is_no_lockdown = _between_summers(past.values, year)
        closed = years >= np.where(winter, 1, _YEARS_CLOSED)
        closed &= any_in_row(since_open & (telling > 0)) | (winter & is_no_lockdown)
        others = np.where(closed[..., None] | np.isnan(seasons), np.nan, seasons == 0)
        by_chance = np.where(patchiness(values, year) > 0, mean(others, axis=(1, 2))[:, None] ** years, 0)
        closed &= ~closed.all(axis=1, keepdims=True) & (by_chance < 5 * _BY_CHANCE)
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
        # One that is often zero, or was for as long before, is only quiet.
        rows = np.flatnonzero(closed)
        count, earlier = zeros[rows].sum(axis=1), np.where(zeros[rows] | (latest[rows] < 0), np.nan, values[rows])
        share = ((earlier == 0).sum(axis=1) + count / 2) / ((~np.isnan(earlier)).sum(axis=1) + count / 2)
        as_before = count <= np.minimum(2 * run_lengths(earlier == 0).max(axis=1, initial=0), past.per_year - 1)
        is_patchy = patchiness(values[rows], past.per_year)[:, 0] > 0
        closed[rows] = np.where(is_patchy, share**count < _BY_CHANCE, ~as_before)
        removal = _left_out(past, horizon, zeros & closed[:, None], "closed", "market_closed")
        if not closed.any():
            return removal
        may_reopen = closed & (zeros.sum(axis=1) < past.per_year)
        return replace(
            _shut(removal, closed[:, None]), alternative=np.where(may_reopen[:, None], np.ones(horizon), np.nan)
        )


def _between_summers(values: Array, year: int) -> tuple[Array, Array]:
    """Series × season: those that were never open, if the others have come round twice. And series × 1: whether the
    figures start just as those seasons end, which a lockdown would not explain."""
    seasons = by_cycle(1.0 * values, year).swapaxes(1, 2)
    was_open = any_in_row(seasons > 0)
    winter = ~was_open & has_two_summers(was_open[..., None] & ~np.isnan(seasons))
    before_first = (np.isnan(values).argmin(axis=1, keepdims=True) - 1) % year
    return winter, np.take_along_axis(winter, before_first, axis=1)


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

"""The width of the ranges for days and weeks, from a model's errors at earlier origins.

An error is the level's, which lasts, plus the period's own, which does not. The level's is measured on sums of four
weeks, so that a month gets the range that months have needed, and the period's own is what days need beyond that. It
is larger on some weekdays, in some seasons and round holidays. All widths are scales of t.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, any_in_row, by_cycle, carry_both_ways, padded, ratio, trailing_mean
from tourcast.core.holiday_dates import near_holidays
from tourcast.core.measure import to_log
from tourcast.core.panel import Panel
from tourcast.core.timeline import DAILY, DAYS_IN_YEAR, WEEK, Timeline
from tourcast.core.zeros import patchiness
from tourcast.uncertainty.replay import DAYS_REPLAYED, ReplayPlan
from tourcast.uncertainty.spread import Spread, lumps_of

_MONTH = 28
_SHARE, _T_AT_SHARE = 0.8, 1.533  # four fifths of t with four degrees of freedom lie within this
_OFFSET = 0.1  # of the recent level
_MEMORY = 1.0  # the half-life, in years, of a replay's weight
_FIRST_YEAR = 0.03  # the weight of a replay that had not yet seen a year, once the forecast has
_TYPICAL = 0.1  # a period's error, for a series with no past to tell
_LEVEL_SHARE = 0.4  # a month's error over a period's, likewise
_PRIOR_MONTHS = 3.0  # of evidence, at which a series' own counts as much as what is typical
_PRIOR_PERIODS = 15  # the same for a kind of day
_FEW_ERRORS = 5  # and for the error of a period, where a series' own soon counts for all
_FIRST_MONTH = (0, 0.5, 1), (0.6, 1.0, 1.05)  # the level's variance through the first month, over that of its mean
_TYPICAL_RISE = 0.25  # of that variance, by the last month replayed
_YEARLY_WANDER = 0.05
_SEASON_UNSEEN = 0.25  # how far the level may be off after half a year, with less than a year of data
_FACTORS, _TYPICAL_CORRELATION = 24, 0.3


@dataclass(frozen=True)
class _Errors:
    """On the measure's scale, with NaN where nothing is known."""

    periods: Array
    """Series × origin × each period of the first month."""
    months: Array
    """Series × origin × month ahead: of the month's sum."""
    weights: Array
    """Series × origin × 1."""
    positions: Array
    """Origin × period: where those of `periods` lie in the past."""
    overlap: float
    """In how many replays' first months a period lies."""

    @classmethod
    def of(cls, past: Panel, plan: ReplayPlan, replays: Array, truth: Array, offset: Array) -> Self:
        """`offset` has a column for each origin, and one for the end of the data."""
        month, origins = _MONTH // past.timeline.frequency.days, np.array(plan.origins, dtype=int)
        shape = (len(origins), past.n_series, plan.horizon // month, month)
        actual, made = (past.measure.unbounded(each.astype(np.float32)).reshape(shape) for each in (truth, replays))
        floor, seen = offset[:, :-1].T[..., None].astype(np.float32), ~np.isnan(actual + made)
        count = seen.sum(axis=-1, dtype=np.float32)
        count[2 * count < month] = np.nan
        months = [np.einsum("...p->...", np.where(seen, each, 0)) / count for each in (actual, made)]
        history = np.cumsum(~np.isnan(past.values), axis=1)
        is_unlike = (history[:, origins - 1] < past.per_year) & (history[:, -1:] >= past.per_year)
        weights = 0.5 ** ((past.n_periods - origins) / past.per_year / _MEMORY) * np.where(is_unlike, _FIRST_YEAR, 1)
        return cls(
            (to_log(actual[:, :, 0], floor) - to_log(made[:, :, 0], floor)).swapaxes(0, 1).copy(),
            np.subtract(*to_log(np.array(months), floor)).swapaxes(0, 1).copy(),
            weights[..., None].astype(np.float32),
            origins[:, None] + np.arange(month),
            max(month / np.diff(origins).min(initial=month), 1),
        )

    def weights_of(self, errors: Array) -> Array:
        return _by_series(self.weights * ~np.isnan(errors))

    def width(self, errors: Array) -> Array:
        """For each series, the scale that holds four fifths of them. NaN if there are none."""
        # Sorting is several times quicker with no NaN in it.
        sizes = np.fmin(padded(np.abs(_by_series(errors)), after=1), np.inf)
        order = sizes.argsort(axis=1)
        held = np.take_along_axis(np.pad(self.weights_of(errors), ((0, 0), (0, 1))), order, 1).cumsum(axis=1)
        at = (held >= _SHARE * held[:, -1:]).argmax(axis=1)
        rows = np.arange(len(sizes))
        return np.nan_to_num(sizes[rows, order[rows, at]], posinf=np.nan) / _T_AT_SHARE

    def size(self, errors: Array) -> Array:
        weights = self.weights_of(errors)
        return ratio((weights * np.abs(np.nan_to_num(_by_series(errors)))).sum(axis=1), weights.sum(axis=1))

    @property
    def count(self) -> Array:
        """For each series, in how many different periods its errors were measured."""
        seen = np.zeros((len(self.periods), self.positions.max(initial=0) + 1), dtype=bool)
        for positions, errors in zip(self.positions, self.periods.swapaxes(0, 1), strict=True):
            seen[:, positions] |= ~np.isnan(errors)
        return seen.sum(axis=1)

    @property
    def evidence(self) -> Array:
        """For each series, how many separate months the errors are worth."""
        weights = self.weights_of(self.months[..., :1])
        return ratio(np.square(weights.sum(axis=1)), np.square(weights).sum(axis=1), otherwise=0) / self.overlap


def calibrate_days(
    past: Panel,
    plan: ReplayPlan,
    replays: Array,
    truth: Array,
    factor: Array,
    doubt: Array,
    alternative: Array | None,
    holidays: tuple[str, ...],
) -> Spread:
    """As `calibrate`."""
    measure, timeline = past.measure, past.timeline.extended(factor.shape[1])
    values, month = measure.unbounded(past.values), _MONTH // timeline.frequency.days
    patchy = patchiness(values, timeline.season_length)
    ends = np.array([*plan.origins, past.n_periods]) - 1
    level = np.nan_to_num(carry_both_ways(trailing_mean(values, past.per_year)[:, ends]))
    offset = (_OFFSET + patchy) * level + 1e-12
    errors = _Errors.of(past, plan, replays, truth, offset)
    evidence, kinds = errors.evidence, _kinds_of_period(errors, timeline, holidays)

    of_period = errors.width(errors.periods / kinds.take(errors.positions, axis=1, mode="clip"))
    # A few errors can be small by chance.
    of_period = _shrunk(of_period, np.square(errors.count), _TYPICAL, _FEW_ERRORS**2) * (
        1 + 1 / np.square(evidence + 1)
    )
    typical = max(_LEVEL_SHARE, 1.5 / np.sqrt(month)) * of_period
    of_month = _shrunk(errors.width(errors.months[..., :1]), evidence, typical, _PRIOR_MONTHS)
    # The variance of a month's sum is the level's and a share of the periods' own.
    own = np.maximum(np.square(of_period) - np.square(of_month), 0) * month / (month - 1)
    first = np.maximum(np.square(of_month) - own / month, 0.1 * np.square(of_month))
    variance = _level_variance(first, errors, past, factor.shape[1])
    lasting = np.sqrt(np.diff(variance, axis=1, prepend=0))
    in_all = np.square(kinds[:, past.n_periods :]) * (own + first)[:, None]
    noise = np.maximum(in_all - first[:, None], 0.25 * own[:, None])
    return Spread(
        surprise=np.sqrt(np.square(lasting) + noise) + 1e-9,
        lasting=lasting,
        doubt=np.array(doubt),
        offset=offset[:, -1:] * np.where(factor > 0, np.maximum(factor, 0.05), 0),
        loadings=_loadings(errors),
        measure=measure,
        alternative=np.full(factor.shape, np.nan) if alternative is None else alternative,
        **lumps_of(
            past.values[:, -past.per_year :], patchy * any_in_row(past.values[:, -past.per_year :] > 0)[:, None]
        ),
    )


def _by_series(values: Array) -> Array:
    return values.reshape(len(values), -1)


def _shrunk(own: Array, evidence: Array, typical: Array | float, prior: float) -> Array:
    return (evidence * np.where(np.isnan(own), typical, own) + prior * typical) / (evidence + prior)


def _kinds_of_period(errors: _Errors, timeline: Timeline, holidays: tuple[str, ...]) -> Array:
    """Series × (past + horizon): how large errors are on such a period, against the series' usual ones."""
    length, positions = timeline.frequency.days, errors.positions.ravel()
    weights = errors.weights_of(errors.periods)
    weights = ratio(weights, weights.max(axis=1, initial=0, keepdims=True), otherwise=0)
    sizes = np.minimum(ratio(np.abs(_by_series(errors.periods)), errors.size(errors.periods)[:, None], otherwise=1), 4)
    sizes = np.nan_to_num(sizes) * weights
    sizes *= ratio(weights.sum(axis=1), sizes.sum(axis=1), otherwise=1)[:, None]
    phase = timeline.ordinals * length % DAYS_IN_YEAR / DAYS_IN_YEAR * 12
    near = by_cycle(1.0 * near_holidays(holidays, timeline.touched(DAILY))[None], length)[0].max(axis=-1)
    # Period × kind: a period is of one nearness to holidays and one weekday, and of the two months that are nearest.
    memberships = [
        (near[:, None] == np.arange(3), 1),
        ((timeline.ordinals * length % WEEK)[:, None] == np.arange(WEEK), 3),
        ((1 - np.abs((phase[:, None] - np.arange(12) + 6) % 12 - 6)).clip(0), 2),
    ]
    found = np.ones((len(sizes), len(timeline)), dtype=np.float32)
    for member, times in memberships:
        member, prior = member.astype(np.float32), times * _PRIOR_PERIODS * errors.overlap / np.sqrt(length)
        held, left = member.take(positions, axis=0, mode="clip"), sizes / found.take(positions, axis=1, mode="clip")
        found *= ((left @ held + prior) / (weights @ held + prior)) @ member.T
    return found


def _level_variance(first: Array, errors: _Errors, past: Panel, horizon: int) -> Array:
    """Series × horizon. `first` is that of the first month's mean. It rises as fast as the replays' later months show,
    and beyond those as a level typically wanders."""
    months = np.arange(1, horizon + 1) * past.timeline.frequency.days / _MONTH
    both = errors.months[..., [0, -1]] + 0 * errors.months[..., [-1, 0]]
    rise = (np.square(ratio(errors.size(both[..., 1:]), errors.size(both[..., :1]))) - 1).clip(0, 6)
    rise, replayed = _shrunk(rise, errors.evidence, _TYPICAL_RISE, 4 * _PRIOR_MONTHS), DAYS_REPLAYED / _MONTH - 0.5
    early = first[:, None] * (
        np.interp(months, *_FIRST_MONTH) + rise[:, None] * np.interp(months, (1, replayed), (0, 1))
    )
    years = (months - replayed).clip(0) * _MONTH / DAYS_IN_YEAR
    later = np.minimum(_YEARLY_WANDER**2, 8 * first)[:, None] * years * np.maximum(years, 1) ** 0.3
    unseen = np.square(np.minimum(_SEASON_UNSEEN, 6 * np.sqrt(first)))[:, None] * np.minimum(2 * years, 1)
    return early + later + unseen * ((~np.isnan(past.values)).sum(axis=1, keepdims=True) < 0.8 * past.per_year)


def _loadings(errors: _Errors) -> Array:
    """The main directions of the errors of periods and of months, in equal parts: their dot products are the
    correlations. Few errors lean on one more factor that all series share."""

    def unit(rows: Array) -> Array:
        return ratio(rows, np.linalg.norm(rows, axis=1, keepdims=True), otherwise=0)

    capped = [
        np.nan_to_num(ratio(_by_series(each), 3 * errors.size(each)[:, None])).clip(-1, 1)
        * np.sqrt(errors.weights_of(each))
        for each in (errors.periods, errors.months[..., :1])
    ]
    rows = unit(np.hstack(list(map(unit, capped))))
    if rows.shape[1] > _FACTORS:
        # Some of the series span the directions that matter, at a small part of the cost of all.
        directions = np.linalg.qr(rows[:: max(len(rows) // (4 * _FACTORS), 1)].T)[0]
        left, sizes, _ = np.linalg.svd(rows @ directions, full_matrices=False)
        rows = (left * sizes)[:, :_FACTORS]
    trust = _shrunk(np.ones(len(rows)), errors.evidence, 0, 1)[:, None]
    return np.hstack([rows * np.sqrt(trust), np.sqrt((1 - trust) * _TYPICAL_CORRELATION)])

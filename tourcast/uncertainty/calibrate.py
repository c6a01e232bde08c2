"""The width of the ranges, from a model's errors at earlier origins and from how much the series moves.

On the measure's scale, the variance of the error `t` years ahead is

    noise² + wander² × (t + start) + (growth × t)² + recovery²

Noise and wander are estimated apart, so that a year gets about the same range from months as from yearly data. All
spreads here are mean absolute errors, which for t with four degrees of freedom is its scale.
"""

from functools import partial

import numpy as np

from tourcast.core.arrays import (
    Array,
    any_in_row,
    by_cycle,
    carry_both_ways,
    latest_seen,
    mean,
    median,
    ratio,
    shifted,
    trailing_mean,
)
from tourcast.core.measure import Measure, to_log
from tourcast.core.panel import Panel
from tourcast.core.parallel import in_blocks
from tourcast.core.zeros import patchiness
from tourcast.models.auto.growth import LongRun, YearlyChanges
from tourcast.uncertainty.replay import ReplayPlan
from tourcast.uncertainty.spread import Spread, lumps_of

_OFFSET = 0.1  # of the recent level
_TYPICAL_NOISE, _TYPICAL_WANDER = 0.08, 0.09  # of a month, and of a year
_WANDER_BY_NOISE = 0.4  # what a series' noise says of its wander, where no years show that
_START = 0.1  # the doubt about the present level, as so many years of wander
_ERROR_MEMORY, _CHANGE_MEMORY = 2, 8  # the half-lives, in years, of a replay's weight and of a yearly change's
_PRIOR_YEARS = 5.0  # of evidence, at which a series' own counts as much as what is expected of it
_LASTING = 0.6  # years ahead, a series keeps this power of its wander against the typical
_YEARS_OWN = 2.0  # over which it passes from the one to the other
_WIDTH = 0.9  # t's scale over the mean absolute error: real errors have lighter tails than t's middle suggests
_NOISE_WIDTH = 0.8  # less again, since noise is measured with that year's wander in it
_GROWTH_DOUBT = 0.8  # a mean absolute error over a standard deviation
_HIDDEN_NOISE = 0.4  # more noise in a series that has not settled, since a shock's gap takes in part of it
_MOST_NOISE, _MOST_WANDER = 0.6, 0.35  # beyond these, the errors were those of a series near zero
_REGULAR = 0.05  # a series that moves less than this is no random count
_LUMPY_YEARS = 8
_FACTORS = 32
_TYPICAL_CORRELATION = 0.3


def calibrate(
    past: Panel, plan: ReplayPlan, replays: Array, truth: Array, factor: Array, doubt: Array, alternative: Array | None
) -> Spread:
    """`past` has the effects taken out, and no values where it was disturbed. `factor` (series × horizon) puts the
    effects back, and `doubt` is the uncertainty of its logarithm."""
    measure, year, horizon = past.measure, past.per_year, factor.shape[1]
    values = measure.unbounded(past.values)
    patchy, level, offset, errors, changes, noise, own, evidence = in_blocks(
        partial(_of_each_series, measure, plan, year),
        values,
        measure.unbounded(past.observed),
        replays.swapaxes(0, 1),
        truth.swapaxes(0, 1),
    )
    long_run = LongRun.of(changes, measure)
    wander = _wander(own, evidence, changes, noise, (~np.isnan(values)).sum(axis=1) <= year + 2 * (year == 1), year)
    if past.estimated is not None:
        noise *= 1 + _HIDDEN_NOISE * past.estimated[:, -3 * year :].mean(axis=1)

    # Whole visitors come by chance, however smooth a short history looks.
    is_count = ~any_in_row(past.values > np.floor(past.values)) & (noise + wander > _REGULAR) & (not measure.is_rate)
    noise = np.fmax(noise, np.where(is_count, 1 / np.sqrt(level + 1), 0))
    noise, wander = np.minimum(noise, _MOST_NOISE), np.minimum(wander, _MOST_WANDER)
    years = np.arange(1, horizon + 1) / year
    steady = long_run.steadiness
    later = wander * (_TYPICAL_WANDER / wander) ** ((1 - _LASTING) * (1 - steady))
    kept = 0.5 ** ((years - 1 / year) / _YEARS_OWN)
    lasting = np.sqrt((np.square(wander)[:, None] * kept + np.square(later)[:, None] * (1 - kept)) / year) * _WIDTH
    # A series that ends early is forecast further ahead than the others.
    behind = (past.n_periods - 1 - latest_seen(~np.isnan(values))[:, -1:]) / year * (doubt[:, -1:] == 0)
    start = wander[:, None] * np.sqrt(_START * (year > 1) + np.minimum(behind, 5))
    surprise = np.hypot(noise[:, None] * _NOISE_WIDTH, lasting)
    return Spread(
        surprise=surprise,
        lasting=lasting,
        doubt=np.sqrt(
            np.square(start)
            + np.square(_GROWTH_DOUBT * long_run.doubt[:, None] * (years - 0.5 * (year > 1)).clip(0))
            + np.square(doubt)
        ),
        offset=offset[:, None] * np.where(factor > 0, np.maximum(factor, 0.05), 0),
        loadings=_loadings(errors),
        measure=measure,
        alternative=np.full(factor.shape, np.nan) if alternative is None else alternative,
        **lumps_of(past.values[:, -_LUMPY_YEARS * max(year, 4) :], patchy),
    )


def _of_each_series(
    measure: Measure, plan: ReplayPlan, year: int, values: Array, observed: Array, replays: Array, truth: Array
) -> tuple[Array, ...]:
    """What a series' own past says, before it leans on the others'. Here series come first in every array."""
    replays, truth = (measure.unbounded(each).swapaxes(0, 1) for each in (replays, truth))
    patchy, usual = patchiness(values, year), mean(values)[:, None]
    level = np.where(patchy > 0, usual, carry_both_ways(trailing_mean(values, max(year, 2))))
    offset = np.nan_to_num((_OFFSET + patchy) * np.maximum(level, 0.05 * usual)) + 1e-12
    at_origins = offset[:, np.array(plan.origins, dtype=int) - 1].T[..., None]
    errors = to_log(truth, at_origins) - to_log(replays, at_origins)
    now, before, floor = (each[:, -4 * year :] for each in (values, shifted(values, year), offset))
    noise = _noise(errors, plan, to_log(now, floor) - to_log(before, floor), year)
    # A level that an effect has set was never in doubt, so only the errors after it tell how the level wanders.
    of_years = _of_years(truth + 0 * plan.outcomes(observed), replays, at_origins, year)
    # The mean of a year's months is nearer the origin than the year's end.
    ahead = np.arange(1, of_years.shape[2] + 1) - (2 / 3 - _START if year > 1 else 0)
    own, evidence = _mean_error(np.abs(of_years) / np.sqrt(ahead), plan, year)
    changes = YearlyChanges(observed, year).before(values.shape[1])
    return patchy, level[:, -1], offset[:, -1], errors.swapaxes(0, 1).astype(np.float32), changes, noise, own, evidence


def _of_years(truth: Array, replays: Array, offset: Array, year: int) -> Array:
    """Origin × series × year ahead: the error of each year's sum, if half of the year is known."""
    pair = np.where(np.isnan(truth + replays), np.nan, [truth, replays])
    years = pair.reshape(*pair.shape[:3], pair.shape[3] // year, year)
    actual, forecast = to_log(mean(years), offset)
    return np.where(2 * (~np.isnan(years[0])).sum(axis=-1) >= year, actual - forecast, np.nan)


def _noise(errors: Array, plan: ReplayPlan, recent: Array, year: int) -> Array:
    """For each series, how far one period lies from its year: in the replays, or else against the year before."""
    if year == 1:
        return np.zeros(len(recent))
    years = by_cycle(recent[:, ::-1], year)
    misses = np.abs(years - mean(years)[..., None]).reshape(len(recent), -1)
    evidence = (~np.isnan(misses)).sum(axis=1) / year
    expected = _shrunk(mean(misses), evidence, _TYPICAL_NOISE * (year / 12) ** 0.25, 0.25)
    by_year = errors.reshape(*errors.shape[:2], -1 if errors.size else 0, year)
    own, evidence = _mean_error(np.abs(by_year - mean(by_year)[..., None]).reshape(errors.shape), plan, year)
    return _shrunk(own * np.sqrt(year / (year - 1)), evidence, expected, 1.0)


def _wander(own: Array, evidence: Array, changes: Array, noise: Array, is_new: Array, year: int) -> Array:
    """For each series, how far its level moves in a year. Its `own` errors lean on the panel's. A series that `is_new`
    has not yet shown its season or its direction."""
    weights = 0.5 ** (np.arange(changes.shape[1])[::-1] / _CHANGE_MEMORY) * ~np.isnan(changes)
    count = weights.sum(axis=1)
    moves = np.abs(changes - np.nan_to_num(median(changes) * count / (count + 1))[:, None])
    moves = ratio((weights * np.nan_to_num(moves)).sum(axis=1), count) * 1.2  # a year's mean moves less than its end
    by_noise = np.hypot(_WANDER_BY_NOISE * noise, _TYPICAL_WANDER / 2) if year > 1 else _TYPICAL_WANDER
    by_noise = np.minimum(by_noise, 3 * noise) if year > 1 else by_noise
    by_noise = np.where(is_new, 2 * _TYPICAL_WANDER, by_noise)
    expected = _shrunk(moves, count, by_noise, _PRIOR_YEARS / 3)
    shared = (evidence * np.log(np.clip(np.nan_to_num(own / expected, nan=1), 0.2, 5))).sum() / (evidence.sum() + 10)
    return _shrunk(own, evidence, expected * np.exp(shared), _PRIOR_YEARS) + 1e-9


def _mean_error(errors: Array, plan: ReplayPlan, year: int) -> tuple[Array, Array]:
    """Each series' mean over origin × series × step, and how many years of evidence that is. Origins overlap."""
    origins, seen = np.array(plan.origins), ~np.isnan(errors)
    weights = (0.5 ** ((origins.max(initial=0) - origins) / year / _ERROR_MEMORY))[:, None, None] * seen
    spacing = np.diff(origins).min() if origins[1:].size else year
    evidence = seen.any(axis=-1).sum(axis=0) * min(spacing / year, 1)
    return ratio((weights * np.nan_to_num(errors)).sum(axis=(0, 2)), weights.sum(axis=(0, 2))), evidence


def _shrunk(own: Array, evidence: Array, expected: Array | float, prior_evidence: float) -> Array:
    return (evidence * np.nan_to_num(own) + prior_evidence * expected) / (evidence + prior_evidence) + 1e-12


def _loadings(errors: Array) -> Array:
    """The series' errors themselves, as unit rows: their dot products are the correlations. Few errors lean
    on a typical correlation, through one more factor that all series share."""
    columns = errors.reshape(len(errors), -1)
    filled = np.flatnonzero(~np.isnan(columns).all(axis=0))
    columns = columns[:, filled[np.unique(np.linspace(0, filled.size - 1, min(_FACTORS, filled.size)).astype(int))]]
    count = (~np.isnan(columns)).sum(axis=1, keepdims=True)
    columns = np.nan_to_num(columns.astype(float))
    trust = count / (count + 8)
    unit = ratio(columns, np.linalg.norm(columns, axis=1, keepdims=True), otherwise=0)
    return np.hstack([unit * np.sqrt(trust), np.sqrt((1 - trust) * _TYPICAL_CORRELATION)])

"""Interval widths, from the errors that the same model made at earlier origins."""

import numpy as np

from tourcast.core.arrays import (
    Array,
    any_in_row,
    carry_both_ways,
    latest_seen,
    mean,
    median,
    ratio,
    shifted,
    softmax,
    trailing_mean,
)
from tourcast.core.measure import to_log
from tourcast.core.panel import Panel
from tourcast.core.zeros import patchiness
from tourcast.uncertainty.spread import Spread

_OFFSET = 0.1  # of the recent level
_GROWTH = np.array([0.1, 0.25, 0.5, 1, 2, 4, 10, 30])
"""The candidates for how much variance a year ahead adds, against the noise of one period."""
_TYPICAL_GROWTH = {1: 8.0, 4: 1.8, 12: 0.8}
_POWER = 1.25  # of the years ahead, in the variance
_PRIOR_YEARS = 4.0  # of errors, at which a series' own count as much as its yearly changes
_TYPICAL_CHANGE = 0.12  # mean absolute yearly change of the log, for a series too short to show its own
_WIDEST = 0.7  # a scale of logarithms: the 95% bound is then 7 times the forecast
_SHARED_NOISE = 0.3  # the part of one period's noise that is an error in the level, and so lasts
_FACTORS = 32
_MEMORY_YEARS = {1: 4, 4: 1.5, 12: 1.5}  # the half-life of an origin's weight
_WIDTH = {1: 1.0, 4: 0.89, 12: 0.87}  # t's scale over the mean absolute error: the best interval score in backtests
_AFTER_A_SHOCK = 1.2  # for four years, demand is less settled than the errors from before it say
_TYPICAL_CORRELATION = 0.3


def calibrate(
    past: Panel,
    origins: tuple[int, ...],
    replays: Array,
    truth: Array,
    factor: Array,
    doubt: Array,
    inside: Array,
) -> Spread:
    """`past` is as the model saw it, and `factor` (series × horizon) is what the pipeline multiplies by."""
    year, horizon = past.per_year, factor.shape[1]
    measure, past = past.measure, past.with_values(past.measure.unbounded(past.values))
    patchy = patchiness(past.values, year)
    level = carry_both_ways(trailing_mean(past.values, max(year, 2)))
    level = np.where(patchy > 0, mean(past.values)[:, None], level)
    offset = (_OFFSET + patchy) * np.maximum(level, 0.05 * mean(past.values)[:, None]) + 1e-12
    at_origins = offset[:, np.array(origins, dtype=int) - 1].T[..., None]
    errors = to_log(measure.unbounded(truth), at_origins) - to_log(measure.unbounded(replays), at_origins)

    # A series that ends early is forecast further ahead than the others.
    steps = past.n_periods - latest_seen(~np.isnan(past.values))[:, -1:] + np.arange(horizon)
    scale, growth = _scales(errors, origins, _yearly_change(past, offset, inside), steps / year, year)
    scale *= np.where(any_in_row(inside[:, -4 * year :]), _AFTER_A_SHOCK, 1)[:, None]
    variance = _added_variance(growth, np.arange(1, horizon + 1) / year)
    covariance = np.minimum.outer(variance, variance) + _SHARED_NOISE + (1 - _SHARED_NOISE) * np.eye(horizon)
    return Spread(
        scale=np.minimum(scale, _WIDEST),
        doubt=doubt,
        offset=offset[:, -1:] * np.maximum(factor, 0.05),
        over_time=covariance / np.sqrt(np.outer(1 + variance, 1 + variance)),
        loadings=_loadings(errors),
        measure=measure,
    )


def _added_variance(growth: Array | float, years: Array) -> Array:
    """Faster than a random walk at first, since the trend is uncertain too; like one after five years."""
    return growth * years * np.minimum(years, 5) ** (_POWER - 1)


def _yearly_change(past: Panel, offset: Array, inside: Array) -> Array:
    """How much each series moves in a year: the width to use where it has too few errors of its own."""
    now = np.where(inside, np.nan, past.values)
    earlier = shifted(now, past.per_year)
    changes = np.abs(to_log(now, offset) - to_log(earlier, offset))
    changes = changes[:, -max(8 * past.per_year, 15) :]
    years = (~np.isnan(changes)).sum(axis=1) / past.per_year
    own = np.nan_to_num(mean(np.minimum(changes, 5 * median(changes)[:, None] + 0.05)))
    return (years * own + 0.5 * _TYPICAL_CHANGE) / (years + 0.5)


def _scales(
    errors: Array, origins: tuple[int, ...], change: Array, years_ahead: Array, year: int
) -> tuple[Array, float]:
    """Each series' error scale at each step, and the panel's growth of variance.

    For every candidate growth, a series' scale is its mean absolute error, shrunk toward what its yearly
    changes suggest. The candidates are then averaged by their likelihood for the series and for the panel.
    """
    recency = 0.5 ** ((max(origins, default=0) - np.array(origins)) / year / _MEMORY_YEARS[year])
    recency = (recency / mean(recency))[:, None, None]
    counts, sums = (~np.isnan(errors) * recency).sum(axis=0), np.nansum(np.abs(errors) * recency, axis=0)
    shapes = np.sqrt(1 + _added_variance(_GROWTH[:, None], np.arange(1, errors.shape[-1] + 1) / year))
    count = counts.sum(axis=1, keepdims=True)
    own = ratio(sums @ (1 / shapes.T), count, otherwise=0) + 1e-9
    # Errors of overlapping origins are far from independent: count the years that they span.
    spacing = np.diff(origins).min() if origins[1:] else year
    evidence = np.minimum(counts[:, :1] * spacing, count) / year
    fit = -(np.log(own) + ratio(counts @ np.log(shapes.T), count, otherwise=0)) * evidence * np.sqrt(year) * 2
    pooled = fit.sum(axis=0) / max(1, np.sqrt(len(fit)), len(fit) / 4)
    pooled -= 0.5 * np.square(np.log(_GROWTH / _TYPICAL_GROWTH[year]))
    weights = softmax(fit + pooled, axis=1)

    prior = change[:, None] / np.sqrt(1 + _GROWTH)
    against_prior = (evidence * np.log(np.clip(own / prior, 0.1, 10))).sum(axis=0) / (evidence.sum() + 10)
    share = evidence / (evidence + _PRIOR_YEARS)
    noise = share * own + (1 - share) * prior * np.exp(against_prior)
    # A scale taken from few errors, or few series, is itself uncertain.
    noise *= _WIDTH[year] * (1 + 0.5 / (evidence + 3)) * (1 + 0.1 / len(own))
    log_scale = (weights * np.log(noise)).sum(axis=1, keepdims=True)
    for growth, weight in zip(_GROWTH, weights.T, strict=True):
        log_scale = log_scale + weight[:, None] * 0.5 * np.log1p(_added_variance(growth, years_ahead))
    return np.exp(log_scale), float(np.exp(weights.mean(axis=0) @ np.log(_GROWTH)))


def _loadings(errors: Array) -> Array:
    """The series' errors themselves, as unit rows: their dot products are the correlations. Few errors lean
    on a typical correlation, through one more factor that all series share."""
    columns = errors.swapaxes(0, 1).reshape(errors.shape[1], -1)
    columns = columns[:, ~np.isnan(columns).all(axis=0)]
    columns = columns[:, np.unique(np.linspace(0, columns.shape[1] - 1, min(_FACTORS, columns.shape[1])).astype(int))]
    count = (~np.isnan(columns)).sum(axis=1, keepdims=True)
    columns = np.nan_to_num(columns)
    trust = count / (count + 8)
    unit = ratio(columns, np.linalg.norm(columns, axis=1, keepdims=True), otherwise=0)
    return np.hstack([unit * np.sqrt(trust), np.sqrt((1 - trust) * _TYPICAL_CORRELATION)])

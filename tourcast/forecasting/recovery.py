"""The course of a recovery: actual demand as a share of the path without the shock."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import carry_forward, latest_seen, mean, ratio
from tourcast.core.panel import Array
from tourcast.forecasting.shocks import Recovery

YEARS_FITTED = 5
"""How long after its window a shock is followed."""

_HALF_LIVES = 2.0 ** np.arange(-2.5, 1.6, 0.25)  # in years
_HALF_LIFE_SPREAD = 0.6  # of its logarithm, round one year
_CEILING_SPREAD = 0.25
_PANEL_SHARE = 0.5
_YEARS_ENOUGH = 1.5
_HEDGE = 0.0
_SLOWNESS = 0.35
_STATED_CEILING_DOUBT = 0.08


@dataclass(frozen=True)
class FittedRecovery:
    course: Array
    """Series × period from the shock's start on."""
    ceiling: Array
    half_life: Array
    ceiling_doubt: Array

    def doubt_after(self, last: int, horizon: int) -> Array:
        """The scale of the log error of the course, after the period `last`: from its speed and its ceiling."""
        ahead, latest = self.course[:, last + 1 : last + 1 + horizon], self.course[:, last, None]
        left = 0.5 ** (np.arange(1, horizon + 1) / self.half_life[:, None])
        gap = np.abs(self.ceiling[:, None] - latest)
        ceiling = self.ceiling_doubt[:, None] * (1 - left)
        return np.minimum(np.hypot(_SLOWNESS * gap * 2 * np.sqrt(left) * (1 - left), ceiling) / (ahead + 0.05), 1)


def fit_recovery(ratios: Array, path: Array, window: int, length: int, year: int, stated: Recovery) -> FittedRecovery:
    """`ratios` (series × period from the shock's start) is actual over `path`; the first `window` of them lie
    inside the shock.

    The ratio closes its gap to a ceiling at a half-life. For each candidate half-life that is a linear model
    of the starting ratio and the ceiling, so the posterior is exact. It is fitted twice: the second time each
    series' prior leans toward the first fit of the whole panel.
    """
    weights = _weights(ratios, path, window, year)
    used = weights > 0
    start = np.where(used.any(axis=1), used.argmax(axis=1), window - 1)[:, None]
    half_lives = np.array([stated.half_life]) if stated.half_life else _HALF_LIVES * year
    left = 0.5 ** (np.maximum(np.arange(ratios.shape[1]) - start, 0) / half_lives[:, None, None])
    prior = -0.5 * np.square(np.log(half_lives / year) / _HALF_LIFE_SPREAD)[:, None]
    expected, spread = (
        np.full(len(ratios), stated.ceiling or 1.0),
        1e-4 if stated.ceiling else _CEILING_SPREAD,
    )

    values = np.nan_to_num(ratios)
    first, ceiling, doubt, evidence = _posterior(values, weights, left, expected, spread)
    chance = _chances(evidence + prior)
    trust = _PANEL_SHARE * (len(ratios) - 1) / (len(ratios) + 2)
    expected += trust * (np.median((chance * ceiling).sum(axis=0)) - expected)
    prior = prior + 2 * trust * evidence.mean(axis=1, keepdims=True)
    first, ceiling, doubt, evidence = _posterior(values, weights, left, expected, spread)
    chance = _chances(evidence + prior)

    curves = ceiling[..., None] + (first - ceiling)[..., None] * left
    past = np.einsum("hs,hst->st", chance, curves)
    settled = np.clip((chance * ceiling).sum(axis=0), 0.02, 5)
    half_life = np.exp(np.log(half_lives) @ chance)
    doubt = np.sqrt((chance * (doubt + np.square(ceiling - settled))).sum(axis=0))

    last = latest_seen(~np.isnan(ratios))[:, -1:]
    past = np.where(np.arange(ratios.shape[1]) < window, np.nan_to_num(carry_forward(ratios), nan=1), past)
    latest = np.take_along_axis(past, np.maximum(last, 0), 1)
    latest = np.where(last < window, _latest_ratio(ratios, path, last, settled, half_life, year), latest)
    since = np.arange(length) - np.maximum(last, 0)
    ahead = settled[:, None] + (latest - settled[:, None]) * 0.5 ** (np.maximum(since, 0) / half_life[:, None])
    if stated.ceiling is None and stated.half_life is None:
        ahead += _HEDGE * (latest - ahead)
    ahead[:, : past.shape[1]] = np.where(since[:, : past.shape[1]] < 0, past, ahead[:, : past.shape[1]])
    return FittedRecovery(
        np.maximum(ahead, 1e-4),
        settled,
        half_life,
        np.maximum(doubt, _STATED_CEILING_DOUBT * bool(stated.ceiling)),
    )


def _weights(ratios: Array, path: Array, window: int, year: int) -> Array:
    """One over the variance of each ratio that is fitted: those after the window, and while they are few, the
    climb out of the trough before them."""
    seen = ~np.isnan(ratios)
    periods = np.arange(ratios.shape[1])
    last = latest_seen(seen)[:, -1:]
    depth = np.nan_to_num(np.abs(ratios - 1))
    in_trough = seen & (depth >= 0.9 * depth[:, :window].max(axis=1, keepdims=True)) & (periods < window)
    start = np.maximum(latest_seen(in_trough)[:, -1:], last + 1 - max(round(_YEARS_ENOUGH * year), 3))
    used = seen & (periods >= np.minimum(start, window))
    # A low season's ratio is noisy, and neighbouring months repeat each other's news.
    size = np.nan_to_num(ratio(path, mean(path)[:, None]))
    wobble = np.abs(np.diff(np.where(used, ratios, np.nan), n=2, axis=1))
    count = (~np.isnan(wobble)).sum(axis=1)
    noise = (np.nansum(wobble, axis=1) / 2 + 0.12 * 3) / (count + 3)
    return used * np.minimum(size, 1.5) / (np.square(np.maximum(noise, 0.02))[:, None] * max(1, year / 3))


def _posterior(values: Array, weights: Array, left: Array, expected: Array, spread: float) -> tuple[Array, ...]:
    """Half-life × series: the starting ratio, the ceiling, its variance, and the log evidence."""
    gap = values - expected[:, None]
    closed = 1 - left
    a = (weights * left * left).sum(axis=-1) + 1e-2
    b = (weights * left * closed).sum(axis=-1)
    d = (weights * closed * closed).sum(axis=-1) + spread**-2
    p, q = (weights * left * gap).sum(axis=-1), (weights * closed * gap).sum(axis=-1)
    determinant = a * d - b * b
    first, ceiling = (d * p - b * q) / determinant, (a * q - b * p) / determinant
    return (
        first + expected,
        ceiling + expected,
        a / determinant,
        0.5 * (first * p + ceiling * q - np.log(determinant)),
    )


def _chances(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max(axis=0))
    return weights / weights.sum(axis=0)


def _latest_ratio(ratios: Array, path: Array, last: Array, ceiling: Array, half_life: Array, year: int) -> Array:
    """The last few ratios, each brought forward along the recovery, so that one odd month does not set it."""
    age = np.maximum(last - np.arange(ratios.shape[1]), 0)
    forward = ceiling[:, None] + (ratios - ceiling[:, None]) * 0.5 ** (age / half_life[:, None])
    weights = np.where(np.isnan(ratios), 0, path * 0.5 ** (age * 12 / year))
    return ratio(np.nansum(weights * forward, axis=1), weights.sum(axis=1), otherwise=1)[:, None]

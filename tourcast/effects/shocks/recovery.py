"""The course of a recovery: actual demand as a share of the path without the shock."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array, carry_forward, latest_seen, mean, ratio, trailing_mean
from tourcast.effects.shocks.recovery_curve import fit_curve
from tourcast.effects.shocks.settings import Recovery

YEARS_FITTED = 5
"""How long after its window a shock is followed."""

_STATED_SPREAD = 0.08  # of a ceiling that is stated
_HEDGE = 0.25  # the weight of a forecast that holds the latest ratio
_HEDGED_NOISE = 0.05  # a course that is cleaner than this is hedged less
_TYPICAL_NOISE = 0.12
_STILL_DOWN = 0.3  # below this share of its path, a series says little about its usual self
_TROUGH, _BOTTOM = 0.6, 0.95  # of the greatest depth
_SPEED_DOUBT = 0.7  # of the gap that is still to close
_WIDEST = 0.7


@dataclass(frozen=True)
class FittedRecovery:
    course: Array
    """Series × period from the shock's start on."""
    inside: Array
    """Series × period seen: the window, and any periods after it in which the series was still down."""
    ceiling: Array
    half_life: Array
    ceiling_spread: Array

    def doubt_after(self, last: int, horizon: int) -> Array:
        """The scale of the log error of the course, after the period `last`: from its speed and its ceiling."""
        ahead, latest = self.course[:, last + 1 : last + 1 + horizon], self.course[:, last, None]
        left = 0.5 ** (np.arange(1, horizon + 1) / self.half_life[:, None])
        speed = _SPEED_DOUBT * np.abs(self.ceiling[:, None] - latest) * np.sqrt(left)
        # Years on, the model has learned the new level from the data, and the ceiling no longer matters.
        ceiling = self.ceiling_spread[:, None] * (last < self.inside.shape[1])
        return np.minimum(np.hypot(speed, ceiling) * (1 - left) / (ahead + 0.05), _WIDEST)


def fit_recovery(
    ratios: Array, path: Array, window: int, length: int, year: int, stated: Recovery, current: Array
) -> FittedRecovery:
    """`ratios` (series × period from the shock's start) is actual over `path`; the first `window` of them lie
    inside the shock. The course is given for `length` periods.

    The past is always fitted freely. What is `stated` shapes only the course ahead, of the series whose recovery
    is still `current`: forcing a slow half-life on a fast climb would inflate the ceiling instead.
    """
    periods = np.arange(ratios.shape[1])
    lingering = (trailing_mean(ratios, max(year // 4, 1)) < _STILL_DOWN) & (periods < window + 2 * year)
    inside = periods < np.maximum(window, latest_seen(lingering)[:, -1:] + 1)
    last = latest_seen(~np.isnan(ratios))[:, -1:]
    depth = np.nan_to_num(np.abs(ratios - 1)) * inside
    trough_end, bottom_end = (
        latest_seen(inside & (depth >= share * depth.max(axis=1, keepdims=True)))[:, -1:]
        for share in (_TROUGH, _BOTTOM)
    )
    # Fit the periods after the shock, and while they are under a year, the climb out of the trough too.
    after = periods >= np.maximum(window, bottom_end + 1)
    used = ~np.isnan(ratios) & (after | (periods >= np.maximum(trough_end, last + 1 - max(year, 3))))
    wobble = np.abs(np.diff(np.where(used, ratios, np.nan), n=2, axis=1)) / 2
    count = (~np.isnan(wobble)).sum(axis=1)
    noise = _TYPICAL_NOISE * (np.fmax(mean(wobble), 0.003) / _TYPICAL_NOISE) ** (count / (count + 2))
    # A low season's ratio is noisy, and neighbouring months repeat each other's news.
    size = np.minimum(np.nan_to_num(ratio(path, mean(path)[:, None])), 1.5)
    weights = used * size / (np.square(noise)[:, None] * max(1, year / 6))
    curve, ceiling, half_life, spread = fit_curve(ratios, weights, year)

    since = np.arange(length) - np.maximum(last, 0)
    latest = np.where(
        np.take_along_axis(inside, np.maximum(last, 0), 1),
        _latest_ratio(ratios, path, last, bottom_end, ceiling, half_life, year),
        np.take_along_axis(curve, last, 1),
    )
    if stated.half_life:
        half_life = np.where(current, stated.half_life, half_life)
    if stated.ceiling:
        ceiling, spread = np.where(current, stated.ceiling, ceiling), np.where(current, _STATED_SPREAD, spread)
    course = ceiling[:, None] + (latest - ceiling[:, None]) * 0.5 ** (np.maximum(since, 0) / half_life[:, None])
    if stated.is_hedged:
        course += _HEDGE * np.minimum(noise / _HEDGED_NOISE, 1)[:, None] * (latest - course)
    past = np.where(inside, np.nan_to_num(carry_forward(ratios), nan=1), curve)
    course[:, : len(periods)] = np.where(periods < last, past, course[:, : len(periods)])
    return FittedRecovery(np.maximum(course, 1e-4), inside | (past < _STILL_DOWN / 2), ceiling, half_life, spread)


def _latest_ratio(
    ratios: Array, path: Array, last: Array, bottom_end: Array, ceiling: Array, half_life: Array, year: int
) -> Array:
    """The last few ratios, each brought forward along the recovery, so that one odd month does not set it."""
    age = np.maximum(last - np.arange(ratios.shape[1]), 0)
    forward = ceiling[:, None] + (ratios - ceiling[:, None]) * 0.5 ** (
        np.minimum(age, last - bottom_end) / half_life[:, None]
    )
    weights = np.where(np.isnan(ratios), 0, path * 0.4 ** (age * 12 / year))
    return ratio(np.nansum(weights * forward, axis=1), weights.sum(axis=1), otherwise=1)[:, None]

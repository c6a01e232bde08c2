"""The model of a series through a shock, fitted by a Kalman filter and smoother (Durbin and Koopman, 2012, ch. 4).

    log value = level + gap + season + noise

The level drifts at the long-run growth and wanders, and can shift for good when a shock starts. The gap is how far
demand is from that level. It is pushed about in proportion to how deep the shock is, and closes at a half-life.
"""

from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array, blocks

_SERIES_PER_BLOCK = 128  # keeps the filter's state in the processor's cache
_VAGUE = 9.0  # the variance of the first level
_OUTLYING = 2.5  # standard deviations, beyond which a value moves the states less the further out it is
_WAVE_WIDTH = 0.8  # how alike neighbouring months' seasons are
_SMOOTH_SHARE = 0.7  # of the season's variance
LEVEL, GAP, SEASON = 0, 1, 2


@dataclass(frozen=True)
class Variances:
    """Period × series, except `season`."""

    level: Array
    gap: Array
    noise: Array
    season: Array
    """For each series: the variance of its seasonal swing."""
    season_change: Array
    """For each series: how much of that is new in each period."""


@dataclass(frozen=True)
class States:
    """Each is half-life × series × period, given all the data."""

    level: Array
    gap: Array
    season: Array
    likelihood: Array
    """Half-life × series, as a logarithm."""
    gap_variance: Array
    """Half-life × series, in the last period."""


def smooth(logs: Array, kept: Array, variances: Variances, year: int) -> States:
    """`logs` is series × period, less the drift. `kept` is half-life × period × series: the share of the gap that
    carries over into each period."""
    # Single precision halves the time. Yearly data needs double, having next to no noise, and is small anyway.
    parts, precision = [], np.float32 if year > 1 else np.float64
    logs, kept = logs.astype(precision), kept.astype(precision)
    for rows in blocks(len(logs), _SERIES_PER_BLOCK):
        own = Variances(
            **{name: np.tile(each[..., rows].astype(precision), len(kept)) for name, each in vars(variances).items()}
        )
        found = _smooth(np.tile(logs[rows].T, len(kept)), np.hstack(list(kept[..., rows])), own, year)
        parts.append([each.T.reshape(len(kept), -1, *each.shape[:-1]) for each in found])
    return States(*(np.concatenate(each, axis=1) for each in zip(*parts, strict=True)))


def _smooth(logs: Array, kept: Array, variances: Variances, year: int) -> tuple[Array, ...]:
    """Arrays end in an axis over series and half-lives."""
    (periods, count), size, seasons = logs.shape, SEASON + year, _season_covariance(year)[..., None].astype(logs.dtype)
    state, covariance = np.zeros((size, count), logs.dtype), np.zeros((size, size, count), logs.dtype)
    covariance[LEVEL, LEVEL] = _VAGUE
    covariance[SEASON:, SEASON:] = seasons * variances.season
    first, season_change = covariance.copy(), seasons * variances.season_change
    gains, surprises, likelihood = np.empty((periods, size, count), logs.dtype), np.empty_like(logs), np.zeros(count)
    seen, logs = ~np.isnan(logs), np.nan_to_num(logs)
    for t in range(periods):
        now = SEASON + t % year
        state[GAP] *= kept[t]
        covariance[GAP] *= kept[t]
        covariance[:, GAP] *= kept[t]
        covariance[LEVEL, LEVEL] += variances.level[t]
        covariance[GAP, GAP] += variances.gap[t]
        covariance[SEASON:, SEASON:] += season_change
        shared = covariance[LEVEL] + covariance[GAP] + covariance[now]
        variance = np.maximum(shared[LEVEL] + shared[GAP] + shared[now], 0) + variances.noise[t]
        error = (logs[t] - state[LEVEL] - state[GAP] - state[now]) * seen[t]
        squared = np.square(error) / variance
        likelihood -= 0.5 * seen[t] * np.log(variance) + 2.5 * np.log1p(squared / 4)  # t with four degrees of freedom
        variance *= np.maximum(squared / _OUTLYING**2, 1)
        gains[t], surprises[t] = shared * (seen[t] / variance), error / variance
        state += gains[t] * error
        covariance -= gains[t] * shared[:, None]

    # Backward: how much the data from each period on pulls on each state. `gains` is reused to hold that.
    pull = np.zeros_like(state)
    for t in reversed(range(periods)):
        pull[[LEVEL, GAP, SEASON + t % year]] += surprises[t] - (gains[t] * pull).sum(axis=0)
        gains[t] = pull
        pull[GAP] *= kept[t]
    pulls, start = gains, np.einsum("ijn,jn->in", first, pull)
    level = start[LEVEL] + np.cumsum(variances.level * pulls[:, LEVEL], axis=0)
    gap = variances.gap * pulls[:, GAP]
    for t in range(1, periods):
        gap[t] += kept[t] * gap[t - 1]
    position = np.arange(periods) % year
    changes = np.einsum("tj,tjn->tn", seasons[position, :, 0], np.cumsum(pulls[:, SEASON:], axis=0))
    season = start[SEASON + position] + variances.season_change * changes
    return level, gap, season, likelihood, covariance[GAP, GAP]


def _season_covariance(year: int) -> Array:
    """Seasons add up to zero over a year, and neighbours are alike."""
    apart = np.subtract.outer(np.arange(year), np.arange(year))
    smooth = np.exp(-2 * np.square(np.sin(np.pi * apart / year) / _WAVE_WIDTH))
    centring = np.eye(year) - 1 / year
    return centring @ (_SMOOTH_SHARE * smooth + (1 - _SMOOTH_SHARE) * np.eye(year)) @ centring

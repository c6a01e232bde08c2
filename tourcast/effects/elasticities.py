"""What drivers do to demand: `log demand = Σ elasticity × log driver + the rest`, with one elasticity for all series.

Fitted one series at a time, an elasticity often has the wrong sign. So the changes of all series are pooled, and the
estimate is shrunk toward the spec's prior by how uncertain it is.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from tourcast.core.arrays import Array, by_cycle, carry_both_ways, has_values, mean, median, ratio, shifted
from tourcast.core.drivers import DriverRole
from tourcast.core.measure import LOG_FLOOR
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.effects.base import Removal
from tourcast.effects.shocks.effect import Shocks

_PRIOR_SPREAD, _VAGUE_SPREAD = 0.4, 1.0  # round an elasticity that is expected, and round zero where none is
_OWN_TREND = 0.02  # how far a series' yearly growth tends to lie from the others', drivers aside
_YEARS_FOR_LONG_CHANGES = 8  # from this much data on, changes span two years, since demand follows with a lag
_LEAST_YEARS = 3
_MOSTLY = 0.9


@dataclass(frozen=True)
class Elasticities:
    future: Mapping[str, Array]
    """Series × horizon, for each driver to use."""
    shocks: Shocks
    """Their periods say nothing of ordinary times."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        if not self.future:
            return Removal.of(past, horizon)
        now, year, roles = past.n_periods, past.per_year, [past.role(name) for name in self.future]
        logs = np.array([_on_scale(past.drivers[name], ahead) for name, ahead in self.future.items()])
        shaken = np.zeros(past.values.shape, dtype=bool)
        for episode in self.shocks.episodes(past):
            shaken[episode.series, max(episode.first - year // 6, 0) : max(episode.hope_ends, episode.stop) + year] = (
                True
            )
        values, spreads = _estimates(past, shaken, logs[..., :now], roles)
        usual = np.array(
            [_usual_change(own[:, :now], shaken, role, year) for own, role in zip(logs, roles, strict=True)]
        )
        filled = carry_both_ways(logs)
        moves = np.nan_to_num(filled - mean(filled[..., max(now - year, 0) : now])[..., None])
        parts = values[:, None, None] * moves
        # A series without a driver is given its usual drift, so that what is left of its growth is like the others'.
        drift = (values * usual) @ ~has_values(logs)
        factor = np.exp(parts.sum(axis=0) + drift[:, None] * (np.arange(now + horizon) - now) / year)
        removal = Removal.of(past, horizon, factor)
        surprises = (
            moves[..., now:] - usual[:, None, None] * has_values(logs)[..., None] * np.arange(1, horizon + 1) / year
        )
        found = [
            {
                "driver": name,
                "value": value,
                "spread": spread,
                "prior": role.elasticity,
                "is_stated": role.is_stated,
                "series": has_values(own),
            }
            for name, role, value, spread, own in zip(self.future, roles, values, spreads, logs, strict=True)
        ]
        explained = 0.0 if any(role.deflates for role in roles) and past.measure.per else float(values @ usual)
        return replace(
            removal,
            usual=replace(removal.usual, measure=replace(past.measure, explained_growth=explained)),
            doubt=np.sqrt(np.square(spreads[:, None, None] * surprises).sum(axis=0)),
            parts={f"driver.{name}": part for name, part in zip(self.future, parts, strict=True)},
            details={"elasticities": found},
            notices=tuple(
                Notice.of("elasticity_sign", name=each["driver"], value=each["value"], prior=each["prior"])
                for each in found
                if each["prior"] and each["prior"] * each["value"] < 0
            ),
        )


def _estimates(past: Panel, shaken: Array, logs: Array, roles: list[DriverRole]) -> tuple[Array, Array]:
    """The posterior mean and spread of each elasticity."""
    values = np.array([role.elasticity or 0.0 for role in roles])
    free, spreads = np.array([not role.is_stated for role in roles]), np.zeros(len(roles))
    if not free.any():
        return values, spreads
    year, demand = (
        past.per_year,
        np.log(np.where((past.values > 0) & ~shaken, past.measure.unbounded(past.values), np.nan)),
    )
    lag = year * (1 + (past.n_periods >= _YEARS_FOR_LONG_CHANGES * year))
    changes = logs - shifted(logs, lag)
    # Against the prior, so that what the data cannot tell stays as it was expected.
    left = demand - shifted(demand, lag) - np.tensordot(values, np.nan_to_num(changes), 1)
    left[np.isnan(changes).all(axis=0)] = np.nan
    precision, moments = _pooled(left, np.nan_to_num(changes[free]), year, lag // year)
    prior = np.array([_VAGUE_SPREAD if role.elasticity is None else _PRIOR_SPREAD for role in roles])[free]
    covariance = np.linalg.inv(precision + np.diag(prior**-2.0))
    values[free] += covariance @ moments
    spreads[free] = np.sqrt(np.diag(covariance))
    return values, spreads


def _usual_change(logs: Array, shaken: Array, role: DriverRole, year: int) -> float:
    """The yearly change of a driver in ordinary times, in the typical series; zero if it has seen none."""
    calm = np.where(shaken, np.nan, logs)
    return float(np.nan_to_num(mean(np.append(role.earlier_changes, median((calm - shifted(calm, year)).T)))))


def _on_scale(past: Array, future: Array) -> Array:
    """The logarithm. A flag or a temperature has none, and is taken in units of its own spread."""
    values, seen = np.hstack([past, future]), past[~np.isnan(past)]
    if seen.size and ((seen < 0).any() or (seen > 0).mean() < _MOSTLY):
        return values / (np.ptp(seen) or 1.0)
    return np.log(np.maximum(values, LOG_FLOOR * mean(past)[:, None] * (past == 0).any(axis=1, keepdims=True)) + 1e-300)


def _pooled(target: Array, design: Array, year: int, span: int) -> tuple[Array, Array]:
    """A robust regression of `target` (series × period) on `design` (driver × series × period), with a trend for
    each series. Gives the precision of its coefficients, and that times their estimate."""
    count, seen = len(design), ~np.isnan(target)
    years = (by_cycle(1.0 * seen, year) > 0).any(axis=(0, 2)).sum()
    if years < _LEAST_YEARS:
        return np.zeros((count, count)), np.zeros(count)
    columns, residual = np.concatenate([design, np.nan_to_num(target)[None]]), target - median(target.ravel())
    for _ in range(4):
        noise = np.fmax(1.5 * median(np.abs(residual)), 0.002)[:, None]
        weights = seen / np.square(np.fmax(noise, np.abs(residual) / 2))
        # The periods of a year, and the years that a change spans, repeat each other's news.
        evidence = weights.sum(axis=1) / (year * span)
        own = np.nan_to_num(ratio((weights * columns).sum(axis=-1), weights.sum(axis=1)))
        pull = evidence / (evidence + (_OWN_TREND * span) ** -2)
        shared = (own * pull).sum(axis=1, keepdims=True) / pull.sum()
        centred = columns - (shared + (1 - np.sqrt(1 - pull)) * (own - shared))[..., None]
        gram = np.einsum("ist,jst->ij", centred * weights, centred)
        estimate = np.linalg.solve(gram[:-1, :-1] + 1e-6 * np.eye(count), gram[:-1, -1])
        residual = np.where(seen, centred[-1] - np.tensordot(estimate, centred[:-1], 1), np.nan)
    # All markets miss together in a bad year, and each misses for years on end, so the variance is taken both ways.
    scores = centred[:-1] * weights * np.nan_to_num(residual)
    by_year, by_series = np.nansum(by_cycle(scores.sum(axis=1), year), axis=-1), scores.sum(axis=2)
    middle = (span * by_year @ by_year.T + by_series @ by_series.T) * years / max(years - count - 1, 0.5) + gram[
        :-1, :-1
    ]
    precision = gram[:-1, :-1] @ np.linalg.solve(middle + 1e-6 * np.eye(count), gram[:-1, :-1])
    return precision, precision @ estimate

"""What drivers do to demand: `log demand = Σ elasticity × log driver + the rest`, with one elasticity for all series.

Fitted one series at a time, an elasticity often has the wrong sign. So the changes of all series are pooled, and the
estimate is shrunk toward the spec's prior by how uncertain it is.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from tourcast.core.arrays import Array, by_cycle, carry_both_ways, has_values, mean, median, quantile, ratio, shifted
from tourcast.core.drivers import DriverRole
from tourcast.core.measure import LOG_FLOOR
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.effects.base import Removal
from tourcast.effects.drivers import within_the_fall
from tourcast.effects.shocks.effect import Shocks

_PRIOR_SPREAD, _VAGUE_SPREAD = 0.4, 1.0  # round an elasticity that is expected, and round zero where none is
_OWN_TREND = 0.02  # how far a series' yearly growth tends to lie from the others', drivers aside
_YEARS_FOR_LONG_CHANGES = 8  # from this much data on, changes span two years, since demand follows with a lag
_LEAST_YEARS = 3
_YEARS_OF_HABIT = 10
_UNTAUGHT = 0.9  # an estimate that keeps this much of its prior's spread has learnt nothing from the data


@dataclass(frozen=True)
class DriverPath:
    baseline: Array
    """Series × (past + horizon), with its gaps bridged."""
    future: Array
    """Series × horizon: the baseline's, as an adjustment or a what-if has changed it."""

    @property
    def line(self) -> Array:
        return np.hstack([self.baseline[:, : -self.future.shape[1]], self.future])

    def on_scale(self) -> tuple[Array, Array]:
        """The logarithm of the baseline, and what the changes add to that after the data. A flag or a temperature has
        no logarithm, and is taken in units of its own range."""
        baseline, ahead = self.baseline, slice(-self.future.shape[1], None)
        seen = baseline[~np.isnan(baseline)]
        if (seen < 0).any() or ((seen == 0).any() and np.unique(seen).size <= 2):
            unit = np.ptp(seen) or 1.0
            return baseline / unit, np.nan_to_num(self.future - baseline[:, ahead]) / unit
        # Zero, such as a month with no flights, counts as half of the least that the series has had.
        past = baseline[:, : ahead.start]
        floor = quantile(np.where(past > 0, past, np.nan), 0)[:, None] / 2
        baseline = np.where(baseline == 0, floor, baseline)
        change = np.where(self.future == self.baseline[:, ahead], 1, self.future / baseline[:, ahead])
        return np.log(baseline), np.nan_to_num(np.log(np.maximum(change, LOG_FLOOR)))


@dataclass(frozen=True)
class Elasticities:
    drivers: Mapping[str, DriverPath]
    shocks: Shocks
    """Their periods say nothing of ordinary times."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        if not self.drivers:
            return Removal.of(past, horizon)
        now, year, roles = past.n_periods, past.per_year, [past.role(name) for name in self.drivers]
        logs, changes = map(np.array, zip(*(path.on_scale() for path in self.drivers.values()), strict=True))
        shaken = np.zeros(logs.shape[1:], dtype=bool)
        for episode in (episodes := self.shocks.episodes(past)):
            first, stop = max(episode.first - year // 6, 0), max(episode.hope_ends, episode.stop) + year
            shaken[episode.series, first:stop] = True
        given = np.where(np.isnan([past.drivers[name] for name in self.drivers]), np.nan, logs[..., :now])
        values, spreads = _estimates(past, shaken[:, :now], given, roles)
        calm = np.where(shaken, np.nan, logs)
        yearly = calm - shifted(calm, year)
        usual = np.array([_usual_change(own, role, past) for own, role in zip(yearly, roles, strict=True)])
        excess = _own_excess(yearly[..., :now], usual[:, None], year)
        # Where a driver has no figures it moves as it usually does, so that the growth left over is alike throughout.
        drift = usual[:, None, None] * np.arange(now + horizon) / year
        unusual = np.nan_to_num(carry_both_ways(logs - drift))
        parts = values[:, None, None] * (unusual + drift)
        parts = np.array(
            [within_the_fall(part, past, name, episodes) for part, name in zip(parts, self.drivers, strict=True)]
        )
        parts += values[:, None, None] * np.pad(changes, ((0, 0), (0, 0), (now, 0)))
        parts -= mean(parts[..., max(now - year, 0) : now])[..., None]
        removal = Removal.of(past, horizon, np.exp(parts.sum(axis=0)))
        # An elasticity matters to the range as far as the driver leaves the course and the seasons of its last year.
        surprises = unusual[..., now:] + changes - unusual[..., np.maximum(now - year + np.arange(horizon) % year, 0)]
        untaught = np.array([role.elasticity is None for role in roles]) & (spreads > _UNTAUGHT * _VAGUE_SPREAD)
        found = [
            {
                "driver": name,
                "value": value,
                "spread": spread,
                "prior": role.elasticity,
                "is_stated": role.is_stated,
                "series": has_values(own),
                "own_growth": value * faster * (not role.deflates),
            }
            for name, role, value, spread, own, faster in zip(
                self.drivers, roles, values, spreads, logs, excess, strict=True
            )
        ]
        explained = float((values * usual) @ [not role.deflates for role in roles])
        return replace(
            removal,
            usual=replace(removal.usual, measure=replace(past.measure, explained_growth=explained)),
            doubt=np.sqrt(np.square((spreads * ~untaught)[:, None, None] * surprises).sum(axis=0)),
            parts={
                f"driver.{name}": part * each["series"][:, None]
                for name, part, each in zip(self.drivers, parts, found, strict=True)
            },
            details={"elasticities": found},
            notices=tuple(
                Notice.of("elasticity_sign", name=each["driver"], value=each["value"], prior=each["prior"])
                for each in found
                if each["prior"] and each["prior"] * each["value"] < 0
            )
            + tuple(Notice.of("elasticity_unknown", name=name) for name in compress(self.drivers, untaught)),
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


def _usual_change(yearly: Array, role: DriverRole, past: Panel) -> float:
    """The yearly change of a driver in ordinary times, in the typical series. A short past is eked out with its
    future. Zero if it has seen no such times."""
    changes = np.append(role.earlier_changes, median(yearly.T))
    before = changes[: len(role.earlier_changes) + past.n_periods]
    is_enough = np.count_nonzero(~np.isnan(before)) >= _LEAST_YEARS * past.per_year
    return float(np.nan_to_num(mean(before if is_enough else changes)))


def _own_excess(yearly: Array, usual: Array, year: int) -> Array:
    """Driver × series: how much faster than `usual` it has lately grown, as far as that is more than noise."""
    changes = yearly[..., -_YEARS_OF_HABIT * year :]
    years, own = (~np.isnan(changes)).sum(axis=-1) / year, mean(changes)
    noise = ratio(mean(np.square(changes - own[..., None])), np.maximum(years - 1, 0))
    return np.nan_to_num((own - usual) / (1 + noise / _OWN_TREND**2))


def own_driver_growth(removal: Removal) -> Array | float:
    """For each series, the yearly growth that its drivers usually give it, beyond what they give the typical one."""
    return sum(each["own_growth"] for each in removal.details.get("elasticities", ()))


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

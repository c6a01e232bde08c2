"""What holidays and events do to a series: as stated, or learned from how they move between years."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, median, ratio, shifted, softmax, trailing_mean
from tourcast.core.calendars import LEAP_DAY, days_per_period, years_known
from tourcast.core.measure import floored_log
from tourcast.core.panel import Panel
from tourcast.core.parallel import in_blocks
from tourcast.core.timeline import YEARLY, Timeline
from tourcast.effects.base import Removal
from tourcast.models.calendar import Calendar

_LARGEST = 3  # whole effect on the logarithm: twenty times up or down
_MOST_MULTIPLE = 2.0
_LEAST_NOISE = 0.001
_EVIDENCE = 0.5  # each odd period shows in two changes on a year before
_PRIOR_SERIES = 3  # for how many series the prior chances count, against what the panel shows
_ROUNDS = 4
_YEARS_TRIED = 15  # of data in which a feast that the spec does not name is looked for

# Priors for a column's whole effect on the logarithm: mixtures of normals, as rows of chance, mean and spread.
_NAMED = np.array([[0.95, 0, 0.35], [0.05, 0, 2]])
_MAYBE = np.array(
    [
        [0.8, 0, 0],
        [0.05, 0.06, 0.04],
        [0.05, -0.06, 0.04],
        [0.04, 0.2, 0.12],
        [0.04, -0.2, 0.12],
        [0.015, 0, 0.6],
        [0.005, 0, 2],
    ]
)
_LEAP_DAY = np.array([[0.15, 0, 0], [0.85, 1, 0]])


@dataclass(frozen=True)
class StatedEvents:
    calendar: Calendar

    def remove(self, past: Panel, horizon: int) -> Removal:
        return Removal.of(past, horizon, self.calendar.stated_effects(past, horizon) if self.calendar.events else None)


@dataclass(frozen=True)
class LearnedCalendar:
    columns: Mapping[str, Array]
    """Series × (past + horizon), for each holiday or event that the spec names."""
    feasts: tuple[str, ...] = ()
    """Those to try as well, and to keep only for the series that show them."""

    def select(self, rows: Array) -> Self:
        return replace(self, columns={name: days[rows] for name, days in self.columns.items()})

    def remove(self, past: Panel, horizon: int) -> Removal:
        timeline = past.timeline.extended(horizon)
        columns = {name: days[:1] if (days == days[:1]).all() else days for name, days in self.columns.items()}
        tried = [name for name in self.feasts if name not in columns and timeline.frequency != YEARLY]
        columns |= {
            name: _feast(name, timeline)[None] for name in tried if name != LEAP_DAY or not past.measure.is_rate
        }
        if not columns:
            return Removal.of(past, horizon)
        priors = [_NAMED if name in self.columns else _LEAP_DAY if name == LEAP_DAY else _MAYBE for name in columns]
        first = 0 if self.columns else max(past.n_periods - _YEARS_TRIED * past.per_year, 0)
        recent = [days[:, first:] for days in columns.values()]
        effects = _effects(past.values[:, first:], recent, priors, timeline.season_length)
        factor = np.exp(sum(effect[:, None] * days for effect, days in zip(effects, columns.values(), strict=True)))
        shown = {
            name: np.expm1(effect)
            for (name, days), effect in zip(columns.items(), effects, strict=True)
            if name in self.columns or (name != LEAP_DAY and np.abs(effect).max() * days.max() > 0.02)
        }
        removal = Removal.of(past, horizon, factor, details={"calendar_effects": shown})
        return replace(removal, factor=np.minimum(factor, _MOST_MULTIPLE), added=_beyond_multiples(past, factor))


def _beyond_multiples(past: Panel, factor: Array) -> Array | None:
    """Series × (past + horizon). A feast that dwarfs its month, as the Hajj does, brings its own visitors wherever
    it falls. Beyond a doubling they are added, in the numbers of recent years, and do not multiply a busier month."""
    beyond, now = np.log(np.maximum(factor / _MOST_MULTIPLE, 1)), past.n_periods
    if not beyond.any():
        return None
    weights = 0.5 ** (np.arange(now)[::-1] / past.per_year) * ~np.isnan(past.values)
    visitors = np.nan_to_num(past.values) * -np.expm1(-beyond[:, :now])
    recent = ratio((weights * visitors).sum(axis=1), (weights * beyond[:, :now]).sum(axis=1), otherwise=0)
    return np.hstack([visitors, recent[:, None] * beyond[:, now:]])


def _feast(name: str, timeline: Timeline) -> Array:
    if name == LEAP_DAY:
        days, year = timeline.days, timeline.season_length
        return np.log(days / timeline.between(year, 2 * year).days[timeline.seasons])  # against a year with no leap day
    known = years_known(name)
    inside = known.start <= timeline.calendar_years.start and timeline.calendar_years.stop <= known.stop
    return days_per_period(name, timeline) if inside else np.zeros(len(timeline))


def _effects(values: Array, columns: list[Array], priors: list[Array], year: int) -> Array:
    """Column × series: the change in the logarithm for each day of a holiday, or while an event lasts.

    A robust Bayesian regression, on changes from a year before less their local trend, so that level, trend and fixed
    season all drop out. A column has one row, or one for each series.
    """
    target = in_blocks(lambda block: _surprise(floored_log(block), year).astype(np.float32), values)
    seen = ~np.isnan(target)
    target[~seen] = 0
    past = [days[:, : values.shape[1]] for days in columns]
    sizes = np.array([max(days.max(), 1) for days in past])[:, None]
    design = [
        np.nan_to_num(_surprise(days / size, year)).astype(np.float32) for days, size in zip(past, sizes, strict=True)
    ]
    effects, residual = np.zeros((len(columns), len(values))), target
    for robust in (False, True, True):  # a large effect looks like a stray value until it has been fitted once
        noise = np.nan_to_num(1.5 * median(np.where(seen, np.abs(residual), np.nan)))[:, None] + _LEAST_NOISE
        scale = np.maximum(noise.astype(np.float32), np.abs(residual) * np.float32(robust / 2))
        weights = seen * np.float32(_EVIDENCE) / np.square(scale)
        moments = _row_sums(weights * target, design)
        gram = _row_sums(weights, [one * other for one in design for other in design]).reshape(-1, *moments.shape)
        effects = _posterior_means(gram, moments, priors)
        residual = target - sum(
            effect[:, None].astype(np.float32) * one for effect, one in zip(effects, design, strict=True)
        )
    return np.clip(effects, -_LARGEST, _LARGEST) / sizes


def _row_sums(weights: Array, columns: list[Array]) -> Array:
    """Column × series."""
    if all(len(column) == 1 for column in columns):
        return np.vstack(columns).astype(float) @ weights.T
    return np.array([(weights * column).sum(axis=1, dtype=float) for column in columns])


def _posterior_means(gram: Array, moments: Array, priors: list[Array]) -> Array:
    """One column at a time, given the others (Carbonetto and Stephens, 2012). What most series show of a feast
    becomes the prior of the rest."""
    ridge = np.diag([1 / (prior[:, 0] @ np.square(prior[:, 1:]).sum(axis=1)) for prior in priors])
    effects = np.linalg.solve(gram.transpose(2, 0, 1) + ridge, moments.T[..., None])[..., 0].T
    chances = [prior[:, :1] for prior in priors]
    for _ in range(_ROUNDS):
        for at, prior in enumerate(priors):
            precision, centre, variance = gram[at, at], prior[:, 1:2], np.square(prior[:, 2:])
            moment = moments[at] - (gram[at] * effects).sum(axis=0) + precision * effects[at]
            left, widening = moment - precision * centre, 1 + precision * variance
            evidence = centre * (moment + left) / 2 + (np.square(left) * variance / widening - np.log(widening)) / 2
            posterior = softmax(np.log(chances[at]) + evidence, axis=0)
            effects[at] = (posterior * (centre + left * variance / widening)).sum(axis=0)
            others = posterior.sum(axis=1, keepdims=True) - posterior
            chances[at] = np.maximum(others, 0) + _PRIOR_SERIES * prior[:, :1]
    return effects


def _surprise(values: Array, per_year: int) -> Array:
    change = values - shifted(values, per_year)
    reach = max(per_year // 2, 2)
    around = trailing_mean(np.concatenate([change, np.full((*change.shape[:-1], reach), np.nan)], -1), 2 * reach + 1)
    return change - around[..., reach:]

"""The past as one robust value a week, for questions about the level: has it stepped, and does its growth last?

Weeks are few enough to weigh several accounts of each series against each other by their likelihood.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from tourcast.core.arrays import Array, has_values, mean, median, padded
from tourcast.core.holiday_dates import Holiday
from tourcast.core.measure import floored_log
from tourcast.core.timeline import DAILY, DAYS_IN_YEAR, WEEK, Timeline
from tourcast.core.zeros import patchiness
from tourcast.models.calendar import Calendar
from tourcast.models.days.covariance import seasonal
from tourcast.models.days.groups import groups_of
from tourcast.models.days.prior import PRIOR
from tourcast.models.days.scope import first_fitted, holidays_tried

_NOISE = 0.02  # of a week, on the scale of the prior's other spreads
_HOLIDAY, _HOLIDAY_NOISE = 0.2, 0.1  # of a week that is all holiday
_FEAST_SHOWN, _CLEAR = 0.2, 5  # the least effect on the logarithm, and in standard errors
_ANY_LEVEL, _ANY_SLOPE = 1.0, 0.15
_LEAST_SCALE = 0.1  # of the prior's, so that rounding in a series with no noise is no evidence
_STRETCH, _FEWEST_WEEKS = 8, 8


class Account(NamedTuple):
    """What the prior's spreads are multiplied by, for one kind of series."""

    wander: float
    bend: float
    """Of the changes in growth."""
    detail: float
    """Of the season's fine detail."""


@dataclass(frozen=True)
class Whitened:
    """Some series under one account, as surprises: independent, and all of one size if the account is right."""

    inverse: Array
    """The inverse of the covariance's Cholesky factor. It turns a course over the weeks into surprises."""
    surprises: Array
    """Series × week."""
    counts: Array
    """For each series, how many of the weeks it has."""

    def scales(self, surprises: Array) -> Array:
        """For each series, the size of these surprises."""
        return np.sqrt(np.square(surprises).sum(axis=1) / self.counts + _LEAST_SCALE**2)

    def misfit(self, surprises: Array) -> Array:
        """For each series, minus twice the logarithm of the likelihood, at the scale that suits it best."""
        return 2 * self.counts * (np.log(self.scales(surprises)) - np.log(np.diagonal(self.inverse)).mean())

    def slopes(self, known: Array) -> Array:
        """Each series' straight line, as a yearly change."""
        return _ANY_SLOPE**2 * self.surprises @ (self.inverse @ _years(known))


@dataclass(frozen=True)
class Weeks:
    periods: Array
    """Series × week × its days, or its one value: logarithms, less the usual weekday. The last week ends the data."""
    logs: Array
    """Series × week: their medians, which a stray day does not move."""
    calendar: Array
    """Week × week: the covariance that holidays add."""
    feasts: Mapping[str, Array]
    """For each moving feast that is only tried, the share of each week that it takes."""

    @classmethod
    def of(cls, values: Array, timeline: Timeline, calendar: Calendar, columns: Mapping[str, Array]) -> Self:
        """`columns` has the events that the model learns, which are left out here. So is a series whose zeros come
        and go at random, since a week of it says little."""
        per_week, now = WEEK // timeline.frequency.days, len(timeline)
        count = max((now - first_fitted(values, timeline)) // per_week, 1) if has_values(values).any() else 1
        logs = floored_log(values[:, -count * per_week :]).astype(np.float32)
        logs[patchiness(values, timeline.season_length)[:, 0] > 0] = np.nan
        for name in columns.keys() - calendar.holidays:
            logs[columns[name][:, :now][:, -logs.shape[1] :] > 0] = np.nan
        periods = padded(logs, before=max(per_week - now, 0)).reshape(len(values), count, per_week)
        weekdays = mean(periods, axis=1)
        periods -= np.nan_to_num(weekdays - mean(weekdays)[:, None])[:, None]
        days = timeline.between(timeline.stop - count * per_week, timeline.stop).touched(DAILY)
        holidays = holidays_tried(calendar.holidays, calendar.feasts, days, PRIOR)
        feasts = {each.name: _shares(each, np.arange(each.length), days) for each in holidays if holidays[each] < 1}
        return cls(periods, median(periods).astype(float), _of_holidays(holidays, days), feasts)

    def without(self, hidden: Array | None) -> Self:
        """Less the weeks that end in a period of the mask `hidden`, which is series × past."""
        if hidden is None:
            return self
        return replace(self, logs=np.where(hidden[:, self.ends(hidden.shape[1])], np.nan, self.logs))

    def ends(self, now: int) -> Array:
        """The position of each week's last period, in data of the length `now`."""
        return now - 1 - self.periods.shape[2] * np.arange(self.logs.shape[1])[::-1]

    def groups(self) -> Iterator[tuple[Array, Array]]:
        """The series that have about the same weeks, and those weeks."""
        seen = ~np.isnan(self.logs)
        present = np.flatnonzero(seen.sum(axis=1) >= _FEWEST_WEEKS)
        for group in groups_of(seen[present], _STRETCH) if present.size else ():
            yield present[group], np.flatnonzero(seen[present[group]].any(axis=0))

    def feasts_shown(self) -> tuple[str, ...]:
        """Those that move some series by far more than a feast that is only tried is allowed to. That takes two
        occasions, since one may be the season."""
        shown = set()
        for rows, known in self.groups():
            fit = self.whitened(rows, known, Account(1, 1, 2))
            for name, shares in self.feasts.items():
                shape = _HOLIDAY * fit.inverse @ shares[known]
                effects, doubt = np.abs(_HOLIDAY * fit.surprises @ shape), _HOLIDAY * np.sqrt(1 - shape @ shape)
                is_clear = effects > np.maximum(_FEAST_SHOWN, _CLEAR * doubt * fit.scales(fit.surprises))
                if is_clear.any() and np.count_nonzero(np.diff(shares[known] > 0)) > 2:
                    shown.add(name)
        return tuple(sorted(shown))

    def whitened(self, rows: Array, known: Array, account: Account) -> Whitened:
        """A series' own gaps take the values that surprise least."""
        from scipy.linalg import cholesky, lapack

        kernel, line = _by_weeks_apart(account, self.logs.shape[1]), _ANY_SLOPE * _years(known)
        covariance = kernel[np.abs(known[:, None] - known)] + self.calendar[np.ix_(known, known)] + np.outer(line, line)
        inverse = lapack.dtrtri(cholesky(covariance, lower=True, check_finite=False), lower=True)[0]
        logs = self.logs[np.ix_(rows, known)]
        logs, gaps = logs - mean(logs)[:, None], np.isnan(logs)
        logs[gaps] = 0
        if gaps.any():
            precision = inverse.T @ inverse
            pulls = logs @ precision
            for row in np.flatnonzero(gaps.any(axis=1)):
                own = np.flatnonzero(gaps[row])
                logs[row, own] = -np.linalg.solve(precision[own[:, None], own], pulls[row, own])
        return Whitened(inverse, logs @ inverse.T, (~gaps).sum(axis=1))


@lru_cache(maxsize=64)
def _by_weeks_apart(account: Account, count: int) -> Array:
    apart = WEEK * np.arange(count, dtype=float)
    course, detail = seasonal(apart, PRIOR)
    kernel = _ANY_LEVEL**2 + course + account.detail**2 * detail + _NOISE**2 * (apart == 0) + PRIOR.spell.at(apart)
    kernel += account.wander**2 * (PRIOR.phase.at(apart) + PRIOR.level.at(apart))
    return kernel + account.bend**2 * PRIOR.growth.smoothly_at(apart)


def _years(known: Array) -> Array:
    return (known - known.mean()) * WEEK / DAYS_IN_YEAR


def _of_holidays(holidays: dict[Holiday, float], days: Timeline) -> Array:
    """Each has an effect while it lasts and in the week on either side. The longer it is, the less regular are those
    weeks."""
    shares, noise = [], np.zeros(len(days) // WEEK)
    for holiday, weight in holidays.items():
        for offsets in (np.arange(-WEEK, 0), np.arange(holiday.length), holiday.length + np.arange(WEEK)):
            shares.append(_shares(holiday, offsets, days))
            noise = np.maximum(noise, (weight * _HOLIDAY_NOISE) ** 2 * shares[-1] * min(holiday.length / WEEK, 1))
    return _HOLIDAY**2 * np.transpose(shares) @ shares + np.diag(noise)


def _shares(holiday: Holiday, offsets: Array, days: Timeline) -> Array:
    """How much of each week lies at these days from its first."""
    positions = np.add.outer(holiday.firsts, offsets) - days.start
    return (
        np.bincount(positions[(positions >= 0) & (positions < len(days))] // WEEK, minlength=len(days) // WEEK) / WEEK
    )

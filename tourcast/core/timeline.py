"""All date arithmetic: periods, their names and lengths, the seasons, and how periods group into years.

A period is known by its *ordinal*, its count from the start of the calendar, and by its *position* on one timeline.
Days count from a Monday, so a day's weekday is its ordinal's remainder by seven and its ISO week is the quotient.
A week belongs to the month and the year of its Thursday, as in ISO 8601.
"""

import datetime
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, padded
from tourcast.core.problems import Invalid

_WRITTEN = re.compile(r"([12]\d{3})(?:-?Q([1-4])|-?W(\d\d?)|-(0?[1-9]|1[0-2])(?:-(\d\d))?)?", re.I)
_SPLIT_YEAR = re.compile(r"([12]\d{3})/(\d\d|\d{4})")
UNSTATED = 0
"""The `year_starts` of a year written 2026/27, until the spec's own is known."""
WEEK = 7
DAYS_IN_YEAR = 365.2425
_FIRST_DAY, _FIRST_MONTH = np.datetime64("0001-01-01"), np.datetime64("0000-01")


def day_of(date: datetime.date) -> int:
    return date.toordinal() - 1


def date_of(day: int) -> datetime.date:
    return datetime.date.fromordinal(int(day) + 1)


def first_days(months: Array | int) -> Array:
    """The ordinal of each month's first day."""
    return ((_FIRST_MONTH + np.asarray(months)).astype("datetime64[D]") - _FIRST_DAY).astype(int)


def months_of(days: Array | int) -> Array:
    """The ordinal of the month that holds each day."""
    return ((_FIRST_DAY + np.asarray(days)).astype("datetime64[M]") - _FIRST_MONTH).astype(int)


def dates_of(days: Array) -> Array:
    """For each day, a number below 372 that it shares with the same date of every year."""
    months = months_of(days)
    return 31 * (months % 12) + days - first_days(months)


def touched_by(extent: slice) -> slice:
    """The whole positions that a `Timeline.extent` takes any part of."""
    return slice(math.floor(extent.start), math.ceil(extent.stop))


@dataclass(frozen=True)
class Frequency:
    name: str
    noun: str
    per_year: int
    """How many whole periods make a year: what turns a duration in years into periods."""
    days: int = 0
    """The length of a day or a week. Other periods are made of months."""

    @staticmethod
    def with_periods(per_year: int) -> "Frequency":
        return next(frequency for frequency in FREQUENCIES.values() if frequency.per_year == per_year)

    @property
    def season_length(self) -> int:
        """After how many periods the seasonal pattern repeats. For days that is 52 weeks, which keeps the weekday."""
        return 52 * WEEK // self.days if self.days else self.per_year

    def holding(self, day: datetime.date) -> int:
        """The ordinal of the period that holds a day."""
        return day_of(day) // self.days if self.days else (12 * day.year + day.month - 1) * self.per_year // 12

    def names(self, ordinals: Iterable[int]) -> list[str]:
        return [str(Period(int(ordinal), self)) for ordinal in ordinals]


YEARLY = Frequency("yearly", "year", 1)
QUARTERLY = Frequency("quarterly", "quarter", 4)
MONTHLY = Frequency("monthly", "month", 12)
WEEKLY = Frequency("weekly", "week", 52, WEEK)
DAILY = Frequency("daily", "day", 365, 1)
FREQUENCIES = {frequency.name: frequency for frequency in (YEARLY, QUARTERLY, MONTHLY, WEEKLY, DAILY)}


@dataclass(frozen=True)
class Period:
    """One year, quarter, month, week or day, as a spec writes it."""

    ordinal: int
    frequency: Frequency
    year_starts: int = 1
    """For a year, its first month. A fiscal year has the ordinal of the calendar year in which it starts."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `2021`, `2021/22`, `2021-Q3`, `2021-07`, `2021-W29` or `2021-07-14`."""
        if (split := _SPLIT_YEAR.fullmatch(text.strip())) and str(int(split[1]) + 1).endswith(split[2]):
            return cls(int(split[1]), YEARLY, UNSTATED)
        match = _WRITTEN.fullmatch(text.strip())
        if not match:
            raise Invalid("not_a_period", text=text)
        year, quarter, week, month, day = match.groups()
        try:
            if week:
                return cls(WEEKLY.holding(datetime.date.fromisocalendar(int(year), int(week), 1)), WEEKLY)
            if day:
                return cls(day_of(datetime.date(int(year), int(month), int(day))), DAILY)
        except ValueError:
            raise Invalid("not_a_period", text=text) from None
        frequency = QUARTERLY if quarter else MONTHLY if month else YEARLY
        return cls(int(year) * frequency.per_year + int(quarter or month or 1) - 1, frequency)

    def first(self, among: "Frequency | Timeline") -> int:
        """The ordinal of the first period that this one touches, among other periods."""
        return self._among(among)[0]

    def last(self, among: "Frequency | Timeline") -> int:
        return self._among(among)[1]

    def _among(self, among: "Frequency | Timeline") -> tuple[int, int]:
        other, offset = (among, 0) if isinstance(among, Frequency) else (among.frequency, among.offset)
        own = self.frequency
        if own.days and other.days:
            return self.ordinal * own.days // other.days, ((self.ordinal + 1) * own.days - 1) // other.days
        if own.days:
            first = last = int(months_of(self.ordinal * own.days + own.days // 2))
        else:
            first = self.ordinal * 12 // own.per_year + max(self.year_starts - 1, 0)
            last = first + 12 // own.per_year - 1
        if other.days:
            start, stop = (first_days(np.array([first, last + 1])) + other.days // 2) // other.days
            return int(start), int(stop) - 1
        return (first - offset) * other.per_year // 12, (last - offset) * other.per_year // 12

    def on(self, frequency: Frequency) -> "Period":
        """On data of this frequency, a date stands for its week or its month. Any other period stays as it is."""
        coarser = frequency if frequency.days else MONTHLY
        return Period(self.first(coarser), coarser) if self.frequency == DAILY else self

    def ends_before(self, other: "Period") -> bool:
        return self.last(DAILY) < other.first(DAILY)

    def years_before(self, years: int) -> Self:
        """A day keeps its weekday."""
        days = self.frequency.days
        back = round(years * DAYS_IN_YEAR / WEEK) * WEEK // days if days else years * self.frequency.per_year
        return replace(self, ordinal=self.ordinal - back)

    def __str__(self) -> str:
        if self.frequency == DAILY:
            return date_of(self.ordinal).isoformat()
        if self.frequency == WEEKLY:
            return "{}-W{:02d}".format(*date_of(self.ordinal * WEEK).isocalendar())
        year, position = divmod(self.ordinal, self.frequency.per_year)
        if self.frequency == YEARLY:
            return str(year) if self.year_starts == 1 else f"{year}/{(year + 1) % 100:02d}"
        return f"{year}-Q{position + 1}" if self.frequency == QUARTERLY else f"{year}-{position + 1:02d}"


@dataclass(frozen=True)
class Timeline:
    """The periods from the ordinal `start` up to, but not including, `stop`."""

    frequency: Frequency
    start: int
    stop: int
    year_starts: int = 1
    """The month with which its years start."""

    def __len__(self) -> int:
        return max(self.stop - self.start, 0)

    @property
    def per_year(self) -> int:
        return self.frequency.per_year

    @property
    def season_length(self) -> int:
        return self.frequency.season_length

    @property
    def counts_days(self) -> bool:
        """Whether its periods are days or weeks, which do not divide a year evenly."""
        return bool(self.frequency.days)

    @property
    def ordinals(self) -> Array:
        return np.arange(self.start, self.stop)

    @property
    def names(self) -> list[str]:
        if self.frequency == DAILY:
            return np.datetime_as_string(_FIRST_DAY + self.ordinals).tolist()
        return [self.name(ordinal) for ordinal in range(self.start, self.stop)]

    def period(self, ordinal: int) -> Period:
        return Period(int(ordinal), self.frequency, self.offset + 1)

    def name(self, ordinal: int) -> str:
        return str(self.period(ordinal))

    @property
    def offset(self) -> int:
        """By how many months its periods start after the calendar's: none, unless they are fiscal years."""
        return self.year_starts - 1 if self.frequency == YEARLY else 0

    @property
    def months(self) -> "Timeline":
        return self.touched(MONTHLY)

    @property
    def seasons(self) -> Array:
        """Each period's place in the seasonal pattern: 0 for January or the first quarter."""
        return self.ordinals % self.season_length

    @property
    def days(self) -> Array:
        """Each period's length."""
        if self.counts_days:
            return np.full(len(self), self.frequency.days)
        return np.diff(first_days(np.arange(self.start, self.stop + 1) * 12 // self.per_year + self.offset))

    @property
    def year_before(self) -> Array:
        """For each position, that of the same period a year before, which for a day is the same date. It is -1 where
        there is none, and one more entry at the end lets -1 lead to -1."""
        earlier = self.ordinals - self.season_length
        if self.frequency == DAILY:
            months = months_of(self.ordinals)
            earlier = np.minimum(
                self.ordinals - first_days(months) + first_days(months - 12), first_days(months - 11) - 1
            )
        return np.append(np.maximum(earlier - self.start, -1), -1)

    # Other stretches of time

    def between(self, start: int, stop: int) -> Self:
        return replace(self, start=start, stop=stop)

    def extended(self, horizon: int) -> Self:
        return self.between(self.start, self.stop + horizon)

    def following(self, horizon: int) -> Self:
        return self.between(self.stop, self.stop + horizon)

    def span(self, period: Period) -> slice:
        """The positions that a spec's period touches. They may lie before the start or after the end."""
        return slice(period.first(self) - self.start, period.last(self) + 1 - self.start)

    def extent(self, period: Period) -> slice:
        """As `span`, for a sum. A month or a quarter takes part of a week at either end, so its ends are fractions."""
        if self.frequency != WEEKLY or period.frequency not in (MONTHLY, QUARTERLY):
            return self.span(period)
        return slice(period.first(DAILY) / WEEK - self.start, (period.last(DAILY) + 1) / WEEK - self.start)

    def extents(self, coarser: "Timeline") -> list[slice]:
        return [self.extent(coarser.period(ordinal)) for ordinal in range(coarser.start, coarser.stop)]

    # Other frequencies

    def touched(self, frequency: Frequency) -> Self:
        """The periods of another frequency that it touches."""
        other = replace(self, frequency=frequency)
        return other.between(self.period(self.start).first(other), self.period(self.stop - 1).last(other) + 1)

    def whole(self, frequency: Frequency) -> Self:
        """The coarser periods that it holds from their first day to their last."""
        other = replace(self, frequency=frequency)
        return other.between(self.period(self.start - 1).last(other) + 1, self.period(self.stop).first(other))

    def completed(self, frequency: Frequency, horizon: int) -> Self:
        """The whole coarser periods that a forecast completes. None unless `frequency` is coarser."""
        whole = self.extended(horizon).whole(frequency)
        first = max(self.period(self.stop).first(whole), whole.start)
        return whole.between(first, whole.stop if frequency.per_year < self.per_year else first)

    def spans(self, coarser: "Timeline") -> list[slice]:
        return [self.span(coarser.period(ordinal)) for ordinal in range(coarser.start, coarser.stop)]

    def grouped(self, values: Array, frequency: Frequency) -> Array:
        """Row × period as row × coarser period × its parts, over those that are `touched`. NaN pads one that is not
        whole, and zeros pad one that is shorter than the longest, so that either way its sum is right."""
        spans = self.spans(self.touched(frequency))
        values = padded(values, -spans[0].start, spans[-1].stop - len(self))
        lengths = np.array([span.stop - span.start for span in spans])
        groups = np.zeros((len(values), len(spans), lengths.max()), dtype=values.dtype)
        groups[:, np.arange(lengths.max()) < lengths[:, None]] = values
        return groups

    # Years

    def year_of(self, ordinal: int) -> int:
        return (self.period(ordinal).first(MONTHLY) - self.year_starts + 1) // 12

    def year(self, ordinal: int) -> Period:
        return Period(ordinal, YEARLY, self.year_starts)

    @property
    def years(self) -> "Timeline":
        return self.touched(YEARLY)

    @property
    def calendar_years(self) -> range:
        """Those that it touches, whichever month its own years start in."""
        months = (self.touched(DAILY) if self.counts_days else self).months
        return range(months.start // 12, (months.stop - 1) // 12 + 1)

    @property
    def whole_years(self) -> "Timeline":
        return self.whole(YEARLY)

    def by_year(self, values: Array) -> Array:
        return self.grouped(values, YEARLY)

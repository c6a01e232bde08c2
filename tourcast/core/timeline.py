"""All date arithmetic: periods, their names and lengths, the seasons, and how periods group into years.

A period is known by its *ordinal*, its count from the year 0, and by its *position* on one timeline.
"""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, padded
from tourcast.core.problems import Invalid

_WRITTEN = re.compile(r"([12]\d{3})(?:-?Q([1-4])|-(0?[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?", re.I)
_SPLIT_YEAR = re.compile(r"([12]\d{3})/(\d\d|\d{4})")
UNSTATED = 0
"""The `year_starts` of a year written 2026/27, until the spec's own is known."""


@dataclass(frozen=True)
class Frequency:
    name: str
    noun: str
    per_year: int
    """How many periods make a year: what turns a duration in years into periods."""

    @staticmethod
    def with_periods(per_year: int) -> "Frequency":
        return next(frequency for frequency in FREQUENCIES.values() if frequency.per_year == per_year)

    @property
    def season_length(self) -> int:
        """After how many periods the seasonal pattern repeats."""
        return self.per_year

    @property
    def offset(self) -> int:
        return 0

    def holding(self, day: datetime.date) -> int:
        """The ordinal of the period that holds a day."""
        return (12 * day.year + day.month - 1) * self.per_year // 12

    def names(self, ordinals: Iterable[int]) -> list[str]:
        return [str(Period(int(ordinal), self)) for ordinal in ordinals]


YEARLY = Frequency("yearly", "year", 1)
QUARTERLY = Frequency("quarterly", "quarter", 4)
MONTHLY = Frequency("monthly", "month", 12)
FREQUENCIES = {frequency.name: frequency for frequency in (YEARLY, QUARTERLY, MONTHLY)}


@dataclass(frozen=True)
class Period:
    """One year, quarter or month, as a spec writes it."""

    ordinal: int
    frequency: Frequency
    year_starts: int = 1
    """For a year, its first month. A fiscal year has the ordinal of the calendar year in which it starts."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `2021`, `2021/22`, `2021-Q3` or `2021-07`. A date stands for its month."""
        if (split := _SPLIT_YEAR.fullmatch(text.strip())) and str(int(split[1]) + 1).endswith(split[2]):
            return cls(int(split[1]), YEARLY, UNSTATED)
        match = _WRITTEN.fullmatch(text.strip())
        if not match:
            raise Invalid("not_a_period", text=text)
        year, quarter, month = match.groups()
        frequency = QUARTERLY if quarter else MONTHLY if month else YEARLY
        return cls(int(year) * frequency.per_year + int(quarter or month or 1) - 1, frequency)

    def first(self, among: "Frequency | Timeline") -> int:
        """The ordinal of the first period that this one touches, among other periods."""
        return (self._first_month - among.offset) * among.per_year // 12

    def last(self, among: "Frequency | Timeline") -> int:
        return (self._first_month + 12 // self.frequency.per_year - 1 - among.offset) * among.per_year // 12

    @property
    def _first_month(self) -> int:
        return self.ordinal * 12 // self.frequency.per_year + max(self.year_starts - 1, 0)

    def ends_before(self, other: "Period") -> bool:
        return self.last(MONTHLY) < other.first(MONTHLY)

    def years_before(self, years: int) -> Self:
        return replace(self, ordinal=self.ordinal - years * self.frequency.per_year)

    def __str__(self) -> str:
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
    def ordinals(self) -> Array:
        return np.arange(self.start, self.stop)

    @property
    def names(self) -> list[str]:
        return [self.name(ordinal) for ordinal in range(self.start, self.stop)]

    def name(self, ordinal: int) -> str:
        return str(Period(int(ordinal), self.frequency, self.offset + 1))

    @property
    def offset(self) -> int:
        """By how many months its periods start after the calendar's: none, unless they are fiscal years."""
        return self.year_starts - 1 if self.frequency == YEARLY else 0

    @property
    def months(self) -> "Timeline":
        start, stop = (ordinal * 12 // self.per_year + self.offset for ordinal in (self.start, self.stop))
        return Timeline(MONTHLY, start, stop, self.year_starts)

    @property
    def seasons(self) -> Array:
        """Each period's place in the seasonal pattern: 0 for January or the first quarter."""
        return self.ordinals % self.season_length

    @property
    def days(self) -> Array:
        """Each period's length."""
        months = np.arange(self.start, self.stop + 1) * 12 // self.per_year + self.offset - 12 * 1970
        return np.diff(months.astype("datetime64[M]").astype("datetime64[D]")).astype(int)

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

    # Years

    def year_of(self, ordinal: int) -> int:
        return (ordinal * 12 // self.per_year + self.offset - self.year_starts + 1) // 12

    def year(self, ordinal: int) -> Period:
        return Period(ordinal, YEARLY, self.year_starts)

    @property
    def years(self) -> "Timeline":
        """The years that it touches."""
        return Timeline(YEARLY, self.year_of(self.start), self.year_of(self.stop - 1) + 1, self.year_starts)

    @property
    def calendar_years(self) -> range:
        """Those that it touches, whichever month its own years start in."""
        return range(self.months.start // 12, (self.months.stop - 1) // 12 + 1)

    @property
    def whole_years(self) -> "Timeline":
        return Timeline(YEARLY, self.year_of(self.start - 1) + 1, self.year_of(self.stop), self.year_starts)

    def years_completed(self, horizon: int) -> "Timeline":
        """The whole years that a forecast completes. None for yearly data, whose periods are years already."""
        first = max(self.year_of(self.stop), self.whole_years.start)
        return Timeline(
            YEARLY, first, first if self.frequency == YEARLY else self.year_of(self.stop + horizon), self.year_starts
        )

    def spans(self, years: "Timeline") -> list[slice]:
        return [self.span(self.year(year)) for year in range(years.start, years.stop)]

    def by_year(self, values: Array) -> Array:
        """Row × period as row × year × period of the year, over `years`. NaN pads a year that is not whole."""
        spans = self.spans(self.years)
        return padded(values, -spans[0].start, spans[-1].stop - len(self)).reshape(len(values), -1, self.per_year)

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

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `2021`, `2021-Q3` or `2021-07`. A date stands for its month."""
        match = _WRITTEN.fullmatch(text.strip())
        if not match:
            raise Invalid("not_a_period", text=text)
        year, quarter, month = match.groups()
        frequency = QUARTERLY if quarter else MONTHLY if month else YEARLY
        return cls(int(year) * frequency.per_year + int(quarter or month or 1) - 1, frequency)

    def first(self, frequency: Frequency) -> int:
        """The ordinal of the first period that this one touches, at another frequency."""
        return self.ordinal * frequency.per_year // self.frequency.per_year

    def last(self, frequency: Frequency) -> int:
        """The ordinal of the last period that this one touches, at another frequency."""
        return ((self.ordinal + 1) * frequency.per_year - 1) // self.frequency.per_year

    def ends_before(self, other: "Period") -> bool:
        return self.last(MONTHLY) < other.first(MONTHLY)

    def years_before(self, years: int) -> Self:
        return replace(self, ordinal=self.ordinal - years * self.frequency.per_year)

    def __str__(self) -> str:
        year, position = divmod(self.ordinal, self.frequency.per_year)
        if self.frequency == YEARLY:
            return str(year)
        return f"{year}-Q{position + 1}" if self.frequency == QUARTERLY else f"{year}-{position + 1:02d}"


@dataclass(frozen=True)
class Timeline:
    """The periods from the ordinal `start` up to, but not including, `stop`."""

    frequency: Frequency
    start: int
    stop: int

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
        return self.frequency.names(range(self.start, self.stop))

    def name(self, ordinal: int) -> str:
        return str(Period(int(ordinal), self.frequency))

    @property
    def seasons(self) -> Array:
        """Each period's place in the seasonal pattern: 0 for January or the first quarter."""
        return self.ordinals % self.season_length

    @property
    def days(self) -> Array:
        """Each period's length."""
        months = np.arange(self.start, self.stop + 1) * 12 // self.per_year - 12 * 1970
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
        return slice(period.first(self.frequency) - self.start, period.last(self.frequency) + 1 - self.start)

    # Years

    def year_of(self, ordinal: int) -> int:
        return ordinal // self.per_year

    @property
    def years(self) -> "Timeline":
        """The years that it touches."""
        return Timeline(YEARLY, self.year_of(self.start), self.year_of(self.stop - 1) + 1)

    @property
    def whole_years(self) -> "Timeline":
        return Timeline(YEARLY, self.year_of(self.start - 1) + 1, self.year_of(self.stop))

    def years_completed(self, horizon: int) -> "Timeline":
        """The whole years that a forecast completes. None for yearly data, whose periods are years already."""
        first = max(self.year_of(self.stop), self.whole_years.start)
        return Timeline(YEARLY, first, first if self.frequency == YEARLY else self.year_of(self.stop + horizon))

    def spans(self, years: "Timeline") -> list[slice]:
        return [self.span(Period(year, YEARLY)) for year in range(years.start, years.stop)]

    def by_year(self, values: Array) -> Array:
        """Row × period as row × year × period of the year, over `years`. NaN pads a year that is not whole."""
        spans = self.spans(self.years)
        return padded(values, -spans[0].start, spans[-1].stop - len(self)).reshape(len(values), -1, self.per_year)

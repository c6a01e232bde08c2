"""Years, quarters and months.

Arrays are indexed by *ordinals*: `year * per_year + position in the year`, where `per_year` is 1, 4 or 12.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

FREQUENCIES = {"yearly": 1, "quarterly": 4, "monthly": 12}
FREQUENCY_NAMES = {per_year: name for name, per_year in FREQUENCIES.items()}
PERIOD_NOUNS = {1: "year", 4: "quarter", 12: "month"}

_WRITTEN = re.compile(r"([12]\d{3})(?:-?Q([1-4])|-(0?[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?", re.I)


@dataclass(frozen=True)
class Period:
    """One year, quarter or month, as a spec writes it."""

    ordinal: int
    per_year: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `2021`, `2021-Q3` or `2021-07`. A date stands for its month."""
        match = _WRITTEN.fullmatch(text.strip())
        if not match:
            raise ValueError(f"{text!r} is not a period. Write it as 2021, 2021-Q3 or 2021-07.")
        year, quarter, month = match.groups()
        per_year = 4 if quarter else 12 if month else 1
        return cls(int(year) * per_year + int(quarter or month or 1) - 1, per_year)

    def first(self, per_year: int) -> int:
        """The ordinal of the first period that this one touches, at another frequency."""
        return self.ordinal * per_year // self.per_year

    def last(self, per_year: int) -> int:
        """The ordinal of the last period that this one touches, at another frequency."""
        return ((self.ordinal + 1) * per_year - 1) // self.per_year

    def __str__(self) -> str:
        year, position = divmod(self.ordinal, self.per_year)
        if self.per_year == 1:
            return str(year)
        return f"{year}-Q{position + 1}" if self.per_year == 4 else f"{year}-{position + 1:02d}"


def period_names(ordinals: Iterable[int], per_year: int) -> list[str]:
    return [str(Period(int(ordinal), per_year)) for ordinal in ordinals]

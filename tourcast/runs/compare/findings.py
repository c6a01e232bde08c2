"""What a comparison says, in a form that both the terminal and the page can show."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from tourcast.core.messages import first_few
from tourcast.report.numbers import Numbers
from tourcast.report.text_tables import table_lines

_ROWS_ON_PAGE = 200
_ROWS_IN_TERMINAL = 10
_NAMED = 20


@dataclass(frozen=True)
class FindingTable:
    caption: str
    columns: list[tuple[str, str]]
    """Headings and formats, as macros/tables.html takes them."""
    rows: list[list[Any]]
    of: int
    """How many rows there were before the cut."""

    @classmethod
    def from_frame(cls, caption: str, frame: pd.DataFrame, columns: Mapping[Any, tuple[str, str]]) -> Self:
        rows = frame[list(columns)].head(_ROWS_ON_PAGE).to_numpy(dtype=object).tolist()
        return cls(caption, list(columns.values()), rows, len(frame))

    def lines(self, numbers: Numbers) -> Iterator[str]:
        formats = numbers.formats() | {"text": str}
        shown = self.rows[:_ROWS_IN_TERMINAL]
        headings, names = zip(*self.columns, strict=True)
        cells = ([formats[name](cell) for name, cell in zip(names, row, strict=True)] for row in shown)
        yield f"\n  {self.caption}" + (f" (the first {len(shown)} of {self.of:,})" if self.of > len(shown) else "")
        yield from table_lines(
            [headings, *cells], indent=4, right=[at for at, name in enumerate(names) if name != "text"]
        )


@dataclass
class Finding:
    heading: str
    sentences: list[str] = field(default_factory=list)
    tables: list[FindingTable] = field(default_factory=list)

    def lines(self, numbers: Numbers) -> Iterator[str]:
        yield f"\n{self.heading}"
        yield from (f"  {sentence}" for sentence in self.sentences)
        for table in self.tables:
            yield from table.lines(numbers)


def listed(names: Iterable[str]) -> str:
    return first_few(list(names), _NAMED)


def span(periods: "pd.Series[str]") -> str:
    return " to ".join(dict.fromkeys([periods.min(), periods.max()]))


def relative(new: "pd.Series[float]", old: "pd.Series[float]") -> "pd.Series[float]":
    return new / old.where(old != 0) - 1

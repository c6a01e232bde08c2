"""What a comparison says, in a form that the terminal, the page and a program can all be given."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import pandas as pd

from tourcast.core.messages import Message
from tourcast.core.panel import TOTAL
from tourcast.report.locale.words import Words
from tourcast.report.numbers import LEAST_SHARE, MISSING
from tourcast.report.plain import plain
from tourcast.report.text_tables import table_lines
from tourcast.runs.compare.runs import Run

_ROWS_ON_PAGE = 200
_ROWS_IN_TERMINAL = 12


class Column(NamedTuple):
    name: str
    heading: Message | str
    format: str
    """As macros/tables.html takes it."""

    @classmethod
    def of(cls, name: str, format: str, **parameters: Any) -> Self:
        return cls(name, Message(f"diff.columns.{name}", **parameters), format)


@dataclass(frozen=True)
class FindingTable:
    name: str
    caption: Message | str
    columns: list[Column]
    rows: list[list[Any]]
    of: int
    """How many rows there were before the cut."""

    @classmethod
    def from_frame(cls, name: str, caption: Message | str, frame: pd.DataFrame, columns: list[Column]) -> Self:
        rows = frame[[column.name for column in columns]].head(_ROWS_ON_PAGE).to_numpy(dtype=object).tolist()
        return cls(name, caption, columns, rows, len(frame))

    def lines(self, words: Words) -> Iterator[str]:
        formats = words.formats | {"text": lambda cell: MISSING if cell is None else words(cell)}
        shown, caption = self.rows[:_ROWS_IN_TERMINAL], self.caption
        if self.of > len(shown):
            caption = Message("diff.cut_caption", caption=caption, shown=len(shown), of=self.of)
        cells = ([formats[each.format](cell) for each, cell in zip(self.columns, row, strict=True)] for row in shown)
        right = [at for at, column in enumerate(self.columns) if column.format != "text"]
        yield f"\n  {words(caption)}"
        yield from table_lines([[words(column.heading) for column in self.columns], *cells], indent=4, right=right)

    def fields(self) -> dict[str, Any]:
        names = [column.name for column in self.columns]
        return {"name": self.name, "of": self.of, "rows": [dict(zip(names, row, strict=True)) for row in self.rows]}


@dataclass
class Finding:
    name: str
    heading: Message
    sentences: list[Message] = field(default_factory=list)
    tables: list[FindingTable] = field(default_factory=list)

    def lines(self, words: Words) -> Iterator[str]:
        yield words(self.heading)
        yield from (f"  {words(sentence)}" for sentence in self.sentences)
        for table in self.tables:
            yield from table.lines(words)
        yield ""

    def fields(self, words: Words) -> Mapping[str, Any]:
        tables = [table.fields() for table in self.tables]
        found: Mapping[str, Any] = plain({"name": self.name, "sentences": self.sentences, "tables": tables}, words)
        return found


def named(series: str) -> Message | str:
    return Message("diff.total") if series == TOTAL else series


def titled(series: str, run: Run) -> Message | str:
    """With what is counted, where the spec says it or there are several measures."""
    spec = run.record["spec"]
    unit = spec["series"]["unit"] or (run.measure if spec.get("measures") and run.record["keys"] else "")
    return Message("diff.with_unit", series=named(series), unit=unit) if unit else named(series)


def span(periods: "pd.Series[str]") -> Message | str:
    first, last = periods.min(), periods.max()
    return first if first == last else Message("diff.span", first=first, last=last)


def relative(new: "pd.Series[float]", old: "pd.Series[float]") -> "pd.Series[float]":
    return new / old.where(old != 0) - 1


def compared(kind: str, new: float, old: float, /, **parameters: Any) -> Message:
    """The wording of `kind` that says on which side of `old` the figure `new` lies, and by how much."""
    change = new / old - 1 if old else 0
    side = "same" if abs(change) < LEAST_SHARE else "above" if change > 0 else "below"
    return Message(f"{kind}.{'from_zero' if new and not old else side}", new=new, old=old, by=abs(change), **parameters)

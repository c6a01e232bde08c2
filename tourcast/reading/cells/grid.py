"""Any file as a grid of cells. Each distinct text is held, and later parsed, once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tourcast.core.arrays import Array, latest_seen
from tourcast.core.problems import Place
from tourcast.reading.cells.labels import tidy
from tourcast.reading.cells.number_text import ParsedNumbers, parse_numbers

_CELLS_SHOWN = 30


@dataclass(frozen=True, eq=False)
class Cells:
    """A column (n × 1), a header row (1 × n) or a block. Their arrays broadcast against each other, which is
    how a wide table is read as a long one."""

    codes: Array
    """For each cell, the position of its text."""
    texts: pa.Array
    typed: Array
    """For each text, whether the file stored it as a number."""
    rows: Array
    columns: Array
    """Where in the grid the cells are."""

    @cached_property
    def labels(self) -> list[str]:
        return [tidy(text) for text in self.texts.to_pylist()]

    @cached_property
    def numbers(self) -> ParsedNumbers:
        return parse_numbers(self.texts, self.typed)

    @cached_property
    def filled(self) -> Array:
        return pc.binary_length(self.texts).to_numpy()[self.codes] > 0

    @property
    def numeric(self) -> Array:
        return self.numbers.readable[self.codes]

    @property
    def with_digits(self) -> Array:
        return pc.match_substring_regex(self.texts, r"\d").to_numpy(zero_copy_only=False)[self.codes]

    @property
    def figures(self) -> Array:
        """Which cells hold a number, or a mark that stands for one."""
        return self.numeric | (self.numbers.missing[self.codes] & self.filled)

    @property
    def percentages(self) -> Array:
        """For each text, whether it ends in a percent sign."""
        return pc.ends_with(self.texts, "%").to_numpy(zero_copy_only=False)

    def among(self, *texts: str) -> Array:
        """For each text, whether it is one of these."""
        return pc.is_in(self.texts, pa.array(texts, pa.string())).to_numpy(zero_copy_only=False)

    def position(self, shape: tuple[int, ...], index: int | np.integer) -> tuple[int, int]:
        """The row and column of the grid behind a flat index into a table of this shape."""
        row, column = (int(np.broadcast_to(array, shape).flat[index]) for array in (self.rows, self.columns))
        return row, column

    def relabelled(self, labels: Sequence[str] | Array, codes: Array | None = None) -> Self:
        texts, typed = pa.array(labels, pa.string()), np.zeros(len(labels), dtype=bool)
        return replace(self, codes=self.codes if codes is None else codes, texts=texts, typed=typed)

    def carried(self) -> Self:
        """With each empty cell repeating the one before it."""
        source = np.maximum(latest_seen(self.filled.ravel()), 0)
        return replace(self, codes=self.codes.ravel()[source].reshape(self.codes.shape))

    def joined(self, other: Self) -> Self:
        pairs = self.codes.astype(np.int64) * len(other.texts) + other.codes
        codes, distinct = pd.factorize(pairs.ravel())
        halves = zip(*np.divmod(distinct, len(other.texts)), strict=True)
        labels = [f"{self.labels[left]} {other.labels[right]}".strip() for left, right in halves]
        return self.relabelled(labels, codes.reshape(pairs.shape))


@dataclass(frozen=True, eq=False)
class Grid:
    file: str
    codes: Array
    """Rows × columns of positions in `texts`."""
    texts: pa.Array
    typed: Array
    sheet: str | None = None
    separator: str | None = None
    lengths: Array | None = None
    """In a text file, how many cells each row has."""
    find_line: Callable[[int], tuple[int, str]] | None = None
    """In a text file, the number and text of the line on which a row starts."""
    hidden: bool = False
    """A hidden sheet that the spec does not name."""
    from_1904: bool = False
    """Whether the workbook counts its days from 1904."""
    first_row: int = 0
    """How many rows of the file lie above it."""
    packed: int = 1
    """How many of the first columns are one column in the file."""

    @property
    def height(self) -> int:
        return self.codes.shape[0]

    @property
    def width(self) -> int:
        return self.codes.shape[1]

    def cells(self, rows: Sequence[int] | Array, columns: Sequence[int] | Array | None = None) -> Cells:
        down = np.asarray(rows, dtype=np.int32)[:, None]
        across = np.asarray(range(self.width) if columns is None else columns, dtype=np.int32)[None, :]
        block = self.codes[down, across]
        used = np.zeros(len(self.texts), dtype=bool)
        used[block] = True
        codes = (np.cumsum(used, dtype=np.int32) - 1)[block]
        texts = pc.utf8_trim_whitespace(self.texts.filter(pa.array(used)))
        return Cells(codes, texts, self.typed[used], down, across)

    def row(self, row: int) -> list[str]:
        return [tidy(text) for text in self.texts.take(self.codes[row]).to_pylist()]

    def between(self, start: int, stop: int) -> Self:
        """Some of its rows."""
        lengths = None if self.lengths is None else self.lengths[start:stop]
        return replace(self, codes=self.codes[start:stop], lengths=lengths, first_row=self.first_row + start)

    def place(self, row: int, column: int) -> Place:
        in_file, column = int(row) + self.first_row, max(int(column) + 1 - self.packed, 0)
        if self.find_line:
            line, text = self.find_line(in_file)
            return Place(self.file, line, column + 1, text)
        file = self.file if self.sheet is None else f"{self.file}[{self.sheet}]"
        return Place(file, in_file + 1, column + 1, " | ".join(self.row(row)[:_CELLS_SHOWN]).rstrip(" |"))


def column_name(column: int) -> str:
    """What any column may be called, with a header or without: `column A`."""
    letters, column = "", int(column) + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"column {letters}"

"""The rows above the figures: the names of columns, and in a wide table the labels that run across."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from tourcast.core.arrays import Array, latest_seen
from tourcast.core.problems import InputError, Problem
from tourcast.reading.cells.grid import Grid, column_name
from tourcast.reading.cells.labels import matching, words
from tourcast.reading.cells.period_text import any_period


class Header:
    def __init__(self, grid: Grid, rows: Sequence[int], period_rows: Sequence[int] = ()) -> None:
        self.grid, self.rows, self.period_rows = grid, list(rows), list(period_rows)
        self.texts = {row: grid.row(row) for row in rows}
        self.main = max(self.period_rows or self.rows, key=lambda row: len(set(self.texts[row]) - {""}))
        """The row that names the most columns."""

    @cached_property
    def names(self) -> list[str]:
        """A heading that is merged over several rows has its text in only one of them."""
        names = self.texts[self.main]
        for row in self._tiers():
            names = [name or _as_heading(text) for name, text in zip(names, self.texts[row], strict=True)]
        return [name or column_name(column) for column, name in enumerate(names)]

    def find(self, name: str) -> int | None:
        """The column that has this name in any of the rows, or this letter."""
        for row in sorted(self.rows, key=lambda row: abs(row - self.main)):
            found = matching(name, self.texts[row]) if name.strip() else []
            if len(found) > 1:
                one, other = map(column_name, found[:2])
                raise InputError(
                    Problem.of("repeated_column", place=self.grid.place(row, found[1]), name=name, one=one, other=other)
                )
            if found:
                return found[0]
        if words(name).startswith("column "):
            return next(iter(matching(name, [column_name(column) for column in range(self.grid.width)])), None)
        return None

    def figure_columns(self, taken: Collection[int]) -> tuple[Array, Array]:
        """The columns of a wide table that hold its figures, and those with digits that are passed over."""
        free = np.setdiff1d(np.arange(self.grid.width), list(taken))
        cells = self.grid.cells(range(max(self.rows) + 1, self.grid.height), free)
        numeric = cells.numeric
        chosen = np.array([any(self.texts[row][column] for row in self.rows) for column in free], dtype=bool)
        chosen &= numeric.any(0) | (cells.figures == cells.filled).all(0) | self._alone_under_period()[free]
        if self.period_rows:
            has_labels = (cells.filled & ~cells.figures).sum(0) > numeric.sum(0)
            chosen &= ~(self._year_in_corner()[free] & has_labels)
        for row in self.period_rows:
            chosen &= np.array([bool(any_period(text)) for text in self._spread(row)])[free]
        passed_over = cells.with_digits.any(0) & ~chosen
        if self.period_rows:  # numbers to the left of the first period are codes and ranks
            passed_over &= np.maximum.accumulate(chosen)
        return free[chosen], free[passed_over]

    def levels(self, columns: Array) -> list[int]:
        """The fewest rows that tell the columns apart. Titles, units and identifiers fall away."""
        filled = {row: sum(bool(self.texts[row][column]) for column in columns) for row in self.rows}
        kept = [row for row in self.rows if filled[row]]

        def told_apart(rows: list[int]) -> int:
            return len(set(zip(*self._nested(rows, columns), strict=True)))

        most = told_apart(kept)
        for row in sorted(kept, key=lambda row: (row == self.main, filled[row], -row)):
            fewer = [other for other in kept if other != row]
            if row not in self.period_rows and fewer and told_apart(fewer) >= most:
                kept = fewer
        return kept

    def labels(self, rows: Sequence[int], columns: Array) -> list[Array]:
        """What each of the rows says of each column. A heading merged over several rows stands in them all."""
        levels = self._nested(rows, columns)
        named = [level for row, level in zip(rows, levels, strict=True) if row not in self.period_rows]
        for level in named:
            for other in named:
                level[level == ""] = other[level == ""]
        return levels

    def _tiers(self) -> list[int]:
        """The other rows that head columns, nearest first. Unlike a title, such a row starts a heading where the row
        under it does, and unlike a note on the table, it has no empty row between."""
        tiers, row = [row for row in self.period_rows if row > self.main], self.main
        while row - 1 in self.texts and any(self.texts[row]):
            first = next(column for column, text in enumerate(self.texts[row]) if text)
            row -= 1
            if row not in self.period_rows and not (self.texts[row][first] and sum(map(bool, self.texts[row])) > 1):
                break
            tiers.append(row)
        return tiers

    def _alone_under_period(self) -> Array:
        """The columns that must hold figures, whatever they do hold. One of flags shares its period with another."""
        texts = self.texts[self.main] if self.period_rows else [""] * self.grid.width
        uses = Counter(texts)
        return np.array(
            [
                uses[text] == 1 and bool((part := any_period(text)) and (part.year or part.per_year > 1))
                for text in texts
            ]
        )

    def _year_in_corner(self) -> Array:
        """A bare year before the first month or quarter. Above a column of labels, it is the table's title."""
        parts = [any_period(text) for text in self.texts[self.main]]
        within_year = np.array([bool(part and not part.year and part.per_year > 1) for part in parts])
        is_year = np.array([bool(part and part.year and part.per_year == 1) for part in parts])
        return np.asarray(is_year & within_year.any() & ~np.maximum.accumulate(within_year))

    def _spread(self, row: int) -> Array:
        texts = np.array(self.texts[row], dtype=object)
        return texts[np.maximum(latest_seen(texts != ""), 0)]

    def _nested(self, rows: Sequence[int], columns: Array) -> list[Array]:
        """A heading covers the empty cells to its right, until one in a row above it changes."""
        span = slice(int(columns[0]), int(columns[-1]) + 1)
        starts = np.zeros(span.stop - span.start, dtype=bool)
        levels = []
        for row in rows:
            texts = np.array(self.texts[row][span], dtype=object)
            level = texts[np.maximum(latest_seen(starts | (texts != "")), 0)]
            starts[1:] |= level[1:] != level[:-1]
            levels.append(level[columns - span.start])
        return levels


def _as_heading(text: str) -> str:
    """Nothing for a period, a number, or a caption such as `Unit:`, which is about the cells beside it."""
    return text if any(map(str.isalpha, text)) and not text.endswith(":") and not any_period(text) else ""

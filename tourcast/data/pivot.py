"""From records to series × period arrays."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from tourcast.core.notices import Notice
from tourcast.core.panel import Array
from tourcast.core.periods import Period
from tourcast.core.problems import InputError, Problem
from tourcast.data.faults import MAX_CELLS, MAX_GAP_YEARS, check_limit, refuse
from tourcast.data.labels import quoted
from tourcast.data.records import Records
from tourcast.data.settings import SeriesSettings

Key = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Cube:
    """A series × period array for each measure: the value, the drivers and the weight."""

    arrays: dict[str, Array]
    keys: list[Key]
    start: int
    per_year: int

    def select(self, chosen: Array) -> Self:
        keys = [key for key, keep in zip(self.keys, chosen, strict=True) if keep]
        return replace(self, arrays={name: array[chosen] for name, array in self.arrays.items()}, keys=keys)

    def labels(self, chosen: Array) -> tuple[str, ...]:
        return tuple(" / ".join(self.keys[row]) for row in np.flatnonzero(chosen) if self.keys[row])


class Pivot:
    """The records of every sheet, with the series in sorted order."""

    def __init__(self, sheets: Sequence[Records], series: SeriesSettings) -> None:
        self.sheets, self.series = sheets, series
        self.notices: list[Notice] = []
        self.per_year = np.concatenate([sheet.per_year for sheet in sheets])
        self.ordinal = np.concatenate([sheet.ordinal for sheet in sheets])
        self.values = {name: np.concatenate([sheet.values[name] for sheet in sheets]) for name in sheets[0].values}
        self.row = np.zeros(len(self.ordinal), dtype=np.int64)
        self.keys: list[Key] = [()]
        for position in range(len(series.keys)):
            codes, labels = self._sorted_labels(position)
            self.row, pairs = pd.factorize(self.row * len(labels) + codes, sort=True)
            self.keys = [(*self.keys[pair // len(labels)], labels[pair % len(labels)]) for pair in pairs.tolist()]

    def counts(self) -> dict[int, int]:
        """How many values there are at each frequency that has any, finest first."""
        counts = np.bincount(self.per_year[~np.isnan(self.values[self.series.value])], minlength=13)
        return {per_year: int(counts[per_year]) for per_year in (12, 4, 1) if counts[per_year]}

    def cube(self, per_year: int, years: range) -> Cube:
        start, length = years.start * per_year, len(years) * per_year
        check_limit(self.sheets[0].table.grid.file, len(self.keys) * length, MAX_CELLS, "series × periods")
        arrays = {}
        for name, values in self.values.items():
            records = np.flatnonzero((self.per_year == per_year) & ~np.isnan(values))
            slots = self.row[records] * length + (self.ordinal[records] - start)
            array = np.full(len(self.keys) * length, np.nan)
            array[slots] = values[records]
            if repeats := len(records) - np.count_nonzero(~np.isnan(array)):
                self._refuse_conflicts(name, records, slots)
                if name == self.series.value:
                    message = f"Rows that repeat another exactly were dropped: {repeats:,}."
                    self.notices.append(Notice("repeated_rows", message))
            arrays[name] = array.reshape(-1, length)
        return Cube(arrays, self.keys, start, per_year)

    def years(self) -> range:
        """The years that hold any number. One far from all the others is a slip of the keyboard."""
        records = np.flatnonzero(np.logical_or.reduce([~np.isnan(values) for values in self.values.values()]))
        year = self.ordinal[records] // self.per_year[records]
        years = np.flatnonzero(np.bincount(year))
        for before in np.flatnonzero(np.diff(years) > MAX_GAP_YEARS)[:1]:
            stray = years[before + int((year > years[before]).mean() < 0.5)]
            sheet, record = self._origin(records[(year == stray).argmax()])
            message = f"{stray} is more than {MAX_GAP_YEARS} years from the rest of the data."
            fix = "Correct the period, or leave it out with series.from or series.to."
            place = sheet.place(sheet.table.columns[self.series.period[0]], record)
            raise InputError(Problem(message, fix, place=place))
        return range(int(years[0]), int(years[-1]) + 1)

    def _sorted_labels(self, position: int) -> tuple[Array, list[str]]:
        """One key's codes. Labels that differ only in case or a full stop take the commonest spelling."""
        parts = [sheet.keys[position] for sheet in self.sheets]
        uses: Counter[str] = Counter()
        for codes, labels in parts:
            for label, count in zip(labels, np.bincount(codes, minlength=len(labels)).tolist(), strict=True):
                uses[label] += count
        commonest: dict[str, str] = {}
        spelling = {
            label: commonest.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
            for label in sorted(+uses, key=lambda label: (-uses[label], label))
        }
        if changed := [f"{old!r} as {new!r}" for old, new in spelling.items() if old != new]:
            message = f"Labels that differ only in how they are typed were read as one: {', '.join(changed[:5])}."
            self.notices.append(Notice("labels_joined", message))
        ordered = sorted(commonest.values())
        rank = {label: number for number, label in enumerate(ordered)}
        ranks = [np.array([rank.get(spelling.get(label, ""), 0) for label in labels])[codes] for codes, labels in parts]
        return np.concatenate(ranks), ordered

    def _origin(self, record: int) -> tuple[Records, int]:
        for sheet in self.sheets:
            if record < len(sheet.ordinal):
                break
            record -= len(sheet.ordinal)
        return sheet, record

    def _refuse_conflicts(self, name: str, records: Array, slots: Array) -> None:
        _, firsts, group = np.unique(slots, return_index=True, return_inverse=True)
        earlier = records[firsts[group]]
        differing = self.values[name][records] != self.values[name][earlier]
        refuse(np.column_stack([earlier, records])[differing], lambda pair: self._conflict(name, *pair))

    def _conflict(self, name: str, earlier: int, later: int) -> Problem:
        (one, first), (other, second) = self._origin(earlier), self._origin(later)
        before, place = one.place(one.sources[name], first), other.place(other.sources[name], second)
        period = Period(int(self.ordinal[later]), int(self.per_year[later]))
        message = (
            f"{' / '.join(self.keys[self.row[later]]) or name} has two values for {period}: "
            f"{self.values[name][later]:.15g} here and {self.values[name][earlier]:.15g} at "
            f"{'' if one is other else before.file + ', '}row {before.line}, column {before.column}."
        )
        return Problem(message, self._way_out(one, first, other, second), place=place)

    def _way_out(self, one: Records, first: int, other: Records, second: int) -> str:
        """Name what tells the two rows apart, if anything does."""
        if one is not other:
            return "Add sheet to series.keys or series.period, or name one sheet in data.sheet."
        table = one.table
        cells = table.grid.cells([one.position(table.figures, record)[0] for record in (first, second)])
        differing = (cells.codes[0] != cells.codes[1]) & ~cells.numeric.any(0)
        dates = [int(table.columns[name].columns[0, 0]) for name in self.series.period]
        if differing[dates].any():
            return "Data must be monthly, quarterly or yearly: sum days or weeks into months, or remove one row."
        for column in np.flatnonzero(differing):
            name, label = quoted(table.header.names[column]), quoted(cells.labels[cells.codes[0, column]])
            return f"Add {name} to series.keys, or keep one kind of row by setting data.where to {{{name}: {label}}}."
        return "Remove one, or add the column that tells them apart to series.keys or series.period."

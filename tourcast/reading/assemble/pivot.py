"""From records to series × period arrays."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tourcast.core.arrays import Array
from tourcast.core.dataset import Dataset
from tourcast.core.measure import Measure
from tourcast.core.messages import Message
from tourcast.core.notices import Notice
from tourcast.core.panel import Key, label_of
from tourcast.core.problems import InputError, Problem
from tourcast.core.timeline import DAILY, FREQUENCIES, QUARTERLY, WEEKLY, YEARLY, Frequency, Period, Timeline, months_of
from tourcast.reading.cells.labels import quoted
from tourcast.reading.faults import MAX_CELLS, MAX_GAP_YEARS, check_limit, refuse
from tourcast.reading.records.extract import Records
from tourcast.reading.settings import SeriesSettings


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

    def counts(self) -> dict[Frequency, int]:
        """How many values there are at each frequency that has any, finest first."""
        counts = np.bincount(self.per_year[~np.isnan(self.values[self.series.value])], minlength=DAILY.per_year + 1)
        return {each: int(counts[each.per_year]) for each in reversed(FREQUENCIES.values()) if counts[each.per_year]}

    def dataset(self, frequency: Frequency, years: range) -> Dataset:
        """Over whole years, of the calendar or fiscal."""
        per_year, year_starts = frequency.per_year, self.series.year_starts
        if frequency == QUARTERLY and (year_starts - 1) % 3:
            raise InputError(Problem.of("year_splits_quarter", ("series", "year_starts")))
        timeline = Timeline(YEARLY, years.start, years.stop, year_starts).touched(frequency)
        start, length = timeline.start, len(timeline)
        check_limit(self.sheets[0].table.grid.file, len(self.keys) * length, MAX_CELLS, "values")
        arrays = {}
        for name, values in self.values.items():
            records = np.flatnonzero((self.per_year == per_year) & ~np.isnan(values))
            slots = self.row[records] * length + (self.ordinal[records] - start)
            array = np.full(len(self.keys) * length, np.nan)
            array[slots] = values[records]
            if repeats := len(records) - np.count_nonzero(~np.isnan(array)):
                self._refuse_conflicts(name, records, slots)
                if name == self.series.value:
                    self.notices.append(Notice.of("repeated_rows", repeats=repeats))
            arrays[name] = array.reshape(-1, length)
        return Dataset(timeline, self.series.keys, tuple(self.keys), self._measures(arrays), arrays)

    def _measures(self, arrays: dict[str, Array]) -> dict[str, Measure]:
        series = self.series
        measures = {name: Measure(name) for name in arrays}
        measures |= {
            name: Measure(name, driver.kind == "rate")
            for name, driver in series.drivers.items()
            if name != series.weight
        }
        if series.kind == "rate":
            maximum = series.maximum or (100.0 if (self.values[series.value] > 1).any() else 1.0)
            measures[series.value] = Measure(series.value, True, maximum, series.weight)
        return measures

    def years(self) -> range:
        """The years that hold any number. One far from all the others is a slip of the keyboard."""
        records = np.flatnonzero(np.logical_or.reduce([~np.isnan(values) for values in self.values.values()]))
        per_year, ordinal = self.per_year[records].astype(np.int16), self.ordinal[records]
        for short in (WEEKLY, DAILY):
            own = per_year == short.per_year
            per_year[own], ordinal[own] = 12, months_of(ordinal[own] * short.days + short.days // 2)
        year = (ordinal - (self.series.year_starts - 1) * per_year // 12) // per_year
        years = np.flatnonzero(np.bincount(year))
        for before in np.flatnonzero(np.diff(years) > MAX_GAP_YEARS)[:1]:
            stray = years[before + int((year > years[before]).mean() < 0.5)]
            sheet, record = self._origin(records[(year == stray).argmax()])
            place = sheet.place(sheet.table.columns[self.series.period[0]], record)
            raise InputError(Problem.of("stray_year", place=place, stray=stray, max_gap_years=MAX_GAP_YEARS))
        return range(int(years[0]), int(years[-1]) + 1)

    def _sorted_labels(self, position: int) -> tuple[Array, list[str]]:
        parts = [sheet.keys[position] for sheet in self.sheets]
        ordered = sorted({labels[code] for codes, labels in parts for code in np.flatnonzero(np.bincount(codes))})
        rank = {label: number for number, label in enumerate(ordered)}
        ranks = [np.array([rank.get(label, 0) for label in labels])[codes] for codes, labels in parts]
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
        in_one_sheet = before.file == place.file
        fix = self._way_out(one, first, second) if one is other else Message("phrases.choose_block")
        return Problem.of(
            "two_values" if in_one_sheet else "two_values_in_sheets",
            place=place,
            fix=fix if in_one_sheet else None,
            label=label_of(self.keys[self.row[later]]) or name,
            period=Period(int(self.ordinal[later]), Frequency.with_periods(self.per_year[later])),
            value=self.values[name][later],
            other=self.values[name][earlier],
            before=before,
        )

    def _way_out(self, one: Records, first: int, second: int) -> Message:
        """Name what tells the two rows apart, if anything does."""
        table = one.table
        cells = table.grid.cells([one.position(table.figures, record)[0] for record in (first, second)])
        differing = (cells.codes[0] != cells.codes[1]) & ~cells.numeric.any(0)
        dates = [int(table.columns[name].columns[0, 0]) for name in self.series.period]
        if differing[dates].any():
            return Message("phrases.periods_too_short")
        for column in np.flatnonzero(differing):
            name, label = quoted(table.header.names[column]), quoted(cells.labels[cells.codes[0, column]])
            return Message("phrases.tell_rows_apart", name=name, label=label)
        return Message("phrases.choose_block" if table.header_repeats else "phrases.remove_one_row")

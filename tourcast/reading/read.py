"""From a data file, or a DataFrame, to a Dataset: grids → tables → records → arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tourcast.core.dataset import Dataset
from tourcast.core.notices import Notice, merged
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.reading.assemble.double_counting import without_double_counting
from tourcast.reading.assemble.frequency import at_one_frequency, in_most_detail
from tourcast.reading.assemble.grouping import group_names, grouped
from tourcast.reading.assemble.pivot import Pivot
from tourcast.reading.cells.grid import Grid
from tourcast.reading.cells.labels import quoted
from tourcast.reading.cells.unsaved import unsaved_suspected
from tourcast.reading.checks import settings_problems
from tourcast.reading.faults import Faults, file_fault
from tourcast.reading.formats.files import open_grids
from tourcast.reading.formats.stored import Frame
from tourcast.reading.idle_settings import check_fiscal_settings, idle_settings
from tourcast.reading.layout.blocks import find_tables, told_as_later_table
from tourcast.reading.layout.table import Table
from tourcast.reading.records.extract import read_records
from tourcast.reading.records.selection import check_labels
from tourcast.reading.records.spellings import with_one_spelling
from tourcast.reading.settings import KNOWN, DataSettings, SeriesSettings


@dataclass(frozen=True)
class Reading:
    dataset: Dataset
    panel: Panel
    """The measure to forecast, with its drivers."""
    notices: tuple[Notice, ...]
    idle_settings: tuple[Problem, ...] = ()
    """Settings that cannot act on this file: faults, unless it stands in for the one that they were written for."""


def read_panel(source: Path | Frame, data: DataSettings, series: SeriesSettings) -> Reading:
    """Raises `InputError` for any fault in the data or in these settings."""
    faults = Faults()
    with faults.gathering():
        grids, notices = open_grids(source, data)
        reading = read_grids(grids, data, series)
    if faults.problems:  # a file that cannot be opened does not hide the faults of the settings
        faults.problems += settings_problems(data, series)
    faults.raise_any()
    return replace(reading, notices=(*notices, *reading.notices))


def read_grids(grids: Sequence[Grid], data: DataSettings, series: SeriesSettings) -> Reading:
    faults = Faults()
    faults.problems += settings_problems(data, series)
    if series.period:
        with faults.gathering():
            with unsaved_suspected(grids):
                tables = _tables(grids, data, series)
            check_labels(tables, data, series)
    faults.raise_any()

    tables, notices = with_one_spelling(tables, data, series)
    sheets = []
    for table in tables:
        with faults.gathering(), told_as_later_table(table, data):
            records, more = read_records(table, data, series)
            sheets.append(records)
            notices += table.notices + more
    faults.raise_any()

    file = grids[0].file
    if all(np.isnan(sheet.values[series.value]).all() for sheet in sheets):
        raise file_fault(file, "no_values", value=series.value)
    used = set().union(*(sheet.settings_used for sheet in sheets))
    check_fiscal_settings(data, used)
    pivot = Pivot(sheets, series)
    dataset, more = at_one_frequency(pivot, series)
    notices += pivot.notices + more
    names = group_names(dataset, series)
    dataset = _without_empty_series(dataset, series, file, notices)
    dataset, more = without_double_counting(dataset, in_most_detail(dataset, pivot, series.value), series)
    notices += more
    dataset, more = grouped(dataset, names, series)
    dataset = _without_empty_series(dataset, series, file, notices)
    known = [name for name, driver in series.drivers.items() if driver.future == KNOWN]
    panel = dataset.panel(series.value, series.drivers, known)
    return Reading(dataset, panel, merged(notices + more), tuple(idle_settings(grids[0], data, used)))


def _tables(grids: Sequence[Grid], data: DataSettings, series: SeriesSettings) -> list[Table]:
    """The tables of each sheet named, or else of the only visible sheet that fits the spec."""
    if data.sheet or len(grids) == 1:
        return [table for grid in grids for table in find_tables(grid, data, series)]
    found: list[list[Table]] = []
    errors = []
    for grid in sorted(grids, key=lambda grid: grid.hidden):
        if grid.hidden and found:
            break
        try:
            found.append(find_tables(grid, data, series))
        except InputError as error:
            first = error.problems[0]
            # A sheet that has the columns is the one meant. One with no rows at all is the least likely.
            misfit = first.path != ("data", "block"), first.place is not None, len(error.problems)
            errors.append(((grid.hidden, *misfit, -grid.codes.size), error))
    found = [tables for tables in found if tables[0].figures.numeric.any()] or found[:1]
    if not found:
        raise min(errors, key=lambda entry: entry[0])[1]
    sheets = [str(tables[0].grid.sheet) for tables in found]
    if found[0][0].grid.hidden:
        raise InputError(
            Problem.of("only_hidden_sheet", ("data", "sheet"), sheet=sheets[0], yaml_sheet=quoted(sheets[0]))
        )
    if len(found) > 1:
        raise InputError(Problem.of("several_sheets", ("data", "sheet"), sheets=sheets))
    return found[0]


def _without_empty_series(dataset: Dataset, series: SeriesSettings, file: str, notices: list[Notice]) -> Dataset:
    empty = np.asarray(np.isnan(dataset.arrays[series.value]).all(1))
    if empty.all():
        raise file_fault(file, "no_whole_sum")
    if not empty.any():
        return dataset
    notices.append(Notice.of("empty_series", dataset.labels(empty)))
    return dataset.select(~empty)

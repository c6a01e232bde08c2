"""From a data file, or a DataFrame, to a Dataset: grids → tables → records → arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from tourcast.core.dataset import Dataset
from tourcast.core.notices import Notice, merged
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.reading.assemble.double_counting import without_double_counting
from tourcast.reading.assemble.frequency import at_one_frequency
from tourcast.reading.assemble.grouping import group_names, grouped
from tourcast.reading.assemble.pivot import Pivot
from tourcast.reading.cells.grid import Grid
from tourcast.reading.checks import settings_problems
from tourcast.reading.faults import Faults, file_fault
from tourcast.reading.formats.files import open_grids
from tourcast.reading.layout.table import Table, find_table
from tourcast.reading.records.extract import read_records
from tourcast.reading.records.selection import check_labels
from tourcast.reading.settings import KNOWN, DataSettings, SeriesSettings


@dataclass(frozen=True)
class Reading:
    dataset: Dataset
    panel: Panel
    """The measure to forecast, with its drivers."""
    notices: tuple[Notice, ...]


def read_panel(source: Path | pd.DataFrame, data: DataSettings, series: SeriesSettings) -> Reading:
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
    faults, notices = Faults(), []
    faults.problems += settings_problems(data, series)
    if series.period:
        with faults.gathering():
            tables = _tables(grids, data, series)
            check_labels(tables, data, series)
    faults.raise_any()

    sheets = []
    for table in tables:
        with faults.gathering():
            records, more = read_records(table, data, series)
            sheets.append(records)
            notices += table.notices + more
    faults.raise_any()

    file = grids[0].file
    if all(np.isnan(sheet.values[series.value]).all() for sheet in sheets):
        raise file_fault(file, "no_values", value=series.value)
    pivot = Pivot(sheets, series)
    dataset, more = at_one_frequency(pivot, series)
    notices += pivot.notices + more
    names = group_names(dataset, series)
    dataset, more = without_double_counting(_without_empty_series(dataset, series, file, notices), series)
    notices += more
    dataset, more = grouped(dataset, names, series)
    dataset = _without_empty_series(dataset, series, file, notices)
    known = [name for name, driver in series.drivers.items() if driver.future == KNOWN]
    return Reading(dataset, dataset.panel(series.value, series.drivers, known), merged(notices + more))


def _tables(grids: Sequence[Grid], data: DataSettings, series: SeriesSettings) -> list[Table]:
    """The table of each sheet named, or else of the only sheet that fits the spec."""
    if data.sheet or len(grids) == 1:
        return [find_table(grid, data, series) for grid in grids]
    tables, errors = [], []
    for grid in grids:
        try:
            tables.append(find_table(grid, data, series))
        except InputError as error:
            errors.append((len(error.problems), -grid.codes.size, error))
    tables = [table for table in tables if table.figures.numeric.any()] or tables[:1]
    if len(tables) > 1:
        raise InputError(
            Problem.of("several_sheets", ("data", "sheet"), sheets=[str(table.grid.sheet) for table in tables])
        )
    if not tables:
        raise min(errors, key=lambda entry: (entry[2].problems[0].place is not None, *entry[:2]))[2]
    return tables


def _without_empty_series(dataset: Dataset, series: SeriesSettings, file: str, notices: list[Notice]) -> Dataset:
    empty = np.asarray(np.isnan(dataset.arrays[series.value]).all(1))
    if empty.all():
        raise file_fault(file, "no_whole_sum")
    if not empty.any():
        return dataset
    notices.append(Notice.of("empty_series", dataset.labels(empty)))
    return dataset.select(~empty)

"""From a data file, or a DataFrame, to a Panel: grids → tables → records → arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tourcast.core.notices import Notice, merged
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.data.checks import settings_problems
from tourcast.data.double_counting import without_double_counting
from tourcast.data.faults import Faults, file_fault, listed
from tourcast.data.files import open_grids
from tourcast.data.frequency import at_one_frequency
from tourcast.data.grid import Grid
from tourcast.data.grouping import group_names, grouped
from tourcast.data.pivot import Cube, Pivot
from tourcast.data.records import read_records
from tourcast.data.selection import check_labels
from tourcast.data.settings import KNOWN, DataSettings, SeriesSettings
from tourcast.data.table import Table, find_table


@dataclass(frozen=True)
class Reading:
    panel: Panel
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
    return Reading(reading.panel, (*notices, *reading.notices))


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
        fix = "Check series.value and series.period, and any data.where, data.drop, series.from or series.to."
        raise file_fault(file, f"No row has both a period and a number for {series.value!r}.", fix)
    pivot = Pivot(sheets, series)
    cube, more = at_one_frequency(pivot, series)
    notices += pivot.notices + more
    names = group_names(cube, series)
    cube, more = without_double_counting(_without_empty_series(cube, series, file, notices), series)
    notices += more
    cube, more = grouped(cube, names, series)
    panel = _panel(_without_empty_series(cube, series, file, notices), series)
    return Reading(panel, merged(notices + more))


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
        message = f"Several sheets fit the spec: {listed(str(table.grid.sheet) for table in tables)}."
        raise InputError(Problem(message, "Name one, or a list to stack, in data.sheet.", ("data", "sheet")))
    if not tables:
        raise min(errors, key=lambda entry: (entry[2].problems[0].place is not None, *entry[:2]))[2]
    return tables


def _without_empty_series(cube: Cube, series: SeriesSettings, file: str, notices: list[Notice]) -> Cube:
    empty = np.asarray(np.isnan(cube.arrays[series.value]).all(1))
    if empty.all():
        fix = "Remove series.frequency, series.groups or series.top, or give more complete data."
        raise file_fault(file, "Every sum lacks some of its parts, so no figure is left.", fix)
    if not empty.any():
        return cube
    notices.append(Notice("empty_series", "Series with no value at all were left out.", cube.labels(empty)))
    return cube.select(~empty)


def _panel(cube: Cube, series: SeriesSettings) -> Panel:
    values = cube.arrays[series.value]
    seen = np.flatnonzero(~np.isnan(values).all(0))
    first, stop = int(seen[0]), int(seen[-1]) + 1
    past = {name: np.ascontiguousarray(array[:, first:stop]) for name, array in cube.arrays.items()}
    ahead = {}
    for name in (name for name, driver in series.drivers.items() if driver.future == KNOWN):
        later = cube.arrays[name][:, stop:]
        ahead[name] = later[:, : np.flatnonzero(~np.isnan(later).all(0)).max(initial=-1) + 1].copy()
    is_rate = series.kind == "rate"
    return Panel(
        past[series.value],
        cube.start + first,
        cube.per_year,
        series.keys,
        tuple(cube.keys),
        drivers={name: past[name] for name in series.drivers},
        ahead=ahead,
        is_rate=is_rate,
        maximum=(series.maximum or (1.0 if np.nanmax(values) <= 1 else 100.0)) if is_rate else None,
        weights=past[series.weight] if series.weight else None,
        name=series.value,
    )

"""A grid as named columns, whether its layout is long or wide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem
from tourcast.reading.cells.grid import Cells, Grid, column_name
from tourcast.reading.cells.unsaved import refuse_any_unsaved
from tourcast.reading.faults import file_fault, no_rows
from tourcast.reading.layout.header import Header
from tourcast.reading.layout.search import Found, figures_name, implied_across, measure_paths, search
from tourcast.reading.settings import DataSettings, SeriesSettings


@dataclass(frozen=True, eq=False)
class Table:
    header: Header
    columns: dict[str, Cells]
    """By the spec's names. In a wide table, some are rows of the header."""
    figures: Cells
    """The value's column, or the block of a wide table."""
    measures: list[Cells]
    """The figures, and the columns of drivers and weights."""
    notices: list[Notice]
    levels: list[int]
    """The rows of the header that name the figures."""
    across: list[str]
    """In a wide table, the name of each of those rows."""
    letters: dict[str, tuple[str, ...]]
    """The columns that each other name was found in."""
    header_repeats: bool

    @property
    def grid(self) -> Grid:
        return self.header.grid


def find_table(grid: Grid, data: DataSettings, series: SeriesSettings, repeats: Sequence[int] = ()) -> Table:
    """`repeats` are the rows that repeat the header after a page break."""
    result = search(grid, data, series)
    header, found, value = result.header, dict(result.found), figures_name(data, series)
    implied = [] if data.across else implied_across(result, data, series)
    if result.problems and not implied:
        raise InputError(*result.problems)
    columns: dict[str, Cells] = {}
    if data.across or implied:
        block, notices = _block(result, fewest=2 if implied else 1)
        levels = header.rows if data.header else header.levels(block)
        refuse_any_unsaved(grid, levels)
        names = _names_of_levels(header, levels, implied, data, series)
        for name, row, labels in zip(names, levels, header.labels(levels, block), strict=True):
            level = grid.cells([row], block).relabelled(labels, np.arange(len(block))[None, :])
            columns[name] = columns[name].joined(level) if name in columns else level
    else:
        levels, names, block, notices = [header.main], [], np.array(found.pop(value)[:1]), []

    rows = np.arange(max(header.rows if data.header else levels) + 1, grid.height)
    rows = np.setdiff1d(rows, repeats) if repeats else rows
    if not len(rows):
        raise no_rows(grid.file)
    figures = columns[value] = grid.cells(rows, block)
    columns |= {name: reduce(Cells.joined, (grid.cells(rows, [at]) for at in ats)) for name, ats in found.items()}
    for name in result.of_sheet:
        columns[name] = grid.cells([0], [0]).relabelled([str(grid.sheet)], np.zeros((1, 1), dtype=np.int32))
    if data.headings:
        columns[data.headings] = block_headings(grid, rows, figures)
    columns |= {name: columns[name].carried() for name in data.carry_down}
    measures = [columns[name] for name in (value, *measure_paths(series)) if name in columns]
    letters = {name: tuple(map(column_name, ats)) for name, ats in found.items()}
    return Table(header, columns, figures, measures, notices, levels, names, letters, len(repeats) > 0)


def block_headings(grid: Grid, rows: Array, figures: Cells) -> Cells:
    """For each row, the first text of the latest row that has no figures."""
    alone = ~figures.filled.any(1)
    cells = grid.cells(rows[alone])
    codes = np.zeros((len(rows), 1), dtype=np.int32)
    codes[alone, 0] = cells.codes[np.arange(alone.sum()), cells.filled.argmax(1)] + 1
    first_column = replace(figures, columns=np.zeros((1, 1), dtype=np.int32))
    return first_column.relabelled(["", *cells.labels], codes).carried()


def _block(result: Found, fewest: int) -> tuple[Array, list[Notice]]:
    """The columns of a wide table that hold its figures."""
    header = result.header
    taken = [at for ats in result.found.values() for at in ats]
    block, passed_over = header.figure_columns([*taken, *(result.shape.period_columns if result.shape else ())])
    if len(block) < fewest:
        if result.problems:
            raise InputError(*result.problems)
        raise file_fault(header.grid.file, "no_numbers_under_header")
    names = list(dict.fromkeys(header.names[column] for column in passed_over))
    notice = Notice.of("columns_left_out", names=names)
    return block, [notice] if names else []


def _names_of_levels(
    header: Header, levels: list[int], implied: list[str], data: DataSettings, series: SeriesSettings
) -> list[str]:
    if len(data.across) == len(levels):
        return list(data.across)
    periods = [name for name in implied if name in series.period]
    periods *= len(header.period_rows) if len(periods) == 1 else 1  # a row of years over a row of months
    others = [name for name in implied if name not in series.period]
    if implied and (len(periods), len(periods + others)) == (len(header.period_rows), len(levels)):
        return [(periods if row in header.period_rows else others).pop(0) for row in levels]
    rows, names = [row + 1 for row in levels], list(dict.fromkeys(data.across or implied))
    raise InputError(Problem.of("across_misfit", ("data", "across"), rows=rows, names=names))

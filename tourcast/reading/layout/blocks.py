"""Tables that lie one under another in a grid."""

from collections.abc import Iterator
from contextlib import contextmanager

from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem
from tourcast.reading.cells.grid import Cells, Grid
from tourcast.reading.faults import refuse
from tourcast.reading.layout.new_headers import NewHeader, new_headers
from tourcast.reading.layout.packed import with_keys_unpacked
from tourcast.reading.layout.table import Table, find_table
from tourcast.reading.settings import TITLE, DataSettings, SeriesSettings


def find_tables(grid: Grid, data: DataSettings, series: SeriesSettings) -> list[Table]:
    """The table of a grid, or each of those that lie one under another."""
    grid = with_keys_unpacked(grid, [*series.keys, *(part for parts in data.columns.values() for part in parts)])
    whole = find_table(grid, data, series)
    down = {name: cells for name, cells in whole.columns.items() if name not in (*whole.across, data.headings)}
    down = {name: cells for name, cells in down.items() if cells not in whole.measures and cells.codes.size > 1}
    periods = [down[name] for name in series.period if name in down]
    headers = new_headers(whole.header, whole.figures, list(down.values()), periods)
    # After a page break a table goes on, with its headings and the labels that carry down.
    starts = [each for each in headers if not each.is_repeat or (each.shift and (data.block or data.year == TITLE))]
    repeats = [row for each in headers if each not in starts for row in each.rows]
    if data.block and data.block > len(starts) + 1:
        raise InputError(Problem.of("no_such_block", ("data", "block"), count=len(starts) + 1))
    tables, stops = [], [*(each.start for each in starts), grid.height]
    if data.block in (None, 1):
        tables.append(find_table(grid.between(0, stops[0]), data, series, repeats) if headers else whole)
    for number, (new, stop) in enumerate(zip(starts, stops[1:], strict=True), 2):
        if data.block in (None, number):
            tables.append(_table_under(new, stop, whole, down, repeats, data, series))
    for table in tables:
        _check_row_lengths(table)
    if len(tables) > 1:
        tables[0].notices.append(Notice.of("stacked_tables", rows=[each.rows[0] + 1 for each in starts]))
    return tables


@contextmanager
def told_as_later_table(table: Table, data: DataSettings) -> Iterator[None]:
    """A fault in a table further down often means that it holds something else, such as changes."""
    try:
        yield
    except InputError as error:
        if not table.grid.first_row or data.block:
            raise
        cause = Problem.of("later_table", ("data", "block"), table.grid.place(table.levels[0], 0))
        raise InputError(*error.problems, cause) from None


def _table_under(
    new: NewHeader,
    stop: int,
    first: Table,
    labels: dict[str, Cells],
    repeats: list[int],
    data: DataSettings,
    series: SeriesSettings,
) -> Table:
    """A later table, which must be laid out like the first."""
    grid, rows = first.grid, [row + new.shift for row in first.levels]
    misfit = InputError(Problem.of("new_header", ("data", "block"), grid.place(new.rows[0], 0)))
    if not all(new.start <= row < stop and any(grid.row(row)) for row in rows):
        raise misfit
    like_first: dict[str, object] = {"header": tuple(row + 1 - new.start for row in rows)}
    if first.across:  # the columns of labels need not be named again
        letters = {name: first.letters[name] for name in labels}
        like_first |= {"across": tuple(first.across), "columns": data.columns | letters}
    repeats = [row - new.start for row in repeats]
    try:
        return find_table(grid.between(new.start, stop), data.model_copy(update=like_first), series, repeats)
    except InputError:
        raise misfit from None


def _check_row_lengths(table: Table) -> None:
    grid, rows = table.grid, table.figures.rows[:, 0]
    if grid.lengths is not None and (width := int(grid.lengths[table.header.rows].max())) < grid.width:
        longer = rows[grid.lengths[rows] > width]
        cells = grid.cells(longer)
        refuse(
            longer[cells.filled[:, width:].any(1) & cells.numeric.any(1)],
            lambda row: Problem.of("row_too_long", place=grid.place(row, width), width=width, separator=grid.separator),
        )

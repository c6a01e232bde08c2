"""Where a header starts again further down, after a page break or above another table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array, any_in_row
from tourcast.reading.cells.grid import Cells, Grid
from tourcast.reading.cells.period_text import any_period, parse_serial_date
from tourcast.reading.layout.header import Header
from tourcast.reading.layout.shape import likely_periods, names_period

_FEWEST_YEARS = 3


@dataclass(frozen=True)
class NewHeader:
    start: int
    """The row after the last figures above it."""
    rows: list[int]
    shift: int
    """How far it lies below the first header; 0 if it starts no table."""
    is_repeat: bool


def new_headers(header: Header, figures: Cells, labels: Sequence[Cells], periods: Sequence[Cells]) -> list[NewHeader]:
    """`figures` are the cells under the header, and `labels` and `periods` the columns beside them."""
    grid, rows = header.grid, figures.rows[:, 0]
    corner = [at for cells in labels for at in cells.columns[0]]
    same_corner = _same_as(grid, rows, header.main, corner)
    if header.period_rows:
        heads = _rows_of_periods(header, figures, same_corner)
        has_figures = any_in_row(figures.numeric) & ~heads if heads.any() else heads
    else:
        heads, has_figures = _rows_of_names(header, figures, periods, same_corner)
    figure_rows = rows[has_figures]
    if not heads.any() or not len(figure_rows):
        return []
    gaps = np.searchsorted(figure_rows, rows[heads])
    first_ends = max([*rows[heads][gaps == 0], *(header.period_rows or [rows[0] - 1])])
    above = {_texts(grid, row) for row in range(figure_rows[0])}
    between = (gaps > 0) & (gaps < len(figure_rows))
    # A header with no figures on one side of it starts no table, but it may be a repeat.
    found = [
        NewHeader(row, [row], 0, True)
        for row, gap in zip(rows[heads][~between].tolist(), gaps[~between], strict=True)
        if _texts(grid, row) in [_texts(grid, own) for own in (header.rows if gap else [header.main])]
    ]
    for gap in np.unique(gaps[between]):
        own = rows[heads][gaps == gap].tolist()
        shift, start = int(own[-1] - first_ends), int(figure_rows[gap - 1]) + 1
        # An upper row with one heading is too bare to be known for a header by itself.
        upper = [row + shift for row in header.rows if start <= row + shift < own[0]]
        upper = [row for row in upper if grid.cells([row], figures.columns[0]).filled.any()]
        found.append(NewHeader(start, upper + own, shift, all(_texts(grid, row) in above for row in upper + own)))
    return found


def _texts(grid: Grid, row: int) -> tuple[str, ...]:
    return tuple(grid.row(row))


def _same_as(grid: Grid, rows: Array, other: int, columns: Sequence[int] | Array) -> Array:
    same = np.ones(len(rows), dtype=bool)
    for column in columns:
        same &= grid.codes[rows, column] == grid.codes[other, column]
    return same


def _rows_of_names(header: Header, figures: Cells, periods: Sequence[Cells], same_corner: Array) -> tuple[Array, Array]:
    """Where periods run down: the rows with no period that name the columns again, and the rows of figures."""
    grid, numbers = header.grid, figures.numbers
    same_corner = same_corner & any(header.texts[header.main][cells.columns[0, 0]] for cells in periods)
    is_word = ~numbers.readable & ~numbers.missing
    if not periods or not (is_word.any() or same_corner.any()):
        return np.zeros_like(same_corner), np.zeros_like(same_corner)
    dated = np.zeros(len(same_corner), dtype=bool)
    for cells in periods:
        parts = [any_period(label) or parse_serial_date(label, grid.from_1904) for label in cells.labels]
        dated |= np.array([bool(part and (part.year or part.per_year != 1)) for part in parts])[cells.codes[:, 0]]
    numeric, words = figures.numeric, is_word[figures.codes]
    heads = same_corner & ~dated
    # Numbers above the first period, such as a count of observations, are part of the first header.
    has_figures = any_in_row(numeric) & ~heads & np.maximum.accumulate(dated & any_in_row(numeric))
    figure_rows = np.flatnonzero(has_figures)
    for row in np.flatnonzero(~dated & any_in_row(words) & ~any_in_row(numeric)):
        # A note is one text, where a header names most of the columns under it.
        if (following := np.searchsorted(figure_rows, row)) < len(figure_rows):
            under = numeric[figure_rows[following]]
            varied = len(set(figures.codes[row, words[row]])) > 1
            texts = set(grid.row(figures.rows[row, 0])) - {""}
            familiar = len(texts & set(header.names)) > 1 or any(map(names_period, texts))
            heads[row] |= (varied or (familiar and len(texts) > 1)) and 2 * (words[row] & under).sum() > under.sum()
    return heads, has_figures


def _rows_of_periods(header: Header, figures: Cells, same_corner: Array) -> Array:
    """Where periods run across: the rows that hold periods again."""
    grid, rows, columns = header.grid, figures.rows[:, 0], figures.columns[0]
    heads = np.zeros(len(rows), dtype=bool)
    first = grid.cells(rows, columns[:1])
    starts_with_period = np.array([bool(part) for part in likely_periods(first, grid)])[first.codes[:, 0]]
    for row in header.period_rows:
        suspects = np.flatnonzero(_same_as(grid, rows, row, columns[:1]))
        heads[suspects] |= _same_as(grid, rows[suspects], row, columns)
    suspects = np.flatnonzero(starts_with_period & ~heads)
    steps = np.diff(figures.numbers.by_mark["."][figures.codes[suspects]])
    for at in suspects[~((steps > 0).any(1) & (steps < 0).any(1))]:  # numbers that rise and fall are no years
        cells = grid.cells(rows[at : at + 1], columns)
        set_off = not at or not figures.numbers.readable[figures.codes[at - 1]].any()
        if cells.figures.any() and not _are_years(cells, header, same_corner[at], set_off):
            continue
        parts = likely_periods(cells, grid)
        heads[at] = all(part or not label for part, label in zip(parts, cells.labels, strict=True))
    return heads


def _are_years(cells: Cells, header: Header, same_corner: bool, set_off: bool) -> bool:
    """Figures may look like years. Those of a header run in order beside the header's own corner, or else count up
    after an empty row or from the header's last year."""
    numbers = cells.numbers.by_mark["."][cells.codes[cells.filled]]
    steps = np.diff(numbers)
    if same_corner:
        return bool((steps >= 0).all() or (steps <= 0).all())
    goes_on = f"{numbers[0] - 1:.0f}" in header.texts[header.main]
    return len(numbers) >= _FEWEST_YEARS and bool((steps == 1).all()) and (set_off or goes_on)

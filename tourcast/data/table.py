"""Finding in a grid the columns that a spec names, whatever the layout."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from tourcast.core.notices import Notice
from tourcast.core.panel import Array
from tourcast.core.problems import InputError, Problem, SpecPath, nearest, suggest
from tourcast.data.faults import file_fault, listed, refuse
from tourcast.data.grid import Cells, Grid
from tourcast.data.header import Header
from tourcast.data.labels import matching
from tourcast.data.settings import DataSettings, SeriesSettings
from tourcast.data.shape import TOP_ROWS, Shape, find_shape

SHEET = "sheet"
"""The column that holds the name of the sheet."""

_CELLS_SEARCHED = 5_000


@dataclass(frozen=True, eq=False)
class Table:
    header: Header
    columns: dict[str, Cells]
    """By the spec's names."""
    figures: Cells
    """The value's column, or the block of a wide table."""
    notices: list[Notice]

    @property
    def grid(self) -> Grid:
        return self.header.grid


def measure_paths(series: SeriesSettings) -> dict[str, SpecPath]:
    """The names of the numbers to read, each with its place in the spec."""
    paths: dict[str, SpecPath] = {series.value: ("series", "value")}
    paths |= {name: ("series", "drivers", name) for name in series.drivers}
    return paths | ({series.weight: ("series", "weight")} if series.weight else {})


def find_table(grid: Grid, data: DataSettings, series: SeriesSettings) -> Table:
    figures_name = data.values if data.measures else series.value
    paths = _named_columns(data, series)
    made = {*data.across, data.headings, *([figures_name] if data.across else [])}
    wanted = [name for name in paths if name not in made]
    header, shape = _find_header(grid, data, [part for name in wanted for part in data.columns.get(name, [name])])
    found = {name: columns for name in wanted if (columns := _find_columns(header, name, data))}
    absent = [name for name in wanted if name not in found and not (name == SHEET and grid.sheet)]
    if shape and series.period[0] in absent and len(series.period) == 1:
        unnamed = [column for column in shape.period_columns if not header.texts[header.main][column]]
        if unnamed:
            found[absent.pop(absent.index(series.period[0]))] = unnamed
    implied = _implied_across(header, absent, figures_name, data, series) if shape and not data.across else []
    if not implied:
        _refuse_absent(header, absent, paths, data)
    if data.measures:  # a measure that is no label may be a column, such as one driver for all series
        found |= {name: at for name in measure_paths(series) if (at := _find_columns(header, name, data))}

    levels, block, notices = [header.main], np.array(found.get(figures_name, [])[:1]), []
    across = list(data.across) or implied
    if across:
        taken = [column for columns in found.values() for column in columns]
        block, passed_over = header.figure_columns([*taken, *(shape.period_columns if shape else ())])
        if len(block) < (2 if implied else 1):
            _refuse_absent(header, absent, paths, data)
            raise file_fault(grid.file, "No column of numbers is under the header.", "Check data.header.")
        levels = header.rows if data.header else header.levels(block)
        across = _names_of_levels(header, levels, across, bool(implied), series)
        if len(passed_over):
            names = listed(header.names[column] for column in passed_over)
            notices.append(Notice("columns_left_out", f"Columns that name no period or series were left out: {names}."))
    rows = _body_rows(header, max(header.rows if data.header else levels))
    figures = grid.cells(rows, block)
    columns = {
        name: reduce(Cells.joined, (grid.cells(rows, [at]) for at in ats))
        for name, ats in found.items()
        if name != figures_name
    }
    for name, row, labels in zip(across, levels, header.labels(levels, block) if across else [], strict=False):
        level = grid.cells([row], block).relabelled(labels, np.arange(len(block))[None, :])
        columns[name] = columns[name].joined(level) if name in columns else level
    if grid.sheet and SHEET in wanted and SHEET not in columns:
        columns[SHEET] = grid.cells([0], [0]).relabelled([grid.sheet])
    if data.headings:
        columns[data.headings] = _headings(grid, rows, figures)
    columns |= {name: columns[name].carried() for name in data.carry_down if name in columns}
    return Table(header, columns | {figures_name: figures}, figures, notices)


def _named_columns(data: DataSettings, series: SeriesSettings) -> dict[str, SpecPath]:
    paths: dict[str, SpecPath] = {}
    for field in ("period", "keys"):
        paths |= {name: ("series", field, position) for position, name in enumerate(getattr(series, field))}
    if data.measures:
        paths |= {data.measures: ("data", "measures"), data.values: ("data", "values")}
    else:
        paths |= measure_paths(series)
    for field in ("where", "drop", "rename"):
        paths |= {name: ("data", field, name) for name in getattr(data, field) if name not in paths}
    return paths | {name: ("data", "carry_down") for name in data.carry_down if name not in paths}


def _find_header(grid: Grid, data: DataSettings, names: list[str]) -> tuple[Header, Shape | None]:
    """The rows given, or else the first that has every name, or else those above the figures."""
    if not grid.codes.size:
        raise _no_rows(grid)
    if data.header:
        rows = sorted({number - 1 for number in data.header})
        if rows[-1] >= grid.height:
            fix = "Give the row's number as a spreadsheet shows it."
            raise InputError(Problem(f"The data has only {grid.height} rows.", fix, ("data", "header")))
        shape = find_shape(grid)
        return Header(grid, rows, [row for row in rows if shape and row in shape.period_rows]), shape
    likeliest, most = 0, (0, 0)
    for row in range(0 if data.across else min(grid.height, TOP_ROWS)):
        texts = grid.row(row)
        named = sum(bool(matching(name, texts)) for name in names)
        if named == len(names):
            return Header(grid, [row]), None
        if (merit := (named, sum(map(bool, texts)))) > most:
            likeliest, most = row, merit
        if row * grid.width > _CELLS_SEARCHED:
            break
    shape = find_shape(grid)
    return (Header(grid, shape.above, shape.period_rows) if shape else Header(grid, [likeliest])), shape


def _find_columns(header: Header, name: str, data: DataSettings) -> list[int]:
    """Under its name in the file, or else under the spec's own, as in a file that was tidied since."""
    for names in (data.columns.get(name, ()), [name]):
        columns = [column for part in names if (column := header.find(part)) is not None]
        if columns and len(columns) == len(names):
            return columns
    return []


def _implied_across(
    header: Header, absent: list[str], figures_name: str, data: DataSettings, series: SeriesSettings
) -> list[str]:
    """A spec for a long table also reads a wide one: what has no column must run across the top."""
    across = [name for name in absent if name != figures_name]
    fits = (
        figures_name in absent
        and all(name in (*series.period, *series.keys, data.measures) for name in across)
        and bool(header.period_rows) == any(name in series.period for name in across)
        and not any(name in data.columns or nearest(name, header.texts[header.main]) for name in absent)
    )
    return across if fits else []


def _names_of_levels(
    header: Header, levels: list[int], names: list[str], implied: bool, series: SeriesSettings
) -> list[str]:
    if implied:
        periods = [name for name in names if name in series.period]
        periods *= len(header.period_rows) if len(periods) == 1 else 1
        others = [name for name in names if name not in series.period]
        if (len(periods), len(periods + others)) == (len(header.period_rows), len(levels)):
            return [(periods if row in header.period_rows else others).pop(0) for row in levels]
    elif len(names) == len(levels):
        return names
    rows = ", ".join(str(row + 1) for row in levels)
    message = f"The labels that run across the table are in row {rows}, which does not fit {listed(names)}."
    fix = "Give the header's rows in data.header, and a name for each in data.across."
    raise InputError(Problem(message, fix, ("data", "across")))


def _refuse_absent(header: Header, absent: list[str], paths: dict[str, SpecPath], data: DataSettings) -> None:
    where = f"Sheet {header.grid.sheet!r}" if header.grid.sheet else "The data"
    problems = [
        Problem(
            f"{where} has no column {part!r}.",
            suggest(part, header.names),
            ("data", "columns", name) if name in data.columns else paths[name],
        )
        for name in absent
        for part in data.columns.get(name, [name])
        if header.find(part) is None
    ]
    if problems:
        raise InputError(*problems)


def _body_rows(header: Header, last: int) -> Array:
    """The rows under the header, less those that repeat it after a page break."""
    grid = header.grid
    rows = np.arange(last + 1, grid.height)
    repeats = rows[grid.codes[last + 1 :, 0] == grid.codes[header.main, 0]]
    rows = np.delete(rows, repeats[(grid.codes[repeats] == grid.codes[header.main]).all(1)] - last - 1)
    if not len(rows):
        raise _no_rows(grid)
    if grid.lengths is not None and (width := int(grid.lengths[header.rows].max())) < grid.width:
        longer = rows[grid.lengths[rows] > width]
        cells = grid.cells(longer)
        message = f"The row has more cells than the header's {width}."
        fix = f"Put quotes round any number or name that holds a {grid.separator!r}."
        refuse(
            longer[cells.filled[:, width:].any(1) & cells.numeric.any(1)],
            lambda row: Problem(message, fix, place=grid.place(row, width)),
        )
    return rows


def _headings(grid: Grid, rows: Array, figures: Cells) -> Cells:
    """For each row, the first text of the latest row that has no figures."""
    alone = ~figures.filled.any(1)
    cells = grid.cells(rows[alone])
    first = cells.codes[np.arange(alone.sum()), cells.filled.argmax(1)]
    codes = np.zeros((len(rows), 1), dtype=np.int32)
    codes[alone, 0] = first + 1
    return replace(figures, columns=np.zeros((1, 1), np.int32)).relabelled(["", *cells.labels], codes).carried()


def _no_rows(grid: Grid) -> InputError:
    return file_fault(grid.file, "The table has no rows of data.", "Export it again, with its rows.")

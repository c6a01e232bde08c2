"""Looking for the header, and in it for the columns that a spec names."""

from dataclasses import dataclass

from tourcast.core.problems import InputError, Problem, SpecPath, nearest, suggest
from tourcast.reading.cells.grid import Grid
from tourcast.reading.cells.labels import matching
from tourcast.reading.faults import no_rows
from tourcast.reading.layout.header import Header
from tourcast.reading.layout.shape import TOP_ROWS, Shape, find_shape
from tourcast.reading.settings import DataSettings, SeriesSettings

SHEET = "sheet"
"""The column that holds the name of the sheet."""

_CELLS_SEARCHED = 5_000


@dataclass(frozen=True)
class Found:
    header: Header
    shape: Shape | None
    """None if one row had every name, so that there was no need to look further."""
    found: dict[str, list[int]]
    """For each name, its column, or the columns whose text it joins."""
    of_sheet: list[str]
    """The names that stand for the name of the sheet."""
    absent: list[str]
    problems: list[Problem]
    """Those of the absent names."""


def measure_paths(series: SeriesSettings) -> dict[str, SpecPath]:
    """The names of the numbers to read, each with its place in the spec."""
    paths: dict[str, SpecPath] = {series.value: ("series", "value")}
    paths |= {name: ("series", "drivers", name) for name in series.drivers}
    return paths | ({series.weight: ("series", "weight")} if series.weight else {})


def figures_name(data: DataSettings, series: SeriesSettings) -> str:
    return data.values if data.measures else series.value


def search(grid: Grid, data: DataSettings, series: SeriesSettings) -> Found:
    paths = _named_columns(data, series)
    made = {*data.across, data.headings, *([figures_name(data, series)] if data.across else [])}
    wanted = [name for name in paths if name not in made]
    in_file = [part for name in wanted for part in data.columns.get(name, [name])]
    header, shape = _find_header(grid, data, in_file)
    # A measure that is no label may be a column, such as one driver for all series.
    optional = list(measure_paths(series)) if data.measures and not data.across else []
    found = {name: ats for name in wanted + optional if (ats := _find_columns(header, name, data))}
    if shape and len(series.period) == 1 and series.period[0] in wanted and series.period[0] not in found:
        unnamed = [at for at in shape.period_columns if not header.texts[header.main][at]]
        found |= {series.period[0]: unnamed} if unnamed else {}
    absent = [name for name in wanted if name not in found]
    of_sheet = [name for name in absent if grid.sheet and data.columns.get(name, (name,)) == (SHEET,)]
    absent = [name for name in absent if name not in of_sheet]
    problems = [
        Problem.of(
            "no_column_in_sheet" if grid.sheet else "no_column",
            ("data", "columns", name) if name in data.columns else paths[name],
            fix=suggest(part, header.names),
            sheet=grid.sheet,
            column=part,
        )
        for name in absent
        for part in data.columns.get(name, [name])
        if header.find(part) is None
    ]
    return Found(header, shape, found, of_sheet, absent, problems)


def implied_across(result: Found, data: DataSettings, series: SeriesSettings) -> list[str]:
    """A spec for a long table also reads a wide one: what has no column must run across the top."""
    header, figures = result.header, figures_name(data, series)
    across = [name for name in result.absent if name != figures]
    fits = (
        result.shape is not None
        and figures in result.absent
        and all(name in (*series.period, *series.keys, data.measures) for name in across)
        and bool(header.period_rows) == any(name in series.period for name in across)
        and not any(name in data.columns or nearest(name, header.texts[header.main]) for name in result.absent)
    )
    return across if fits else []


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
        raise no_rows(grid.file)
    if data.header:
        rows = sorted({number - 1 for number in data.header})
        if rows[-1] >= grid.height:
            raise InputError(Problem.of("header_after_end", ("data", "header"), height=grid.height))
        shape = find_shape(grid)
        return Header(grid, rows, [row for row in rows if shape and row in shape.period_rows]), shape
    likeliest, most = 0, (0, 0)
    for row in range(min(grid.height, TOP_ROWS, _CELLS_SEARCHED // grid.width + 1)):
        texts = grid.row(row)
        named = sum(bool(matching(name, texts)) for name in names)
        if named == len(names) and not data.across:
            return Header(grid, [row]), None
        if (merit := (named, sum(map(bool, texts)))) > most:
            likeliest, most = row, merit
    shape = find_shape(grid)
    return (Header(grid, shape.above, shape.period_rows) if shape else Header(grid, [likeliest])), shape


def _find_columns(header: Header, name: str, data: DataSettings) -> list[int]:
    """Under its name in the file, or else under the spec's own, as in a file that was tidied since."""
    for names in (data.columns.get(name, ()), [name]):
        columns = [column for part in names if (column := header.find(part)) is not None]
        if columns and len(columns) == len(names):
            return columns
    return []

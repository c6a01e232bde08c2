"""Which sheets make one table, and where its year comes from if it has none."""

import re
from collections.abc import Mapping

from tourcast.core.messages import Message
from tourcast.init.draft import Sections
from tourcast.init.periods import WHOLE, YEAR
from tourcast.reading.cells.eras import split_year_start
from tourcast.reading.cells.grid import Grid
from tourcast.reading.cells.labels import words
from tourcast.reading.cells.period_text import Part, any_period
from tourcast.reading.layout.search import SHEET
from tourcast.reading.layout.shape import Shape
from tourcast.reading.settings import TITLE

_YEAR = re.compile(r"(?<!\d)\d{4}(?:[-_]\d\d)?(?!\d)")
_NUMBERED_TABLE = re.compile(r"[^\W\dq] ?\d+")  # T1 and M2 number tables more often than periods


def choose_sheets(draft: Sections, grid: Grid, tables: Mapping[Grid, Shape]) -> list[Grid]:
    """`tables` are all the grids that hold one. The draft gains the sheet's name or the title as part of its period."""
    chosen, names = [grid], {other: _period_of(other) for other in tables}
    years = [
        other
        for other, part in names.items()
        if part.year and (part.per_year == 1 or split_year_start(other.sheet or ""))
    ]
    months = [other for other, part in names.items() if part.per_year > 1]
    if not draft.period_parts & {WHOLE, YEAR}:
        if grid in years and "year" not in draft.data:
            draft.series["period"].insert(0, SHEET)
            chosen = years
        elif draft.data.setdefault("year", TITLE) == TITLE and grid.sheet:
            chosen = [other for other in tables if _named_alike(other, grid) or _titled_alike(other, grid, tables)]
    elif draft.period_parts == {YEAR} and grid in months and len(months) > 1:
        draft.series["period"].append(SHEET)
        draft.doubts["sheet"] = Message("init.doubts.sheets_are_periods")
        chosen = months
    elif len(tables) > 1 and _keeps_to_its_name(grid, tables[grid]):
        alike = (other for other in tables if _named_alike(other, grid) or (other in months and grid in months))
        chosen = [other for other in alike if _keeps_to_its_name(other, tables[other])]
    return chosen


def _named_alike(one: Grid, other: Grid) -> bool:
    return _YEAR.sub("", one.sheet or "") == _YEAR.sub("", other.sheet or "")


def _titled_alike(one: Grid, other: Grid, tables: Mapping[Grid, Shape]) -> bool:
    """What stands above their figures differs in the year and in nothing else."""
    first, second = ("|".join(sorted(grid.cells(tables[grid].above).labels)) for grid in (one, other))
    return first != second and _YEAR.sub("", first) == _YEAR.sub("", second)


def _keeps_to_its_name(grid: Grid, shape: Shape) -> bool:
    """Its periods are all of the year that it is named for, so it is a part of a table and no edition of one."""
    if not (named := _YEAR.search(grid.sheet or "")):
        return False
    below = range(max(shape.above) + 1, grid.height)
    cells = grid.cells(below, shape.period_columns) if shape.period_columns else grid.cells(shape.period_rows)
    years = {part.year for label in cells.labels if (part := any_period(label)) and part.year}
    return years == {int(named[0][:4])}


def _period_of(grid: Grid) -> Part:
    return (grid.sheet and not _NUMBERED_TABLE.fullmatch(words(grid.sheet)) and any_period(grid.sheet)) or Part()

"""Which sheets make one table, and where its year comes from if it has none."""

import re
from collections.abc import Sequence

from tourcast.core.messages import Message
from tourcast.init.draft import Sections
from tourcast.init.periods import WHOLE, YEAR
from tourcast.reading.cells.eras import split_year_start
from tourcast.reading.cells.grid import Grid
from tourcast.reading.cells.labels import words
from tourcast.reading.cells.period_text import Part, any_period
from tourcast.reading.layout.search import SHEET
from tourcast.reading.settings import TITLE

_YEAR = re.compile(r"(?<!\d)\d{4}(?:[-_]\d\d)?(?!\d)")
_NUMBERED_TABLE = re.compile(r"[^\W\dq] ?\d+")  # T1 and M2 number tables more often than periods


def choose_sheets(draft: Sections, grid: Grid, tables: Sequence[Grid]) -> list[Grid]:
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
            chosen = [other for other in tables if _YEAR.sub("", other.sheet or "") == _YEAR.sub("", grid.sheet)]
    elif draft.period_parts == {YEAR} and grid in months and len(months) > 1:
        draft.series["period"].append(SHEET)
        draft.doubts["sheet"] = Message("init.doubts.sheets_are_periods")
        chosen = months
    return chosen


def _period_of(grid: Grid) -> Part:
    return (grid.sheet and not _NUMBERED_TABLE.fullmatch(words(grid.sheet)) and any_period(grid.sheet)) or Part()

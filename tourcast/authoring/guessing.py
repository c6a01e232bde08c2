"""From a data file to settings that read it."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tourcast.authoring.draft import Draft
from tourcast.authoring.layout import guess_layout
from tourcast.authoring.measures import refine
from tourcast.authoring.spec_text import section_lines
from tourcast.authoring.vocabulary import in_millions
from tourcast.core.problems import InputError, Place, Problem
from tourcast.data.faults import file_fault
from tourcast.data.files import open_grids
from tourcast.data.grid import Grid
from tourcast.data.reading import Reading, read_grids
from tourcast.data.search import SHEET
from tourcast.data.settings import DataSettings
from tourcast.data.shape import Shape, find_shape
from tourcast.data.table import Table, find_table

_YEAR = re.compile(r"\d{4}")


@dataclass(frozen=True)
class Guess:
    draft: Draft
    reading: Reading
    other_sheets: list[str]
    """Those that hold a table too."""


def guess_settings(file: Path) -> Guess:
    """Of a workbook, the sheet with the most numbers that can be read."""
    grids, notices = open_grids(file, DataSettings())
    shapes = {grid: shape for grid in grids if (shape := find_shape(grid))}
    if not shapes:
        fix = "It needs a header, and years, quarters or months down a column or across the top, like 2021-07."
        raise file_fault(str(file), "No table of periods and numbers was found.", fix)
    errors = []
    for grid in sorted(shapes, key=lambda grid: -_count_numbers(grid) if len(shapes) > 1 else 0):
        try:
            draft, reading = _read(grid, shapes)
        except InputError as error:
            errors.append(error)
            continue
        used = draft.data.get("sheet", [])
        others = [other.sheet for other in shapes if other.sheet and other.sheet not in used]
        return Guess(draft, Reading(reading.panel, (*notices, *reading.notices)), others)
    raise errors[0]


def _count_numbers(grid: Grid) -> int:
    return int(grid.cells(range(grid.height)).numeric.sum())


def _read(grid: Grid, shapes: dict[Grid, Shape]) -> tuple[Draft, Reading]:
    draft, grids = guess_layout(grid, shapes[grid]), [grid]
    if SHEET in draft.series["period"]:
        grids = [other for other in shapes if _YEAR.fullmatch(other.sheet or "")] or grids
    if grid.sheet:
        draft.data["sheet"] = [one.sheet for one in grids]
    try:
        table = find_table(grid, *draft.settings())
        refine(draft, table)
        while True:
            try:
                return draft, read_grids(grids, *draft.settings())
            except InputError as error:
                if not any(_settle(draft, problem, table) for problem in error.problems):
                    raise
    except InputError as error:
        lines = [*section_lines("data", {"path": grid.file, **draft.data}), *section_lines("series", draft.series)]
        start = "Mend the file, or write a spec that starts from this:\n    " + "\n    ".join(lines)
        raise InputError(*error.problems, Problem("No spec was written.", start, place=Place(grid.file))) from None


def _settle(draft: Draft, problem: Problem, table: Table) -> bool:
    """Where the file can be read two ways, state the likelier in the spec, and say so."""
    if problem.path not in (("data", "decimal"), ("data", "date_order")) or problem.path[1] in draft.data:
        return False
    setting, choice = str(problem.path[1]), "dmy"
    if setting == "decimal":
        numbers = table.figures.numbers
        has_commas = (np.abs(numbers.by_mark["."]) > np.abs(numbers.by_mark[","])).any()
        # Counts are whole, but a file that is separated by commas has decimal points.
        choice = "." if has_commas or table.grid.separator == "," else ","
        if in_millions(draft.series["value"]):
            choice = "," if has_commas else "."
    draft.data[setting], draft.doubts[setting] = choice, problem.message
    return True

"""From a data file to settings that read it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tourcast.core.problems import InputError, Place, Problem
from tourcast.init.draft import Sections
from tourcast.init.layout import guess_layout
from tourcast.init.measures import refine
from tourcast.init.spec_text import section_lines
from tourcast.init.vocabulary import in_millions
from tourcast.reading.cells.grid import Grid
from tourcast.reading.faults import file_fault
from tourcast.reading.formats.files import open_grids
from tourcast.reading.layout.search import SHEET
from tourcast.reading.layout.shape import Shape, find_shape
from tourcast.reading.layout.table import Table, find_table
from tourcast.reading.read import Reading, read_grids
from tourcast.reading.settings import DataSettings

_YEAR = re.compile(r"\d{4}")


@dataclass(frozen=True)
class Guess:
    draft: Sections
    reading: Reading
    other_sheets: list[str]
    """Those that hold a table too."""


def guess_settings(file: Path) -> Guess:
    """Of a workbook, the sheet with the most numbers that can be read."""
    grids, notices = open_grids(file, DataSettings())
    shapes = {grid: shape for grid in grids if (shape := find_shape(grid))}
    if not shapes:
        raise file_fault(str(file), "no_table")
    errors = []
    for grid in sorted(shapes, key=lambda grid: -_count_numbers(grid) if len(shapes) > 1 else 0):
        try:
            draft, reading = _read(grid, shapes)
        except InputError as error:
            errors.append(error)
            continue
        used = draft.data.get("sheet", [])
        others = [other.sheet for other in shapes if other.sheet and other.sheet not in used]
        return Guess(draft, replace(reading, notices=(*notices, *reading.notices)), others)
    raise errors[0]


def _count_numbers(grid: Grid) -> int:
    return int(grid.cells(range(grid.height)).numeric.sum())


def _read(grid: Grid, shapes: dict[Grid, Shape]) -> tuple[Sections, Reading]:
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
        unwritten = Problem.of("no_spec_written", place=Place(grid.file), lines="\n    ".join(lines))
        raise InputError(*error.problems, unwritten) from None


def _settle(draft: Sections, problem: Problem, table: Table) -> bool:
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

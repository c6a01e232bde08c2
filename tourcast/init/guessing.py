"""From a data file to settings that read it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tourcast.core.messages import Message
from tourcast.core.problems import InputError, Place, Problem
from tourcast.init.continuity import check_time_series
from tourcast.init.draft import Sections
from tourcast.init.further_measures import propose_measures
from tourcast.init.layout import guess_layout
from tourcast.init.measures import refine
from tourcast.init.sheets import choose_sheets
from tourcast.init.spec_text import section_lines
from tourcast.init.stated import STATABLE
from tourcast.reading.cells.grid import Grid
from tourcast.reading.cells.labels import quoted
from tourcast.reading.cells.unsaved import refuse_any_unsaved, unsaved_suspected
from tourcast.reading.faults import file_fault
from tourcast.reading.formats.files import open_grids
from tourcast.reading.layout.packed import with_keys_unpacked
from tourcast.reading.layout.shape import Shape, find_shape
from tourcast.reading.layout.table import find_table
from tourcast.reading.read import Reading, read_grids
from tourcast.reading.settings import DataSettings


@dataclass(frozen=True)
class Guess:
    draft: Sections
    reading: Reading
    other_sheets: list[str]
    """Those that hold a table too."""


def guess_settings(file: Path, stated: Mapping[str, Any] | None = None) -> Guess:
    """Of a workbook, the visible sheet with the most numbers that can be read. `stated` are settings of `data`."""
    grids, notices = open_grids(file, DataSettings.model_validate(stated or {}))
    shapes = _shapes(str(file), grids)
    errors: dict[Grid, InputError] = {}
    for grid in sorted(shapes, key=lambda grid: -_count_numbers(grid) if len(shapes) > 1 else 0):
        try:
            draft, reading = _read(grid, shapes, Sections(deepcopy(dict(stated or {}))))
        except InputError as error:
            if _open_setting(error):  # a smaller sheet is no answer to a question about this one
                raise
            errors[grid] = error
            continue
        used = draft.data.get("sheet", [])
        for larger, failure in list(errors.items())[:1]:
            fault = failure.problems[0].fault
            draft.doubts["sheet"] = Message("init.doubts.larger_sheet", sheet=larger.sheet, fault=fault)
        others = [other.sheet for other in shapes if other.sheet and other.sheet not in used]
        return Guess(draft, replace(reading, notices=(*notices, *reading.notices)), others)
    raise next(iter(errors.values()))


def _shapes(file: str, grids: list[Grid]) -> dict[Grid, Shape]:
    """Of the visible grids that hold a table."""
    visible = [with_keys_unpacked(grid) for grid in grids if not grid.hidden]
    if shapes := {grid: shape for grid in visible if (shape := find_shape(grid))}:
        return shapes
    with unsaved_suspected(grids):
        for sheet in (str(grid.sheet) for grid in grids if grid.hidden and find_shape(grid)):
            raise InputError(Problem.of("only_hidden_sheet", ("data", "sheet"), sheet=sheet, yaml_sheet=quoted(sheet)))
        raise file_fault(file, "no_table")


def _count_numbers(grid: Grid) -> int:
    return int(grid.cells(range(grid.height)).numeric.sum())


def _read(grid: Grid, shapes: dict[Grid, Shape], draft: Sections) -> tuple[Sections, Reading]:
    refuse_any_unsaved(grid)  # which columns matter cannot be judged while some have no figures
    guess_layout(grid, shapes[grid], draft)
    grids = choose_sheets(draft, grid, shapes)
    if grid.sheet:
        draft.data["sheet"] = [one.sheet for one in grids]
    with _draft_shown(draft, grid.file):
        refine(draft, find_table(grid, *draft.settings()))
        reading = read_grids(grids, *draft.settings())
    if reading.idle_settings:
        raise InputError(*reading.idle_settings)
    check_time_series(grid.file, reading.panel)
    propose_measures(draft, grids)
    return draft, reading


@contextmanager
def _draft_shown(draft: Sections, file: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        lines = [*section_lines("data", {"path": file, **draft.data}), *section_lines("series", draft.series)]
        name = _open_setting(error)
        kind = "setting_needed" if name else "no_spec_written"
        unwritten = Problem.of(kind, place=Place(file), name=name, lines="\n    ".join(lines))
        raise InputError(*error.problems, unwritten) from None


def _open_setting(error: InputError) -> str | None:
    """The setting that would say how to read a cell, if that is what the error asks for."""
    paths = (problem.path for problem in error.problems if problem.place)
    return next((str(path[1]) for path in paths if path[:1] == ("data",) and path[1] in STATABLE), None)

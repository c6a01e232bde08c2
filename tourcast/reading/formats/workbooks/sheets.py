"""Choosing a workbook's sheets, and reading each as a grid."""

import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import ParseError

from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem, suggest
from tourcast.reading.cells.grid import Grid
from tourcast.reading.cells.labels import matching, tidy
from tourcast.reading.faults import MAX_SHEET_CELLS, check_limit, damage_reported, file_fault, refuse
from tourcast.reading.formats.archives import ZIP_ERRORS, open_zip
from tourcast.reading.formats.stored import sheet_grid
from tourcast.reading.formats.workbooks import ods, xls, xlsx
from tourcast.reading.formats.workbooks.markings import Markings

OLD_EXCEL = b"\xd0\xcf\x11\xe0"

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_workbook(file: str, raw: bytes, wanted: tuple[str, ...]) -> tuple[list[Grid], list[Notice]]:
    """The sheets that are `wanted`, or else all of them, with the hidden ones marked."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if raw.startswith(OLD_EXCEL) and _ENCRYPTED in raw:
        raise file_fault(file, "password")
    with damage_reported(file, "workbook", CalamineError, ParseError, KeyError, *ZIP_ERRORS):
        markings_of = _markings_reader(file, raw)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        hidden = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible]
        names, passed_over = _chosen(workbook.sheet_names, hidden, wanted)
        grids = [_grid(file, workbook, name, markings_of(name)) for name in names]
    grids = [replace(grid, hidden=not wanted and grid.sheet in hidden) for grid in grids]
    return grids, [Notice.of("hidden_sheets", sheets=passed_over)] if passed_over else []


def _markings_reader(file: str, raw: bytes) -> Callable[[str], Markings]:
    if raw.startswith(OLD_EXCEL):
        return xls.XlsMarkings(file, raw).of_sheet
    archive = open_zip(file, raw)
    if xlsx.WORKBOOK in archive.namelist():
        return xlsx.XlsxMarkings(file, archive).of_sheet
    if ods.CONTENT in archive.namelist():
        return ods.OdsMarkings(file, archive).of_sheet
    raise file_fault(file, "other_office_file")


def _chosen(names: list[str], hidden: list[str], wanted: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The sheets to load, and the hidden ones that would have been read if they were visible."""
    if not wanted:
        return names, hidden
    tidied = [tidy(name) for name in names]
    fitting = {one: [names[at] for at in matching(one, tidied)] for one in wanted}
    refuse(
        [one for one in wanted if not fitting[one]],
        lambda one: Problem.of("unknown_sheet", ("data", "sheet"), fix=suggest(one, names), name=one),
    )
    chosen: list[str] = []
    for one, sheets in fitting.items():
        sheets = [name for name in sheets if name not in hidden] or sheets
        sheets = [one] if one in sheets else sheets
        if len(sheets) > 1 and "*" not in one:
            raise InputError(Problem.of("sheets_alike", ("data", "sheet"), name=one, sheets=sheets))
        chosen += sheets
    left = [name for name in hidden if name not in chosen and any(name in sheets for sheets in fitting.values())]
    return list(dict.fromkeys(chosen)), left


def _grid(file: str, workbook: Any, name: str, markings: Markings) -> Grid:
    from python_calamine import CellError

    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    height, width = (max(ends) + 1 for ends in zip(sheet.end or (0, 0), *markings.unsaved, strict=True))
    check_limit(file, height * width, MAX_SHEET_CELLS, "sheet_cells")
    stored = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [
        [cell.value if isinstance(cell, CellError) else cell for cell in row] + [""] * (width - len(row))
        for row in stored + [[]] * (height - len(stored))
    ]
    markings.apply(rows)
    return replace(sheet_grid(file, name, rows), from_1904=markings.from_1904)

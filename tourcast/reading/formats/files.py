"""Opening a file. Its content, not its extension, tells its format."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from tourcast.core.messages import Message
from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem, suggest
from tourcast.reading.cells.grid import Grid
from tourcast.reading.cells.labels import matching, tidy
from tourcast.reading.faults import MAX_BYTES, MAX_CELLS, MAX_SHEET_CELLS, check_limit, file_fault, refuse
from tourcast.reading.formats.delimited import read_delimited
from tourcast.reading.formats.stored import frame_grid, sheet_grid
from tourcast.reading.settings import DataSettings

_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


def open_grids(source: Path | pd.DataFrame, data: DataSettings) -> tuple[list[Grid], list[Notice]]:
    """One grid, or for a workbook one for each sheet that `data.sheet` names (by default, all)."""
    if isinstance(source, pd.DataFrame):
        return [frame_grid("DataFrame", source)], []
    file, raw = str(source), _read_bytes(source)
    if raw.startswith((_ZIP, _OLD_EXCEL)):
        return _read_workbook(file, raw, data.sheet), []
    if raw.startswith(_PARQUET):
        return [_read_parquet(file, raw)], []
    grid, notices = read_delimited(file, raw, data)
    return [grid], notices


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_file():
            check_limit(str(path), path.stat().st_size, MAX_BYTES, "bytes")
            raw = path.read_bytes()
            if raw and not raw.isspace():
                return raw
            raise file_fault(str(path), "empty_file")
        if path.exists():
            problem = Problem.of("not_a_file", file=path)
        else:
            beside = sorted(other.name for other in path.parent.glob("*") if other.suffix == path.suffix)
            problem = Problem.of("no_file", fix=suggest(path.name, beside) if beside else None, file=path)
    except OSError as error:
        problem = Problem.of("unopenable", file=path, reason=error.strerror)
    raise InputError(problem.under("data", "path"))


@contextmanager
def _damage_reported(file: str, kind: str, *errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except errors as error:
        if "password" in str(error).lower():
            raise _locked(file) from None
        raise file_fault(file, "damaged_file", kind=Message(f"phrases.formats.{kind}"), error=str(error)[:80]) from None


def _locked(file: str) -> InputError:
    return file_fault(file, "password")


def _read_parquet(file: str, raw: bytes) -> Grid:
    import pyarrow.parquet

    with _damage_reported(file, "parquet", pyarrow.ArrowException, OSError, ValueError):
        parquet = pyarrow.parquet.ParquetFile(io.BytesIO(raw))
        about = parquet.metadata
        check_limit(file, about.num_rows * about.num_columns, MAX_CELLS, "cells")
        unpacked = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        check_limit(file, unpacked, MAX_BYTES, "unpacked_bytes")
        frame = parquet.read().to_pandas()
    return frame_grid(file, frame)


def _read_workbook(file: str, raw: bytes, wanted: tuple[str, ...]) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, CellError

    if raw.startswith(_OLD_EXCEL) and _ENCRYPTED in raw:
        raise _locked(file)
    errors = (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError, ValueError)
    with _damage_reported(file, "workbook", *errors):
        if raw.startswith(_ZIP):
            _check_unpacked_size(file, raw)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        grids = []
        for name in _chosen_sheets(workbook.sheet_names, wanted):
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            check_limit(file, (last_row + 1) * (last_column + 1), MAX_SHEET_CELLS, "sheet_cells")
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            shown = [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows]
            grids.append(sheet_grid(file, tidy(name), shown))
    return grids


def _chosen_sheets(names: list[str], wanted: tuple[str, ...]) -> list[str]:
    found = {name: matching(name, [tidy(sheet) for sheet in names]) for name in wanted}
    refuse(
        [name for name in wanted if not found[name]],
        lambda name: Problem.of("unknown_sheet", ("data", "sheet"), fix=suggest(name, names), name=name),
    )
    return list(dict.fromkeys(names[position] for name in wanted for position in found[name])) or names


def _check_unpacked_size(file: str, raw: bytes) -> None:
    """Calamine allocates a sheet's whole rectangle, so one far-off cell must be caught before it loads."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        check_limit(file, sum(part.file_size for part in archive.infolist()), MAX_BYTES, "unpacked_bytes")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                height, letters = 0, set()
                for cell in _FILLED_CELL.finditer(archive.read(name)):
                    height = max(height, int(cell[2]))
                    letters.add(cell[1])
                width = max(map(_column_number, letters), default=0)
                check_limit(file, height * width, MAX_SHEET_CELLS, "sheet_cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))

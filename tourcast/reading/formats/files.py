"""Opening a file. Its content, not its extension, tells its format."""

import io
from pathlib import Path

from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem, suggest
from tourcast.reading.cells.grid import Grid
from tourcast.reading.faults import MAX_BYTES, MAX_CELLS, check_limit, damage_reported, file_fault
from tourcast.reading.formats.archives import ZIP, unpacked
from tourcast.reading.formats.delimited import read_delimited
from tourcast.reading.formats.stored import Frame, as_pandas, frame_grid
from tourcast.reading.formats.workbooks.sheets import OLD_EXCEL, read_workbook
from tourcast.reading.settings import DataSettings

_PARQUET = b"PAR1"


def open_grids(source: Path | Frame, data: DataSettings) -> tuple[list[Grid], list[Notice]]:
    """One grid, or for a workbook one for each sheet that `data.sheet` names (by default, all)."""
    if not isinstance(source, Path):
        return [frame_grid("DataFrame", as_pandas(source))], []
    file = str(source)
    raw = unpacked(file, _read_bytes(source))
    if not raw or raw.isspace():
        raise file_fault(file, "empty_file")
    if raw.startswith((ZIP, OLD_EXCEL)):
        return read_workbook(file, raw, data.sheet)
    if raw.startswith(_PARQUET):
        return [_read_parquet(file, raw)], []
    grid, notices = read_delimited(file, raw, data)
    return [grid], notices


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_file():
            check_limit(str(path), path.stat().st_size, MAX_BYTES, "bytes")
            return path.read_bytes()
        if path.exists():
            problem = Problem.of("not_a_file", file=path)
        else:
            beside = sorted(other.name for other in path.parent.glob("*") if other.suffix == path.suffix)
            problem = Problem.of("no_file", fix=suggest(path.name, beside) if beside else None, file=path)
    except OSError as error:
        problem = Problem.of("unopenable", file=path, reason=error.strerror)
    raise InputError(problem.under("data", "path"))


def _read_parquet(file: str, raw: bytes) -> Grid:
    import pyarrow.parquet

    with damage_reported(file, "parquet", pyarrow.ArrowException, OSError, ValueError):
        parquet = pyarrow.parquet.ParquetFile(io.BytesIO(raw))
        about = parquet.metadata
        check_limit(file, about.num_rows * about.num_columns, MAX_CELLS, "cells")
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        check_limit(file, size, MAX_BYTES, "unpacked_bytes")
        frame = parquet.read().to_pandas()
    return frame_grid(file, frame)

"""The rows of a workbook's long sheets, written a column at a time.

XlsxWriter takes several calls for each cell, which made the workbook the slowest part of a run. It writes the frame of
each sheet, and these rows are put in under the headings.
"""

import re
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_rowcol_to_cell

from tourcast.core.arrays import Array, blocks

_ROWS_AT_ONCE = 20_000
_LONGEST_TEXT = 32_767
_EMPTY = "<c/>"
# What XML cannot hold is written as _xHHHH_, and so is the first mark of text that reads like that already.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_COLUMN_STYLES = re.compile(r'<col min="(\d+)" max="(\d+)"[^>]*? style="(\d+)"')


def write_with_rows(frame: IO[bytes], columns_of: Mapping[int, Sequence[Array]], file: Path) -> None:
    """`frame` is a workbook. `columns_of` has the cells of its sheets, by their positions."""
    sheets = {f"xl/worksheets/sheet{position + 1}.xml": columns for position, columns in columns_of.items()}
    with zipfile.ZipFile(frame) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            with target.open(name, "w") as stream:
                if name in sheets:
                    _write_sheet(stream, source.read(name).decode(), sheets[name])
                else:
                    stream.write(source.read(name))


def _write_sheet(stream: IO[bytes], frame: str, columns: Sequence[Array]) -> None:
    count = len(columns[0])
    styles = {
        at: style for first, last, style in _COLUMN_STYLES.findall(frame) for at in range(int(first) - 1, int(last))
    }
    frame = re.sub('<dimension ref="[^"]*"', f'<dimension ref="A1:{xl_rowcol_to_cell(count, len(columns) - 1)}"', frame)
    head, end, tail = frame.partition("</sheetData>")
    stream.write(head.encode())
    for rows in blocks(count, _ROWS_AT_ONCE):
        numbers = pa.array(np.arange(rows.start, rows.stop) + 2).cast(pa.string())
        cells = [_cells(values[rows], styles.get(at, "0")) for at, values in enumerate(columns)]
        stream.write(
            "".join(pc.binary_join_element_wise('<row r="', numbers, '">', *cells, "</row>", "").to_pylist()).encode()
        )
    stream.write((end + tail).encode())


def _cells(values: Array, style: str) -> pa.Array:
    if values.dtype.kind in "fiu":
        digits = pa.array(values, mask=~np.isfinite(values)).cast(pa.string())
        return pc.binary_join_element_wise(f'<c s="{style}"><v>', digits, "</v></c>", "").fill_null(_EMPTY)
    codes, distinct = pd.factorize(values)
    return pa.array([*(_cell(value) for value in distinct.tolist()), _EMPTY]).take(codes % (len(distinct) + 1))


def _cell(value: object) -> str:
    """Each cell states its type, so text is never taken for a formula or a link."""
    if isinstance(value, bool):
        return f'<c t="b"><v>{value:d}</v></c>'
    if isinstance(value, int | float):
        return f"<c><v>{value}</v></c>" if np.isfinite(value) else _EMPTY
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(str(value)[:_LONGEST_TEXT]))
    return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>' if text else _EMPTY

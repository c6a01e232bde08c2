"""A table's rows as worksheet XML, a column at a time. Cell by cell, the workbook would take longer than the run."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tourcast.core.panel import Array

_LONGEST_TEXT = 32_767
# Excel writes a character that XML cannot hold as _xHHHH_, so text of that shape is escaped too.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def rows_xml(columns: Sequence[Array], styles: Sequence[int], first_row: int) -> bytes:
    """`styles` are positions among the workbook's cell formats. Text is never a formula or a link."""
    count = len(columns[0])
    numbers = pa.array(np.arange(first_row, first_row + count)).cast(pa.string())
    cells = [_cells(column, style) for column, style in zip(columns, styles, strict=True)]
    rows = pc.binary_join_element_wise('<row r="', numbers, '">', *cells, "</row>", "")
    return pc.binary_join(pa.ListArray.from_arrays([0, count], rows), "")[0].as_buffer().to_pybytes()


def _cells(column: Array, style: int) -> pa.Array:
    if column.dtype.kind in "fiu":
        digits = pa.array(column, mask=~np.isfinite(column)).cast(pa.string())
        return pc.binary_join_element_wise(f'<c s="{style}"><v>', digits, "</v></c>", "").fill_null("<c/>")
    codes, distinct = pd.factorize(column)
    written = pa.array([*map(_cell, distinct), "<c/>"], pa.string())
    return written.take(np.where(codes < 0, len(distinct), codes))


def _cell(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return f'<c t="b"><v>{int(value)}</v></c>'
    if isinstance(value, int | float):
        return f"<c><v>{value}</v></c>"
    text = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value)[:_LONGEST_TEXT])
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    spaces = ' xml:space="preserve"' if text != text.strip() else ""
    return f'<c t="inlineStr"><is><t{spaces}>{text}</t></is></c>'

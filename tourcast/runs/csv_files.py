"""Output tables as CSV: UTF-8, exact numbers, and text that a spreadsheet will not run."""

import csv
import io
import re
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

# An apostrophe is escaped too, so that reading back is never ambiguous.
_LOOKS_LIKE_A_FORMULA = r"^('*[=+\-@\t\r])"
_NEEDS_QUOTES = r'[",\r\n]'


def write_csv(table: pd.DataFrame, file: Path) -> None:
    columns, quoted = [], False
    for name in table:
        column = pa.array(table[name], from_pandas=True)
        if pa.types.is_dictionary(column.type):
            texts, needs_quotes = _as_text(column.dictionary)
            column, quoted = pa.DictionaryArray.from_arrays(column.indices, texts), quoted or needs_quotes
        elif pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            column, needs_quotes = _as_text(column)
            quoted |= needs_quotes
        columns.append(column)
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(
        re.sub(_LOOKS_LIKE_A_FORMULA, r"'\1", name) for name in table.columns
    )
    # Large writes, since each waits for its turn beside a busy thread.
    with file.open("wb") as target, pa.output_stream(target, compression=None, buffer_size=1 << 23) as stream:
        stream.write(header.getvalue().encode())
        # Arrow quotes either all text or none.
        options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="needed" if quoted else "none")
        pyarrow.csv.write_csv(pa.table(columns, names=list(table.columns)), stream, options)


def _as_text(texts: pa.Array) -> tuple[pa.Array, bool]:
    """With any formula made harmless; and whether any needs quotes."""
    distinct = pc.unique(texts)
    if pc.any(pc.match_substring_regex(distinct, _LOOKS_LIKE_A_FORMULA)).as_py():
        texts = pc.replace_substring_regex(texts, _LOOKS_LIKE_A_FORMULA, r"'\1")
    return texts, bool(pc.any(pc.match_substring_regex(distinct, _NEEDS_QUOTES)).as_py())


def read_csv(file: Path, text_columns: list[str]) -> pd.DataFrame:
    """A table as `write_csv` was given it."""
    escaped = "^'" + _LOOKS_LIKE_A_FORMULA[1:]
    with file.open(encoding="utf-8", newline="") as stream:
        names = [re.sub(escaped, r"\1", name) for name in next(csv.reader(stream), [])]
    table: pd.DataFrame = pyarrow.csv.read_csv(
        file,
        pyarrow.csv.ReadOptions(column_names=names, skip_rows_after_names=1),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(text_columns, pa.string())),
    ).to_pandas()
    texts = [name for name in text_columns if name in table]
    return table.assign(**{name: table[name].str.replace(escaped, r"\1", regex=True) for name in texts})

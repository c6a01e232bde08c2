"""CSV, TSV and the like, as a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Place, Problem
from tourcast.reading.cells.grid import Grid
from tourcast.reading.cells.labels import tidy
from tourcast.reading.faults import MAX_CELLS, MAX_COLUMNS, check_limit, file_fault
from tourcast.reading.formats.text import as_utf8
from tourcast.reading.settings import DataSettings

_SEPARATORS = "\t;,|"
_SAMPLE_BYTES, _SAMPLE_ROWS = 2_000_000, 200
_POOL = pa.system_memory_pool()  # Arrow's own pool holds on to what it frees
_BLOCK_BYTES = 4_000_000
_TEXTS = pa.dictionary(pa.int32(), pa.string())
_FIGURE = re.compile(r"[-+\d.,/:% \xa0\u202fMQ]+[a-z]{0,3} ?")


def read_delimited(file: str, raw: bytes, data: DataSettings) -> tuple[Grid, list[Notice]]:
    content, notices = as_utf8(file, raw, data.encoding)
    try:
        separator = data.separator or max(_SEPARATORS, key=partial(_digits_set_apart, content))
        if b'"' in content and content.count(b'"') % 2:
            _check_quotes(file, content, separator)
        return _grid(file, content, separator), notices
    except (csv.Error, pa.ArrowInvalid) as error:
        raise file_fault(file, "unreadable_table", error=str(error)[:80]) from None


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", errors="replace", newline="")


def _records(content: bytes, separator: str, strict: bool = False) -> Any:
    return csv.reader(_lines(content), delimiter=separator, skipinitialspace=True, strict=strict)


def _sample(content: bytes, separator: str) -> list[list[str]]:
    # Line by line, so that a quote which is left open under a wrong separator swallows nothing.
    lines = islice(_lines(content[:_SAMPLE_BYTES]), _SAMPLE_ROWS)
    return [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]


def _digits_set_apart(content: bytes, separator: str) -> tuple[int, int]:
    """How well a separator fits: the right one leaves the numbers in cells of their own."""
    try:
        rows = [row[:50] for row in _sample(content, separator) if len(row) > 1]
    except csv.Error:
        return 0, 0
    return sum(len(cell) for row in rows for cell in row if _FIGURE.fullmatch(cell)), len(rows)


def _check_quotes(file: str, content: bytes, separator: str) -> None:
    """A quote that is never closed would take in the rest of the file without a word."""
    records, row = _records(content, separator, strict=True), 0
    try:
        for _ in records:
            row += 1
    except csv.Error:
        line, text = _find_line(content, separator, row)
        place = Place(file, line, text.partition('"')[0].count(separator) + 1, text)
        raise InputError(Problem.of("open_quote", place=place)) from None


def _grid(file: str, content: bytes, separator: str) -> Grid:
    """Arrow parses the rows of the usual length. Titles, footnotes and short rows are fitted in after."""
    usual = Counter(len(row) for row in _sample(content, separator) if len(row) > 1)
    width = max(usual, key=usual.__getitem__, default=1)
    check_limit(file, width, MAX_COLUMNS, "columns")
    check_limit(file, width * (content.count(b"\n") or content.count(b"\r")), MAX_CELLS, "cells")
    irregular: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        irregular[row.number - 1] = row.text
        return "skip"

    names = list(map(str, range(width)))
    table = pyarrow.csv.read_csv(
        pa.BufferReader(content if content.endswith(b"\n") else content + b"\n"),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, _TEXTS), check_utf8=False),
        memory_pool=_POOL,
    )
    others = [next(csv.reader([text], delimiter=separator, skipinitialspace=True)) for text in irregular.values()]
    lengths = np.full(table.num_rows + len(others), width, dtype=np.int32)
    lengths[list(irregular)] = [len(row) for row in others]
    widest = max(width, int(lengths.max()))
    check_limit(file, len(lengths) * widest, MAX_CELLS, "cells")

    # Each chunk of each column has its own texts, which are now numbered as one.
    chunks = [chunk for column in table.columns for chunk in column.chunks if len(chunk)]
    loose = pa.array([cell for row in others for cell in row], pa.string())
    own_texts = [pa.array([""]), *(chunk.dictionary for chunk in chunks), loose]
    encoded = pc.dictionary_encode(pa.chunked_array(own_texts), memory_pool=_POOL)
    _, *of_chunks, of_loose = np.split(
        np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks]), np.cumsum([*map(len, own_texts[:-1])])
    )
    regular = np.ones(len(lengths), dtype=bool)
    regular[list(irregular)] = False
    codes = np.zeros((len(lengths), widest), dtype=np.int32)
    if chunks:
        indices = np.concatenate([own[chunk.indices.to_numpy()] for own, chunk in zip(of_chunks, chunks, strict=True)])
        codes[regular if irregular else slice(None), :width] = indices.reshape(width, -1).T
    for row, cells in zip(irregular, np.split(of_loose, np.cumsum(lengths[~regular])), strict=False):
        codes[row, : len(cells)] = cells
    texts = encoded.chunks[-1].dictionary
    find_line = partial(_find_line, content, separator)
    return Grid(file, codes, texts, np.zeros(len(texts), dtype=bool), None, separator, lengths, find_line)


def _find_line(content: bytes, separator: str, row: int) -> tuple[int, str]:
    before = row
    if b'"' in content:  # a quoted cell may span lines
        records = _records(content, separator)
        with suppress(csv.Error):
            next(islice(records, row, row), None)
        before = records.line_num
    return before + 1, tidy(next(islice(_lines(content), before, None), ""))

"""Sheets and DataFrames, whose cells have types, as grids."""

import datetime
from collections.abc import Sequence
from numbers import Number
from typing import Any, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from tourcast.core.arrays import Array
from tourcast.core.problems import InputError, Problem
from tourcast.reading.cells.grid import Grid
from tourcast.reading.faults import MAX_CELLS, check_limit, damage_reported

_Encoded = tuple[Array, pa.Array, Array]
"""Codes, the texts that they point to, and which of those were numbers."""


class Percentage(str):
    """A stored number as a percent format shows it. Its point is a decimal point in any locale."""


class ArrowFrame(Protocol):
    """A table of any library that can hand its columns to Arrow, such as polars or DuckDB."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Frame = pd.DataFrame | ArrowFrame


def as_pandas(frame: Frame) -> pd.DataFrame:
    if isinstance(frame, pd.DataFrame):
        return frame
    if not hasattr(frame, "__arrow_c_stream__"):
        raise InputError(Problem.of("not_a_frame", ("data",), type=type(frame).__name__))
    with damage_reported("DataFrame", "frame", pa.ArrowException):
        return pa.table(frame).to_pandas()


def sheet_grid(file: str, sheet: str, rows: Sequence[Sequence[object]]) -> Grid:
    cells = np.array(rows or [[""]], dtype=object)
    codes, texts, typed = _encode(pd.Series(cells.ravel(), dtype=object))
    return Grid(file, codes.reshape(cells.shape), texts, typed, sheet)


def frame_grid(file: str, frame: pd.DataFrame) -> Grid:
    """The column names become the first rows, and an index that means something the first columns."""
    check_limit(file, frame.size, MAX_CELLS, "cells")
    repeats_columns = all(name in frame.columns for name in frame.index.names)
    if not repeats_columns and (any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index)):
        names = [name or "" for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    depth = frame.columns.nlevels
    header = [name for level in range(depth) for name in frame.columns.get_level_values(level)]
    parts = [_encode(pd.Series(header, dtype=object)), *(_encode(column) for _, column in frame.items())]
    starts = np.cumsum([0, *(len(texts) for _, texts, _ in parts)])
    codes = np.empty((depth + len(frame), frame.shape[1]), dtype=np.int32)
    codes[:depth] = parts[0][0].reshape(depth, frame.shape[1])
    for column, (body, _, _) in enumerate(parts[1:]):
        codes[depth:, column] = body + starts[column + 1]
    texts = pa.concat_arrays([texts for _, texts, _ in parts])
    return Grid(file, codes, texts, np.concatenate([typed for _, _, typed in parts]))


def _encode(column: "pd.Series[Any]") -> _Encoded:
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, NotImplementedError):  # lists and the like
        codes, distinct = pd.factorize(column.map(str))
    if distinct.dtype.kind in "iuf":
        texts, typed = pa.array(distinct.to_numpy()).cast(pa.string()), np.ones(len(distinct), dtype=bool)
    else:
        values = distinct.tolist()
        texts = pa.array([_as_text(value) for value in values], pa.string())
        typed = np.array([isinstance(value, Number | Percentage) for value in values], dtype=bool)
    # pandas codes a missing cell as -1, which becomes the empty text in front.
    return codes.astype(np.int32) + 1, pa.concat_arrays([pa.array([""]), texts]), np.append(False, typed)


def _as_text(value: object) -> str:
    if isinstance(value, pd.Period) and value.freqstr.startswith("Q"):
        return str(value.asfreq("Q-DEC"))  # a fiscal quarter is numbered from the start of its own year
    if isinstance(value, datetime.datetime) and (value.tzinfo or value.hour or value.minute):
        return value.isoformat(timespec="seconds")
    if isinstance(value, datetime.date):
        return f"{value.year:04d}-{value.month:02d}-{value.day:02d}"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

"""The numbers of one measure: their decimal mark, what is missing, and what cannot be."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.core.problems import Problem
from tourcast.reading.cells.grid import Cells
from tourcast.reading.cells.labels import quoted, tidy
from tourcast.reading.cells.number_text import decimal_mark
from tourcast.reading.faults import Faults, refuse
from tourcast.reading.layout.table import Table
from tourcast.reading.settings import DataSettings, SeriesSettings

_DASHES = ("-", "–", "—")
_PERCENT = 100


def read_figures(
    table: Table,
    name: str,
    cells: Cells,
    read: Array,
    data: DataSettings,
    series: SeriesSettings,
    notices: list[Notice],
) -> Array:
    """The value of each cell in the mask `read`, and NaN elsewhere."""
    numbers = cells.numbers
    is_rate = name == series.value and series.kind == "rate"
    used = np.zeros(len(cells.texts), dtype=bool)
    used[np.broadcast_to(cells.codes, read.shape)[read]] = True
    missing, zero = _among(cells, data.missing), _among(cells, data.zero)
    doubtful = numbers.ambiguous & used & ~missing
    mark = data.decimal or decimal_mark(numbers)
    if not mark and doubtful.any():
        mark = _mark_from_context(table, cells, doubtful, is_rate, notices)
    values = np.where(zero, 0.0, np.where(missing, np.nan, numbers.by_mark[mark or "."])) + 0.0  # no -0
    if name == series.value:
        values = values * data.multiply
    faults = Faults()

    def check(faulty: Array, kind: str, first_only: bool = False, **parameters: Any) -> None:
        def problem(at: Array) -> Problem:
            text = tidy(cells.texts[cells.codes[tuple(at)]].as_py())[:60]
            place = table.grid.place(cells.rows[at[0], 0], cells.columns[0, at[1]])
            return Problem.of(
                kind,
                ("data", "decimal") * first_only,
                place,
                text=text,
                yaml_text=quoted(text),
                name=name,
                **parameters,
            )

        if (faulty & used).any():
            where = faulty[cells.codes] & (read if read.shape == cells.codes.shape else read.any(1, keepdims=True))
            with faults.gathering():
                refuse(np.argwhere(where)[: 1 if first_only else None], problem)

    if not mark:
        check(doubtful, "ambiguous_number", first_only=True)
    unread = np.isnan(values) & ~missing & ~numbers.missing
    check(unread & ~numbers.readable, "not_a_number")
    check(unread & numbers.readable, "other_decimal_mark", mark=mark)
    check(np.isinf(values), "infinite_number")
    if name in (series.value, series.weight) and not series.is_signed:
        check(values < 0, "negative_number")
    if is_rate:
        bound = series.maximum or _PERCENT
        check(values > bound, "above_maximum", bound=bound)
    faults.raise_any()
    if (_among(cells, _DASHES) & used & ~zero & ~missing).any():
        notices.append(Notice.of("dashes"))
    return np.where(read, values[cells.codes], np.nan)


def _among(cells: Cells, texts: tuple[str, ...]) -> Array:
    return pc.is_in(cells.texts, pa.array(texts, pa.string())).to_numpy(zero_copy_only=False)


def _mark_from_context(table: Table, cells: Cells, doubtful: Array, is_rate: bool, notices: list[Notice]) -> str | None:
    """For a column in which every number with a mark looks like 1.234."""
    point, comma = (np.abs(cells.numbers.by_mark[mark][doubtful]) for mark in ".,")
    with_commas = point > comma
    if with_commas.any() != with_commas.all():
        return None
    if is_rate:  # which does not run into thousands
        return "," if with_commas.all() else "."
    # Only the spec's own measures are asked: a code such as 1.2 says nothing about decimals.
    if len(proven := {decimal_mark(other.numbers) for other in table.measures} - {None}) == 1:
        return proven.pop()
    if with_commas.all() and table.grid.separator == ",":
        notices.append(Notice.of("thousands"))
        return "."
    return None

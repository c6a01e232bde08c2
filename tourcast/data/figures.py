"""The numbers of one measure: their decimal mark, what is missing, and what cannot be."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tourcast.core.notices import Notice
from tourcast.core.panel import Array
from tourcast.core.problems import Problem
from tourcast.data.faults import Faults, refuse
from tourcast.data.grid import Cells
from tourcast.data.labels import quoted, tidy
from tourcast.data.number_text import decimal_mark
from tourcast.data.settings import DataSettings, SeriesSettings
from tourcast.data.table import Table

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

    def check(faulty: Array, message: str, fix: Callable[[str], str], first_only: bool = False) -> None:
        def problem(at: Array) -> Problem:
            text = tidy(cells.texts[cells.codes[tuple(at)]].as_py())[:60]
            place = table.grid.place(cells.rows[at[0], 0], cells.columns[0, at[1]])
            return Problem(f"{text!r} {message}", fix(text), ("data", "decimal") * first_only, place)

        if (faulty & used).any():
            where = faulty[cells.codes] & (read if read.shape == cells.codes.shape else read.any(1, keepdims=True))
            with faults.gathering():
                refuse(np.argwhere(where)[: 1 if first_only else None], problem)

    def or_missing(text: str) -> str:
        return f"Correct the cell, or if it means that there is no figure, add {quoted(text)} to data.missing."

    if not mark:
        check(
            doubtful,
            "could hold thousands or decimals, and the other numbers do not settle it.",
            lambda _: 'Set data.decimal to "." or "," to say which is the decimal mark.',
            first_only=True,
        )
    unread = np.isnan(values) & ~missing & ~numbers.missing
    check(unread & ~numbers.readable, f"is not a number, which {name!r} must be.", or_missing)
    check(
        unread & numbers.readable,
        f"is not a number where the decimal mark is {mark!r}.",
        lambda _: "Write all the numbers in one way, or set data.decimal.",
    )
    check(np.isinf(values), "is too large to be a number.", or_missing)
    if name in (series.value, series.weight):
        check(
            values < 0,
            f"is negative, which {name!r} cannot be.",
            lambda text: f"{or_missing(text)} Leave out rows of changes with data.where or data.drop.",
        )
    if is_rate:
        bound = series.maximum or _PERCENT
        check(
            values > bound,
            f"is above the rate's maximum of {bound:g}.",
            lambda _: "Correct the cell, or set series.maximum.",
        )
    faults.raise_any()
    if (_among(cells, _DASHES) & used & ~zero & ~missing).any():
        message = 'A dash was read as a missing value. If it means zero, set data.zero to "-".'
        notices.append(Notice("dashes", message))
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
        message = 'Commas in numbers were read as separating thousands. If not, set data.decimal to ",".'
        notices.append(Notice("thousands", message))
        return "."
    return None

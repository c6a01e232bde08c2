"""The numbers of one measure: their decimal mark, what is missing, and what cannot be."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.core.problems import Problem
from tourcast.reading.cells.grid import Cells
from tourcast.reading.cells.labels import quoted, tidy
from tourcast.reading.cells.number_text import decimal_mark
from tourcast.reading.cells.unsaved import refuse_unsaved
from tourcast.reading.faults import Faults, refuse
from tourcast.reading.layout.table import Table
from tourcast.reading.settings import DataSettings, SeriesSettings

_DASHES = ("-", "–", "—")
_PERCENT = 100
_CODE_FOR_MISSING = r"^-(1|9+)([.,]0*)?$"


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
    refuse_unsaved(table.grid, cells, read)
    numbers = cells.numbers
    is_rate = name == series.value and series.kind == "rate"
    used = np.zeros(len(cells.texts), dtype=bool)
    used[np.broadcast_to(cells.codes, read.shape)[read]] = True
    missing, zero = cells.among(*data.missing), cells.among(*data.zero)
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
            where = faulty[cells.codes] & _in_shape(read, cells)
            with faults.gathering():
                refuse(np.argwhere(where)[: 1 if first_only else None], problem)

    if not mark and doubtful.any():
        first = cells.codes.flat[np.argmax(doubtful[cells.codes] & _in_shape(read, cells))]
        point, comma = (float(numbers.by_mark[each][first]) for each in ".,")
        check(doubtful, "ambiguous_number", first_only=True, point=point, comma=comma)
    unread = np.isnan(values) & ~missing & ~numbers.missing
    if (strange := unread & ~numbers.readable & used).any():
        # Only a few words among numbers can be marks for a missing figure. The rest are figures, or labels.
        has_digits = pc.match_substring_regex(cells.texts, r"^[^#]*\d").to_numpy(zero_copy_only=False)
        check(strange & has_digits, "unreadable_number")
        check(strange & ~has_digits, "not_a_number" if (numbers.readable & used).any() else "labels_for_numbers")
    check(unread & numbers.readable, "other_decimal_mark", mark=mark)
    check(np.isinf(values), "infinite_number")
    if name in (series.value, series.weight) and not series.is_signed and (negative := (values < 0) & used).any():
        is_code = pc.match_substring_regex(cells.texts, _CODE_FOR_MISSING).to_numpy(zero_copy_only=False)
        check(negative, "negative_code" if is_code[negative].all() else "negative_number")
    if is_rate:
        bound = series.maximum or _PERCENT
        check(values > bound, "above_maximum", bound=bound)
    faults.raise_any()
    if (cells.among(*_DASHES) & used & ~zero & ~missing).any():
        notices.append(Notice.of("dashes"))
    if table.grid.sheet is not None and (cells.percentages & cells.typed & used).any():
        notices.append(Notice.of("percent_cells", name=name))
    return np.where(read, values[cells.codes], np.nan)


def _in_shape(read: Array, cells: Cells) -> Array:
    """In a wide table, a driver's one column serves every series."""
    return read if read.shape == cells.codes.shape else np.asarray(read.any(1, keepdims=True))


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

"""Numbers that have no period: a fault, unless they are sums or describe their column from above."""

import re

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.core.problems import Problem
from tourcast.reading.cells.grid import Cells
from tourcast.reading.cells.labels import TOTAL_WORDS, quoted, words
from tourcast.reading.cells.period_text import any_period, sums_part_of_year
from tourcast.reading.faults import refuse
from tourcast.reading.layout.table import Table

_SUMMARY = re.compile(rf"\b({TOTAL_WORDS}|sum|average|mean|subtotal)\b")


def check_undated(table: Table, kept: Array, dated: Array, period: tuple[str, ...]) -> list[Notice]:
    undated = kept & ~dated
    if not undated.any():
        return []
    figures = table.figures
    undated &= figures.numeric
    first = int(np.argmax(np.broadcast_to(dated, undated.shape).any(1)))
    in_words = np.flatnonzero((figures.filled & ~figures.figures)[:first].any(1))
    undated[: in_words.max(initial=0)] = False
    rows = np.flatnonzero(undated.any(1))
    if not len(rows):
        return []

    # A sum has a word for it in place of the period, or beside an empty period.
    blank = np.ones(undated.shape, dtype=bool)
    summary = np.zeros(undated.shape, dtype=bool)
    for name in period:
        blank &= ~table.columns[name].filled
        summary |= _says_sum(table.columns[name])
    summary[rows] |= blank[rows] & _says_sum(table.grid.cells(figures.rows[rows, 0])).any(1, keepdims=True)
    faulty = undated & ~summary
    refuse(
        np.flatnonzero(faulty & (faulty.cumsum(1) == 1)),
        lambda at: _problem(table, period, faulty.shape, at, bool(dated.any())),
    )
    columns = np.flatnonzero(undated.any(0))
    if not np.broadcast_to(dated, undated.shape)[:, columns].any() and dated.any():
        return [Notice.of("columns_left_out", names=[table.header.names[at] for at in figures.columns[0, columns]])]
    numbers = (figures.rows[rows, 0] + 1 + table.grid.first_row).tolist()
    return [Notice.of("summary_rows", numbers=numbers)]


def _says_sum(cells: Cells) -> Array:
    return np.array([bool(_SUMMARY.search(words(label))) for label in cells.labels])[cells.codes]


def _problem(table: Table, period: tuple[str, ...], shape: tuple[int, ...], at: int, some_dated: bool) -> Problem:
    columns = {name: table.columns[name] for name in period}
    texts = {name: cells.labels[np.broadcast_to(cells.codes, shape).flat[at]] for name, cells in columns.items()}
    name = next((name for name, text in texts.items() if not any_period(text)), period[-1])
    text = " ".join(texts.values()).strip()
    place = table.grid.place(*columns[name].position(shape, at))
    kind = "unreadable_period" if text else "empty_period"
    if text and sums_part_of_year(texts[name]) and some_dated:
        kind = "part_of_year"
    return Problem.of(kind, place=place, text=text, yaml_name=quoted(name), yaml_text=quoted(texts[name]))

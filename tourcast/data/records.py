"""From a table to records: for each row or cell that is kept, its keys, its period and its numbers."""

import re
from dataclasses import dataclass

import numpy as np

from tourcast.core.notices import Notice
from tourcast.core.panel import Array
from tourcast.core.problems import Place, Problem
from tourcast.data.faults import Faults, listed, refuse
from tourcast.data.figures import read_figures
from tourcast.data.grid import Cells
from tourcast.data.labels import TOTAL_WORDS, quoted, words
from tourcast.data.period_columns import Periods, read_periods, spacing, spacing_notice
from tourcast.data.period_text import parse_period
from tourcast.data.selection import having, measure_cells, relabelled
from tourcast.data.settings import KNOWN, DataSettings, SeriesSettings
from tourcast.data.table import Table, measure_paths

_SUMMARY = re.compile(rf"\b({TOTAL_WORDS}|sum|average|mean|subtotal)\b")


@dataclass(frozen=True, eq=False)
class Records:
    """Flat arrays, with an entry for each cell of `kept`."""

    table: Table
    kept: Array
    keys: list[tuple[Array, list[str]]]
    """For each key, codes and the labels that they point to."""
    per_year: Array
    ordinal: Array
    values: dict[str, Array]
    sources: dict[str, Cells]

    def position(self, cells: Cells, record: int) -> tuple[int, int]:
        return _position(cells, self.kept.shape, np.flatnonzero(self.kept)[record])

    def place(self, cells: Cells, record: int) -> Place:
        return self.table.grid.place(*self.position(cells, record))


def read_records(table: Table, data: DataSettings, series: SeriesSettings) -> tuple[Records, list[Notice]]:
    columns = table.columns | {name: relabelled(table.columns[name], new) for name, new in data.rename.items()}
    kept = np.ones(table.figures.codes.shape, dtype=bool)
    for name, wanted in data.where.items():
        kept &= having(table.columns[name], wanted) | having(columns[name], wanted)
    for name, unwanted in data.drop.items():
        kept &= ~having(table.columns[name], unwanted) & ~having(columns[name], unwanted)
    measures = {name: measure_cells(name, columns, data) for name in measure_paths(series)}
    kept &= np.logical_or.reduce([np.broadcast_to(own, kept.shape) for _, own in measures.values()])
    periods, notices = read_periods(table.grid, {name: columns[name] for name in series.period}, data.date_order)
    if table.header.period_rows:
        kept &= _between_figures(table.figures)

    faults = Faults()
    with faults.gathering():
        notices += _check_undated(table, kept & ~periods.valid, periods, series)
    kept &= periods.valid
    per_year, ordinal = _at_own_frequency(periods, kept, series, notices)
    if series.from_:
        kept &= (ordinal + 1) * series.from_.per_year > series.from_.ordinal * per_year.astype(np.int32)
    in_time = np.True_
    if series.to:
        in_time = ordinal * series.to.per_year < (series.to.ordinal + 1) * per_year.astype(np.int32)

    values = {}
    for name, (cells, own) in measures.items():
        known = name in series.drivers and series.drivers[name].future == KNOWN
        with faults.gathering():
            read = kept & own & (known or in_time)
            values[name] = read_figures(table, name, cells, read, data, series, notices)
    numbered = table.figures.numeric & kept & in_time
    for name in series.keys:
        with faults.gathering():
            _check_labelled(table, name, columns[name], numbered)
        kept &= columns[name].filled
    faults.raise_any()

    def flat(array: Array) -> Array:
        return np.broadcast_to(array, kept.shape)[kept]

    keys = [(flat(columns[name].codes), columns[name].labels) for name in series.keys]
    values = {name: flat(array) for name, array in values.items()}
    sources = {name: cells for name, (cells, _) in measures.items()}
    return Records(table, kept, keys, flat(per_year), flat(ordinal), values, sources), notices


def _position(cells: Cells, shape: tuple[int, ...], index: int) -> tuple[int, int]:
    row, column = (int(np.broadcast_to(array, shape).flat[index]) for array in (cells.rows, cells.columns))
    return row, column


def _between_figures(figures: Cells) -> Array:
    """The rows from the first with a figure to the last. Units come before them and footnotes after."""
    has_figure = figures.figures.any(1)
    return (np.maximum.accumulate(has_figure) & np.maximum.accumulate(has_figure[::-1])[::-1])[:, None]


def _check_undated(table: Table, undated: Array, periods: Periods, series: SeriesSettings) -> list[Notice]:
    """A number without a period is a fault, unless it is a sum or describes its column from above."""
    if not undated.any():
        return []
    numeric = table.figures.numeric
    undated = undated & numeric
    first = int(np.broadcast_to(periods.valid, undated.shape).any(1).argmax())
    describing = np.flatnonzero(~numeric[:first].any(1) & table.figures.filled[:first].any(1))
    undated[: describing[-1] if len(describing) else 0] = False
    for name in series.period:  # a column that gives no period was left out with the header's notice
        undated &= table.columns[name].filled | (table.columns[name].codes.shape[1] == 1)
    rows = np.flatnonzero(undated.any(1))
    cells = table.grid.cells(table.figures.rows[rows, 0])
    is_word = ~cells.numbers.readable
    summary = [word and bool(_SUMMARY.search(words(label))) for word, label in zip(is_word, cells.labels, strict=True)]
    sums = np.array(summary, dtype=bool)[cells.codes].any(1)

    def problem(row: int) -> Problem:
        at = row * undated.shape[1] + int(undated[row].argmax())
        texts = {name: _text(table.columns[name], undated.shape, at) for name in series.period}
        name = next((name for name, text in texts.items() if not parse_period(text)), series.period[0])
        text = " ".join(texts.values()).strip()
        message = f"{text!r} is not a year, nor a quarter or month with its year." if text else "The period is empty."
        fix = (
            "Write it like 2021, 2021-Q3 or 2021-07, or name every column of the period in series.period. To "
            f"leave such rows out, set data.drop to {{{quoted(name)}: {quoted(texts[name])}}}."
        )
        return Problem(message, fix, place=table.grid.place(*_position(table.columns[name], undated.shape, at)))

    # A sum has a word for it in place of the period, or else no period at all.
    for name in series.period:
        column = table.columns[name]
        fits = np.array([not label or bool(_SUMMARY.search(words(label))) for label in column.labels])
        sums &= np.broadcast_to(fits[column.codes], undated.shape)[rows].any(1) | (len(series.period) > 1)
    refuse(rows[~sums], problem)
    numbers = listed(str(row + 1) for row in table.figures.rows[rows, 0]).replace("'", "")
    return [Notice("summary_rows", f"Rows that sum up many periods were left out: {numbers}.")] * bool(len(rows))


def _text(cells: Cells, shape: tuple[int, ...], index: int) -> str:
    return cells.labels[np.broadcast_to(cells.codes, shape).flat[index]]


def _at_own_frequency(
    periods: Periods, kept: Array, series: SeriesSettings, notices: list[Notice]
) -> tuple[Array, Array]:
    """Dates three months apart are quarters, and dates a year apart are years."""
    monthly = periods.per_year == 12
    chosen = kept & monthly
    months = np.flatnonzero(np.bincount(np.broadcast_to(periods.ordinal, kept.shape)[chosen]))
    dated = not (chosen & ~periods.dated).any()
    per_year = spacing(months, dated, series.frequency)
    if per_year < 12 and not series.frequency and not dated:
        notices.append(spacing_notice(per_year))
    ordinal = np.where(monthly, periods.ordinal * per_year // 12, periods.ordinal)
    return np.where(monthly, np.int8(per_year), periods.per_year), ordinal


def _check_labelled(table: Table, name: str, cells: Cells, numbered: Array) -> None:
    fix = (
        f"If the label above applies, add {quoted(name)} to data.carry_down. Otherwise give such rows a label "
        f'by setting data.rename to {{{quoted(name)}: {{"": Other}}}}, or leave them out with data.drop.'
    )
    blank = numbered & ~cells.filled
    refuse(
        np.flatnonzero(blank & (blank.cumsum(1) == 1)) if blank.any() else [],
        lambda at: Problem(f"{name!r} is empty.", fix, place=table.grid.place(*_position(cells, blank.shape, at))),
    )

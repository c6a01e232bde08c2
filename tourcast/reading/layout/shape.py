"""Where a table lies in a grid, judged by where its periods and numbers are."""

import re
from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array
from tourcast.reading.cells.day_text import days_in_column
from tourcast.reading.cells.eras import with_split_years_in_full
from tourcast.reading.cells.grid import Cells, Grid
from tourcast.reading.cells.labels import words
from tourcast.reading.cells.period_text import (
    MONTH_WORDS,
    QUARTER_WORDS,
    YEAR_WORDS,
    Part,
    any_period,
    parse_serial_date,
)

TOP_ROWS = 200
"""A header is looked for this far down."""

_SPREAD_ROWS, _FIRST_COLUMNS, _LAST_COLUMNS = 100, 150, 10
_HEADER_DEPTH = 30
_PERIOD_WORD = re.compile(f"period|date|{YEAR_WORDS}")
_PERIOD_PART_WORD = re.compile(f"{_PERIOD_WORD.pattern}|{QUARTER_WORDS}|{MONTH_WORDS}")
_LIKELY_YEARS, _LIKELY_BUDDHIST_YEARS = range(1900, 2101), range(2520, 2590)
_HEADER_ROWS = 4
_DATE_COLUMNS = 10


@dataclass(frozen=True)
class Shape:
    above: tuple[int, ...]
    """The rows above the figures, which hold the header and perhaps titles and units."""
    period_rows: tuple[int, ...]
    period_columns: tuple[int, ...]
    """Those that hold periods, or parts of periods such as years or the names of months."""


class _Sample:
    """What kind of thing each cell holds, in the top of the grid and some rows further down."""

    def __init__(self, grid: Grid) -> None:
        spread = np.linspace(0, grid.height - 1, _SPREAD_ROWS).astype(int)
        self.rows = np.union1d(np.arange(min(grid.height, TOP_ROWS)), spread)
        every = np.arange(grid.width)
        self.columns = np.union1d(every[:_FIRST_COLUMNS], every[-_LAST_COLUMNS:])
        cells = grid.cells(self.rows, self.columns)
        parts = likely_periods(cells, grid)
        self.codes, self.filled, self.figures = cells.codes, cells.filled, cells.figures
        self.numbers = cells.numbers.by_mark["."][cells.codes]
        self.year = np.array([part.year if part else 0 for part in parts])[cells.codes]
        self.within_year = np.array([bool(part and part.per_year != 1) for part in parts])[cells.codes]
        self._mark_days(cells, grid)
        self.period = (self.year > 0) | self.within_year
        texts = zip(cells.labels, cells.numbers.readable, strict=True)
        says_period = [not is_number and bool(_PERIOD_WORD.fullmatch(words(text))) for text, is_number in texts]
        self.says_period = np.array(says_period)[cells.codes]
        self.other_number = cells.numeric & ~self.period
        # Total, Annual and the like count neither for a column of periods nor against it.
        self.not_period = self.filled & ~self.period & np.array([part is None for part in parts])[cells.codes]

    def _mark_days(self, cells: Cells, grid: Grid) -> None:
        """Dates and weeks that only their column shows, under the last of the words that head it."""
        has_digit = np.array([any(map(str.isdecimal, label)) for label in cells.labels])
        for at, codes in enumerate(cells.codes.T[:_DATE_COLUMNS]):
            heading = np.flatnonzero((self.filled[:-1, at] & ~has_digit[codes[:-1]]) & has_digit[codes[1:]])
            if not heading.size:
                continue
            own = codes[heading[0] + 1 :]
            labels = [cells.labels[code] for code in np.unique(own)]
            days = days_in_column(cells.labels[codes[heading[0]]], labels, grid.from_1904)
            for row, code in enumerate(own if days else (), heading[0] + 1):
                if (part := days.get(cells.labels[code])) and (part.year or part.per_year == 12):
                    self.year[row, at], self.within_year[row, at] = part.year, True


def find_shape(grid: Grid) -> Shape | None:
    """None if the grid has no periods with figures beside or below them."""
    if not grid.codes.size:
        return None
    sample = _Sample(grid)
    start, down = _periods_down(sample)
    whole = (sample.year[start:, down] > 0).any() and sample.within_year[start:, down].any()
    varied = len(np.unique(sample.codes[start:, down])) > len(down)
    across = [] if whole and varied else _periods_across(sample, start if down else len(sample.rows))
    if across and down and (sample.year[across] > 0).any():
        down = [column for column in down if not (sample.year[start:, column] > 0).any()]
    if across and not down:
        under: Array = np.asarray(sample.figures[:, sample.period[across].any(0)].any(1))
        under[: across[-1] + 1] = False
        start = int(under.argmax())
    if not start or start >= TOP_ROWS:
        return None
    above = range(max(0, start - _HEADER_DEPTH), start)
    return Shape(tuple(sorted({*above, *across})), tuple(across), tuple(sample.columns[down].tolist()))


def names_period(text: str) -> bool:
    return len(text) > 1 and bool(_PERIOD_PART_WORD.fullmatch(words(text)))


def likely_periods(cells: Cells, grid: Grid) -> list[Part | None]:
    """Of the numbers, only those like 2019, 2562, 201907, 20190731, 2019.07 and 43647 pass for periods."""
    parts = []
    for label, number in zip(with_split_years_in_full(cells.labels), cells.numbers.readable, strict=True):
        year = int(label[:4]) if label[:4].isdecimal() else 0
        if not number or year in _LIKELY_YEARS or (year in _LIKELY_BUDDHIST_YEARS and not label[4:5].isdecimal()):
            parts.append(any_period(label))
        else:
            parts.append(parse_serial_date(label, grid.from_1904) if label.startswith(("3", "4")) else None)
    return parts


def _periods_down(sample: _Sample) -> tuple[int, list[int]]:
    """The first row of figures, and the columns that hold periods from there on."""
    beside_figure = sample.figures.sum(1, keepdims=True) - sample.figures > 0
    dated = sample.period & beside_figure
    begun = np.maximum.accumulate(dated, axis=0)
    # Words above the first period are its header, but other numbers there show a column of figures.
    anchors = dated.sum(0) > 2 * (sample.not_period & beside_figure & (begun | sample.other_number)).sum(0)
    anchors &= dated.sum(0) >= min(2, sample.figures.any(1).sum())
    if not dated[:, anchors].any():
        return 0, []
    # The fullest column leads: a lone date in a title is no column of periods.
    anchors &= dated.sum(0) * 15 >= dated[:, anchors].sum(0).max()
    start = int(dated[:, anchors].any(1).argmax())
    years = sample.year[start][sample.period[start] & ~sample.within_year[start]]
    if len(years) > 2 and (np.abs(np.diff(years)) == 1).all():
        return 0, []  # a header of years, over figures that happen to look like years
    while start and not sample.not_period[start - 1, anchors].any() and _is_early_row(sample, start - 1, anchors):
        start -= 1
    body = slice(start, int(np.flatnonzero(dated.any(1))[-1]) + 1)
    columns = sample.period[body].sum(0) > 2 * sample.not_period[body].sum(0)
    return (start, _agreeing(sample, body, np.flatnonzero(columns).tolist())) if start else (0, [])


def _agreeing(sample: _Sample, body: slice, columns: list[int]) -> list[int]:
    """Less the columns of figures that look like periods, but do not follow the real ones."""
    years = sample.year[body]
    with_year = [column for column in columns if years[:, column].any()]
    if not with_year:
        return columns

    def likelihood(column: int) -> tuple[bool, bool]:
        varied = len(np.unique(years[:, column])) > 1 or len(np.unique(sample.codes[body, column])) > 1
        in_words = not sample.figures[body, column].any()
        return varied and in_words, bool(sample.says_period[: body.start, column].any())

    leader = years[:, max(with_year, key=likelihood)]
    in_one_year = len(np.unique(leader[leader > 0])) == 1  # such dates may stand for months alone
    return [
        column
        for column in columns
        if not sample.figures[body, column].any()
        or (in_one_year and sample.says_period[: body.start, column].any())
        or ((years[:, column] == leader) | (leader == 0) | ~sample.filled[body, column]).mean() > 0.9
    ]


def _is_early_row(sample: _Sample, row: int, anchors: Array) -> bool:
    """A row of the table from before the figures begin, or a year that heads its months."""
    if sample.period[row, anchors].any():
        return bool(sample.period[row].sum() <= anchors.sum() + 1)
    return bool(sample.filled[row].sum() == sample.period[row].sum() == 1)


def _periods_across(sample: _Sample, stop: int) -> list[int]:
    """The header rows that hold periods: one, or a row of years and a row of months or quarters."""
    stop = min(stop, TOP_ROWS)
    period = sample.period[:stop]
    begun = np.maximum.accumulate(period, axis=1)
    fits = period.any(1) & (period.sum(1) * 2 >= (sample.not_period[:stop] & begun).sum(1))
    fits &= ~(sample.other_number[:stop] & begun).any(1)
    counting = np.array([_counts_periods(row) for row in sample.numbers[:stop]], dtype=bool)
    distinct = np.array([len(set(sample.codes[row][period[row]])) for row in range(stop)]) * fits
    if distinct.max() < 2:
        beside_years = stop < len(sample.rows) and counting[-1] and not sample.within_year[stop].any()
        return [stop - 1] if beside_years else []
    for row in np.flatnonzero(distinct >= 2):  # the first header with figures under it, not that of a later table
        under = sample.other_number[row + 1 : row + 1 + _HEADER_ROWS]
        if len(full := np.flatnonzero(2 * (under & period[row]).sum(1) > period[row].sum())):
            distinct = distinct * (np.arange(stop) <= row + full[0])
            break
    best = int(distinct.argmax())
    has_year, within_year = (sample.year[:stop] > 0).sum(1), sample.within_year[:stop].sum(1)
    if not has_year[best]:
        others = [row for row in range(max(best - 2, 0), best) if fits[row] and has_year[row]][-1:]
    elif not within_year[best] and best + 1 < stop:
        below = best + 1
        numbered = counting[below] and distinct[best] * 2 <= sample.figures[below].sum()
        others = [below] * bool(numbered or (distinct[below] > 1 and within_year[below]))
    else:
        others = []
    return sorted([best, *others])


def _counts_periods(row: Array) -> bool:
    """Whether a row's numbers run 1 to 12, or 1 to 4, over and over."""
    numbers = row[~np.isnan(row)]
    return any(
        len(numbers) >= length and np.array_equal(numbers, np.arange(len(numbers)) % length + 1) for length in (4, 12)
    )

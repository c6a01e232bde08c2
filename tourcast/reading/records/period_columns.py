"""The period of every row, from one column or several. Doubts are settled by the whole column."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array, latest_seen
from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Place, Problem
from tourcast.core.timeline import FREQUENCIES, Frequency
from tourcast.reading.cells.grid import Cells, Grid
from tourcast.reading.cells.labels import words
from tourcast.reading.cells.month_names import month_number
from tourcast.reading.cells.period_text import (
    DATE_ORDERS,
    MONTH_WORDS,
    QUARTER_WORDS,
    Part,
    parse_period,
    parse_serial_date,
    split_year_start,
)
from tourcast.reading.settings import DataSettings

_DATE_IN_DIGITS = re.compile(r"\d\d?[-/. ]+\d\d?[-/. ]+\d\d")
_YEAR_AND_MORE = re.compile(r"\d{4}[-/]\d\d")
_UNREAD = Part(year=-1)


@dataclass(frozen=True, eq=False)
class Periods:
    """Arrays that broadcast against the table's cells."""

    per_year: Array
    ordinal: Array
    valid: Array
    dated: Array
    """Written as a day, which says nothing of how long the period is."""


def counts_per_year(name: str) -> int | None:
    """12 for a column called `month`, 4 for one called `quarter`, in any of the main languages."""
    for per_year, pattern in ((12, MONTH_WORDS), (4, QUARTER_WORDS)):
        if any(re.fullmatch(f"({pattern})s?", word) for word in words(name).split()):
            return per_year
    return None


def read_periods(grid: Grid, columns: Mapping[str, Cells], data: DataSettings) -> tuple[Periods, list[Notice]]:
    year, per_year, position = np.zeros((1, 1), np.int32), np.ones((1, 1), np.int8), np.ones((1, 1), np.int8)
    unread = dated = written = np.zeros((1, 1), dtype=bool)
    notices: list[Notice] = []
    for name, cells in columns.items():
        parts = np.array(_parts(grid, name, cells, data.date_order, notices), dtype=np.int16).reshape(-1, 4)
        own_year, own_per_year, own_position, day = (column[cells.codes] for column in parts.T)
        unread, dated = unread | (own_year < 0), dated | (day > 0)
        # Alone, a word such as Total stands for no year in particular.
        written = written | (cells.filled & ((own_year > 0) | (own_per_year > 1) | (len(columns) > 1)))
        year = np.where(year > 0, year, _carried(own_year))
        position = np.where(own_per_year > per_year, own_position, position)
        per_year = np.maximum(per_year, own_per_year)
    if _names_months_of_split_years(columns, per_year):
        notices = [notice for notice in notices if notice.kind != "split_years"]
        first_month = (position - 1) * (12 // per_year) + 1
        year = year + ((year > 0) & (per_year > 1) & (first_month < _year_start(grid, columns, data)))
    return Periods(per_year, year * per_year + position - 1, written & ~unread & (year > 0), dated), notices


def spacing(months: Array, dated: bool, frequency: str | None) -> int:
    """How many periods a year has, given the distinct months that stand for them."""
    step = int(np.gcd.reduce(np.diff(months))) if len(months) > 1 else 1
    found = 1 if step % 12 == 0 else 4 if step % 3 == 0 else 12
    if frequency and FREQUENCIES[frequency].per_year > found:
        return 12
    # July of each year is not the year, but March, June, September and December do name quarters.
    return found if dated or (found == 4 and len(months) > 4) else 12


def spacing_notice(per_year: int) -> Notice:
    return Notice.of(
        "frequency_inferred.spacing", months=12 // per_year, frequency=Frequency.with_periods(per_year).name
    )


def _split_years(labels: list[str]) -> dict[str, str]:
    """The year in which each label such as 2012/13 starts, if the whole column is like that."""
    split = {label: str(start) for label in labels if (start := split_year_start(label))}
    alike = len(split) > 1 and all(label in split for label in labels if _YEAR_AND_MORE.fullmatch(label))
    return split if alike else {}


def _names_months_of_split_years(columns: Mapping[str, Cells], per_year: Array) -> bool:
    """January of 2012/13 is in 2013. A quarter that is only numbered keeps its place in its own year."""
    if len(columns) < 2 or not any(_split_years(cells.labels) for cells in columns.values()):
        return False
    named = (word for cells in columns.values() for label in cells.labels for word in words(label).split())
    return bool((per_year == 12).any()) or any(word.isalpha() and month_number(word) for word in named)


def _year_start(grid: Grid, columns: Mapping[str, Cells], data: DataSettings) -> int:
    if data.year_starts:
        return data.year_starts
    cells, label = next((cells, label) for cells in columns.values() for label in _split_years(cells.labels))
    raise InputError(Problem.of("split_year", ("data", "year_starts"), _place(grid, cells, label), label=label))


def _place(grid: Grid, cells: Cells, label: str) -> Place:
    row, column = np.argwhere(cells.codes == cells.labels.index(label))[0]
    return grid.place(cells.rows[row, 0], cells.columns[0, column])


def _carried(years: Array) -> Array:
    """A year that is written only where it changes. In a column that is mostly full, a blank is a fault."""
    flat = years.ravel()
    if (flat > 0).sum() > 2 * (flat == 0).sum():
        return years
    return flat[np.maximum(latest_seen(flat > 0), 0)].reshape(years.shape)


def _parts(grid: Grid, name: str, cells: Cells, date_order: str | None, notices: list[Notice]) -> list[Part]:
    labels = cells.labels
    if split := _split_years(labels):
        notices.append(Notice.of("split_years", split=min(split)))
        labels = [split.get(label, label) for label in labels]
    else:  # among months, 2012-13 is a slip
        labels = ["?" if len(one) == 7 and one[-2:] > "12" and split_year_start(one) else one for one in labels]
    if any(re.fullmatch(r"\d{4}\.0\d", label) for label in labels):
        # A spreadsheet that takes 2019.10 for a number drops its zero.
        labels = [f"{label}0" if re.fullmatch(r"\d{4}\.1", label) else label for label in labels]
    order = date_order or _date_order(grid, cells)
    parts = [
        (parse_period(label, order) or parse_serial_date(label) or _UNREAD) if label else Part() for label in labels
    ]
    numbered = [part for part, label in zip(parts, labels, strict=True) if _YEAR_AND_MORE.fullmatch(label)]
    if counts_per_year(name) == 4 and {part.position for part in numbered} == {1, 2, 3, 4}:
        parts = [part._replace(per_year=4) if part in numbered else part for part in parts]  # 2019-03 is 2019-Q3
    if all(part.per_year for part in parts):
        return parts
    months = any(part.per_year == 12 or (part.position > 4) for part in parts)
    per_year = counts_per_year(name) or (12 if months else 4)
    if per_year == 4 and not counts_per_year(name):
        notices.append(Notice.of("frequency_inferred.quarters", name=name))
    return [
        part if part.per_year else part._replace(per_year=per_year) if part.position <= per_year else _UNREAD
        for part in parts
    ]


def _date_order(grid: Grid, cells: Cells) -> str:
    """The order under which most dates exist and fall in months of their own."""
    dates = [label for label in cells.labels if _DATE_IN_DIGITS.match(label)]
    readings = {order: [parse_period(date, order) for date in dates] for order in DATE_ORDERS}
    merit = {
        order: (sum(map(bool, parts)), len({(part.year, part.position) for part in parts if part}))
        for order, parts in readings.items()
    }
    best, *rivals = [order for order in DATE_ORDERS if merit[order] == max(merit.values())]
    for rival in rivals:
        if rival == "ymd" and len({part.day for part in readings[best] if part}) == 1:
            continue  # 01/01/19, 01/02/19: every date on the first is no coincidence
        # With one date a year, the month does not matter.
        telling = 1 if len({part.year for part in readings[best] if part}) == len(dates) > 1 else 3
        for date, one, other in zip(dates, readings[best], readings[rival], strict=True):
            if one and other and one[:telling] != other[:telling]:
                raise InputError(
                    Problem.of(
                        "ambiguous_date",
                        ("data", "date_order"),
                        _place(grid, cells, date),
                        date=date,
                        year=one.year,
                        position=one.position,
                        other_year=other.year,
                        other_position=other.position,
                        best=best,
                        rival=rival,
                    )
                )
    return best

"""The period of every row, from one column or several. Doubts are settled by the whole column."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from tourcast.core.arrays import Array, latest_seen
from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Place, Problem
from tourcast.core.timeline import FREQUENCIES, WEEKLY, Frequency
from tourcast.reading.cells.day_text import days_in_column
from tourcast.reading.cells.eras import (
    FISCAL_WORDS,
    YEAR_AND_MORE,
    YearKind,
    split_year_start,
    with_split_years_in_full,
)
from tourcast.reading.cells.grid import Cells, Grid
from tourcast.reading.cells.labels import words
from tourcast.reading.cells.period_text import (
    DATE_ORDERS,
    MONTH_WORDS,
    QUARTER_WORDS,
    Part,
    any_period,
    parse_period,
    parse_serial_date,
    time_of_day,
)
from tourcast.reading.layout.title import stated_year
from tourcast.reading.records.days import day_ordinals, order_of_days, week_ordinals
from tourcast.reading.records.fiscal_years import calendar_ordinals, runs_past_december
from tourcast.reading.records.local_dates import local_dates
from tourcast.reading.settings import DataSettings

_DATE_IN_DIGITS = re.compile(r"\d\d?[-/. ]+\d\d?[-/. ]+\d\d")
_FISCAL_NAME = re.compile(rf"\b({FISCAL_WORDS})\b")
_UNREAD = Part(year=-1)


@dataclass(frozen=True, eq=False)
class Periods:
    """Arrays that broadcast against the table's cells."""

    per_year: Array
    ordinal: Array
    valid: Array
    dated: Array
    """Written as a day, which says nothing of how long the period is."""
    day: Array
    """That day's ordinal."""
    year_kind: Array
    fiscal_sums: Array
    """Whole fiscal years among their months or quarters, which are the sums of no calendar year."""
    settings_used: set[str]
    """Those of the settings about periods that found something to act on."""


def counts_per_year(name: str) -> int | None:
    """12 for a column called `month`, 4 for one called `quarter`, in any of the main languages."""
    for per_year, pattern in ((12, MONTH_WORDS), (4, QUARTER_WORDS)):
        if any(re.fullmatch(f"({pattern})s?", word) for word in words(name).split()):
            return per_year
    return None


def read_periods(
    grid: Grid, columns: Mapping[str, Cells], data: DataSettings, header_row: int
) -> tuple[Periods, list[Notice]]:
    year, per_year, position = np.zeros((1, 1), np.int32), np.ones((1, 1), np.int8), np.ones((1, 1), np.int8)
    kind = np.zeros((1, 1), np.int8)
    day = np.zeros((1, 1), np.int16)
    unread = written = by_months = np.zeros((1, 1), dtype=bool)
    notices: list[Notice] = []
    # A sheet's name comes last, so that a year in the table counts before it.
    for name, cells in sorted(columns.items(), key=lambda column: column[1].codes.size == 1):
        others = [other for other in columns.values() if other is not cells]
        parts = np.array(_parts(grid, name, cells, others, data, notices), dtype=np.int16).reshape(
            -1, len(Part._fields)
        )
        own_year, own_per_year, own_position, own_day, own_kind, own_by_months = (
            field[cells.codes] if field.any() else np.zeros((1, 1), np.int16) for field in parts.T[:-1]
        )
        unread, day, by_months = unread | (own_year < 0), np.maximum(day, own_day), by_months | (own_by_months > 0)
        # Alone, a word such as Total stands for no year in particular.
        written = written | (cells.filled & ((own_year > 0) | (own_per_year > 1) | (len(columns) > 1)))
        own_year, own_kind = _carried(own_year, own_kind)
        year, kind = np.where(year > 0, year, own_year), np.where(year > 0, kind, own_kind)
        position = np.where(own_per_year > per_year, own_position, position)
        per_year = np.maximum(per_year, own_per_year)

    used = {"time_zone"} if data.time_zone and any(map(time_of_day, _labels(columns))) else set()
    place = partial(first_place, grid, columns)
    if not (year > 0).any() and (per_year > 1).any():
        if not data.year:
            raise InputError(Problem.of("no_year", ("data", "year"), place(per_year > 1)))
        stated, more = stated_year(grid, header_row, data.year)
        year, kind = (
            np.full((1, 1), stated.year),
            np.full((1, 1), stated.year_kind or YearKind.FISCAL * bool(data.year_named_by)),
        )
        notices += more
        used.add("year")
    apart = len(columns) > 1 or "year" in used
    if wraps := apart and 1 < per_year.max() <= 12 and runs_past_december(year, per_year, position):
        kind = np.where(kind == YearKind.CALENDAR, YearKind.FISCAL, kind)
    used |= {"year_starts", "year_named_by"} if kind.any() else set()

    ordinal, fiscal_sums = year * per_year + position - 1, np.zeros((1, 1), dtype=bool)
    if (weekly := per_year == WEEKLY.per_year).any():
        week, exists = week_ordinals(year, position)
        ordinal, unread = np.where(weekly, week, ordinal), unread | (weekly & (~exists | (kind > 0)))
    if kind.any() and (fiscal := (kind > 0) & (per_year > 1) & ~weekly).any():
        counted = (per_year == 4) & ~by_months & (not wraps)
        ordinal, more = calendar_ordinals(year, kind, per_year, position, counted, data, place(fiscal))
        notices = [notice for notice in notices if notice.kind != "split_years"] + more
        fiscal_sums = (kind > 0) & (per_year == 1) & (data.year_starts != 1)
    if (dated := day > 0).any():
        used.add("date_order")
        day, exists = day_ordinals(np.where(per_year == 12, ordinal, 0), day)
        unread = unread | (dated & ~(exists & (per_year == 12)))
    return Periods(per_year, ordinal, written & ~unread & (year > 0), dated, day, kind, fiscal_sums, used), notices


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


def _labels(columns: Mapping[str, Cells]) -> list[str]:
    return [label for cells in columns.values() for label in cells.labels]


def _place(grid: Grid, cells: Cells, label: str) -> Place:
    return grid.place(*cells.position(cells.codes.shape, np.argmax(cells.codes == cells.labels.index(label))))


def first_place(grid: Grid, columns: Mapping[str, Cells], concerned: Array) -> Place:
    cells = next((cells for cells in columns.values() if cells.codes.size > 1), next(iter(columns.values())))
    concerned = np.broadcast_arrays(concerned, cells.codes)[0]
    return grid.place(*cells.position(concerned.shape, concerned.argmax()))


def _carried(years: Array, kinds: Array) -> tuple[Array, Array]:
    """A year that is written only where it changes. In a column that is mostly full, a blank is a fault."""
    flat = years.ravel()
    if (flat > 0).sum() > 2 * (flat == 0).sum():
        return years, kinds
    source = np.maximum(latest_seen(flat > 0), 0).reshape(years.shape)
    return flat[source], np.broadcast_to(kinds, years.shape).ravel()[source]


def _with_split_years_settled(labels: list[str], others: list[Cells]) -> list[str]:
    """2011-12 is a year if the whole column is like 2012-13, or another has the months.

    Among months, 2012-13 is a slip.
    """
    short = {label for label in labels if YEAR_AND_MORE.fullmatch(label)}
    if not all(map(split_year_start, short)):
        return ["?" if label in short and split_year_start(label) and label[-2:] > "12" else label for label in labels]
    beside = (part for cells in others for label in cells.labels if (part := any_period(label)))
    return with_split_years_in_full(labels, 1 if short and any(part.per_year != 1 for part in beside) else 2)


def _in_one_era(parts: list[Part], notices: list[Notice]) -> list[Part]:
    """Among common years, 2519 is a slip of the keyboard."""
    eras = [part.buddhist for part in parts if part.year > 0]
    if sum(eras) * 2 <= len(eras):
        return [_UNREAD if part.buddhist else part for part in parts]
    notices.append(Notice.of("buddhist_years"))
    return parts


def _marked_fiscal(parts: list[Part], name: str, data: DataSettings) -> list[Part]:
    """Plain years are fiscal if the spec says so, or the name of their column does."""
    named = bool(_FISCAL_NAME.search(words(name)))
    return [
        part._replace(year_kind=part.year_kind or YearKind.FISCAL)
        if part.year > 0 and not part.day and (data.year_named_by or (named and part.per_year != 12))
        else part
        for part in parts
    ]


def _parts(
    grid: Grid, name: str, cells: Cells, others: list[Cells], data: DataSettings, notices: list[Notice]
) -> list[Part]:
    if numbered_as := days_in_column(name, cells.labels, grid.from_1904):
        return [numbered_as.get(label, parse_period(label)) or _UNREAD if label else Part() for label in cells.labels]
    labels = _with_split_years_settled(cells.labels, others)
    if any(re.fullmatch(r"\d{4}\.0\d", label) for label in labels):
        # A spreadsheet that takes 2019.10 for a number drops its zero.
        labels = [f"{label}0" if re.fullmatch(r"\d{4}\.1", label) else label for label in labels]
    order = data.date_order or _date_order(grid, cells)
    parts = [
        (parse_period(label, order) or parse_serial_date(label, grid.from_1904) or _UNREAD) if label else Part()
        for label in labels
    ]
    if split := [label for label, part in zip(cells.labels, parts, strict=True) if part.year_kind == YearKind.SPLIT]:
        notices.append(Notice.of("split_years", split=min(split)))
    parts = _marked_fiscal(_in_one_era(parts, notices), name, data)
    local = local_dates(labels, parts, data.time_zone, partial(_place, grid, cells))
    parts = [local.get(label, part) for label, part in zip(labels, parts, strict=True)]
    numbered = [part for part, label in zip(parts, labels, strict=True) if YEAR_AND_MORE.fullmatch(label)]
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
    if found := order_of_days(dates):
        return found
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

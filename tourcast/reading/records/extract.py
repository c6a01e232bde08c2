"""From a table to records: for each row or cell that is kept, its keys, its period and its numbers."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from tourcast.core.arrays import Array, first_to_last
from tourcast.core.notices import Notice
from tourcast.core.problems import Place, Problem
from tourcast.core.timeline import WEEKLY, Frequency, Timeline
from tourcast.reading.cells.grid import Cells
from tourcast.reading.cells.labels import quoted
from tourcast.reading.cells.period_text import has_footnote
from tourcast.reading.cells.unsaved import refuse_unsaved
from tourcast.reading.faults import Faults, refuse
from tourcast.reading.layout.search import measure_paths
from tourcast.reading.layout.table import Table
from tourcast.reading.records.days import frequency_of_dates, to_middle_of_week
from tourcast.reading.records.figures import read_figures
from tourcast.reading.records.period_columns import Periods, first_place, read_periods, spacing, spacing_notice
from tourcast.reading.records.selection import having, measure_cells, relabelled
from tourcast.reading.records.undated import check_undated
from tourcast.reading.records.whole_years import as_fiscal_years
from tourcast.reading.settings import KNOWN, DataSettings, SeriesSettings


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
    settings_used: set[str]

    def position(self, cells: Cells, record: int) -> tuple[int, int]:
        return cells.position(self.kept.shape, np.flatnonzero(self.kept)[record])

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
    if table.header.period_rows:
        kept &= _between_figures(table.figures)
    for name in (*series.period, *series.keys) if table.grid.sheet else ():
        refuse_unsaved(table.grid, columns[name], kept & table.figures.filled)
    dating = {name: columns[name] for name in series.period}
    periods, notices = read_periods(table.grid, dating, data, table.header.main)
    kept &= ~(periods.fiscal_sums & periods.valid)

    faults = Faults()
    with faults.gathering():
        notices += check_undated(table, kept, periods.valid, series.period)
    kept &= periods.valid
    per_year, ordinal = _at_own_frequency(periods, kept, [columns[name] for name in series.keys], series, notices)
    used = periods.settings_used
    if series.year_starts > 1 and (yearly := kept & (per_year == 1)).any():
        if (kept & ~yearly).any():  # calendar years among their months are the sums of no fiscal year
            kept &= ~yearly
        else:
            place = partial(first_place, table.grid, dating)
            ordinal, more = as_fiscal_years(periods, yearly, data, series.year_starts, place)
            notices = [notice for notice in notices if notice.kind != "split_years"] + more
            used = used | {"year_starts"}
    begun, in_time = _in_window(per_year, ordinal, series)
    kept &= begun

    values = {}
    for name, (cells, own) in measures.items():
        known = name in series.drivers and series.drivers[name].future == KNOWN
        with faults.gathering():
            read = kept & own & (known or in_time)
            values[name] = read_figures(table, name, cells, read, data, series, notices)
    numbered = table.figures.numeric & kept & in_time
    if numbered.any() and (per_year == 1).all():
        notices += _marked_last_year([columns[name] for name in series.period], np.where(numbered, ordinal, 0))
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
    return Records(table, kept, keys, flat(per_year), flat(ordinal), values, sources, used), notices


def _between_figures(figures: Cells) -> Array:
    """The rows from the first with a figure to the last. Units come before them and footnotes after.
    A row full of figures that cannot be read, such as 1.2m or #REF!, is neither."""
    has_figure = np.asarray(figures.figures.any(1, keepdims=True))
    for row in np.flatnonzero(~has_figure[:, 0] & figures.filled.all(1)):
        texts = set(figures.texts.take(figures.codes[row]).to_pylist())
        varied_digits = len(texts) > 1 and all(text[0].isdigit() for text in texts)
        has_figure[row] = varied_digits or all(text[0] + text[-1] in ("#!", "#?") for text in texts)
    return first_to_last(has_figure)


def _at_own_frequency(
    periods: Periods, kept: Array, keys: list[Cells], series: SeriesSettings, notices: list[Notice]
) -> tuple[Array, Array]:
    """Dates may be days or weeks. Those three months apart are quarters, and those a year apart are years."""
    if short := frequency_of_dates(periods.day, kept & periods.dated, keys, series.frequency):
        shift = to_middle_of_week(series.period) * (short == WEEKLY)
        notices += [Notice.of("dates_bound_weeks") if shift else Notice.of("dates_are_weeks")] * (short == WEEKLY)
        ordinal = np.where(periods.dated, (periods.day + shift) // short.days, periods.ordinal)
        return np.where(periods.dated, np.int16(short.per_year), periods.per_year), ordinal
    monthly = periods.per_year == 12
    chosen = kept & monthly
    months = np.flatnonzero(np.bincount(np.broadcast_to(periods.ordinal, kept.shape)[chosen]))
    dated = not (chosen & ~periods.dated).any()
    per_year = spacing(months, dated, series.frequency)
    if per_year < 12 and not dated and series.frequency != "quarterly":
        notices.append(spacing_notice(per_year))
    ordinal = np.where(monthly, periods.ordinal * per_year // 12, periods.ordinal)
    return np.where(monthly, np.int8(per_year), periods.per_year), ordinal


def _in_window(per_year: Array, ordinal: Array, series: SeriesSettings) -> tuple[Array, Array]:
    """Which periods `from` keeps, and which `to` does: those that it touches, and all on its inner side."""
    begun = in_time = np.ones((1, 1), dtype=bool)
    for count in np.unique(per_year).tolist() if series.from_ or series.to else ():
        timeline, other = Timeline(Frequency.with_periods(count), 0, 0, series.year_starts), per_year != count
        if series.from_:
            begun = begun & (other | (ordinal >= series.from_.first(timeline)))
        if series.to:
            in_time = in_time & (other | (ordinal <= series.to.last(timeline)))
    return begun, in_time


def _marked_last_year(columns: list[Cells], years: Array) -> list[Notice]:
    """A footnote on the last year alone often says that it is incomplete."""
    last = years == years.max()
    for cells in columns:
        marked = np.array([has_footnote(label) for label in cells.labels])[cells.codes]
        if (marked & last).any() and not (marked & ~last & (years > 0)).any():
            return [Notice.of("last_year_marked", year=int(years.max()), year_before=int(years.max()) - 1)]
    return []


def _check_labelled(table: Table, name: str, cells: Cells, numbered: Array) -> None:
    blank = numbered & ~cells.filled
    refuse(
        np.flatnonzero(blank & (blank.cumsum(1) == 1)) if blank.any() else [],
        lambda at: Problem.of(
            "empty_label", place=table.grid.place(*cells.position(blank.shape, at)), name=name, yaml_name=quoted(name)
        ),
    )

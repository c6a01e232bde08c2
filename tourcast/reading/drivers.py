"""A driver in a file of its own, laid over the series and periods of the data."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tourcast.core.arrays import (
    Array,
    any_in_row,
    bridged,
    by_cycle,
    first_to_last,
    has_values,
    median,
    padded,
    shifted,
)
from tourcast.core.drivers import spread_out
from tourcast.core.measure import floored_log
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem, suggest
from tourcast.reading.read import Reading, read_panel
from tourcast.reading.settings import Driver, SeriesSettings

_MOST_GROWTH = 50  # percent a year, as a median. Figures beyond it are levels.
_SMALL_LEVEL, _JUMPY = 30, 0.3  # figures below the first whose yearly change swings by the second are growth rates
_OF_SUMS = ("totals_among_parts", "closing_zeros", "empty_series")  # notices that do not bear on a driver
_LEAST_GROWTH = 0.25  # percent. Rates that never pass it are fractions.
_NAMED_AS_GROWTH = re.compile(r"growth|change|inflation|yoy|pch|büyüme|enflasyon|نمو|تضخم", re.IGNORECASE)


class _Signed(SeriesSettings):
    is_signed = True


@dataclass(frozen=True)
class AlignedDriver:
    values: Array
    """Series × period, from the data's first period to the file's last."""
    step: int
    phase: int
    earlier_changes: tuple[float, ...]
    notices: tuple[Notice, ...]


def read_driver(
    name: str, driver: Driver, file: Path, series: SeriesSettings, panel: Panel, is_index: bool
) -> AlignedDriver:
    """`is_index` says that its logarithm will be taken. Raises `InputError`, with paths below the driver's own."""
    reading = _read(name, driver, file, series)
    own = reading.panel
    rows = _rows(own, panel, file)
    own = own.select(np.unique(rows[rows >= 0]))
    rows = _rows(own, panel, file)
    if is_index and driver.as_ != "growth":
        check_levels(name, own.values, own.per_year, driver)
    values, timeline = own.values, own.timeline
    gaps = np.isnan(values) & first_to_last(~np.isnan(values))
    notices = tuple(replace(each, source=file.name) for each in reading.notices if each.kind not in _OF_SUMS)
    if driver.as_ == "growth":
        values, timeline = (
            _levels(name, own, gaps, driver),
            timeline.between(timeline.start - own.per_year, timeline.stop),
        )
    elif gaps.any():
        periods = [own.periods[at] for at in np.flatnonzero(gaps.any(axis=0))]
        notices += notice_for(
            panel, (rows >= 0) & any_in_row(gaps)[rows], "driver_lacks_periods", name=name, periods=periods
        )
        values = bridged(values)

    months, wanted = timeline.months, panel.timeline.months
    monthly = spread_out(values, 12 // own.per_year)
    earlier = np.log(np.where(monthly > 0, monthly, np.nan))[:, : max(wanted.start - months.start, 0)]
    changes = median((earlier - shifted(earlier, 12)).T)[:: 12 // panel.per_year] if earlier.size else np.empty(0)
    if own.per_year >= panel.per_year:  # figures that are as fine as the data are not smoothed
        monthly = values.repeat(12 // own.per_year, axis=1)
    monthly = padded(monthly, max(months.start - wanted.start, 0), max(wanted.stop - months.stop, 0))
    aligned = by_cycle(monthly[:, max(wanted.start - months.start, 0) :], 12 // panel.per_year).mean(axis=-1)
    aligned = np.where(rows[:, None] >= 0, aligned[rows], np.nan)
    starts = np.argmax(~np.isnan(aligned), axis=1)
    is_late = starts >= np.argmax(~np.isnan(panel.values), axis=1) + panel.per_year
    notices += notice_for(panel, is_late, "driver_starts_late", name=name)
    notices += notice_for(
        panel, (rows >= 0) & ~has_values(aligned[:, panel.n_periods - 1 :]), "driver_ends_early", name=name
    )
    if np.isnan(aligned[:, : panel.n_periods]).all() and aligned.shape[1] == panel.n_periods:
        raise InputError(Problem.of("driver_before_data", ("data", "path"), file=file.name, last=own.periods[-1]))
    step = max(panel.per_year // own.per_year, 1)
    phase = (panel.start + (months.start - wanted.start) * panel.per_year // 12) % step
    return AlignedDriver(aligned, step, phase, tuple(changes[~np.isnan(changes)].tolist()), notices)


def check_levels(name: str, values: Array, per_year: int, driver: Driver) -> None:
    """Rates of growth that were taken for levels would multiply the forecast at random."""
    if (values < 0).any():
        raise InputError(Problem.of("negative_driver", name=name))
    changes = floored_log(values) - shifted(floored_log(values), per_year)
    swing = median(np.abs(changes - shifted(changes, per_year)).ravel())
    if driver.as_ or not (typical := float(median(values.ravel()))) < _SMALL_LEVEL:
        return
    if swing > _JUMPY:
        raise InputError(Problem.of("driver_looks_like_growth", name=name, typical=typical))
    if _NAMED_AS_GROWTH.search(column := driver.value or name):  # steady growth looks like an exchange rate
        raise InputError(Problem.of("driver_named_as_growth", column=column))


def _read(name: str, driver: Driver, file: Path, series: SeriesSettings) -> Reading:
    assert driver.data is not None
    keys = series.keys if driver.keys is None else driver.keys
    if strangers := [key for key in keys if key not in series.keys]:
        raise InputError(
            Problem.of("not_among_keys", ("keys",), fix=suggest(strangers[0], series.keys), key=strangers[0])
        )
    while True:
        try:
            layout = _Signed(
                period=driver.period or series.period,
                keys=keys,
                value=driver.value or name,
                year_starts=driver.data.year_starts or 1,
            )
            reading = read_panel(file, driver.data, layout)
            if reading.idle_settings:
                raise InputError(*reading.idle_settings)
            return reading
        except InputError as error:
            absent = {
                problem.path[2]
                for problem in error.problems
                if problem.path[:2] == ("series", "keys") and problem.path[2:]
            }
            if driver.keys is not None or not absent:
                own = (
                    replace(each, path=each.path[1:] if each.path[:1] == ("series",) else each.path)
                    for each in error.problems
                )
                raise InputError(*own) from None
            keys = tuple(key for at, key in enumerate(keys) if at not in absent)


def _rows(own: Panel, panel: Panel, file: Path) -> Array:
    """For each series of the data, its row of the driver's file; -1 if it has none."""
    positions = [panel.key_names.index(name) for name in own.key_names]
    row_of = {tuple(label.casefold() for label in key): row for row, key in enumerate(own.keys)}
    rows = np.array([row_of.get(tuple(key[at].casefold() for at in positions), -1) for key in panel.keys])
    if (rows < 0).all():
        raise InputError(
            Problem.of(
                "driver_without_series", ("data", "path"), file=file.name, own=own.labels[0], wanted=panel.labels[0]
            )
        )
    return rows


def _levels(name: str, growth: Panel, gaps: Array, driver: Driver) -> Array:
    """An index that is 100 in the year before each series' first rate."""
    for row, at in np.argwhere(gaps | (growth.values <= -100))[:1]:
        raise InputError(Problem.of("growth_gap", name=name, label=growth.labels[row], period=growth.periods[at]))
    if (typical := float(median(growth.values.ravel()))) > _MOST_GROWTH:
        raise InputError(Problem.of("driver_looks_like_levels", ("as",), name=name, typical=typical))
    most = float(np.nanmax(np.abs(growth.values)))
    if 0 < most < _LEAST_GROWTH and driver.data and "multiply" not in driver.data.model_fields_set:
        raise InputError(Problem.of("growth_as_fraction", ("as",), name=name, most=most))
    year, rates = growth.per_year, padded(growth.values, before=growth.per_year)
    levels = 100 * np.cumprod(by_cycle(1 + np.nan_to_num(rates) / 100, year), axis=1).reshape(len(rates), -1)
    return np.where(np.isnan(rates) & np.isnan(shifted(rates, -year)), np.nan, levels[:, : rates.shape[1]])

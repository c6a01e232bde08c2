"""Whether what was taken for the periods makes a time series. A spec says that it does, but `init` must ask."""

import re

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.init.vocabulary import is_period
from tourcast.reading.cells.grid import Cells
from tourcast.reading.cells.period_text import any_period
from tourcast.reading.faults import file_fault
from tourcast.reading.layout.header import Header

_YEARS_APART = (1, 2, 5, 10)
_FEWEST_SEASONS = 4
_NUMBERED_PLACE = re.compile(r"(?i)[^\W\dq] ?\d+")  # T1 is a terminal as often as a quarter


def check_years_run(file: str, name: str, column: Cells) -> None:
    """Bare numbers under no telling name are years only if they count up or down as years do, or none is left out."""
    if is_period(name) or not column.numeric.any():
        return
    numbers = np.fmax(*column.numbers.by_mark.values())[column.codes[column.numeric]]
    if (numbers > 9999).any() or (numbers % 1).any():  # dates, which figures seldom resemble
        return
    steps = np.abs(np.diff(numbers))
    in_order = any(2 * (steps == step).sum() >= (steps > 0).sum() for step in _YEARS_APART)
    if not (in_order or (np.diff(np.unique(numbers)) == 1).all()):
        raise file_fault(file, "figures_like_years", name=name)


def check_one_run(header: Header, at: int, body: Cells) -> None:
    """A table that goes on in a second block to its right has the name of its periods twice, over other periods."""
    twins = (other for other, name in enumerate(header.names) if name == header.names[at] and other != at)
    for other in twins:
        later = {body.labels[code] for code in np.setdiff1d(body.codes[:, other], body.codes[:, at])}
        if sum(map(bool, map(any_period, later))) > 1:
            place = header.grid.place(header.main, other)
            raise InputError(Problem.of("table_goes_on_beside", place=place, name=header.names[at]))


def check_time_series(file: str, panel: Panel) -> None:
    """The bases of a comparison, such as last month and a year ago, are periods but no series."""
    seen = ~np.isnan(panel.values)
    positions = np.flatnonzero(seen.any(0))
    if seen.sum(1).max() < 2 or not _is_regular(np.diff(positions)):
        raise file_fault(file, "no_time_series", periods=[panel.periods[at] for at in positions])
    for key, labels in zip(panel.key_names, map(set, zip(*panel.keys, strict=True)), strict=True):
        if sum(map(_is_month_or_quarter, labels)) >= max(_FEWEST_SEASONS, len(labels) - 1):
            raise file_fault(file, "periods_as_series", name=key, labels=sorted(labels))
        if panel.timeline.counts_days and len(labels) > 1 and _are_years_running(labels):
            raise file_fault(file, "years_beside_dates", labels=sorted(labels))


def _are_years_running(labels: set[str]) -> bool:
    years = sorted(int(label) for label in labels if label.isdecimal() and int(label) in range(1990, 2100))
    return len(years) == len(labels) and years[-1] - years[0] < len(years) + 2  # the pandemic's may be left out


def _is_month_or_quarter(label: str) -> bool:
    """Not a bare number, Roman or other, which as often counts regions or classes."""
    part = any_period(label)
    return bool(part and part.per_year > 1 and not part.year and not _NUMBERED_PLACE.fullmatch(label))


def _is_regular(steps: Array) -> bool:
    """Most of the span is covered, or three periods in a row are evenly spaced."""
    unit = np.gcd.reduce(steps) if len(steps) > 1 else 1
    return bool(2 * (len(steps) + 1) > steps.sum() / unit + 1 or (np.diff(steps) == 0).any())

"""Whether what was taken for the periods makes a time series. A spec says that it does, but `init` must ask."""

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.init.vocabulary import is_period
from tourcast.reading.cells.grid import Cells
from tourcast.reading.faults import file_fault

_YEARS_APART = (1, 2, 5, 10)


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


def check_time_series(file: str, panel: Panel) -> None:
    """The bases of a comparison, such as last month and a year ago, are periods but no series."""
    seen = ~np.isnan(panel.values)
    positions = np.flatnonzero(seen.any(0))
    if seen.sum(1).max() < 2 or not _is_regular(np.diff(positions)):
        raise file_fault(file, "no_time_series", periods=[panel.periods[at] for at in positions])


def _is_regular(steps: Array) -> bool:
    """Most of the span is covered, or three periods in a row are evenly spaced."""
    unit = np.gcd.reduce(steps) if len(steps) > 1 else 1
    return bool(2 * (len(steps) + 1) > steps.sum() / unit + 1 or (np.diff(steps) == 0).any())

"""One frequency for a file that may mix several, and summing to a coarser one."""

from dataclasses import replace

import numpy as np

from tourcast.core.arrays import ratio
from tourcast.core.notices import Notice
from tourcast.core.panel import Array
from tourcast.core.periods import FREQUENCIES, FREQUENCY_NAMES, PERIOD_NOUNS, Period, period_names
from tourcast.core.problems import InputError, Problem
from tourcast.core.wording import first_few
from tourcast.data.pivot import Cube, Pivot
from tourcast.data.settings import SeriesSettings

_SAME_SUM = 1e-3


def at_one_frequency(pivot: Pivot, series: SeriesSettings) -> tuple[Cube, list[Notice]]:
    counts, years = pivot.counts(), pivot.years()
    wanted = FREQUENCIES[series.frequency] if series.frequency else max(counts, key=counts.__getitem__)
    finest = max(counts)
    if wanted > finest:
        message = f"The data is {FREQUENCY_NAMES[finest]}, and cannot be made {series.frequency}."
        raise InputError(Problem(message, "Remove series.frequency.", ("series", "frequency")))
    notices = []
    if len(counts) > 1 and not series.frequency:
        message = (
            f"The file mixes {' and '.join(FREQUENCY_NAMES[per_year] for per_year in counts)} figures. The "
            f"{FREQUENCY_NAMES[wanted]} ones were read; series.frequency chooses others."
        )
        notices.append(Notice("mixed_frequencies", message))
    cube = pivot.cube(wanted, years)
    if wanted == finest:
        return cube, notices + _closing_zeros(cube, series)

    fine = pivot.cube(finest, years)
    notices += _closing_zeros(fine, series)
    parts = {name: array.reshape(len(array), -1, finest // wanted) for name, array in fine.arrays.items()}
    summed = {name: _coarsened(name, parts, series) for name in parts}
    own, seen = cube.arrays[series.value], ~np.isnan(parts[series.value])
    # The file's own figure stands, unless it is no more than the sum of an incomplete year.
    of_parts = np.isclose(own, np.nansum(parts[series.value], -1), rtol=_SAME_SUM)
    partial = seen.any(-1) & ~seen.all(-1) & (np.isnan(own) | of_parts)
    arrays = {name: np.where(np.isnan(array), summed[name], array) for name, array in cube.arrays.items()}
    arrays[series.value][partial] = np.nan
    if partial.any():
        periods = first_few(period_names(cube.start + np.flatnonzero(partial.any(0)), wanted))
        message = f"A {PERIOD_NOUNS[wanted]} that lacks a {PERIOD_NOUNS[finest]} was left missing: {periods}."
        notices.append(Notice("partial_periods", message, cube.labels(partial.any(1))))
    return replace(cube, arrays=arrays), notices


def _closing_zeros(cube: Cube, series: SeriesSettings) -> list[Notice]:
    """A sheet's formulas show zero for the periods that are still to come."""
    values = cube.arrays[series.value]
    positive = np.flatnonzero((values > 0).any(0))
    if not len(positive) or np.isnan(values[:, positive[-1] + 1 :]).all():
        return []
    last = Period(cube.start + int(positive[-1]), cube.per_year)
    message = f"Every figure after {last} is zero. If those are not yet published, set series.to to {last}."
    return [Notice("closing_zeros", message)]


def is_rate(name: str, series: SeriesSettings) -> bool:
    if name == series.value:
        return series.kind == "rate"
    return name != series.weight and series.drivers[name].kind == "rate"


def _coarsened(name: str, parts: dict[str, Array], series: SeriesSettings) -> Array:
    if not is_rate(name, series):
        return parts[name].sum(-1)
    if name == series.value and series.weight:
        return ratio((parts[name] * parts[series.weight]).sum(-1), parts[series.weight].sum(-1))
    return parts[name].mean(-1)

"""Which of a file's other figures to forecast beside the value, as `measures`."""

from collections.abc import Sequence

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.problems import InputError
from tourcast.init.draft import Sections
from tourcast.init.vocabulary import Quantity, is_change, quantity
from tourcast.reading.cells.grid import Grid
from tourcast.reading.read import read_grids
from tourcast.reading.settings import Driver

_CHAIN = (Quantity.VISITS, Quantity.NIGHTS, Quantity.MONEY)
"""Each is forecast per unit of the nearest one before it that the file has."""

_LEAST_SLOPE = 0.5


def propose_measures(draft: Sections, grids: Sequence[Grid]) -> None:
    """Only sums qualify: a measure is added up over series and years, and its averages are derived from the sums."""
    base, own = draft.series["value"], quantity(draft.series["value"])
    if own not in _CHAIN or "kind" in draft.series or "multiply" in draft.data or "measure" in draft.series["keys"]:
        return
    for kind in _CHAIN[_CHAIN.index(own) + 1 :]:
        names = [name for name in draft.other_measures if quantity(name) == kind and not is_change(name)]
        if len(names) == 1 and _is_a_sum(names[0], draft, grids):
            draft.measures[names[0]], base = {"per": base}, names[0]


def _is_a_sum(name: str, draft: Sections, grids: Sequence[Grid]) -> bool:
    data, series = draft.settings()
    try:
        arrays = read_grids(grids, data, series.model_copy(update={"drivers": {name: Driver()}})).dataset.arrays
    except InputError:  # a fault in a column that nobody asked for is no reason to write no spec
        return False
    return not (arrays[name] < 0).any() and _grows_with(arrays[name], arrays[series.value])


def _grows_with(figures: Array, value: Array) -> bool:
    """A sum moves with the value from one period to the next. An average does not, whatever its column is called,
    and nor does the income of a market."""
    both = (figures > 0) & (value > 0)
    if 2 * both.sum() <= (value > 0).sum():
        return False
    x, y = (np.diff(np.log(np.where(both, each, np.nan))) for each in (value, figures))
    return bool(np.nansum(x * y) > _LEAST_SLOPE * np.nansum(x * x) > 0)

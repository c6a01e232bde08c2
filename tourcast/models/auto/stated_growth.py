"""`forecast.long_run_growth`: the analyst's rate in place of the estimated one."""

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.settings import Change
from tourcast.core.window import Selection


class GrowthRate(Selection):
    """The long-run growth of some series."""

    rate: Change = Field(gt=-1, description="The yearly growth, such as `3%`.")


def stated_growth(rates: tuple[GrowthRate, ...], panel: Panel) -> Array | None:
    """For each series, the last rate that names it; NaN if none does."""
    growth = np.full(panel.n_series, np.nan)
    for each in rates:
        growth[panel.matching(each.where)] = each.rate
    return growth if rates else None

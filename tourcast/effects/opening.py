"""Zeros from before a series opened."""

import numpy as np

from tourcast.core.arrays import any_in_row
from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.core.zeros import before_opening
from tourcast.effects.base import Removal, Replaced


class BeforeOpening:
    def remove(self, past: Panel, horizon: int) -> Removal:
        unopened = before_opening(past.values, past.per_year)
        values = np.where(unopened, np.nan, past.values)
        return Removal.of(
            past.with_values(values),
            horizon,
            replaced=Replaced.where("before_opening", unopened, values),
            notices=notice_for(past, any_in_row(unopened), "leading_zeros"),
        )

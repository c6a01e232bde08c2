"""The default forecaster."""

from collections.abc import Collection
from functools import reduce
from typing import Literal, Self

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.settings import Many, Text
from tourcast.models.auto.airline import Airline
from tourcast.models.auto.base import Batched
from tourcast.models.auto.ets import Ets
from tourcast.models.auto.growth import FASTEST
from tourcast.models.auto.pooled import Pooled
from tourcast.models.auto.prepared import Prepared
from tourcast.models.auto.straight_lines import straight_lines
from tourcast.models.auto.theta import Theta


class Auto(Batched):
    """The geometric mean of exponential smoothing, the Theta method, a regression pooled over all series, and
    either the airline model or, on yearly data, two straight lines. The pandemic, other collapses, moving feasts
    and stray values are taken out first. Further ahead, growth passes to a long-run rate that follows the evidence."""

    kind: Literal["auto"] = "auto"
    withheld: Many[Text] = Field((), description="Drivers not to use.")

    reconciles = True
    takes_days = True
    takes_elasticities = True

    def logs_ahead(self, data: Prepared) -> Array:
        three = reduce(np.add, (each.model_construct().logs_ahead(data) for each in (Ets, Theta, Pooled))) / 3
        if data.year > 1:
            return (3 * three + Airline.model_construct().logs_ahead(data)) / 4
        # Fast growth rarely lasts for years, so it is softly capped.
        latest, cap = data.logs[:, data.origins - 1].T[..., None], FASTEST * np.arange(1, data.horizon + 1)
        return latest + cap * np.tanh(((three + straight_lines(data)) / 2 - latest) / cap)

    def drivers_used(self, panel: Panel) -> tuple[str, ...]:
        """Those that have an elasticity, or whose future is known and that are no price index."""
        return tuple(
            name
            for name in panel.drivers
            if name not in self.withheld
            and (
                panel.role(name).elasticity is not None
                or (panel.role(name).has_future and not panel.role(name).is_price_index)
            )
        )

    def without(self, names: Collection[str], panel: Panel) -> Self:
        withheld = (*self.withheld, *(name for name in panel.drivers if name in names))
        return super().without(names, panel).model_copy(update={"withheld": withheld})

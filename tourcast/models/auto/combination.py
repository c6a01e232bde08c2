"""The default forecaster."""

from typing import Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array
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
    detect_shocks: bool = Field(
        True, description="Allow for the pandemic, and for other collapses that the spec does not declare."
    )

    reconciles = True

    def logs_ahead(self, data: Prepared) -> Array:
        three = np.mean([member.model_construct().logs_ahead(data) for member in (Ets, Theta, Pooled)], axis=0)
        if data.year > 1:
            return (3 * three + Airline.model_construct().logs_ahead(data)) / 4
        # Fast growth rarely lasts for years, so it is softly capped.
        latest, cap = data.logs[:, data.origins - 1].T[..., None], FASTEST * np.arange(1, data.horizon + 1)
        return latest + cap * np.tanh(((three + straight_lines(data)) / 2 - latest) / cap)

    @property
    def detects_shocks(self) -> bool:
        return self.detect_shocks

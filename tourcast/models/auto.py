"""The default forecaster."""

from typing import Literal

import numpy as np
from pydantic import Field

from tourcast.core.panel import Array
from tourcast.models.batched.airline import Airline
from tourcast.models.batched.base import Batched
from tourcast.models.batched.ets import Ets
from tourcast.models.batched.pooled import Pooled
from tourcast.models.batched.prepared import Prepared
from tourcast.models.batched.theta import Theta


class Auto(Batched):
    """The geometric mean of exponential smoothing, the Theta method, a regression pooled over all series and,
    on monthly or quarterly data, the airline model. Stray values are repaired first, a collapse is treated as
    a shock, and growth fades over long horizons."""

    kind: Literal["auto"] = "auto"
    detect_shocks: bool = Field(True, description="Find a collapse that the spec does not declare.")

    reconciles = True

    def logs_ahead(self, data: Prepared) -> Array:
        members = [Ets, Theta, Pooled] + [Airline] * (data.year > 1)
        return np.mean([member.model_construct().logs_ahead(data) for member in members], axis=0)

    @property
    def detects_shocks(self) -> bool:
        return self.detect_shocks

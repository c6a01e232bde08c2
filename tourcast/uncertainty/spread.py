"""The distribution round a forecast: Student's t on a log scale, so bounds never go below zero."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.measure import Measure

DEGREES_OF_FREEDOM = 4
_FARTHEST = 12.0  # in log units; keeps the rarest draws finite


@dataclass(frozen=True)
class Spread:
    scale: Array
    """Series × horizon: the scale of the model's errors."""
    doubt: Array
    """Series × horizon: the scale of the uncertainty about a recovery, which is the same error throughout."""
    offset: Array
    """Series × horizon: added before the logarithm, so that a zero can still grow."""
    over_time: Array
    """Horizon × horizon: the correlation of one series' errors."""
    loadings: Array
    """Series × factor: rows whose dot products are the correlations between series."""
    measure: Measure

    @classmethod
    def from_output(cls, output: Mapping[str, Any]) -> Self:
        return cls(**{**output, "measure": Measure(**output["measure"])})

    def bounds(self, points: Array, level: float) -> tuple[Array, Array]:
        from scipy.special import stdtrit

        reach = stdtrit(DEGREES_OF_FREEDOM, 0.5 + level / 200) * np.hypot(self.scale, self.doubt)
        return moved(points, -reach, self.offset, self.measure), moved(points, reach, self.offset, self.measure)


def moved(points: Array, errors: Array, offset: Array, measure: Measure) -> Array:
    """The values that lie `errors` away from `points` on the measure's scale."""
    start = measure.unbounded(points)
    return measure.from_unbounded(
        np.maximum(start + (start + offset) * np.expm1(np.clip(errors, -_FARTHEST, _FARTHEST)), 0)
    )

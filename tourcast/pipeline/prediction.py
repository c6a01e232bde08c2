"""What the pipeline gives for the series themselves, before totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from tourcast.core.arrays import Array, ratio
from tourcast.core.notices import Notice
from tourcast.effects.base import MeasuredShock, Replaced
from tourcast.uncertainty.spread import Spread


@dataclass(frozen=True)
class Prediction:
    points: Array
    """Series × horizon: medians. NaN only for a series that has ended, or has no past at all."""
    spread: Spread | None
    fitted: Array | None
    details: Mapping[str, Any]
    shocks: tuple[MeasuredShock, ...]
    replaced: tuple[Replaced, ...]
    parts: Mapping[str, Array]
    """Series × (the last two years + horizon): the logarithm of what the recovery and each driver multiply by."""
    drivers: Mapping[str, Array]
    """Series × horizon: the values of the drivers that the model was given."""
    notices: tuple[Notice, ...]
    bounds: Sequence[tuple[Array, Array]] = ()
    """The lower and upper bounds at each level that its step was asked for."""
    prices: Array | None = None
    """Series × (past + horizon): the price index that was taken out, with estimates where it is late."""

    @classmethod
    def from_output(cls, output: Mapping[str, Any]) -> Self:
        nested = {
            "spread": output["spread"] and Spread.from_output(output["spread"]),
            "shocks": tuple(MeasuredShock(**shock) for shock in output["shocks"]),
            "replaced": tuple(Replaced(**each) for each in output["replaced"]),
            "notices": tuple(map(Notice.from_json, output["notices"])),
        }
        return cls(**{**output, **nested})

    def times(self, other: "Prediction") -> Self:
        """A ratio's prediction as that of its measure. The two err independently, so their distances to each bound
        add like the sides of a right angle."""
        points = np.where(other.points == 0, 0, self.points * other.points)

        def bound(level: int, side: int) -> Array:
            shares = (ratio(made.bounds[level][side], made.points, otherwise=1) for made in (self, other))
            distance = np.hypot(*(np.log(np.maximum(share, 1e-100)) for share in shares))
            return np.where(
                other.points == 0,
                self.points * other.bounds[level][side],
                points * np.exp(distance if side else -distance),
            )

        bounds = [(bound(level, 0), bound(level, 1)) for level in range(len(self.bounds))]
        fitted = None if self.fitted is None or other.fitted is None else self.fitted * other.fitted
        return replace(self, points=points, bounds=bounds, fitted=fitted)

"""What is counted, on which scale it is modelled, and how its values are joined."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array, mean, ratio

LOG_FLOOR = 0.03  # of a series' mean, added so that its zeros have a logarithm
_NEAR_BOUND = 1.02  # keeps the odds of a rate at its bound finite


@dataclass(frozen=True)
class Measure:
    """A count is modelled as a logarithm and summed. A rate is modelled as log odds and averaged."""

    name: str = "value"
    is_rate: bool = False
    maximum: float | None = None
    """The bound of a rate, such as 100."""
    weight: str | None = None
    """The measure that a rate is averaged by."""
    per: str | None = None
    """For a ratio, such as nights per visitor, the measure that it was divided by."""
    explained_growth: float = 0.0
    """The usual yearly change of its logarithm that drivers account for, once their effect is removed."""

    def bounded(self, values: Array) -> Array:
        """`values` themselves, not a copy, if they need no change."""
        is_beyond = (values < 0).any() or (self.maximum is not None and (values > self.maximum).any())
        return np.clip(values, 0, self.maximum) if is_beyond else values

    def unbounded(self, values: Array) -> Array:
        """Positive numbers with no upper bound, whose logarithm is the measure's scale: a rate becomes odds."""
        if self.maximum is None:
            return values
        return values / (_NEAR_BOUND * self.maximum - np.minimum(values, self.maximum))

    def from_unbounded(self, values: Array) -> Array:
        return values if self.maximum is None else self.bounded(_NEAR_BOUND * self.maximum * values / (1 + values))


def aggregated(values: Array, weights: Array | None, add: Callable[[Array], Array]) -> Array:
    """The one rule for joining series or periods: a sum, or with `weights` a weighted mean. `add` sums the parts."""
    return add(values) if weights is None else ratio(add(values * weights), add(weights))


def over_axis(values: Array, weights: Array | None, axis: int) -> Array:
    return aggregated(values, weights, lambda parts: parts.sum(axis=axis))


def to_log(values: Array, floor: Array | float) -> Array:
    """The logarithm, with a floor added so that zero has one."""
    return np.log(values + floor)


def floored_log(values: Array) -> Array:
    """Series × period, each with the usual floor."""
    return to_log(values, LOG_FLOOR * mean(values)[:, None] + 1e-300)


def from_log(logs: Array, floor: Array | float) -> Array:
    return np.maximum(np.exp(logs) - floor, 0)

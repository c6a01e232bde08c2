"""The one data type: many series over the same periods."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tourcast.core.periods import Period, period_names

Array = NDArray[Any]

TOTAL = "Total"
"""What a key that is summed over reads."""


@dataclass(frozen=True, eq=False)
class Panel:
    """A series × period array, with NaN for missing. Treat its arrays as read-only."""

    values: Array
    start: int
    """The ordinal of the first column."""
    per_year: int
    key_names: tuple[str, ...] = ()
    keys: tuple[tuple[str, ...], ...] = ((),)
    """For each series, its value of each key."""
    drivers: Mapping[str, Array] = field(default_factory=dict)
    """Each has the shape of `values`."""
    ahead: Mapping[str, Array] = field(default_factory=dict)
    """For the drivers that are known in advance, their values after the last period: series × any length."""
    is_rate: bool = False
    maximum: float | None = None
    """The bound of a rate, such as 100."""
    weights: Array | None = None
    """What a rate is averaged by, in the shape of `values`."""
    name: str = "value"
    """What is counted: the label of a series that has no keys."""

    @property
    def n_series(self) -> int:
        return self.values.shape[0]

    @property
    def n_periods(self) -> int:
        return self.values.shape[1]

    @property
    def stop(self) -> int:
        """The ordinal of the first period after the data."""
        return self.start + self.n_periods

    @property
    def ordinals(self) -> Array:
        return np.arange(self.start, self.stop)

    @property
    def periods(self) -> list[str]:
        return period_names(range(self.start, self.stop), self.per_year)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(" / ".join(key) or self.name for key in self.keys)

    def period(self, ordinal: int) -> str:
        return str(Period(int(ordinal), self.per_year))

    def matching(self, where: Mapping[str, Collection[str]]) -> Array:
        """Which series have one of the listed values for every key named. An empty `where` matches all."""
        chosen = np.ones(self.n_series, dtype=bool)
        for name, wanted in where.items():
            position = self.key_names.index(name)
            chosen &= [key[position] in wanted for key in self.keys]
        return chosen

    def before(self, ordinal: int, known: Collection[str] | None = None) -> Self:
        """What could be seen before a period. Only the `known` drivers (by default, those that are known in
        advance) keep their later values."""
        cut = ordinal - self.start
        nothing = np.empty((self.n_series, 0))
        return replace(
            self,
            values=self.values[:, :cut],
            drivers={name: values[:, :cut] for name, values in self.drivers.items()},
            ahead={
                name: np.hstack([self.drivers[name][:, cut:], self.ahead.get(name, nothing)])
                for name in (self.ahead if known is None else known)
            },
            weights=None if self.weights is None else self.weights[:, :cut],
        )

    def select(self, rows: Array | slice) -> Self:
        """Some of the series, by mask, index or slice."""
        return replace(
            self,
            values=self.values[rows],
            keys=tuple(self.keys[row] for row in np.arange(self.n_series)[rows]),
            drivers={name: values[rows] for name, values in self.drivers.items()},
            ahead={name: values[rows] for name, values in self.ahead.items()},
            weights=None if self.weights is None else self.weights[rows],
        )

"""What a model sees: one measure of many series, over the same periods."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, padded
from tourcast.core.drivers import DriverRole
from tourcast.core.measure import Measure
from tourcast.core.timeline import Timeline

Key = tuple[str, ...]
"""A series' label under each key."""

TOTAL = "Total"
"""What a key that is summed over reads."""

KEY_SEPARATOR = " / "


def label_of(key: Key) -> str:
    return KEY_SEPARATOR.join(key)


@dataclass(frozen=True, eq=False)
class Panel:
    """A series × period array, with NaN for missing. Treat its arrays as read-only."""

    values: Array
    timeline: Timeline
    key_names: tuple[str, ...] = ()
    keys: tuple[Key, ...] = ((),)
    measure: Measure = field(default_factory=Measure)
    drivers: Mapping[str, Array] = field(default_factory=dict)
    """Each has the shape of `values`."""
    future_drivers: Mapping[str, Array] = field(default_factory=dict)
    """For the drivers that are known in advance, their values after the last period: series × any length."""
    weights: Array | None = None
    """What a rate is averaged by, in the shape of `values`."""
    roles: Mapping[str, DriverRole] = field(default_factory=dict)
    """For the drivers of which more is known than their figures."""
    estimated: Array | None = None
    """Where an effect has set the level of `values`, which then says nothing about how the series grows."""

    def __repr__(self) -> str:
        span = f"{self.period(self.start)} to {self.period(self.stop - 1)}"
        return f"<Panel of {self.n_series:,} {self.timeline.frequency.name} series of {self.measure.name}, {span}>"

    @property
    def observed(self) -> Array:
        return self.values if self.estimated is None else np.where(self.estimated, np.nan, self.values)

    @property
    def n_series(self) -> int:
        return self.values.shape[0]

    @property
    def n_periods(self) -> int:
        return self.values.shape[1]

    @property
    def start(self) -> int:
        """The ordinal of the first period."""
        return self.timeline.start

    @property
    def stop(self) -> int:
        """The ordinal of the first period after the data."""
        return self.timeline.stop

    @property
    def ordinals(self) -> Array:
        return self.timeline.ordinals

    @property
    def per_year(self) -> int:
        return self.timeline.per_year

    @cached_property
    def periods(self) -> list[str]:
        return self.timeline.names

    def period(self, ordinal: int) -> str:
        return self.timeline.name(ordinal)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """A series that has no keys goes by its measure's name."""
        return tuple(label_of(key) or self.measure.name for key in self.keys)

    def role(self, driver: str) -> DriverRole:
        return self.roles.get(driver, DriverRole())

    def with_values(self, values: Array) -> Self:
        return replace(self, values=values)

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
        if known is None:
            known = [name for name in self.future_drivers if not self.role(name).is_assumed]

        def seen(name: str) -> Array:
            values, role = self.drivers[name][:, :cut], self.role(name)
            if name in known or role.step == 1:
                return values
            return padded(values[:, : max(role.settled_before(ordinal) - self.start, 0)], after=cut)[:, :cut]

        return replace(
            self,
            values=self.values[:, :cut],
            timeline=self.timeline.between(self.start, min(ordinal, self.stop)),
            drivers={name: seen(name) for name in self.drivers},
            future_drivers={
                name: np.hstack([self.drivers[name][:, cut:], self.future_drivers.get(name, nothing)]) for name in known
            },
            weights=None if self.weights is None else self.weights[:, :cut],
            estimated=None if self.estimated is None else self.estimated[:, :cut],
        )

    def select(self, rows: Array | slice) -> Self:
        """Some of the series, by mask, index or slice."""
        return replace(
            self,
            values=self.values[rows],
            keys=tuple(self.keys[row] for row in np.arange(self.n_series)[rows]),
            drivers={name: values[rows] for name, values in self.drivers.items()},
            future_drivers={name: values[rows] for name, values in self.future_drivers.items()},
            weights=None if self.weights is None else self.weights[rows],
            estimated=None if self.estimated is None else self.estimated[rows],
        )

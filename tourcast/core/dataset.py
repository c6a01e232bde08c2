"""Everything that was read from the data: a timeline, keys, and measures."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.measure import Measure
from tourcast.core.panel import Key, Panel, label_of
from tourcast.core.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Dataset:
    timeline: Timeline
    key_names: tuple[str, ...]
    keys: tuple[Key, ...]
    measures: Mapping[str, Measure]
    """The value, the drivers and the weight, by name."""
    arrays: Mapping[str, Array]
    """For each measure, series × period, with NaN for missing."""
    partly_known: tuple[int, ...] = ()
    """The ordinals of the periods that have no sum because they lack a part. Those are gaps, and never closures."""

    def __repr__(self) -> str:
        return f"<Dataset of {len(self.keys):,} series and {len(self.timeline):,} periods: {', '.join(self.measures)}>"

    def select(self, chosen: Array) -> Self:
        keys = tuple(key for key, keep in zip(self.keys, chosen, strict=True) if keep)
        return replace(self, arrays={name: array[chosen] for name, array in self.arrays.items()}, keys=keys)

    def labels(self, chosen: Array) -> tuple[str, ...]:
        return tuple(label_of(self.keys[row]) for row in np.flatnonzero(chosen) if self.keys[row])

    def weights(self, name: str) -> Array | None:
        """What a measure is averaged by, or None if it is summed."""
        measure = self.measures[name]
        if not measure.is_rate:
            return None
        return self.arrays[measure.weight] if measure.weight else np.ones(self.arrays[name].shape)

    def panel(self, name: str, drivers: Collection[str] = (), known: Collection[str] = ()) -> Panel:
        """One measure, from its first value to its last. The `known` drivers keep their later values."""
        measure, seen = self.measures[name], np.flatnonzero(~np.isnan(self.arrays[name]).all(axis=0))
        first, stop = int(seen[0]), int(seen[-1]) + 1

        def past(column: str) -> Array:
            return np.ascontiguousarray(self.arrays[column][:, first:stop])

        def future(column: str) -> Array:
            later = self.arrays[column][:, stop:]
            return later[:, : np.flatnonzero(~np.isnan(later).all(axis=0)).max(initial=-1) + 1].copy()

        return Panel(
            past(name),
            self.timeline.between(self.timeline.start + first, self.timeline.start + stop),
            self.key_names,
            self.keys,
            measure,
            drivers={driver: past(driver) for driver in drivers},
            future_drivers={driver: future(driver) for driver in known},
            weights=past(measure.weight) if measure.weight else None,
        )

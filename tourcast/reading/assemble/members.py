"""A driver for a group of series, from its members' figures."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, carry_both_ways, carry_forward, has_values, mean, ratio, shifted
from tourcast.core.dataset import Dataset
from tourcast.core.panel import Panel
from tourcast.reading.assemble.grouping import RECENT_YEARS, group_names
from tourcast.reading.settings import SeriesSettings


@dataclass(frozen=True, eq=False)
class Members:
    panel: Panel
    """The series of the data, and after them those that `groups` and `top` joined into these."""
    shares: Array
    """Series × member: the member's recent size, if it is in that series."""

    @classmethod
    def of(cls, panel: Panel, ungrouped: Dataset | None, series: SeriesSettings) -> Self:
        if ungrouped is None:
            return cls(panel, np.empty((panel.n_series, 0)))
        names, labels = group_names(ungrouped, series), [set(own) for own in zip(*panel.keys, strict=True)]

        def joined(key: str, label: str, present: set[str]) -> str:
            label = names.get(key, {}).get(label, label)
            return series.top[key].rest if key in series.top and label not in present else label

        kept = set(panel.keys)
        members = [row for row, key in enumerate(ungrouped.keys) if key not in kept]
        keys = tuple(ungrouped.keys[row] for row in members)
        sizes = ungrouped.arrays[series.weight or series.value][members]
        recent = mean(carry_forward(sizes)[:, -RECENT_YEARS * ungrouped.timeline.per_year :])
        parents = [tuple(map(joined, series.keys, key, labels)) for key in keys]
        holds = np.array([[parent == key for parent in parents] for key in panel.keys], dtype=bool)
        values = np.vstack([panel.values, panel.values[np.argmax(holds, axis=0)]])
        return cls(Panel(values, panel.timeline, panel.key_names, panel.keys + keys), holds * np.nan_to_num(recent))

    def joined(self, values: Array) -> Array:
        """Series × period, from figures for the rows of `panel`. A group without figures of its own changes as its
        members do, weighted by their size."""
        own, parts = np.split(values, [len(self.shares)])

        def averaged(each: Array) -> Array:
            return ratio(self.shares @ np.nan_to_num(each), self.shares @ ~np.isnan(each))

        line = averaged(parts)
        if not (parts <= 0).any():
            logs = np.log(parts)
            chain = np.exp(np.nancumsum(averaged(logs - shifted(logs, 1)), axis=1))
            line = np.where(np.isnan(line), np.nan, carry_both_ways(line)[:, :1] * chain)
        return np.where(has_values(own)[:, None], own, line)

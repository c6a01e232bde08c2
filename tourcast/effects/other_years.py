"""A series against its neighbouring years, in which the season cancels and a sudden change stands out."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tourcast.core.arrays import Array, by_cycle, mean, median, padded, shifted

YEARS_SEARCHED = 8  # older changes bend no season, and are part of how the series grows
AT_ONCE = 0.6  # of a sudden change, which must come between two periods
_DEAD_SEASON = 0.15  # of the series' mean. A few visitors multiply such a month, and say nothing of the level.
_SPREADS = 4.0  # times the usual jump between periods


def telling_logs(values: Array, year: int) -> Array:
    """With NaN for zeros and dead seasons."""
    seasons = mean(by_cycle(values, year), axis=1)
    is_alive = seasons > _DEAD_SEASON * mean(seasons)[:, None]
    return np.log(np.where((values > 0) & is_alive[:, np.arange(values.shape[1]) % year], values, np.nan))


@dataclass(frozen=True)
class OtherYears:
    changes: Array
    """Year × series × period: the logarithm less that of a year before, of a year after and of two years before."""
    clear: Array
    """For each series, the size of a change that stands clear of its noise."""
    side: int
    """How many periods show a level."""

    @classmethod
    def of(cls, logs: Array, year: int, least: float) -> Self:
        changes = np.array([logs - shifted(logs, lag) for lag in (year, -year, 2 * year)], dtype=np.float32)
        return cls(changes, np.fmax(_SPREADS * median(np.abs(np.diff(changes[0]))), least), max(year // 2, 3))

    def jumps(self) -> Array:
        """Series × period: where a clear change could start, as seen against two of the years or the only one."""
        jumps, least = self.changes - shifted(self.changes, 1), AT_ONCE * self.clear[:, None]
        up, down, seen = (each.sum(axis=0, dtype=np.int8) for each in (jumps > least, jumps < -least, ~np.isnan(jumps)))
        return np.maximum(up, down) > (seen > 1)

    def around(self, rows: Array, first: Array, back: int, ahead: int) -> tuple[Array, Array]:
        """Year × candidate × period: the changes before each `first`, and those from it on."""
        found = sliding_window_view(padded(self.changes, back, ahead), back + ahead, axis=-1)[:, rows, first]
        return found[..., :back], found[..., back:]

    def level(self, changes: Array) -> Array:
        """NaN where too few were seen."""
        return np.where((~np.isnan(changes)).sum(axis=-1) >= max(self.side // 2, 2), median(changes), np.nan)

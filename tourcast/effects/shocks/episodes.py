"""Each shock as positions in the data, and how deep it cut into each series."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, by_cycle, carry_forward, mean, median, padded, shifted, trailing_mean
from tourcast.core.measure import to_log
from tourcast.core.panel import Panel
from tourcast.core.timeline import Period, Timeline
from tourcast.effects.shocks.settings import Recovery, Shock

PANDEMIC_START, PANDEMIC_END = Period.parse("2020-02"), Period.parse("2023-03")
"""From the first closures of borders to the last reopenings."""
_YEARS_OF_PATIENCE = 0.5  # after a window, for which a series that is still down is expected back
_YEARS_OF_CLIMB = 1.5  # after that, in which a series that goes on to be much higher was still recovering
_ORDINARY_RISE = 0.3  # on a year before
SHUT = 1.5  # a depth
_DEEPEST = 4.0


@dataclass(frozen=True, eq=False)
class Episode:
    series: Array
    """A mask of those that it struck."""
    first: int
    stop: int
    """The positions of its window, cut to the data."""
    hope_ends: int
    """Before this position, a series that is below its old level is presumed to come back."""
    declared: int | None = None
    """Its position among the declared shocks; None if it was detected."""
    recovery: Recovery = field(default_factory=Recovery)
    lasts_on: int = 0
    """For how many periods after the data it is declared to go on."""

    @classmethod
    def of(cls, shock: Shock, past: Panel, declared: int | None = None) -> Self:
        timeline = past.timeline
        first = timeline.span(shock.from_).start
        stop = timeline.span(shock.to).stop if shock.to else len(timeline) + 1
        hope_ends = stop + int(_YEARS_OF_PATIENCE * timeline.per_year)
        pandemic = pandemic_span(timeline)
        if first < pandemic.stop - 2 * timeline.per_year and stop > pandemic.start:
            hope_ends = max(hope_ends, pandemic.stop)
        lasts_on = max(stop - len(timeline), 0) if shock.to else 0
        first, stop = (int(np.clip(each, 0, len(timeline))) for each in (first, stop))
        return cls(past.matching(shock.where), first, stop, hope_ends, declared, shock.recovery, lasts_on)

    def shifted(self, periods: int) -> Self:
        return replace(self, first=self.first + periods, stop=self.stop + periods, hope_ends=self.hope_ends + periods)

    def reach(self, per_year: int) -> int:
        """The position up to which it can disturb a series."""
        return max(self.hope_ends, self.stop) + int(_YEARS_OF_CLIMB * per_year)

    def shortfall(self, logs: Array, year: int) -> Array:
        """Series × period from `first` on: how far below the same season of the two years before. NaN if none."""
        before = padded(logs[:, max(self.first - 2 * year, 0) : self.first], before=max(2 * year - self.first, 0))
        usual = mean(by_cycle(before, year), axis=1)
        return usual[:, np.arange(logs.shape[1] - self.first) % year] - logs[:, self.first :]

    def lasting_fall(self, logs: Array, depth: Array, year: int) -> Array:
        """For each series, how far it still was from its old level once no return was hoped for. What `depth` takes
        for a passing gap is no part of that."""
        if self.hope_ends >= logs.shape[1] and self.hope_ends > self.first:
            return np.zeros(len(logs))
        shortfall = (self.shortfall(logs, year) - depth[:, self.first :])[:, : self.reach(year) - self.first]
        return np.nan_to_num(mean(shortfall[:, -max(year // 2, 1) :]))

    def depth(self, logs: Array, year: int) -> Array:
        """Series × period: how far from normal. The years before tell that only while a return is hoped for. Later
        years tell it too, and are all there is for data that starts inside the shock."""
        position, depth = np.arange(self.first, logs.shape[1]), np.zeros(logs.shape)
        shortfall = self.shortfall(logs, year)
        shut = _until_return(shortfall, position >= self.hope_ends, year, bool(self.recovery.ceiling))
        # After a reopening that nobody counted on, what it has since made up was still part of the shock.
        just_opened = trailing_mean(1.0 * shut, max(year // 4, 1) + 1) > 0
        made_up = (shortfall - carry_forward(shortfall)[:, -1:].clip(0)) * just_opened
        shortfall = np.where(position < self.stop, np.abs(shortfall), shortfall)
        shortfall = np.where((position < self.hope_ends) | shut, shortfall, made_up)
        near = _climb(logs[:, self.first : self.reach(year) + 2 * year], year)
        climb = padded(near, after=len(position) - near.shape[1]) * (position < self.reach(year))
        if self.reach(year) < logs.shape[1]:  # a market can stay shut for years longer, and then open
            far = _climb(logs[:, self.first :], year)
            climb = np.where(_until_return(far, position >= self.reach(year), year), far, climb)
        before = min(self.first, 1)  # the period before the shock is at no depth, if the data has one
        depths = smoothed(np.pad([shortfall, climb], ((0, 0), (0, 0), (before, 0))), year)
        depth[:, self.first :] = depths.max(axis=0)[:, before:]
        return np.clip(depth, 0, _DEEPEST)


def _until_return(depth: Array, later: Array, year: int, is_stated: bool = False) -> Array:
    """Series × period: the `later` periods in which a series was still shut, if it has opened again since or if the
    spec states that it will."""
    shut = np.minimum.accumulate(~later | ~(depth < SHUT), axis=1)
    is_open = np.fmin(mean(depth[:, -max(year // 4, 1) :]), depth[:, -1]) < SHUT
    return shut & later & (is_open | is_stated)[:, None]


def _climb(logs: Array, year: int) -> Array:
    """Series × period: how much higher the same season went on to be."""
    normal = logs.copy()
    if year > 1 and logs.shape[1] >= year - year // 6:
        # The last year has no later one. It was as far below its latest periods as it looks, unless those were no
        # higher than a year before: then the difference is the season's.
        latest = logs[:, -max(year // 4, 1) :]
        risen = rises(logs, year)[:, -1:]
        normal[:, -year:] += np.nan_to_num(
            np.minimum(mean(latest)[:, None] - logs[:, -year:], (risen - _ORDINARY_RISE) / 2)
        ).clip(0)
    later = np.fmax.accumulate(by_cycle(normal, year)[:, ::-1], axis=1)[:, ::-1].reshape(len(logs), -1)
    return later[:, : logs.shape[1]] - logs


def rises(logs: Array, year: int) -> Array:
    """Series × period: the last quarter's change on a year before. With just one year of data, its first period
    stands for the year before its last."""
    changes = logs - shifted(logs, year)
    if year - year // 6 <= logs.shape[1] <= year:
        changes[:, -1] = logs[:, -1] - logs[:, 0]
    return trailing_mean(changes, max(year // 4, 1))


def pandemic_span(timeline: Timeline) -> slice:
    """Its positions, which may lie outside the timeline. A year that it touches at its very end is not part of it."""
    return slice(timeline.span(PANDEMIC_START).start, timeline.span(PANDEMIC_END).stop - (timeline.per_year == 1))


def smoothed(values: Array, year: int) -> Array:
    """The median of three months running, so that a moving feast is no dip. Zero where nothing is known."""
    if year == 12:
        values = median(np.stack([shifted(values, 1), values, shifted(values, -1)], axis=-1))
    return np.nan_to_num(values)


def floored_logs(values: Array, year: int) -> tuple[Array, Array]:
    """The logarithms, and the floor under each series: 1% of its latest year, unless that is next to nothing."""
    years = trailing_mean(values, year)
    floor = 0.01 * np.fmax(carry_forward(years)[:, -1:], 0.1 * np.fmax.reduce(years, axis=1, keepdims=True))
    floor = np.where(floor > 0, floor, 1)
    return to_log(values, floor), floor

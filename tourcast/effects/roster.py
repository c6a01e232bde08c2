"""Which series are still reported: those that are late, those that have ended, and those that were renamed."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, any_in_row, mean, padded, ratio, shifted
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.timeline import YEARLY
from tourcast.effects.base import Removal, Replaced

_YEARS_LATE, _YEARS_LATE_YEARLY = 1, 2  # beyond which a series has ended
_SAME_SIZE = 1.5  # a series that takes over from another is within this factor of it
_MOST_DRIFT = 2.0  # of a late series' share of the others, in a year


@dataclass(frozen=True)
class Roster:
    panel: Panel
    last: Array
    """The position of each series' latest value; -1 if it has none."""
    renamed: Mapping[int, int]
    """For a series that stopped, the one that took over."""

    @classmethod
    def of(cls, panel: Panel) -> Self:
        seen = ~np.isnan(panel.values)
        last = np.where(any_in_row(seen), panel.n_periods - 1 - seen[:, ::-1].argmax(axis=1), -1)
        return cls(panel, last, _successors(panel, seen.argmax(axis=1), last))

    @cached_property
    def ended(self) -> Array:
        panel = self.panel
        patience = _YEARS_LATE_YEARLY if panel.timeline.frequency == YEARLY else _YEARS_LATE * panel.per_year
        ended = (self.last >= 0) & (self.last < panel.n_periods - 1 - patience)
        ended[list(self.renamed)] = True
        return ended

    @cached_property
    def late(self) -> Array:
        """Series × period: the values that are still to be published."""
        return (np.arange(self.panel.n_periods) > self.last[:, None]) & ((self.last >= 0) & ~self.ended)[:, None]

    def joined(self, values: Array) -> Array:
        """With each renamed series' history also under its new name."""
        values = values.copy() if self.renamed else values
        for old, new in sorted(self.renamed.items(), key=lambda pair: self.last[pair[0]]):
            values[new, : self.last[old] + 1] = values[old, : self.last[old] + 1]
        return values

    def counted(self, values: Array, first: int = 0) -> Array:
        """As totals take them: an ended series adds nothing after its end, nor a renamed one under the name that it
        did not have. `values` is series × period, from the position `first` on."""
        if not self.ended.any():
            return values
        position = first + np.arange(values.shape[1])
        absent = self.ended[:, None] & (position > self.last[:, None])
        for old, new in self.renamed.items():
            absent[new] |= position <= self.last[old]
        return np.where(absent, 0, values)

    @cached_property
    def completed(self) -> Array:
        """The joined values, in which a late series keeps its share of the others, and that share's recent drift."""
        given, year = self.joined(self.panel.values), self.panel.per_year
        values, recent = given.copy(), max(year // 4, 1)

        def moved(now: slice, lag: int) -> tuple[Array, float]:
            """How each series, and all together, changed from `lag` periods before."""
            pairs = np.array([given[:, now], shifted(given[:, : now.stop], lag)[:, now]])
            later, earlier = np.where(np.isnan(pairs).any(axis=0), 0, pairs).sum(axis=2)
            return ratio(later, earlier), float(ratio(later.sum(), earlier.sum(), otherwise=1))

        drift = np.ones(len(values))
        for last in np.unique(self.last[any_in_row(self.late)]) if year > 1 else ():
            own, together = moved(slice(max(last + 1 - recent, 0), last + 1), year)
            drift = np.where(self.last == last, np.nan_to_num(ratio(own, together), nan=1), drift)
        drift = drift.clip(1 / _MOST_DRIFT, _MOST_DRIFT)
        for now in np.flatnonzero(self.late.any(axis=0)):
            estimate = values[:, now - 1] * moved(slice(now, now + 1), 1)[1]
            if now >= year:
                by_season = values[:, now - year] * drift * moved(slice(now, now + 1), year)[1]
                estimate = np.where(np.isnan(by_season), estimate, by_season)
            values[:, now] = np.where(self.late[:, now], self.panel.measure.bounded(estimate), values[:, now])
        return values

    def notices(self) -> Iterator[Notice]:
        panel, stopped = self.panel, self.ended.copy()
        stopped[list(self.renamed)] = False
        yield from notice_for(panel, any_in_row(self.late), "late_series", last=panel.periods[-1])
        yield from notice_for(panel, stopped, "ended_early")
        for old, new in self.renamed.items():
            ((key, before, after),) = (
                each
                for each in zip(panel.key_names, panel.keys[old], panel.keys[new], strict=True)
                if each[1] != each[2]
            )
            snippet = f"data:\n  rename: {json.dumps({key: {before: after}}, ensure_ascii=False)}"
            yield Notice.of("renamed", (), snippet, old=before, new=after, period=panel.periods[self.last[old] + 1])


@dataclass(frozen=True)
class LateAndRenamed:
    estimate: bool
    """Whether the model is given estimates for the values that are late, or forecasts across them itself."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        roster = Roster.of(past)
        if not (self.estimate and roster.late.any()):
            return Removal.of(past.with_values(roster.joined(past.values)), horizon)
        replaced = Replaced.where("late", roster.late, roster.completed)
        return Removal.of(past.with_values(roster.completed), horizon, replaced=replaced)


def _successors(panel: Panel, first: Array, last: Array) -> dict[int, int]:
    """A series has taken over from one that stopped just before it started, if they differ in one key and are of
    a size. The closest in size are paired first."""
    pairs, year = [], panel.per_year
    for old in np.flatnonzero((last >= 0) & (last < panel.n_periods - 1)).tolist():
        cut = last[old] + 1
        for new in np.flatnonzero((first == cut) & (last >= 0)).tolist():
            if sum(a != b for a, b in zip(panel.keys[old], panel.keys[new], strict=True)) != 1:
                continue
            after, before = panel.values[new, cut : cut + year], padded(panel.values[old, :cut], before=year)[-year:]
            # The same season a year apart, or the two periods that meet, whichever is closer.
            sizes = ratio(np.array([mean(after), after[0]]), np.array([mean(before[: len(after)]), before[-1]]))
            if (apart := np.fmin.reduce(np.fmax(sizes, ratio(1.0, sizes, otherwise=np.inf)))) < _SAME_SIZE:
                pairs.append((apart, old, new))
    renamed: dict[int, int] = {}
    for _, old, new in sorted(pairs):
        if old not in renamed and new not in renamed.values():
            renamed[old] = new
    return renamed

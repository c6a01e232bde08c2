"""Which series are still reported: those that are late, those that have ended, and those that were renamed."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, any_in_row, ratio, shifted
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.timeline import DAILY, WEEK, YEARLY
from tourcast.effects.base import Removal, Replaced
from tourcast.effects.successors import successors

_YEARS_LATE, _YEARS_LATE_YEARLY = 1, 2  # beyond which a series has ended
_SHARE_TO_TRUST = 0.1  # of the visitors, at which the series that have reported count as much as a late one's own trend
_MOST_DRIFT = 2.0  # of a late series' share of the others, in a year


@dataclass(frozen=True)
class Roster:
    panel: Panel
    last: Array
    """The position of each series' latest value; -1 if it has none."""
    renamed: Mapping[int, int]
    """For a series that stopped, the one that took over."""
    split: tuple[int, ...]
    """Those that stopped as several others took over."""
    known_to_have_ended: Array | None = None
    """For a measure that goes on for as long as the one that it is a ratio to."""

    @classmethod
    def of(cls, panel: Panel) -> Self:
        seen = ~np.isnan(panel.values)
        last = np.where(any_in_row(seen), panel.n_periods - 1 - seen[:, ::-1].argmax(axis=1), -1)
        if panel.measure.per:  # ratios are all of a size, so only what they multiply can show a new name
            return cls(panel, last, {}, ())
        return cls(panel, last, *successors(panel, last))

    @cached_property
    def ended(self) -> Array:
        if self.known_to_have_ended is not None:
            return self.known_to_have_ended
        panel = self.panel
        patience = _YEARS_LATE_YEARLY if panel.timeline.frequency == YEARLY else _YEARS_LATE * panel.per_year
        ended = (self.last >= 0) & (self.last < panel.n_periods - 1 - patience)
        ended &= panel.measure.per is None  # a ratio goes on for as long as what it multiplies
        ended[[*self.renamed, *self.split]] = True
        return ended

    @cached_property
    def late(self) -> Array:
        """Series × period: the values that are still to be published, and the gaps in the year under way."""
        timeline, position = self.panel.timeline, np.arange(self.panel.n_periods)
        seen = ~np.isnan(self.joined(self.panel.values))
        this_year = position >= timeline.span(timeline.year(timeline.year_of(timeline.stop))).start
        begun = np.logical_or.accumulate(seen, axis=1)
        return ~seen & ((position > self.last[:, None]) | this_year) & begun & ~self.ended[:, None]

    def picked(self, where: Mapping[str, Collection[str]]) -> Array:
        """The series that match, with those that took over from them."""
        chosen = self.panel.matching(where)
        for old, new in self.renamed.items():
            chosen[new] |= chosen[old]
        return chosen

    def known_until(self, series: Array | slice = slice(None)) -> int:
        """The position of the first estimate among some series, or else the end of the data."""
        return int(np.append(self.late[series].any(axis=0), True).argmax())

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
        """The joined values with estimates. A late series goes on as it lately has, and does what the others did as
        far as enough of them have reported."""
        given, year = self.joined(self.panel.values), self.panel.timeline.season_length
        values, recent = given.copy(), max(year // 4, 1)

        def moved(now: slice, lag: int) -> tuple[Array, float, float]:
            """How each series and all together changed from `lag` periods before, and how far to trust the latter."""
            before = shifted(values[:, max(now.start - lag, 0) : now.stop], lag)[:, now.start - now.stop :]
            later, earlier = np.where(np.isnan(given[:, now] + before), 0, [given[:, now], before]).sum(axis=2)
            share = float(ratio(earlier.sum(), np.nansum(before), otherwise=0))
            trust = min(share / (share + _SHARE_TO_TRUST) * (1 + 3 * _SHARE_TO_TRUST), 1)
            return ratio(later, earlier), float(ratio(later.sum(), earlier.sum(), otherwise=1)), trust

        trend, drift = np.ones((2, len(values)))
        for now in np.flatnonzero(self.late.any(axis=0)):
            if year > 1 and (fresh := self.late[:, now] & ~self.late[:, now - 1]).any():
                own, together, _ = moved(slice(max(now - recent, 0), now), year)
                trend[fresh], drift[fresh] = (
                    np.nan_to_num(each, nan=1).clip(1 / _MOST_DRIFT, _MOST_DRIFT)[fresh]
                    for each in (own, ratio(own, together))
                )
            estimate = np.full(len(values), np.nan)
            if now >= year:
                _, together, trust = moved(slice(now, now + 1), year)
                estimate = values[:, now - year] * (drift * together) ** trust * trend ** (1 - trust)
            for lag in (WEEK, 1) if self.panel.timeline.frequency == DAILY and now >= WEEK else (1,):
                if np.isnan(estimate[self.late[:, now]]).any():
                    _, together, trust = moved(slice(now, now + 1), lag)
                    estimate = np.where(np.isnan(estimate), values[:, now - lag] * together**trust, estimate)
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
        late = roster.late & (np.arange(past.n_periods) > roster.last[:, None]) & self.estimate
        values = (
            np.where(late, roster.completed, roster.joined(past.values)) if late.any() else roster.joined(past.values)
        )
        replaced = Replaced.where("late", roster.late, roster.completed) if roster.late.any() else ()
        return Removal.of(past.with_values(values), horizon, replaced=replaced)

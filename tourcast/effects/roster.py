"""Which series are still reported: those that are late, those that have ended, and those that were renamed."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, any_in_row, padded, ratio, shifted
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.timeline import DAILY, WEEK, YEARLY
from tourcast.effects.base import Removal, Replaced

_YEARS_LATE, _YEARS_LATE_YEARLY = 1, 2  # beyond which a series has ended
_SAME_SIZE = 1.5  # a series that takes over from another is within this factor of it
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
        return cls(panel, last, *_successors(panel, (panel.values > 0).argmax(axis=1), last))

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


def _successors(panel: Panel, first: Array, last: Array) -> tuple[dict[int, int], tuple[int, ...]]:
    """The series that were renamed, and those that were split. A series has taken over from one that stopped about
    when it started, if they differ in one key and are of a size. The closest in size are paired first."""
    pairs, split, slack = [], [], max(panel.per_year // 4, 1)
    for old in np.flatnonzero((last >= 0) & (last < panel.n_periods - 1)).tolist():
        near = np.flatnonzero(
            (np.abs(first - last[old] - 1) <= slack) & (first > first[old] + slack) & (last > last[old])
        )
        heirs = [
            new
            for new in near.tolist()
            if sum(a != b for a, b in zip(panel.keys[old], panel.keys[new], strict=True)) == 1
        ]
        heirs = [new for new in heirs if not _are_both_in_use(panel, old, new, first, last, slack)]
        heirs = [new for new in heirs if _meets(panel.values[old], panel.values[new], last[old] + 1 - first[new])]
        pairs += [
            (apart, old, new) for new in heirs if (apart := _apart(panel, old, [new], last[old] + 1)) < _SAME_SIZE
        ]
        if heirs[1:] and _apart(panel, old, heirs, last[old] + 1) < min(
            [_SAME_SIZE, *(each[0] for each in pairs if each[1] == old)]
        ):
            split.append(old)
    renamed: dict[int, int] = {}
    for _, old, new in sorted(pairs):
        if old not in [*renamed, *split] and new not in renamed.values():
            renamed[old] = new
    return renamed, tuple(split)


def _are_both_in_use(panel: Panel, old: int, new: int, first: Array, last: Array, slack: int) -> bool:
    """Whether other series show the two labels to be different things, by having both over the same periods."""
    (at,) = (at for at, (a, b) in enumerate(zip(panel.keys[old], panel.keys[new], strict=True)) if a != b)
    labels = np.array([key[at] for key in panel.keys], dtype=object)
    goes_on = (last[labels == labels[old]] > last[old] + slack).any()
    was_there = (first[(labels == labels[new]) & (last >= 0)] < first[new] - slack).any()
    return bool(goes_on and was_there)


def _meets(old: Array, new: Array, overlap: int) -> bool:
    """Periods under both names must hold the same visitors. After a gap, one new value proves too little."""
    if overlap > 0:
        both = (new > 0) & ~np.isnan(old)
        return bool(np.allclose(old[both], new[both], rtol=0.05))
    return bool(overlap == 0 or np.count_nonzero(new > 0) > 1)


def _apart(panel: Panel, old: int, heirs: list[int], cut: int) -> float:
    """The factor between the heirs' first year and the old series' last, as it is or against the other series."""
    year, values = panel.per_year, padded(panel.values, panel.per_year, 2 * panel.per_year)
    after, before = (values[:, start : start + year] for start in (cut + year, cut))
    new = after[heirs].sum(axis=0)
    both = (new > 0) & ~np.isnan(before[old])
    others = np.where(np.isnan(after + before), 0, [after, before])[:, :, both].sum(axis=(1, 2))
    own = ratio(new[both].sum(), before[old, both].sum())
    sizes = np.array([own, ratio(own, ratio(*others)), ratio(new[0], before[old, -1])])
    return float(np.fmin.reduce(np.fmax(sizes, ratio(1.0, sizes, otherwise=np.inf))))

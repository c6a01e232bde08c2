"""Which series took over from one that stopped, as against those that only happened to start then."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tourcast.core.arrays import Array, padded, ratio
from tourcast.core.panel import Key, Panel
from tourcast.effects.labels import Labels

_SAME_SIZE = 1.5  # a series that takes over from another is within this factor of it
_AS_GOOD_AS_EQUAL = 1.1  # a series moves this much by itself, so a closer match proves no more
_SAME_VISITORS = 0.05  # how far two figures for one period may differ
_USUAL_SPREAD = 1.5  # of the logarithms of series' sizes, for a file with too few to show its own
_BY_CHANCE = 0.25  # the most that chance may be expected to explain, of the matches that are accepted


@dataclass(frozen=True, order=True)
class _Match:
    by_chance: float
    """How many matches this good the file would hold if nothing had been renamed."""
    apart: float
    old: int
    heirs: tuple[int, ...]
    key: int
    """The position of the one key that they differ in."""


def successors(panel: Panel, last: Array) -> tuple[dict[int, int], tuple[int, ...]]:
    """The series that were renamed, and those that were split. A series has taken over from one that stopped about
    when it started, if they differ in one key, are of a size, and chance is unlikely to have matched them so well."""
    turnover = _Turnover(panel, (panel.values > 0).argmax(axis=1), last)
    if not (turnover.stopped and turnover.started):
        return {}, ()
    matches = _one_each([match for key in range(len(panel.key_names)) for match in turnover.matches(key)])

    def labels(match: _Match) -> tuple[int | str, ...]:
        return match.key, *(panel.keys[row][match.key] for row in (match.old, *match.heirs))

    # Benjamini and Hochberg's rule, by which many renames in one file vouch for each other.
    count = max((rank for rank, each in enumerate(matches, 1) if each.by_chance <= _BY_CHANCE * rank), default=0)
    proven = set(map(labels, matches[:count]))  # a label changes for all its series, even those that match less well
    accepted = [each for each in matches if labels(each) in proven]
    renamed = {each.old: each.heirs[0] for each in accepted if not each.heirs[1:]}
    return renamed, tuple(sorted(each.old for each in accepted if each.heirs[1:]))


def _one_each(matches: list[_Match]) -> list[_Match]:
    """The best first, with no series given away twice."""
    kept: dict[int, _Match] = {}
    taken: set[tuple[int, ...]] = set()
    for match in sorted(matches):
        if match.old not in kept and (match.heirs[1:] or match.heirs not in taken):
            kept[match.old] = match
            taken.add(match.heirs)
    return list(kept.values())


class _Turnover:
    """The series that start or stop inside the data."""

    def __init__(self, panel: Panel, first: Array, last: Array) -> None:
        self.panel, self.first, self.last = panel, first, last
        self.slack = max(panel.per_year // 4, 1)
        self.stopped: list[int] = np.flatnonzero((last >= 0) & (last < panel.n_periods - 1)).tolist()
        self.started: list[int] = np.flatnonzero(first > self.slack).tolist()
        self._sums: dict[int, Array] = {}

    def matches(self, key: int) -> Iterator[_Match]:
        groups = self._groups(key)
        if not groups:
            return
        labels, usual = Labels(self.panel, key, self.first, self.last), self._coincidences(groups)
        for stopped, started in groups:
            for old in stopped.tolist():
                gaps = self.first[started] - self.last[old] - 1
                heirs = self._heirs(old, started[np.abs(gaps) <= self.slack], labels)
                if not heirs.size:
                    continue
                # Where more start than stop at one time, or the reverse, the rest are no renames but may match.
                starts, stops = (
                    np.bincount(np.abs(each[np.abs(each) <= self.slack]), minlength=self.slack + 1).cumsum()
                    for each in (gaps, self.last[stopped] - self.last[old])
                )
                for rows, apart in self._of_a_size(old, heirs):
                    gap = max(abs(int(self.first[row] - self.last[old] - 1)) for row in rows)
                    spare = abs(starts[gap] - len(rows) + 1 - stops[gap]) * min(starts[gap], stops[gap])
                    as_close = min(np.log(max(apart, _AS_GOOD_AS_EQUAL)) * self._size_density, 1)
                    by_chance = (usual * (2 * gap + 1) + spare) * as_close * labels.share_as_alike(old, rows)
                    yield _Match(float(by_chance), apart, old, rows, key)

    def _groups(self, key: int) -> list[tuple[Array, Array]]:
        """Those that stopped and those that started, among series that differ in no other key."""
        groups: dict[Key, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, rows in enumerate((self.stopped, self.started)):
            for row in rows:
                groups[self.panel.keys[row][:key] + self.panel.keys[row][key + 1 :]][side].append(row)
        return [(np.array(stopped), np.array(started)) for stopped, started in groups.values() if stopped and started]

    def _coincidences(self, groups: list[tuple[Array, Array]]) -> float:
        """How many starts would follow a stop at once by chance, going by how many lie at other distances from one.
        Whole years apart are also counted alone, because many lists are revised once a year."""
        year, count = self.panel.per_year, self.panel.n_periods
        far = in_step = 0
        for stopped, started in groups:
            for cut, times in zip(*np.unique(self.last[stopped] + 1, return_counts=True), strict=True):
                gaps = self.first[started] - cut
                gaps = gaps[np.abs(gaps) > self.slack]
                far, in_step = far + times * len(gaps), in_step + times * np.count_nonzero(gaps % year == 0)
        return float(max(far, in_step * year) + 1) / count

    def _heirs(self, old: int, near: Array, labels: Labels) -> Array:
        """Periods under both names must hold the same visitors. After a gap, one new value proves too little."""
        values, cut = self.panel.values, self.last[old] + 1
        near = near[(self.first[near] > self.first[old] + self.slack) & (self.last[near] >= cut)]
        near = near[~labels.are_both_in_use(old, near, self.slack)]
        shared = slice(max(cut - self.slack, 0), cut)
        own, theirs = values[old, shared], values[near, shared]
        differs = ((theirs > 0) & (np.abs(own - theirs) > _SAME_VISITORS * theirs)).any(axis=1)
        return np.asarray(near[~differs & ((self.first[near] <= cut) | (self._figures[near] > 1))])

    def _of_a_size(self, old: int, heirs: Array) -> Iterator[tuple[tuple[int, ...], float]]:
        """Each heir that is, and all of them together if that is closer still; with the factor between the sizes."""
        year, cut = self.panel.per_year, int(self.last[old]) + 1
        after = self._padded[heirs, cut + year : cut + 2 * year]
        *each, together = self._apart(old, np.vstack([after, after.sum(axis=0)]), cut).tolist()
        close = [((new,), apart) for new, apart in zip(heirs.tolist(), each, strict=True) if apart < _SAME_SIZE]
        yield from close
        if len(heirs) > 1 and together < min((apart for _, apart in close), default=_SAME_SIZE):
            yield tuple(heirs.tolist()), together

    def _apart(self, old: int, after: Array, cut: int) -> Array:
        """The factor between each first year and the old series' last, as it is or against the other series."""
        year = self.panel.per_year
        if cut not in self._sums:
            later, earlier = (self._padded[:, start : start + year] for start in (cut + year, cut))
            self._sums[cut] = np.where(np.isnan(later + earlier), 0, [later, earlier]).sum(axis=1)
        before = self._padded[old, cut : cut + year]
        both = (after > 0) & ~np.isnan(before)
        new, own, later, earlier = (np.where(both, each, 0).sum(axis=1) for each in (after, before, *self._sums[cut]))
        change = ratio(new, own)
        sizes = np.array([change, ratio(change, ratio(later, earlier)), ratio(after[:, 0], before[-1])])
        return np.asarray(np.fmin.reduce(np.fmax(sizes, ratio(1.0, sizes, otherwise=np.inf))))

    @cached_property
    def _padded(self) -> Array:
        return padded(self.panel.values, self.panel.per_year, self.panel.per_year)

    @cached_property
    def _figures(self) -> Array:
        return np.asarray(np.count_nonzero(self.panel.values > 0, axis=1))

    @cached_property
    def _size_density(self) -> float:
        """The chance that two unrelated series are within a small factor, over its logarithm. Sizes are taken to be
        log-normal, and the chance is doubled because `_apart` takes the best of its comparisons."""
        sizes = np.fmax.reduce(self.panel.values, axis=1)
        logs = np.log(sizes[sizes > 0])
        variance = (logs.var() * len(logs) + _USUAL_SPREAD**2) / len(logs)
        return float(2 / np.sqrt(np.pi * variance))

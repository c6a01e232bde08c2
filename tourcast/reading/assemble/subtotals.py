"""Finding the totals that sit among their parts, by their names or by adding up."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tourcast.core.arrays import Array
from tourcast.core.dataset import Dataset
from tourcast.core.messages import Message
from tourcast.core.timeline import Timeline
from tourcast.reading.assemble.hidden_sums import MOST_LABELS, ROUNDING, HiddenSums, Match
from tourcast.reading.cells.labels import TOTAL_WORDS, matching, words
from tourcast.reading.settings import SeriesSettings

_NAMED = re.compile(
    rf"\b({TOTAL_WORDS}|subtotal)\b|計$|^(world|e[ua])$|"
    r"^(all|european union|euro area|e[ua] ?\d\d)\b(?! (other|inclusive))"
)
_REGION_CODE = re.compile(r"([A-Z]{2}[A-Z\d]{0,3})(?::.*)?")
_MOST_CELLS = 500_000


@dataclass(frozen=True)
class Doubt:
    """A label that matches a sum of others, in figures too few or too coarse to rule out chance."""

    label: str
    parts: list[str]
    is_likely: bool


@dataclass(frozen=True)
class Subtotals:
    labels: list[str]
    """The totals, largest first."""
    share: float
    """The sum of the parts over the largest total; NaN if they cannot be compared."""
    comparison: Message | str = ""
    """The same in words."""
    conclusive: bool = True
    """Whether a total with no telling name would have been found."""
    counted_twice: bool = False
    """Whether the parts come to twice the largest total, figure by figure."""
    doubts: tuple[Doubt, ...] = ()

    @property
    def adds_up(self) -> bool:
        return abs(self.share - 1) <= ROUNDING


def find_subtotals(dataset: Dataset, position: int, series: SeriesSettings, summed: bool) -> Subtotals:
    """Among the labels of the key at this position. The search is longer if the key is going to be `summed` over."""
    return _Key(dataset, position, series).find(summed)


def _compared(labels: list[str], values: Array, sums: Array, ordinals: Array, timeline: Timeline) -> Subtotals:
    if not len(values):
        return Subtotals(labels, np.nan)
    share, misfit = float(sums.sum() / values.sum()), np.abs(sums / values - 1)
    off = np.count_nonzero(misfit > 2 * ROUNDING)
    comparison = Message(
        "phrases.parts_misfit" if off else "phrases.parts_add_up",
        share=share,
        total=labels[0],
        tolerance=2 * ROUNDING,
        off=off,
        count=len(values),
        worst=timeline.name(ordinals[misfit.argmax()]),
    )
    twice = abs(share - 2) <= ROUNDING / 10 and np.median(np.abs(sums / values - 2)) <= 2 * ROUNDING
    return Subtotals(labels, share, comparison, counted_twice=bool(twice))


class _Key:
    """The series seen along one key. Those that agree in every other key form a family."""

    def __init__(self, dataset: Dataset, position: int, series: SeriesSettings) -> None:
        # A rate does not add up, but its weight does.
        self.additive = series.kind == "count" or bool(series.weight)
        self.values = dataset.arrays[series.weight if series.kind == "rate" and series.weight else series.value]
        self.label, labels = pd.factorize(np.array([key[position] for key in dataset.keys], dtype=object))
        self.labels: list[str] = labels.tolist()
        self.candidates = np.ones(len(labels), dtype=bool)
        for pattern in series.not_totals.get(series.keys[position], ()):
            self.candidates[list(matching(pattern, self.labels))] = False
        families: dict[tuple[str, ...], int] = {}
        self.family = np.array(
            [families.setdefault(key[:position] + key[position + 1 :], len(families)) for key in dataset.keys]
        )
        self.timeline = dataset.timeline
        self.n_families = len(families)
        self.filled = np.fmax(self.values, 0)
        self.size = np.bincount(self.label, self.filled.sum(1))

    def find(self, summed: bool) -> Subtotals:
        named = np.array([bool(_NAMED.search(words(label))) for label in self.labels]) & self.candidates
        total = named & ~named.all()
        if self.additive and total.any():
            typical = np.bincount(self.label, self.filled.max(1))
            total &= typical >= typical[~named].min()
        if self.additive:
            total |= self._above_longer_codes() & self.candidates
        conclusive = not self.additive or (~total).sum() <= MOST_LABELS
        doubts: tuple[Doubt, ...] = ()
        if self.additive and self._may_hold_sum(~total):
            sums, unnamed = self._hidden_sums(~total), np.flatnonzero(~total)
            matches = {
                int(unnamed[at]): replace(match, parts=np.isin(np.arange(len(total)), unnamed[match.parts]))
                for at, match in sums.find(self.candidates[unnamed], summed).items()
            }
            total, doubts = self._settled(total, matches)
            conclusive = sums.conclusive
        return replace(self._described(total), conclusive=conclusive, doubts=doubts)

    def _settled(self, named: Array, matches: dict[int, Match]) -> tuple[Array, tuple[Doubt, ...]]:
        """A grand total settles the doubtful labels: the parts add up to it either with them or without them."""

        def and_those(chosen: Callable[[Match], bool]) -> Array:
            return named | np.isin(np.arange(len(named)), [at for at, match in matches.items() if chosen(match)])

        proven = and_those(lambda match: match.is_proven)
        if proven.any():
            for total in (proven, and_those(lambda match: match.is_likely), and_those(lambda _: True)):
                if self._described(total).adds_up and self.size[total].max() == self.size[proven].max():
                    return total, ()
        doubts = (
            Doubt(self.labels[at], [self.labels[part] for part in np.flatnonzero(match.parts)], match.is_likely)
            for at, match in matches.items()
            if not match.is_proven and self.size[at] > ROUNDING * self.size[~proven].sum()
        )
        return proven, tuple(doubts)

    def _described(self, total: Array) -> Subtotals:
        ranked = [int(label) for label in np.argsort(-self.size, kind="stable") if total[label]]
        labels = [self.labels[label] for label in ranked]
        if not (ranked and self.additive):
            return Subtotals(labels, np.nan)
        return _compared(labels, *self._against(ranked[0], ~total), self.timeline)

    def _above_longer_codes(self) -> Array:
        """In codes such as Eurostat's, AT3 holds AT31 and AT32. Adding up alone misses a region with one part."""
        codes = {match[1]: at for at, label in enumerate(self.labels) if (match := _REGION_CODE.fullmatch(label))}
        below: dict[int, list[int]] = {}
        for code, at in codes.items():
            if above := next((code[:length] for length in range(len(code) - 1, 1, -1) if code[:length] in codes), ""):
                below.setdefault(codes[above], []).append(at)
        found = np.zeros(len(self.labels), dtype=bool)
        for whole, parts in below.items():
            values, sums, _ = self._against(whole, np.isin(np.arange(len(found)), parts))
            found[whole] = len(values) > 1 and np.median(np.abs(sums / values - 1)) <= 4 * ROUNDING
        return found

    def _against(self, whole: int, parts: Array) -> tuple[Array, Array, Array]:
        """A label's values, the sums of its supposed parts and the periods, where the parts are fullest."""
        rows, own = np.flatnonzero(parts[self.label]), np.flatnonzero(self.label == whole)
        sums, counts = self._by_family(self.filled, rows), self._by_family(~np.isnan(self.values), rows)
        sums, counts, values = sums[self.family[own]], counts[self.family[own]], self.values[own]
        counts = counts * (values > 0)
        usable = (counts > 0) & (counts == counts.max(1, keepdims=True))
        return values[usable], sums[usable], self.timeline.start + usable.nonzero()[1]

    def _by_family(self, array: Array, rows: Array) -> Array:
        slots = self.family[rows, None] * array.shape[1] + np.arange(array.shape[1])
        sums = np.bincount(slots.ravel(), array[rows].ravel(), self.n_families * array.shape[1])
        return sums.reshape(self.n_families, -1)

    def _hidden_sums(self, unnamed: Array) -> HiddenSums:
        """Over the largest families, if all of them would not fit in memory."""
        sizes = np.bincount(self.family, self.filled.sum(1))
        most = max(_MOST_CELLS // (len(unnamed) * self.values.shape[1]), 1)
        slot = np.argsort(np.argsort(-sizes, kind="stable"))[self.family]
        rows = unnamed[self.label] & (slot < most)
        table = np.full((unnamed.sum(), min(most, self.n_families), self.values.shape[1]), np.nan)
        table[(np.cumsum(unnamed) - 1)[self.label[rows]], slot[rows]] = self.values[rows]
        return HiddenSums(table)

    def _may_hold_sum(self, unnamed: Array) -> bool:
        """Of very many labels, only the largest is looked at, and it must be about as large as all the rest."""
        sizes = self.size[unnamed]
        return 2 < len(sizes) <= MOST_LABELS or (len(sizes) > 2 and 3 * sizes.max() > sizes.sum())

"""Finding the totals that sit among their parts, by their names or by adding up."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tourcast.core.arrays import Array
from tourcast.core.dataset import Dataset
from tourcast.core.messages import Message
from tourcast.core.timeline import Timeline
from tourcast.reading.cells.labels import TOTAL_WORDS, words
from tourcast.reading.settings import SeriesSettings

_NAMED = re.compile(
    rf"\b({TOTAL_WORDS}|subtotal)\b|計$|^world$|^(all|european union|euro area|e[ua] ?\d\d)\b(?! (other|inclusive))"
)
ROUNDING = 0.005
_FEWEST_SUMS, _FEWEST_PERIODS = 4, 5
_MOST_LABELS, _MOST_CELLS = 300, 2_000_000


@dataclass(frozen=True)
class Subtotals:
    labels: list[str]
    """The totals, largest first."""
    share: float
    """The sum of the parts over the largest total; NaN if they cannot be compared."""
    comparison: Message | str = ""
    """The same in words."""

    @property
    def adds_up(self) -> bool:
        return abs(self.share - 1) <= ROUNDING


def find_subtotals(dataset: Dataset, position: int, series: SeriesSettings) -> Subtotals:
    """Among the labels of the key at this position."""
    return _Key(dataset, position, series).find()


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
    return Subtotals(labels, share, comparison)


class _Key:
    """The series seen along one key. Those that agree in every other key form a family."""

    def __init__(self, dataset: Dataset, position: int, series: SeriesSettings) -> None:
        # A rate does not add up, but its weight does.
        self.additive = series.kind == "count" or bool(series.weight)
        self.values = dataset.arrays[series.weight if series.kind == "rate" and series.weight else series.value]
        self.label, labels = pd.factorize(np.array([key[position] for key in dataset.keys], dtype=object))
        self.labels: list[str] = labels.tolist()
        families: dict[tuple[str, ...], int] = {}
        self.family = np.array(
            [families.setdefault(key[:position] + key[position + 1 :], len(families)) for key in dataset.keys]
        )
        self.timeline = dataset.timeline
        self.n_families = len(families)
        self.filled = np.nan_to_num(self.values)
        self.size = np.bincount(self.label, self.filled.sum(1))

    def find(self) -> Subtotals:
        named = np.array([bool(_NAMED.search(words(label))) for label in self.labels])
        total = named & ~named.all()
        if self.additive and total.any():
            typical = np.bincount(self.label, self.filled.max(1))
            total &= typical >= typical[~named].min()
        if self.additive:
            total |= self._sums_of_some(total)
            largest = int(np.where(total, -1, self.size).argmax())
            others = ~total & (np.arange(len(total)) != largest)
            total[largest] = self._is_sum(largest, others)
        ranked = [int(label) for label in np.argsort(-self.size, kind="stable") if total[label]]
        labels = [self.labels[label] for label in ranked]
        if not (ranked and self.additive):
            return Subtotals(labels, np.nan)
        return _compared(labels, *self._against(ranked[0], ~total), self.timeline)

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

    def _is_sum(self, whole: int, parts: Array) -> bool:
        if parts.sum() < 2 or not 0.5 * self.size[whole] < self.size[parts].sum() < 2 * self.size[whole]:
            return False
        values, sums, _ = self._against(whole, parts)
        if len(values) < _FEWEST_SUMS or np.mean(np.abs(sums - values) <= ROUNDING * values) < 0.9:
            return False
        # Parts that move in step, such as 1, 2 and 3 times one curve, can add up by coincidence.
        family = self.family[self.label == whole][self.filled[self.label == whole].sum(1).argmax()]
        members = self.filled[parts[self.label] & (self.family == family)][:_MOST_LABELS]
        members = members[:, members.any(0)]
        if min(members.shape) < 2:
            return False
        changes = np.diff(members, axis=1)
        spread = np.linalg.svd(changes - changes.mean(1, keepdims=True), compute_uv=False)
        misfit = np.median(np.abs(sums - values)) + 1e-9 * values.max()
        return len(spread) > 1 and bool(spread[1] / np.sqrt(changes.shape[1]) > 5 * misfit)

    def _sums_of_some(self, known: Array) -> Array:
        """Subtotals that no name gives away, such as Europe beside its countries.

        Taken from small to large, a subtotal is a label that adds nothing to the span of those before it.
        """
        found = np.zeros(len(known), dtype=bool)
        order = [int(label) for label in np.argsort(self.size, kind="stable") if not known[label] and self.size[label]]
        if not 3 < len(order) <= _MOST_LABELS or len(known) * self.n_families * self.values.shape[1] > _MOST_CELLS:
            return found
        table = np.zeros((len(known), self.n_families, self.values.shape[1]))
        table[self.label, self.family] = self.values
        matrix = table[order].reshape(len(order), -1).T
        matrix = matrix[~np.isnan(matrix).any(1) & matrix.any(1)]
        if len(matrix) < len(order) + _FEWEST_PERIODS:
            return found
        new = np.abs(np.diag(np.linalg.qr(matrix, mode="r"))) > ROUNDING / 5 * np.linalg.norm(matrix, axis=0)
        if new.mean() < 0.5:  # smooth curves, all of which span each other
            return found
        for column in np.flatnonzero(~new):
            smaller = np.flatnonzero(~found[order][:column])
            weights = np.linalg.lstsq(matrix[:, smaller], matrix[:, column])[0]
            parts = np.zeros(len(known), dtype=bool)
            parts[np.array(order)[smaller[weights > 0.5]]] = True
            found[order[column]] = self._is_sum(order[column], parts)
        return found

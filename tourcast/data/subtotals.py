"""Totals that sit among their parts: found by their names or by adding up, and never counted twice."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tourcast.core.notices import Notice
from tourcast.core.panel import TOTAL, Array
from tourcast.core.problems import InputError, Problem
from tourcast.data.faults import listed
from tourcast.data.labels import TOTAL_WORDS, quoted, words
from tourcast.data.pivot import Cube
from tourcast.data.settings import SeriesSettings

_GRAND = re.compile(rf"((grand|{TOTAL_WORDS}) ?)+( all .*)?|world|all( countries)?")
_NAMED = re.compile(
    rf"\b({TOTAL_WORDS}|subtotal)\b|^(world|all|european union|euro area|e[ua] ?\d\d)\b(?! (other|inclusive))"
)
_ROUNDING = 0.005
_FEWEST_PERIODS = 5
_MOST_LABELS, _MOST_CELLS = 300, 2_000_000


@dataclass(frozen=True)
class _Found:
    labels: list[str]
    """The totals, largest first."""
    share: float
    """The sum of the parts over the largest total; NaN if they cannot be compared."""

    @property
    def adds_up(self) -> bool:
        return abs(self.share - 1) <= _ROUNDING


def without_double_counting(cube: Cube, series: SeriesSettings) -> tuple[Cube, list[Notice]]:
    """Drop the totals of each key that is going to be summed over. Those of other keys stay, with a notice."""
    notices = []
    for position, key in enumerate(series.keys):
        found = _Key(cube, position, series).find()
        by_totals = series.totals is True or any(key not in level for level in series.totals or ())
        summed = by_totals or key in series.groups or key in series.top
        is_total = np.array([labels[position] in found.labels for labels in cube.keys])
        if by_totals and any(labels[position] == TOTAL for labels in cube.keys):
            _check_named_total(key, found)
        if not found.labels:
            continue
        if summed and found.share > 1 + 4 * _ROUNDING and _GRAND.fullmatch(words(found.labels[0])):
            message = (
                f"The other labels of {key!r} add up to {found.share:.0%} of {found.labels[0]!r}, so some of "
                "them overlap and would be counted twice."
            )
            fix = f"Leave out the subtotals with data.drop, or list the parts in data.where, under {quoted(key)}."
            raise InputError(Problem(message, fix, ("series", "keys", position)))
        check = "" if np.isnan(found.share) else f" The parts add up to {found.share:.1%} of {found.labels[0]!r}."
        outcome = "They were left out, so as not to count twice." if summed else "Do not add the series up."
        message = f"{key!r} holds totals beside their parts: {listed(found.labels)}.{check} {outcome}"
        notices.append(Notice("totals_left_out" if summed else "totals_among_parts", message))
        cube = cube.select(~is_total) if summed else cube
    return cube, notices


def _check_named_total(key: str, found: _Found) -> None:
    if TOTAL not in found.labels or not (found.adds_up or np.isnan(found.share)):
        message = f"{key!r} has a label {TOTAL!r} that is not the sum of the others, and `totals` needs that name."
        fix = (
            f"If it is a part, set data.rename to {{{quoted(key)}: {{{TOTAL}: Another name}}}}. If it is the "
            f"publisher's total, set data.drop to {{{quoted(key)}: {TOTAL}}}."
        )
        raise InputError(Problem(message, fix, ("series", "totals")))


class _Key:
    """The series seen along one key. Those that agree in every other key form a family."""

    def __init__(self, cube: Cube, position: int, series: SeriesSettings) -> None:
        # A rate does not add up, but its weight does.
        self.additive = series.kind == "count" or bool(series.weight)
        self.values = cube.arrays[series.weight if series.kind == "rate" and series.weight else series.value]
        self.label, labels = pd.factorize(np.array([key[position] for key in cube.keys], dtype=object))
        self.labels: list[str] = labels.tolist()
        families: dict[tuple[str, ...], int] = {}
        self.family = np.array(
            [families.setdefault(key[:position] + key[position + 1 :], len(families)) for key in cube.keys]
        )
        self.n_families = len(families)
        self.filled = np.nan_to_num(self.values)
        self.size = np.bincount(self.label, self.filled.sum(1))

    def find(self) -> _Found:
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
        share = self._share(ranked[0], ~total) if ranked and self.additive else np.nan
        return _Found([self.labels[label] for label in ranked], share)

    def _against(self, whole: int, parts: Array) -> tuple[Array, Array]:
        """A label's values and the sums of its supposed parts, where these are as complete as they get."""
        rows, own = np.flatnonzero(parts[self.label]), np.flatnonzero(self.label == whole)
        sums, counts = self._by_family(self.filled, rows), self._by_family(~np.isnan(self.values), rows)
        sums, counts, values = sums[self.family[own]], counts[self.family[own]], self.values[own]
        counts = counts * (values > 0)
        usable = (counts > 0) & (counts == counts.max(1, keepdims=True))
        return values[usable], sums[usable]

    def _by_family(self, array: Array, rows: Array) -> Array:
        slots = self.family[rows, None] * array.shape[1] + np.arange(array.shape[1])
        sums = np.bincount(slots.ravel(), array[rows].ravel(), self.n_families * array.shape[1])
        return sums.reshape(self.n_families, -1)

    def _share(self, whole: int, parts: Array) -> float:
        values, sums = self._against(whole, parts)
        return float(sums.sum() / values.sum()) if len(values) else np.nan

    def _is_sum(self, whole: int, parts: Array) -> bool:
        if parts.sum() < 2 or not 0.5 * self.size[whole] < self.size[parts].sum() < 2 * self.size[whole]:
            return False
        values, sums = self._against(whole, parts)
        if len(values) < _FEWEST_PERIODS or np.mean(np.abs(sums - values) <= _ROUNDING * values) < 0.9:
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
        new = np.abs(np.diag(np.linalg.qr(matrix, mode="r"))) > _ROUNDING / 5 * np.linalg.norm(matrix, axis=0)
        if new.mean() < 0.5:  # smooth curves, all of which span each other
            return found
        for column in np.flatnonzero(~new):
            smaller = np.flatnonzero(~found[order][:column])
            weights = np.linalg.lstsq(matrix[:, smaller], matrix[:, column])[0]
            parts = np.zeros(len(known), dtype=bool)
            parts[np.array(order)[smaller[weights > 0.5]]] = True
            found[order[column]] = self._is_sum(order[column], parts)
        return found

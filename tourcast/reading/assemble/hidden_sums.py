"""Totals that no name gives away, such as Europe beside its countries, found by adding up."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from tourcast.core.arrays import Array, first_to_last, mean, ratio
from tourcast.reading.assemble.sum_search import MOST_TRIED_IN_FULL, closest_subset, weights_of_parts

ROUNDING = 0.005
"""How far a total may be from the sum of its parts."""
MOST_LABELS = 300

_FEW_LABELS, _SHORTLIST = 16, 20
_FEWEST_FIGURES = 3
_AGREEING = 0.9
_ROUNDING_ERROR = 0.3  # the standard deviation of rounding to a whole unit
_LEAST_DOUBT, _DOUBT_IN_GAP = 1e-4, 0.1  # as shares of the whole, and of what fills the gap
_OWN_MOVEMENT = 3  # times the misfit
_BY_CHANCE = 0.05  # a loose bound on how often an ordinary label passes for a sum: real ones do far less often
_BALL = 4  # misfits wide: over twice what normal errors need, since the cloud is not normal
_SPARE_FIGURES = 3


class HiddenSums:
    """`values` are label × family × period, where a family is the series that agree in every other key."""

    def __init__(self, values: Array) -> None:
        seen = ~np.isnan(values)
        begun = first_to_last(seen)
        used = (values > 0).any(0)
        # From here on, figure × label.
        self.values = values[:, used].T
        self.filled = np.nan_to_num(self.values)
        self.gap = (begun & ~seen)[:, used].T
        self.absent = (~seen & seen.any(-1, keepdims=True))[:, used].T
        """In a gap, or before the start, or after the end. The total may or may not count the label there."""
        self.typical = np.broadcast_to(np.nan_to_num(mean(values))[..., None], values.shape)[:, used].T
        self.unit = _last_digit(self.filled)

    @property
    def conclusive(self) -> bool:
        """Whether there are figures enough to find a sum of any number of parts."""
        figures, labels = self.values.shape
        return labels <= MOST_TRIED_IN_FULL or (labels <= MOST_LABELS and 2 * figures >= labels)

    def find(self, thorough: bool) -> Array:
        """A mask over the labels. Unless `thorough`, the search is left out where it would be slow."""
        count = self.values.shape[1]
        found, order = np.zeros(count, dtype=bool), np.argsort(self.typical.sum(0), kind="stable")
        suspects = self._spanned() if count <= MOST_LABELS else None
        if suspects is None or (not thorough and suspects.mean() > 0.5):  # smooth curves all span each other
            suspects = np.full(count, count <= (MOST_LABELS if thorough else _FEW_LABELS))
        for label in order[suspects[order]]:
            found[label] = self._has_parts(label, found)
        largest, others = order[-1], ~found & (np.arange(count) != order[-1])
        found[largest] |= self._is_sum(largest, others, others)
        return found

    def _spanned(self) -> Array | None:
        """The labels that add nothing to the span of the smaller ones, which every sum is. This spares most data the
        search. None if too few figures are complete to tell."""
        complete = self.filled[~self.absent.any(1)]
        if len(complete) < complete.shape[1] + _SPARE_FIGURES:
            return None
        order, size = np.argsort(complete.sum(0), kind="stable"), np.linalg.norm(complete, axis=0)
        own = np.empty(len(order))
        own[order] = np.abs(np.diag(np.linalg.qr(complete[:, order], mode="r")))
        rounding = self.unit * _ROUNDING_ERROR * math.sqrt(complete.size)
        return (own <= ROUNDING * size + np.minimum(rounding, 4 * ROUNDING * size)) & (size > 0)

    def _has_parts(self, label: int, totals: Array) -> bool:
        rows = np.flatnonzero(self.filled[:, label] > 0)
        whole, filled = self.filled[rows, label], self.filled[rows]
        if len(rows) < _FEWEST_FIGURES:
            return False
        within = (filled <= whole[:, None] * (1 + ROUNDING) + self.unit).mean(0) >= _AGREEING
        pool = within & ~totals & filled.any(0) & (np.arange(len(totals)) != label)
        if pool.sum() < 2 or filled[:, pool].sum() < whole.sum() / 10:
            return False
        return any(self._is_sum(label, parts, pool) for parts in self._likely_parts(rows, whole, pool))

    def _likely_parts(self, rows: Array, whole: Array, pool: Array) -> Iterator[Array]:
        """Masks over the labels, the cheapest to find first."""

        def solved(solve: Callable[[Array, Array], Array], among: Array) -> Array:
            weights = np.zeros(len(among))
            weights[among] = solve(*self._weighted(rows, whole, among))
            return weights

        yield pool
        yield solved(closest_subset, pool) > 0
        if pool.sum() > MOST_TRIED_IN_FULL:
            weights = solved(weights_of_parts, pool)
            yield weights > 0.5
            # Gaps and rounding blur the weights, but the likeliest labels are few enough to try in full.
            if (likeliest := weights > np.sort(weights)[-_SHORTLIST - 1]).sum() > 1:
                yield solved(closest_subset, likeliest) > 0

    def _weighted(self, rows: Array, whole: Array, pool: Array) -> tuple[Array, Array]:
        """A figure counts for less the more is missing beside it, and a gap is filled at the label's usual share."""
        filled, seen, gap = (array[np.ix_(rows, pool)] for array in (self.filled, ~self.absent, self.gap))
        estimate = whole[:, None] * ratio(filled.sum(0), whole @ seen, otherwise=0)
        doubt = (estimate * np.where(gap, _DOUBT_IN_GAP, ~seen)).sum(1)
        weights = 1 / (self.unit + _LEAST_DOUBT * whole + doubt)
        best = np.argsort(-weights * whole, kind="stable")
        return ((filled + gap * estimate) * weights[:, None])[best], (whole * weights)[best]

    def _is_sum(self, label: int, parts: Array, pool: Array) -> bool:
        """In all figures, or else in those where no part is in a gap, or else where no part is absent at all."""
        whole, sums = self.filled[:, label], self.filled @ parts
        tolerance = ROUNDING * whole + 2 * _ROUNDING_ERROR * self.unit * math.sqrt(parts.sum() + 1)
        shown, agrees = whole > 0, np.abs(sums - whole) <= tolerance
        if parts.sum() < 2 or not shown.any() or (agrees | (sums < whole))[shown].mean() < _AGREEING:
            return False
        for rows in (shown, shown & ~self.gap[:, parts].any(1), shown & ~self.absent[:, parts].any(1)):
            enough = (rows & agrees).sum() >= max(_FEWEST_FIGURES, _AGREEING * rows.sum())
            if enough and self._is_beyond_chance(rows & agrees, label, parts, pool):
                return True
        return False

    def _is_beyond_chance(self, rows: Array, label: int, parts: Array, pool: Array) -> bool:
        """Among many labels and few periods, some subset comes close to any series. The sums of all subsets of this
        size form a cloud, and the match counts if a ball as wide as its misfit is unlikely to hold one of them."""
        figures, members, choices = self.filled[rows], int(parts.sum()), int(pool.sum())
        misses = figures @ parts - figures[:, label]
        misfit = max(math.sqrt(np.mean(misses**2)), _ROUNDING_ERROR * self.unit)
        # Parts that move in step, such as 1, 2 and 3 times one curve, add up by design.
        movements = _spreads(figures[:, parts] - figures[:, parts].mean(0)) / math.sqrt(len(figures) - 1)
        rounding = _ROUNDING_ERROR * self.unit * math.sqrt(members)
        if np.linalg.norm(movements[1:]) < _OWN_MOVEMENT * max(misfit, rounding):
            return False
        spreads = _spreads(figures[:, pool])
        cloud = spreads * math.sqrt(members * (choices - members + 1)) / choices
        # An ordinary series would stray outside the pool's span too, by the noise of as many ordinary labels.
        noise = spreads[len(spreads) // 2] * math.sqrt(members / len(figures))
        widths = np.concatenate([cloud, np.full(len(figures) - len(cloud), noise)])
        log_chance = -np.log(np.maximum(widths / (_BALL * misfit), 1)).sum()
        return bool(math.log(math.comb(choices, members) * choices) + log_chance < math.log(_BY_CHANCE))


def _spreads(figures: Array) -> Array:
    return np.linalg.svd(figures, compute_uv=False)


def _last_digit(values: Array) -> float:
    """What the figures are rounded to: 1000 for whole thousands, 0.1 for one decimal."""
    sample = values[values > 0][:: values.size // 10_000 + 1]
    units = (10.0**power for power in range(6, -7, -1))
    fitting = (unit for unit in units if np.allclose(sample, np.round(sample / unit) * unit, rtol=1e-12, atol=0))
    return max(next(fitting, 0), 1e-9 * sample.max(initial=1))

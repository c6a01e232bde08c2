"""Totals that no name gives away, such as Europe beside its countries, found by adding up."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tourcast.core.arrays import Array, first_to_last, mean, ratio
from tourcast.reading.assemble.sum_search import (
    MOST_TRIED_IN_FULL,
    NoisySum,
    closest_subset,
    shares_of_misfit,
    weights_of_parts,
)

ROUNDING = 0.005
"""How far a total may be from the sum of its parts."""
MOST_LABELS = 300

_FEW_LABELS = 16
_FEWEST_FIGURES = 3
_AGREEING = 0.9
_ROUNDING_ERROR = 0.3  # the standard deviation of rounding to a whole unit
_LEAST_DOUBT, _DOUBT_IN_GAP = 1e-4, 0.1  # as shares of the whole, and of what fills the gap
_OWN_MOVEMENT = 3  # times the misfit
# How many sums are expected to match an ordinary label this well. The count is loose: on real data, far fewer do.
_PROVEN, _LIKELY, _POSSIBLE = math.log(1e-3), math.log(1), math.log(100)
_OF_ALL_OTHERS = math.log(0.02)  # in favour of a grand total, which is far the commonest kind
_BALL = 4  # misfits wide: over twice what normal errors need, since the cloud is not normal
_SPARE_FIGURES = 3


@dataclass(frozen=True, eq=False)
class Match:
    parts: Array
    """A mask over the labels."""
    log_chance: float

    @property
    def is_proven(self) -> bool:
        return self.log_chance < _PROVEN

    @property
    def is_likely(self) -> bool:
        return self.log_chance < _LIKELY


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

    def find(self, candidates: Array, thorough: bool) -> dict[int, Match]:
        """The candidates that are sums, or may be. Unless `thorough`, the search is left out where it would be slow."""
        count = self.values.shape[1]
        order, labels = np.argsort(self.typical.sum(0), kind="stable"), np.arange(count)
        suspects = self._spanned() if count <= MOST_LABELS else None
        if suspects is None or (not thorough and suspects.mean() > 0.5):  # smooth curves all span each other
            suspects = np.full(count, count <= (MOST_LABELS if thorough else _FEW_LABELS))
        found, proven = {}, np.zeros(count, dtype=bool)
        for label in order[candidates[order] & (suspects[order] | (order == order[-1]))]:
            others = ~proven & (labels != label)
            matches = chain(
                self._matches(label, others, others, _OF_ALL_OTHERS) if label == order[-1] else (),
                self._searched(label, others) if suspects[label] else (),
            )
            if match := _best(matches):
                found[int(label)], proven[label] = match, match.is_proven
        return found

    def _spanned(self) -> Array | None:
        """The labels that add nothing to the span of the smaller ones, which every sum is but for a misprint. This
        spares most data the search. None if too few figures are complete to tell."""
        complete = self.filled[~self.absent.any(1)]
        if len(complete) < complete.shape[1] + _SPARE_FIGURES:
            return None
        order, size = np.argsort(complete.sum(0), kind="stable"), np.linalg.norm(complete, axis=0)
        own = np.empty(len(order))
        basis, triangle = np.linalg.qr(complete[:, order])
        own[order] = np.abs(np.diag(triangle)) * np.sqrt(np.maximum(1 - shares_of_misfit(basis).max(0), 0))
        rounding = self.unit * _ROUNDING_ERROR * math.sqrt(complete.size)
        return (own <= ROUNDING * size + np.minimum(rounding, 4 * ROUNDING * size)) & (size > 0)

    def _searched(self, label: int, others: Array) -> Iterator[Match]:
        rows = np.flatnonzero(self.filled[:, label] > 0)
        whole, filled = self.filled[rows, label], self.filled[rows]
        if len(rows) < _FEWEST_FIGURES:
            return
        within = (filled <= whole[:, None] * (1 + ROUNDING) + self.unit).mean(0) >= _AGREEING
        pool = within & others & filled.any(0)
        if pool.sum() < 2 or filled[:, pool].sum() < whole.sum() / 10:
            return
        for chosen in self._likely_parts(rows, whole, pool):
            parts = pool.copy()
            parts[pool] = chosen
            yield from self._matches(label, parts, pool)

    def _likely_parts(self, rows: Array, whole: Array, pool: Array) -> Iterator[Array]:
        """Masks over the pool, the cheapest to find first."""
        count = int(pool.sum())
        yield np.ones(count, dtype=bool)
        figures, doubt = self._with_gaps_filled(rows, whole, pool)
        loose = NoisySum(figures, whole, self._tolerance(whole, count) + whole * (doubt > 0))
        if not loose.is_possible:
            return
        if len(whole) - 1 >= _AGREEING * len(whole):  # one misprinted or revised figure would mislead every search
            figures, whole, doubt = (np.delete(each, loose.worst, axis=0) for each in (figures, whole, doubt))
        noise = self.unit + _LEAST_DOUBT * whole + doubt
        yield NoisySum(figures, whole, noise).likeliest_subset()
        # Where the figures are few but exact, the last digits tell the subsets apart, and no beam is wide enough.
        best = np.argsort(noise / whole, kind="stable")
        weighted = (figures / noise[:, None])[best], (whole / noise)[best]
        yield closest_subset(*weighted)
        if count > MOST_TRIED_IN_FULL:
            yield weights_of_parts(*weighted) > 0.5

    def _with_gaps_filled(self, rows: Array, whole: Array, pool: Array) -> tuple[Array, Array]:
        """A gap is filled at the label's usual share. A figure has the more doubt the more is missing beside it."""
        filled, seen, gap = (array[np.ix_(rows, pool)] for array in (self.filled, ~self.absent, self.gap))
        estimate = whole[:, None] * ratio(filled.sum(0), whole @ seen, otherwise=0)
        return filled + gap * estimate, (estimate * np.where(gap, _DOUBT_IN_GAP, ~seen)).sum(1)

    def _tolerance(self, whole: Array, members: int) -> Array:
        return ROUNDING * whole + 3 * _ROUNDING_ERROR * self.unit * math.sqrt(members + 1)

    def _matches(self, label: int, parts: Array, pool: Array, log_prior: float = 0) -> Iterator[Match]:
        """In all figures, or else in those where no part is in a gap, or else where no part is absent at all."""
        whole, sums = self.filled[:, label], self.filled @ parts
        shown, agrees = whole > 0, np.abs(sums - whole) <= self._tolerance(whole, int(parts.sum()))
        if parts.sum() < 2 or not shown.any() or (agrees | (sums < whole))[shown].mean() < _AGREEING:
            return
        for rows in (shown, shown & ~self.gap[:, parts].any(1), shown & ~self.absent[:, parts].any(1)):
            if (close := rows & agrees).sum() < max(_FEWEST_FIGURES, _AGREEING * rows.sum()):
                continue
            figures, log_chance = self.filled[close][:, parts], log_prior + self._log_chance(close, label, parts, pool)
            if not self._move_in_step(figures, whole[close]):
                yield Match(parts, log_chance)
            elif np.linalg.matrix_rank(figures - figures.mean(0)) > 1:
                yield Match(parts, max(log_chance, _LIKELY))

    def _log_chance(self, rows: Array, label: int, parts: Array, pool: Array) -> float:
        """Among many labels and few periods, some subset comes close to any series. The sums of all subsets of this
        size form a cloud, and this is how many of them a ball as wide as the match's misfit is expected to hold."""
        figures, members, choices = self.filled[rows], int(parts.sum()), int(pool.sum())
        misses = figures @ parts - figures[:, label]
        misfit = max(math.sqrt(np.mean(misses**2)), _ROUNDING_ERROR * self.unit)
        spreads = _spreads(figures[:, pool])
        cloud = spreads * math.sqrt(members * (choices - members + 1)) / choices
        # An ordinary series would stray outside the pool's span too, by the noise of as many ordinary labels.
        noise = spreads[len(spreads) // 2] * math.sqrt(members / len(figures))
        widths = np.concatenate([cloud, np.full(len(figures) - len(cloud), noise)])
        log_chance = -np.log(np.maximum(widths / (_BALL * misfit), 1)).sum()
        return float(math.log(math.comb(choices, members) * choices) + log_chance)

    def _move_in_step(self, figures: Array, whole: Array) -> bool:
        """Parts such as 1, 2 and 3 times one curve add up by design. Coarse figures can look like that too."""
        movements = _spreads(figures - figures.mean(0)) / math.sqrt(len(figures) - 1)
        misfit = math.sqrt(np.mean((figures.sum(1) - whole) ** 2))
        rounding = _ROUNDING_ERROR * self.unit * math.sqrt(figures.shape[1])
        return bool(np.linalg.norm(movements[1:]) < _OWN_MOVEMENT * max(misfit, rounding))


def _best(matches: Iterable[Match]) -> Match | None:
    """The first that is proven, or else the least likely to be chance, unless chance explains it well."""
    doubtful = []
    for match in matches:
        if match.is_proven:
            return match
        if match.log_chance < _POSSIBLE:
            doubtful.append(match)
    return min(doubtful, key=lambda match: match.log_chance, default=None)


def _spreads(figures: Array) -> Array:
    return np.linalg.svd(figures, compute_uv=False)


def _last_digit(values: Array) -> float:
    """What the figures are rounded to: 1000 for whole thousands, 0.1 for one decimal."""
    sample = values[values > 0][:: values.size // 10_000 + 1]
    units = (10.0**power for power in range(6, -7, -1))
    fitting = (unit for unit in units if np.allclose(sample, np.round(sample / unit) * unit, rtol=1e-12, atol=0))
    return max(next(fitting, 0), 1e-9 * sample.max(initial=1))

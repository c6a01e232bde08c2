"""Which of some series might add up to another.

Arrays here are figures × series. They hold no NaN, and the most reliable figures come first.
"""

from functools import lru_cache
from itertools import chain, combinations, islice

import numpy as np

from tourcast.core.arrays import Array

_HALF = 13
MOST_TRIED_IN_FULL = 2 * _HALF
"""Of this many series every subset is tried. Of more, only the subsets with few members are."""

_NEIGHBOURS = np.arange(-2, 2)
_FIGURES_COMPARED = 8
_SPARE_FIGURES = 20
_BEAM = 256


def shares_of_misfit(basis: Array) -> Array:
    """From the Q of a QR: how much of each series' squared misfit to those before it goes if a figure is left out."""
    return basis**2 / np.maximum(1 - np.cumsum(basis**2, axis=1) + basis**2, 1e-12)


class NoisySum:
    """Least squares over weights of 0 or 1, where each figure of `whole` may be off by its `noise`.

    Every such weight is ½ away from ½. So a penalty on that distance is the same for all subsets, while it holds the
    weights that are still open to a likely size. Triangular form then lets them be settled one at a time.
    """

    def __init__(self, pool: Array, whole: Array, noise: Array) -> None:
        count = pool.shape[1]
        self.order = np.argsort(pool.sum(0), kind="stable")
        figures = np.column_stack([pool[:, self.order], whole]) / noise[:, None]
        penalty = np.column_stack([2 * np.eye(count), np.ones(count)])
        basis, self.triangle = np.linalg.qr(np.vstack([figures, penalty]))
        shares = shares_of_misfit(basis)[: len(whole), -1]
        self.worst = int(shares.argmax())
        """The figure that fits least."""
        self.is_possible = bool(self.triangle[-1, -1] ** 2 * (1 - shares.max()) <= count + len(whole))
        """Whether, that figure aside, any weights at all cost as little as those of a true sum must."""

    def likeliest_subset(self) -> Array:
        """A beam search, from the largest series down."""
        count = len(self.order)
        rest, cost, chosen = self.triangle[None, :-1, -1], np.zeros(1), np.zeros((1, count), dtype=bool)
        for at in reversed(range(count)):
            rest = np.vstack([rest, rest - self.triangle[: at + 1, at]])
            cost = np.tile(cost, 2) + rest[:, at] ** 2
            best = np.argsort(cost, kind="stable")[:_BEAM]
            taken, parent = best >= len(chosen), best % len(chosen)
            rest, cost, chosen = rest[best, :at], cost[best], chosen[parent]
            chosen[:, self.order[at]] = taken
        return chosen[0]


def weights_of_parts(pool: Array, whole: Array) -> Array:
    """Weights between 0 and 1 are pinned down by about half as many figures as there are series."""
    from scipy.optimize import nnls

    count = pool.shape[1]
    pool, whole = pool[: 2 * count + _SPARE_FIGURES], whole[: 2 * count + _SPARE_FIGURES]
    if len(whole) < 2 * count:  # a slack for each weight sets its upper bound, at eight times the work
        bound = np.diag(np.linalg.norm(pool, axis=0))
        pool, whole = np.block([[pool, np.zeros_like(pool)], [bound, bound]]), np.append(whole, bound.diagonal())
    return nnls(pool, whole, maxiter=100 * count)[0][:count]


def closest_subset(pool: Array, whole: Array) -> Array:
    """Meet in the middle: each subset of one half is paired with those of the other that best make up the rest."""
    count = pool.shape[1]
    # Sums are matched on one blend of all the figures, and the near matches then compared figure by figure.
    blend = np.sqrt(np.arange(len(whole)) + 2)
    table = np.column_stack([pool, whole])
    table = np.vstack([blend @ table, table[:_FIGURES_COMPARED]]).T
    halves = np.arange(0, count, 2), np.arange(1, count, 2)
    left, right = (_subsets(len(half)) @ table[half] for half in halves)
    order, wanted = np.argsort(right[:, 0]), table[-1] - left
    near = order[np.clip(np.searchsorted(right[order, 0], wanted[:, 0])[:, None] + _NEIGHBOURS, 0, len(order) - 1)]
    misses = right[near] - wanted[:, None]
    best, neighbour = divmod(int(np.einsum("ijk,ijk->ij", misses, misses).argmin()), len(_NEIGHBOURS))
    chosen = np.zeros(count, dtype=bool)
    chosen[halves[0]], chosen[halves[1]] = (
        _subsets(len(halves[0]))[best],
        _subsets(len(halves[1]))[near[best, neighbour]],
    )
    return chosen


@lru_cache(maxsize=_HALF)
def _subsets(count: int) -> Array:
    """Subset × member, from the fewest members up, as far as the budget goes."""
    by_size = chain.from_iterable(combinations(range(count), size) for size in range(count + 1))
    subsets = list(islice(by_size, 2**_HALF))
    members = np.zeros((len(subsets), count))
    members[np.repeat(np.arange(len(subsets)), list(map(len, subsets))), list(chain.from_iterable(subsets))] = 1
    return members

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


@lru_cache(maxsize=4)
def _subsets(count: int) -> Array:
    """Subset × member, from the fewest members up, as far as the budget goes."""
    by_size = chain.from_iterable(combinations(range(count), size) for size in range(count + 1))
    subsets = list(islice(by_size, 2**_HALF))
    members = np.zeros((len(subsets), count))
    members[np.repeat(np.arange(len(subsets)), list(map(len, subsets))), list(chain.from_iterable(subsets))] = 1
    return members

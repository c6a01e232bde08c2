"""Series that have data in the same stretches of time, and so can share one factorised covariance."""

from collections.abc import Iterator

import numpy as np

from tourcast.core.arrays import Array, by_cycle

_MOST_GROUPS = 8
_LEFT_TO_FILL = 0.08  # of its stretches, that a series may lack and still join a group


def groups_of(seen: Array, stretch: int) -> Iterator[Array]:
    """The rows of each group. `seen` is series × period, and is compared in stretches of so many periods. A series'
    gaps inside its group's periods are filled by its own forecast, which is nearly right if they are few."""
    has = (by_cycle(1.0 * seen[:, ::-1], stretch) > 0).any(axis=-1)
    patterns, pattern_of, counts = np.unique(has, axis=0, return_inverse=True, return_counts=True)
    sizes = patterns.sum(axis=1)
    holds = (1.0 * patterns) @ patterns.T == sizes  # row holds column
    # Series × candidate: the share of the candidate's stretches that would be filled. All periods is the first one.
    filled = 1 - sizes[:, None] / np.append(has.any(axis=0).sum(), sizes)
    filled[:, 1:][~holds.T] = 1
    chosen = [0]
    while len(chosen) < _MOST_GROUPS and (so_far := filled[:, chosen].min(axis=1)).max() > _LEFT_TO_FILL:
        gains = (counts * (so_far > _LEFT_TO_FILL)) @ np.maximum(so_far[:, None] - filled, 0)
        chosen.append(int(gains.argmax()))
    group = filled[:, chosen].argmin(axis=1)[pattern_of.ravel()]
    return (np.flatnonzero(group == each) for each in np.unique(group))

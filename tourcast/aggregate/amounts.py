"""A figure that some series must meet, or not pass, over some periods: what overrides and limits have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array

TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Amount:
    series: Array
    """A mask."""
    span: slice
    """Positions on the data's timeline. The first few may be in the data, and those cannot be changed."""
    level: float
    is_limit: bool = False

    def ahead(self, now: int) -> slice:
        """Its forecast periods, counted from the position `now`."""
        return slice(max(self.span.start - now, 0), max(self.span.stop - now, 0))

    def cells(self, now: int, horizon: int) -> Array:
        """Series × horizon."""
        periods = np.zeros(horizon, dtype=bool)
        periods[self.ahead(now)] = True
        return self.series[:, None] & periods

    def room(self, past: Array, weights: Array | None) -> float:
        """What the past leaves of the level, for the forecast periods' sum. For a rate, that sum is weighted."""
        done = past[self.series, self.span]
        if weights is None:
            return self.level - float(np.nansum(done))
        own = weights[self.series, self.span]
        return self.level * float(own.sum()) - float(np.nansum(done * own[:, : done.shape[1]]))


def in_conflict(amounts: Sequence[Amount], past: Array, weights: Array | None, horizon: int) -> list[int]:
    """The positions of a few amounts that no forecast could meet together, none of them needless; or no positions."""
    now, rooms = past.shape[1], np.array([each.room(past, weights) for each in amounts])
    size = max(np.abs(rooms).max(initial=0), 1e-300)
    if (overdrawn := np.flatnonzero(rooms < -TOLERANCE * size)).size:
        return [int(overdrawn[0])]
    if len(amounts) < 2 or all(each.is_limit for each in amounts):
        return []
    from scipy.optimize import linprog

    # Cells that lie in the same amounts are one unknown.
    series = np.unique([each.series for each in amounts], axis=1)
    periods = np.unique([each.cells(now, horizon).any(axis=0) for each in amounts], axis=1)
    holds = np.unique((series[:, :, None] & periods[:, None]).reshape(len(amounts), -1), axis=1)
    is_limit = np.array([each.is_limit for each in amounts])

    def can_be_met(chosen: Array) -> bool:
        exact = chosen & ~is_limit
        rows, levels = np.vstack([holds[chosen], -1.0 * holds[exact]]), np.append(rooms[chosen], -rooms[exact])
        return bool(linprog(np.zeros(holds.shape[1]), rows, levels / size + TOLERANCE / 10).success)

    chosen = np.ones(len(amounts), dtype=bool)
    if can_be_met(chosen):
        return []
    for position in range(len(amounts)):
        chosen[position] = False
        chosen[position] = can_be_met(chosen)
    return np.flatnonzero(chosen).tolist()

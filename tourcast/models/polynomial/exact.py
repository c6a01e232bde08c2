"""Bounded least squares for many small problems at once."""

from typing import Literal

import numpy as np

from tourcast.core.arrays import Array, ratio
from tourcast.core.settings import Settings

_FLAT = 1e-13


class ExactSolver(Settings):
    """Bounded least squares: the problem is convex, so this finds the optimum."""

    kind: Literal["exact"] = "exact"


def squared_error(design: Array, target: Array, weights: Array) -> Array:
    return np.square(target - np.matmul(design, weights[..., None])[..., 0]).sum(axis=-1)


def solve_exactly(design: Array, target: Array, lower: Array, upper: Array) -> Array:
    """Minimise `|design @ w - target|` within the bounds, for each problem along the first axis.

    An active-set method (Stark and Parker, 1995). It works on the QR factor, since the Gram matrix of such
    similar powers loses half the digits. SciPy's solver takes one problem a call, which is too slow for a
    ladder of bounds over hundreds of series.
    """
    q, r = np.linalg.qr(design)
    projected = np.matmul(target[:, None], q)[:, 0]
    weights = np.clip(0.0, lower, upper)
    free = lower < upper
    active = np.arange(len(design))
    for _ in range(20 * design.shape[-1]):
        if not active.size:
            break
        weights[active], free[active], done = _improve(
            r[active], projected[active], weights[active], free[active], lower[active], upper[active]
        )
        active = active[~done]
    return weights


def _improve(
    r: Array, target: Array, weights: Array, free: Array, lower: Array, upper: Array
) -> tuple[Array, Array, Array]:
    """Move the free weights toward their optimum. Pin the one that meets a bound, or else release one."""
    rows = np.arange(len(r))
    residual = target - np.matmul(r, weights[..., None])[..., 0]
    move = np.matmul(np.linalg.pinv(r * free[:, None], rcond=_FLAT), residual[..., None])[..., 0] * free
    bound = np.where(move > 0, upper, lower)
    room = ratio(bound - weights, move, otherwise=np.inf)
    blocker = room.argmin(axis=1)
    blocked = room[rows, blocker] < 1
    weights = np.clip(weights + np.minimum(room[rows, blocker], 1)[:, None] * move, lower, upper)
    pinned = rows[blocked], blocker[blocked]
    weights[pinned], free[pinned] = bound[pinned], False

    downhill = np.matmul((target - np.matmul(r, weights[..., None])[..., 0])[:, None], r)[:, 0]
    pull = np.where(~free & (lower < upper), np.where(weights >= upper, -downhill, downhill), 0)
    released = ~blocked & (pull.max(axis=1) > _FLAT)
    free[rows[released], pull.argmax(axis=1)[released]] = True
    return weights, free, ~blocked & ~released

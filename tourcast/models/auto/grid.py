"""Fitting with no optimiser: run a grid of settings on all series at once, and average them by how well they did."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from tourcast.core.arrays import Array, blocks, softmax
from tourcast.core.parallel import SERIES_PER_BLOCK, side_by_side
from tourcast.models.auto.prepared import Prepared

_MEMORY_YEARS = 12  # the half-life of an error's weight
_TEMPER = {1: 1.0, 4: 0.6, 12: 0.5}


class Filter(Protocol):
    def step(self, period: int) -> Array:
        """Take in one period. Gives the one-step errors, setting × series."""

    def ahead(self, origin: int, weights: Array, horizon: int) -> Array:
        """Series × horizon: the settings' forecasts, averaged."""


def averaged(data: Prepared, make_filter: Callable[[Array, Prepared], Filter], root: bool) -> Array:
    """Origin × series × horizon, as logarithms. The filter sees period × series: logarithms, or square roots."""

    def on_block(rows: slice) -> Array:
        block = data.select(rows)
        values = np.ascontiguousarray(block.logs.T)
        forecasts = _run(make_filter(np.exp(values / 2) if root else values, block), block)
        if not root:
            return forecasts
        # A square root can be forecast down to zero, where the logarithm would swamp any mean.
        lowest = np.minimum.accumulate(block.logs, axis=1)[:, data.origins - 1].T[..., None] - 1
        return 2 * np.log(np.maximum(forecasts, np.exp(lowest / 2)))

    return np.concatenate(list(side_by_side(on_block, blocks(len(data.logs), SERIES_PER_BLOCK))), axis=1)


def _run(state: Filter, data: Prepared) -> Array:
    periods = data.seen.shape[1]
    # Later errors weigh more. Growing the weights, rather than shrinking the sums, saves a pass at each step.
    growth = 2 ** (np.arange(periods) / (_MEMORY_YEARS * data.year))
    weights = np.ascontiguousarray(data.seen.T) * growth[:, None].astype(np.float32)
    loss: Array | float = 1e-12
    forecasts, origins = [], set(data.origins.tolist())
    for period in range(data.year + 1, periods):
        errors = np.abs(state.step(period))
        errors *= weights[period]
        loss += errors
        if period + 1 in origins:
            evidence = weights[: period + 1].sum(axis=0) / np.float32(growth[period])
            fit = np.log(loss) * (-_TEMPER[data.year] * evidence)
            forecasts.append(state.ahead(period + 1, softmax(fit, axis=0), data.horizon))
    return np.stack(forecasts)


def grid_of(*axes: tuple[float, ...]) -> list[Array]:
    """Every combination, as a column for each axis."""
    return [axis.reshape(-1, 1).astype(np.float32) for axis in np.meshgrid(*axes, indexing="ij")]

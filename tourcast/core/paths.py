"""Joint sample paths of some series or totals. Totals, years and targets are functions of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, ratio
from tourcast.core.measure import Measure, over_axis
from tourcast.core.timeline import touched_by


@dataclass(frozen=True, eq=False)
class Paths:
    """One block. The same path in any two blocks of a simulation is the same possible future."""

    rows: slice
    """Which series, or totals, these are."""
    actuals: Array
    """Row × past."""
    draws: Array
    """Row × horizon × path."""
    weights: Array | None
    """Row × (past + horizon): what a rate is averaged by."""
    measure: Measure

    @property
    def future_weights(self) -> Array | None:
        return None if self.weights is None else self.weights[:, self.actuals.shape[1] :, None]

    def times(self, factor: Array) -> Self:
        """`factor` is row × horizon."""
        if (factor == 1).all():
            return self
        return replace(self, draws=self.measure.bounded(self.draws * factor[..., None].astype(self.draws.dtype)))

    def centred_on(self, points: Array) -> Self:
        return self.times(ratio(points, np.median(self.draws, axis=-1), otherwise=1))

    def select(self, rows: slice) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        place = slice(self.rows.start + rows.start, self.rows.start + rows.stop)
        return replace(self, rows=place, actuals=self.actuals[rows], draws=self.draws[rows], weights=weights)

    def over(self, spans: Sequence[slice]) -> Array:
        """Row × span × path: each span of positions as one value, from its actuals and then the draws. A span may
        take a part of its first and last periods."""
        now, count = self.actuals.shape[1], self.draws.shape[-1]
        result = np.empty((len(self.draws), len(spans), count))
        for column, extent in enumerate(spans):
            span = touched_by(extent)
            values = self.draws[:, max(span.start - now, 0) : max(span.stop - now, 0)]
            if span.start < now:
                values = np.concatenate([np.repeat(self.actuals[:, span, None], count, axis=-1), values], axis=1)
            weights = None if self.weights is None else self.weights[:, span, None]
            if span != extent:
                parts = np.diff(np.arange(span.start, span.stop + 1).clip(extent.start, extent.stop))[:, None]
                values, weights = (values * parts, None) if weights is None else (values, weights * parts)
            result[:, column] = over_axis(values, weights, 1)
        return result


def bounds_of(draws: Array, levels: tuple[float, ...]) -> Array:
    """Side × level × the leading axes of `draws`."""
    tails = (1 - np.array(levels) / 100) / 2
    ranks = np.round(np.array([tails, 1 - tails]) * (draws.shape[-1] - 1)).astype(int)
    return np.moveaxis(np.sort(draws, axis=-1)[..., ranks], (-2, -1), (0, 1))

"""The distribution round a forecast: Student's t on the measure's scale, so bounds never go below zero."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from tourcast.core.arrays import Array, mean, quantile, ratio
from tourcast.core.measure import Measure
from tourcast.core.student import t_quantile

DEGREES_OF_FREEDOM = 4
ALTERNATIVE_CHANCE = 0.25
_FARTHEST = 12.0  # in log units; keeps the rarest draws finite


@dataclass(frozen=True)
class OwnQuantiles:
    """A forecaster's own quantiles, as distances from its points on the measure's scale."""

    scores: Array
    """Ascending: the quantiles of t at the same shares."""
    distances: Array
    """Share × series × horizon. NaN where it gave none."""

    def at(self, score: float) -> Array:
        """On a straight line between the nearest two. Beyond them the tail is that of t."""
        if not self.scores[0] < score < self.scores[-1]:
            return self.distances[-(score > 0)] * score / self.scores[-(score > 0)]
        above = int(np.searchsorted(self.scores, score))
        part = (score - self.scores[above - 1]) / (self.scores[above] - self.scores[above - 1])
        return (1 - part) * self.distances[above - 1] + part * self.distances[above]


@dataclass(frozen=True)
class Spread:
    """A series' error is this period's surprise, the lasting parts of earlier surprises, and one error of judgement
    that holds throughout. Arrays are series × horizon, and are scales of t."""

    surprise: Array
    lasting: Array
    """The part of each period's surprise that carries on into all later ones."""
    doubt: Array
    """About the starting level, the growth and any recovery."""
    offset: Array
    """Added before the logarithm, so that a zero can still grow."""
    loadings: Array
    """Series × factor: rows whose dot products are the correlations between series."""
    measure: Measure
    alternative: Array
    """Another course, which has `ALTERNATIVE_CHANCE`. NaN for a series that has none."""
    lumpy: Array
    """The series whose zeros come and go at random. No t describes those, so they repeat their own past."""
    smallest: Array
    """For each of them, its smallest value above zero, such as one visitor."""
    lumps: Array
    """Lumpy series × sample, ascending: recent values over their mean."""
    own: OwnQuantiles | None = None

    @classmethod
    def from_output(cls, output: Mapping[str, Any]) -> Self:
        return cls(
            **{
                **output,
                "measure": Measure(**output["measure"]),
                "own": output["own"] and OwnQuantiles(**output["own"]),
            }
        )

    @property
    def scale(self) -> Array:
        carried = np.cumsum(np.square(self.lasting), axis=1) - np.square(self.lasting)
        return np.sqrt(np.square(self.surprise) + carried + np.square(self.doubt))

    def bounds(self, points: Array, level: float) -> tuple[Array, Array]:
        tail, scale = 0.5 - level / 200, self.scale

        def side(centre: Array, share: float, sign: int) -> Array:
            score = -sign * t_quantile(min(share, 0.99), DEGREES_OF_FREEDOM)
            errors = score * scale
            if self.own:
                errors = np.where(np.isnan(own := self.own.at(score)), errors, own)
            return moved(centre, errors, self.offset, self.measure)

        lower, upper = side(points, tail, -1), side(points, tail, 1)
        if not np.isnan(self.alternative).all():  # the tail on the alternative's side is mostly the alternative's own
            lower = np.fmin(lower, side(self.alternative, tail / ALTERNATIVE_CHANCE, -1))
            upper = np.fmax(upper, side(self.alternative, tail / ALTERNATIVE_CHANCE, 1))
        if self.lumpy.size:
            # Where the lower bound is zero nothing can fall below it, so the whole chance of a miss lies above.
            low = quantile(self.lumps, tail)
            # The next value is above the largest of n by a chance of 1 in n + 1.
            beyond = 1 / ((~np.isnan(self.lumps)).sum(axis=1, keepdims=True) + 1)
            high = quantile(self.lumps, np.minimum(1 + beyond - np.where(low > 0, tail, 2 * tail)[:, None], 1))
            own, step = points[self.lumpy], np.nan_to_num(self.smallest, posinf=1)[:, None]
            lower[self.lumpy] = np.floor(own * np.minimum(low, 1)[:, None] / step + 0.5).clip(max=own // step) * step
            upper[self.lumpy] = np.maximum(np.ceil(own * high[:, None] / step - 0.5), np.ceil(own / step)) * step
        return lower, self.measure.bounded(upper)

    def after_estimates(self, estimated: Array) -> Self:
        """With earlier periods put in front. Those in the mask `estimated` are as unsure as the first one ahead."""

        def front(values: Array, earlier: Array | float) -> Array:
            return np.hstack([np.broadcast_to(earlier, estimated.shape), values])

        return replace(
            self,
            surprise=front(self.surprise, self.surprise[:, :1] * estimated),
            lasting=front(self.lasting, 0.0),
            doubt=front(self.doubt, self.doubt[:, :1] * estimated),
            offset=front(self.offset, self.offset[:, :1]),
            alternative=front(self.alternative, np.nan),
        )


def lumps_of(recent: Array, patchy: Array) -> dict[str, Any]:
    """The fields of a `Spread` that are about lumpy series."""
    lumpy = np.flatnonzero(patchy[:, 0] > 0)
    recent = recent[lumpy]
    return {
        "lumpy": lumpy,
        "smallest": np.fmin.reduce(np.where(recent > 0, recent, np.inf), axis=1, initial=np.inf),
        "lumps": np.sort(ratio(recent, mean(recent)[:, None], otherwise=0), axis=1),
    }


def moved(points: Array, errors: Array, offset: Array, measure: Measure) -> Array:
    """The values that lie `errors` away from `points` on the measure's scale."""
    start = measure.unbounded(points)
    values = np.clip(errors, -_FARTHEST, _FARTHEST)
    np.exp(values, out=values)  # several times as fast as expm1
    values -= 1
    values = values * (start + offset)
    values += start
    return measure.from_unbounded(np.maximum(values, 0, out=values))

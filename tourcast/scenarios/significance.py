"""Whether one model's lead over another is more than chance.

An observation is one origin's loss over all series and steps. Series that move together, and the steps of one
forecast, then count as the single piece of evidence that they are.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, ratio
from tourcast.core.student import t_beyond

SIGNIFICANT = 0.05

_DRAWS = 4000
_ROUNDING = 1e-9  # of the larger loss: a smaller difference is none


@dataclass(frozen=True)
class Losses:
    means: Array
    """Each model's score."""
    deviations: Array
    """Model × origin: what each origin adds to the score, beyond its share of it. Zero where it has no rows."""
    origins: int
    """How many have rows."""
    overlap: int
    """How many successive origins forecast one period."""

    @classmethod
    def of(cls, losses: Array, weights: Array, origin: Array, overlap: int) -> Self:
        """From model × row, with each row's weight in the score and the number of its origin."""
        weights = weights / weights.sum()
        means = losses @ weights
        deviations = np.array([np.bincount(origin, weights * own) for own in losses - means[:, None]])
        return cls(means, deviations, int(np.count_nonzero(np.bincount(origin, weights))), overlap)

    @property
    def is_testable(self) -> bool:
        return self.origins > self.overlap

    @property
    def degrees(self) -> int:
        """Overlapping origins are fewer pieces of evidence. With the usual n − 1, a test at 5% would reject up to
        10% of the time."""
        return min(self.origins - 1, math.ceil(self.origins / self.overlap) + 1)

    @cached_property
    def statistics(self) -> Array:
        """Model × model: Diebold and Mariano's (1995), with the correction of Harvey, Leybourne and Newbold (1997).
        It is positive where the first model is worse."""
        n, h = self.origins, self.overlap
        apart = self.deviations[:, None] - self.deviations
        covariances = np.array([(apart[..., lag:] * apart[..., : apart.shape[-1] - lag]).sum(-1) for lag in range(h)])
        # The plain sum can fall to zero or below by chance, and Bartlett's weights cannot.
        tapered = np.tensordot(1 - np.arange(h) / h, covariances, 1)
        variance = 2 * np.maximum(covariances.sum(axis=0), tapered) - covariances[0]
        lead = self.means[:, None] - self.means
        lead[np.abs(lead) <= _ROUNDING * np.maximum.outer(self.means, self.means)] = 0
        return lead / np.sqrt(np.maximum(variance, 1e-200)) * math.sqrt((n - h) * (n - h + 1)) / n

    @cached_property
    def p_values(self) -> Array:
        """Model × model, two-sided. NaN if there are too few origins."""
        if not self.is_testable:
            return np.full((len(self.means),) * 2, np.nan)
        return np.array([[t_beyond(t, self.degrees) for t in row] for row in self.statistics])

    def confidence_set_p_values(self, seed: int) -> Array:
        """For each model, the level at which it leaves the model confidence set of Hansen, Lunde and Nason (2011),
        by their range statistic. With two models it is the p-value of their test."""
        found, left, level = np.ones(len(self.means)), list(range(len(self.means))), 0.0
        chance = self._statistics_by_chance(seed) if len(left) > 2 else None
        while len(left) > 1:
            pairs = self.statistics[np.ix_(left, left)]
            worst, best = (left[at] for at in np.unravel_index(pairs.argmax(), pairs.shape))
            level = max(level, self.p_values[worst, best])
            if chance is not None and len(left) > 2:
                level = max(level, np.mean(chance[:, left][:, :, left].max(axis=(1, 2)) >= pairs.max()))
            found[worst] = level
            left.remove(worst)
        return found

    def _statistics_by_chance(self, seed: int) -> Array:
        """Draw × model × model, if all were equally good. A bootstrap of a handful of origins rejects far too often,
        so these are t statistics of normal samples with the losses' own covariance."""
        random, size = np.random.default_rng(seed), self.degrees + 1
        root = np.linalg.qr(self.deviations.T, mode="r")
        samples = random.standard_normal((_DRAWS, size, len(root))) @ root
        centred = samples[:, 1:]  # what is left after taking out a mean is as many independent draws, less one
        products = centred.mT @ centred / self.degrees
        squares = np.diagonal(products, axis1=1, axis2=2)
        variances = squares[:, :, None] + squares[:, None] - 2 * products
        variances[variances < _ROUNDING * (squares[:, :, None] + squares[:, None])] = 0
        return ratio(samples[:, 0, :, None] - samples[:, 0, None], np.sqrt(variances), otherwise=0)

"""Estimating a recovery's ceiling and half-life.

The ratio of actual demand to its old path closes its gap to a ceiling at a half-life. For a given half-life that
is a linear model of the starting ratio and the ceiling, so the posterior over a grid of half-lives is exact.
"""

import numpy as np

from tourcast.core.arrays import Array, carry_forward, softmax, trailing_mean

_HALF_LIVES = 2.0 ** np.arange(-3, 1.1, 0.25)  # in years
_HALF_LIFE_SPREAD = 0.9  # of its logarithm, round one year
_CEILING_SPREADS, _CEILING_ODDS = (0.12, 0.45), (0.8, 0.2)
"""Most markets settle near their old path, and some far from it."""
_PANEL_SHARE = 0.5


def fit_curve(ratios: Array, weights: Array, year: int) -> tuple[Array, Array, Array, Array]:
    """The fitted ratios, and for each series the ceiling, the half-life and the ceiling's spread. `weights` is
    one over each ratio's variance.

    It is fitted twice: the second time each series' prior leans toward the first fit of the whole panel.
    """
    half_lives = _HALF_LIVES * year
    periods = np.arange(ratios.shape[1])
    elapsed = np.maximum(periods - (weights > 0).argmax(axis=1)[:, None], 0)
    left = (0.5 ** (periods / half_lives[:, None])).astype(np.float32)[:, elapsed]
    # A market that has passed its old path is expected to stay above it.
    expected = np.fmax(carry_forward(trailing_mean(ratios, max(year // 2, 1)))[:, -1], 1)
    # From here on, arrays are spread × half-life × series.
    regression = _Regression(np.nan_to_num(ratios), weights, left, np.array(_CEILING_SPREADS)[:, None, None])
    prior = (
        np.log(_CEILING_ODDS)[:, None, None] - 0.5 * np.square(np.log(half_lives / year) / _HALF_LIFE_SPREAD)[:, None]
    )
    grid = (0, 1)

    _, ceilings, _, evidence = regression.given(expected)
    trust = _PANEL_SHARE * (len(ratios) - 1) / (len(ratios) + 2)
    expected += trust * (np.median((softmax(evidence + prior, grid) * ceilings).sum(grid)) - expected)
    prior = prior + 2 * trust * evidence.max(axis=0).mean(axis=1, keepdims=True)
    starts, ceilings, variances, evidence = regression.given(expected)
    chances = softmax(evidence + prior, grid)

    ceiling = (chances * ceilings).sum(grid)
    curve = ceiling[:, None] + np.einsum("hs,hst->st", (chances * (starts - ceilings)).sum(axis=0), left)
    half_life = np.exp(np.log(half_lives) @ chances.sum(axis=0))
    spread = np.sqrt((chances * (variances + np.square(ceilings - ceiling))).sum(grid))
    return curve, np.maximum(ceiling, 0.02), half_life, spread


class _Regression:
    """Of the ratios on `left` and `1 - left`, with a normal prior on the ceiling and a vague one on the start."""

    def __init__(self, values: Array, weights: Array, left: Array, spread: Array) -> None:
        self.spread = spread
        self.total, self.total_value = weights.sum(axis=-1), (weights * values).sum(axis=-1)
        self.left, self.left_value = (np.einsum("st,hst->hs", each, left) for each in (weights, weights * values))
        square = np.einsum("st,hst,hst->hs", weights, left, left)
        self.precision = square + 0.01, self.left - square, self.total - 2 * self.left + square + spread**-2

    def given(self, expected: Array) -> tuple[Array, Array, Array, Array]:
        """The starting ratio, the ceiling, its variance and the log evidence, for a prior mean of the ceiling."""
        (a, b, d), p = self.precision, self.left_value - expected * self.left
        q = self.total_value - expected * self.total - p
        determinant = a * d - b * b
        start, ceiling = (d * p - b * q) / determinant, (a * q - b * p) / determinant
        evidence = (start * p + ceiling * q - np.log(determinant)) / 2 - np.log(self.spread)
        return start + expected, ceiling + expected, a / determinant, evidence

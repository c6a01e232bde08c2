"""The two kinds of zeros that a logarithm handles badly."""

import numpy as np

from tourcast.core.arrays import Array, any_in_row, latest_seen, mean, ratio, shifted

_STRAY_FLIPS = 0.04  # of the periods
_OFFSET_PER_FLIP = 30
_AS_RANDOM = 0.4
_FEW = 6  # visitors in a period, below which any zero is chance


def before_opening(values: Array, per_year: int) -> Array:
    """Series × period: the zeros before a series' first visitors, if they last over a year and are unlike any
    run of zeros after them."""
    positive = values > 0
    latest = latest_seen(positive)
    leading = (latest < 0) & (values == 0)
    length = leading.sum(axis=1, keepdims=True)
    longest_later = np.where((latest >= 0) & (values == 0), np.arange(values.shape[1]) - latest, 0).max(
        axis=1, keepdims=True
    )
    return leading & (latest[:, -1:] >= 0) & (length > np.maximum(per_year, 3 * longest_later))


def patchiness(values: Array, per_year: int) -> Array:
    """Series × 1: what to add before the logarithm, in units of the series' mean, because zeros come and go at
    random. On a log scale such a series would be forecast near zero, and its sums far too low. A closed season
    or one long closure gives 0."""
    found = np.zeros((len(values), 1))
    rows = np.flatnonzero(any_in_row(values == 0) & any_in_row(values > 0))
    recent = values[rows, -10 * max(per_year, 2) :]
    zero = np.where(np.isnan(recent), np.nan, recent == 0)
    typical, share = mean(np.where(recent > 0, recent, np.nan))[:, None], mean(zero)

    def flips(lag: int) -> Array:
        """A zero counts by the size of its neighbour: one among tiny values is part of a collapse."""
        size = np.minimum(ratio(2 * (recent + shifted(recent, lag)), typical), 1)
        each = np.abs(zero - shifted(zero, lag)) * size
        # One stray zero makes two flips, and is an outlier.
        return ratio(np.nansum(each, axis=1) - 2, (~np.isnan(each)).sum(axis=1))

    rate = np.fmin(flips(1), flips(per_year))
    # Random zeros flip at 2 × share × (1 − share). Those of lockdowns come in runs, and flip far less.
    rate = np.where(rate > _AS_RANDOM * 2 * share * (1 - share), rate, 0)
    are_few = (typical[:, 0] < _FEW) & ~any_in_row(recent % 1 > 0)
    found[rows, 0] = _OFFSET_PER_FLIP * np.fmax(rate - _STRAY_FLIPS, np.where(are_few, _STRAY_FLIPS, 0))
    return found

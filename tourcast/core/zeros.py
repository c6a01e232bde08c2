"""The two kinds of zeros that a logarithm handles badly."""

import numpy as np

from tourcast.core.arrays import Array, latest_seen, ratio, shifted

_STRAY_FLIPS = 0.04  # of the periods
_OFFSET_PER_FLIP = 30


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
    zero = np.where(np.isnan(values), np.nan, values == 0)[:, -10 * max(per_year, 2) :]
    changes = [np.abs(zero - shifted(zero, lag)) for lag in (1, per_year)]
    # One stray zero makes two flips, and is an outlier.
    flips = np.fmin(*(ratio(np.nansum(each, axis=1) - 2, (~np.isnan(each)).sum(axis=1)) for each in changes))
    return _OFFSET_PER_FLIP * np.fmax(flips - _STRAY_FLIPS, 0)[:, None]

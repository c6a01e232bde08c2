"""Row-wise statistics for series × period arrays with gaps. A row with no values gives NaN, silently."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def ratio(numerator: Array | float, denominator: Array | float, otherwise: float = np.nan) -> Array:
    """Division that gives `otherwise` where the denominator is zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        shares, is_zero = np.asarray(np.divide(numerator, denominator)), np.asarray(denominator == 0)
    return np.where(is_zero, otherwise, shares) if is_zero.any() else shares


def any_in_row(mask: Array) -> Array:
    return np.asarray(mask.any(axis=-1))


def has_values(values: Array) -> Array:
    return any_in_row(~np.isnan(values))


def mean(values: Array, axis: int | tuple[int, ...] = -1) -> Array:
    seen = ~np.isnan(values)
    return ratio((values if seen.all() else np.where(seen, values, 0)).sum(axis), seen.sum(axis))


def quantile(values: Array, share: float | Array) -> Array:
    """Along the last axis. Many times faster than `np.nanquantile`, which loops over rows."""
    if values.shape[-1] == 0:
        return np.full(values.shape[:-1], np.nan)
    ordered = np.sort(values, axis=-1)
    position = share * np.maximum((~np.isnan(values)).sum(-1, keepdims=True) - 1, 0)
    below = np.take_along_axis(ordered, np.floor(position).astype(int), -1)
    above = np.take_along_axis(ordered, np.ceil(position).astype(int), -1)
    return (below + (above - below) * (position % 1))[..., 0]


def median(values: Array) -> Array:
    return quantile(values, 0.5)


def latest_seen(seen: Array) -> Array:
    """For each position of the last axis, the index of the latest True at or before it; -1 if none."""
    return np.maximum.accumulate(np.where(seen, np.arange(seen.shape[-1], dtype=np.int32), -1), axis=-1)


def first_to_last(seen: Array) -> Array:
    """True from the first True of the last axis to its last, with the gaps between them."""
    return np.maximum.accumulate(seen, axis=-1) & np.maximum.accumulate(seen[..., ::-1], axis=-1)[..., ::-1]


def _distances(seen: Array) -> tuple[Array, Array]:
    """For each position of the last axis, how far back and how far ahead the nearest True is, or else past the end."""
    position = np.arange(seen.shape[-1])
    return position - latest_seen(seen), (position - latest_seen(seen[..., ::-1]))[..., ::-1]


def run_lengths(mask: Array) -> Array:
    """For each True of the last axis, the length of the run of them that it is part of."""
    before, after = _distances(~mask)
    return np.where(mask, before + after - 1, 0)


def carry_forward(values: Array) -> Array:
    carried, gaps = values.copy(), np.isnan(values)
    rows = any_in_row(gaps[..., 1:] > gaps[..., :-1])  # most have no gap after a value
    if rows.any():
        carried[rows] = np.take_along_axis(values[rows], np.maximum(latest_seen(~gaps[rows]), 0), -1)
    return carried


def carry_backward(values: Array) -> Array:
    return carry_forward(values[..., ::-1])[..., ::-1]


def carry_both_ways(values: Array) -> Array:
    """Fill each gap with the value before it, and the start with the first value."""
    carried = carry_forward(values)
    if not carried.size:
        return carried
    gaps = np.isnan(carried)
    np.copyto(carried, np.take_along_axis(carried, gaps.argmin(axis=-1, keepdims=True), -1), where=gaps)
    return carried


def bridged(values: Array) -> Array:
    """With a straight line through each gap that has a value on both sides."""
    since, until = _distances(~np.isnan(values))
    before, after = carry_forward(values), carry_backward(values)
    return before + (after - before) * ratio(since, since + until, otherwise=0)


def shifted(values: Array, lag: int) -> Array:
    """The value `lag` periods earlier (later, if negative), with NaN where there is none."""
    result = np.full(values.shape, np.nan, dtype=values.dtype)
    kept = values.shape[-1] - abs(lag)
    if kept > 0 and lag >= 0:
        result[..., lag:] = values[..., :kept]
    elif kept > 0:
        result[..., :kept] = values[..., -lag:]
    return result


def padded(values: Array, before: int = 0, after: int = 0) -> Array:
    """With NaN added at either end of the last axis."""
    result = np.full((*values.shape[:-1], before + values.shape[-1] + after), np.nan, dtype=values.dtype)
    result[..., before : before + values.shape[-1]] = values
    return result


def trailing_mean(values: Array, width: int) -> Array:
    """The mean of the values seen in the last `width` periods, at each period."""
    seen = ~np.isnan(values)
    sums = np.cumsum(np.where(seen, values, 0), axis=-1, dtype=np.float64)
    counts = np.cumsum(seen, axis=-1, dtype=np.int32)
    sums[..., width:] -= sums[..., :-width]
    counts[..., width:] -= counts[..., :-width]
    sums[counts == 0] = np.nan
    return np.divide(sums, counts, out=sums)


def centred_mean(values: Array, season_length: int) -> Array:
    """The mean of the year round each period (a 2×12 or 2×4 moving average); NaN unless all of it was seen."""
    whole = np.full(values.shape, np.nan, dtype=values.dtype)
    if values.shape[1] >= season_length:
        sums = whole[:, season_length - 1 :]
        sums[:] = values[:, : sums.shape[1]]
        for lag in range(1, season_length):
            sums += values[:, lag : lag + sums.shape[1]]
        sums /= season_length
    return (shifted(whole, -(season_length // 2)) + shifted(whole, 1 - season_length // 2)) / 2


def seasonal_swings(logs: Array, season_length: int) -> Array:
    """Each value less the mean of the nearest whole year, or with none, less the series' mean."""
    trend = carry_both_ways(centred_mean(logs, season_length))
    return logs - np.where(np.isnan(trend), mean(logs)[:, None], trend)


def by_cycle(values: Array, season_length: int) -> Array:
    """Series × year × season, where season 0 is that of the first period."""
    return padded(values, after=-values.shape[1] % season_length).reshape(len(values), -1, season_length)


def carry_by_season(values: Array, season_length: int, carry: Callable[[Array], Array] = carry_forward) -> Array:
    """Fill each gap from the same season of other years."""
    seasons = carry(by_cycle(values, season_length).swapaxes(1, 2))
    return seasons.swapaxes(1, 2).reshape(len(values), -1)[:, : values.shape[1]]


def softmax(log_weights: Array, axis: int | tuple[int, ...]) -> Array:
    weights = np.exp(np.maximum(log_weights - log_weights.max(axis=axis, keepdims=True), -30))
    return weights / weights.sum(axis=axis, keepdims=True)


def blocks(count: int, size: int) -> Iterator[slice]:
    """Slices of a fixed size, so that memory is bounded and results do not depend on the machine."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))

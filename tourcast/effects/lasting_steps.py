"""A sudden change of level that has lasted, and that the spec does not declare as a break. A model would take it for
growth, and for a change of season.

A step lifts the change on a year before, and a year later drops it again. Both must show, as far as the data goes.
"""

from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tourcast.core.arrays import Array, any_in_row, mean, median, padded, shifted
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.parallel import in_blocks
from tourcast.effects.base import Removal
from tourcast.effects.outliers import MOVES_NAMED

_SPREADS, _LEAST_STEP = 4.0, 0.25  # times the usual jump between periods, and as a logarithm
_AT_ONCE = 0.6  # of the step, which must come between two periods
_MOST_STEPS = 4
_YEARS_SEARCHED = 8  # older steps bend no season, and are part of how the series grows
_YEARS_NAMED = 2


class LastingSteps:
    def remove(self, past: Panel, horizon: int) -> Removal:
        """The past before a step is put at the level after it. A spell is two steps that cancel."""
        year = past.per_year
        if year == 1 or past.n_periods < 2 * year or past.measure.is_rate:
            return Removal.of(past, horizon)
        steps = in_blocks(partial(_steps, year), past.observed[:, -_YEARS_SEARCHED * year :])
        rows = any_in_row(steps != 0)
        if not rows.any():
            return Removal.of(past, horizon)
        factor = np.ones((past.n_series, past.n_periods + horizon))
        levels = np.pad(steps[rows], ((0, 0), (past.n_periods - steps.shape[1], 0))).cumsum(axis=1)
        factor[rows, : past.n_periods] = np.exp(levels - levels[:, -1:])
        return Removal.of(past, horizon, factor, notices=_notices(past, steps))


def _notices(past: Panel, steps: Array) -> tuple[Notice, ...]:
    """The recent steps that moved the most visitors are named, unless a later one undid them."""
    recent = steps[:, -_YEARS_NAMED * past.per_year :]
    is_lone = np.count_nonzero(recent, axis=1) == 1
    moved = np.abs(np.expm1(-recent.sum(axis=1))) * np.nan_to_num(mean(past.values[:, -past.per_year :])) * is_lone
    named = [row for row in np.argsort(-moved, kind="stable")[:MOVES_NAMED] if moved[row] > 0]
    others = any_in_row(steps != 0)
    others[named] = False
    dated = (
        Notice.of(
            "step_found.dated",
            [past.labels[row]],
            period=past.periods[np.flatnonzero(steps[row])[-1] - steps.shape[1]],
            change=np.expm1(recent[row].sum()),
        )
        for row in named
    )
    return (*dated, *notice_for(past, others, "steps_levelled"))


def _steps(year: int, values: Array) -> Array:
    """Series × period: the change of the logarithm at each step, and zero elsewhere."""
    logs = np.log(np.where(values > 0, values, np.nan))
    steps, rows = np.zeros(values.shape), np.arange(len(values))
    for _ in range(_MOST_STEPS):
        first, size = _likeliest(logs[rows], year)
        rows, first, size = (each[size != 0] for each in (rows, first, size))
        if not rows.size:
            break
        steps[rows, first] += size
        logs[rows] += size[:, None] * (np.arange(values.shape[1]) < first[:, None])
    return steps


def _likeliest(logs: Array, year: int) -> tuple[Array, Array]:
    """For each series, the position and the size of a step. The size is zero if it has none."""
    changes, reach = logs - shifted(logs, year), max(year // 2, 3)
    jumps = np.abs(changes - shifted(changes, 1))
    least = np.fmax(_SPREADS * median(jumps), _LEAST_STEP)
    has_jump = np.fmax(jumps, shifted(jumps, -year)) > _AT_ONCE * least[:, None]
    rows, at = has_jump[:, : logs.shape[1] - reach + 1].nonzero()

    # These arrays start with an axis over the step itself and its echo a year later.
    windows = sliding_window_view(padded(changes, reach, reach + year), 2 * reach, axis=1)
    before, after = np.split(np.array([windows[rows, at], -windows[rows, at + year]]), 2, axis=-1)
    is_seen = np.minimum(*((~np.isnan(side)).sum(axis=-1) for side in (before, after))) >= max(reach // 2, 2)
    old, new = median(before), median(after)
    sizes = np.where(is_seen, new - old, np.nan)
    # Where the echo meets another step it is the larger of the two, so the smaller counts.
    sign, size = np.sign(mean(sizes, axis=0)), np.fmin.reduce(np.abs(sizes), axis=0)
    middle = ((old + new) / 2)[..., None]
    is_clean = ~any_in_row(((after - middle) * sign[:, None] < 0) | ((before - middle) * sign[:, None] > 0))
    is_sudden = (after[..., 0] - before[..., -1]) * sign > _AT_ONCE * np.abs(sizes)
    shows = is_clean & is_sudden & (sizes * sign > least[rows])
    is_step = is_seen.any(axis=0) & (shows | ~is_seen).all(axis=0)

    # What shows only once could be either of two steps a year apart, and the series itself jumps at the true one.
    own_jump = np.nan_to_num((logs - shifted(logs, 1))[rows, at] * sign / np.where(is_step, size, np.nan))
    merit, found = np.zeros((2, *logs.shape))
    merit[rows, at] = is_step * (4 * is_seen.sum(axis=0) + np.clip(own_jump, -1, 1))
    found[rows, at] = np.where(is_step, sign * size, 0)
    first = merit.argmax(axis=1)
    return first, found[np.arange(len(logs)), first]

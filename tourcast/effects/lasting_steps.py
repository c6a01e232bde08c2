"""A sudden change of level that has lasted, and that the spec does not declare as a break. A model would take it for
growth, and for a change of season.

A step shows against each neighbouring year. One year alone cannot tell it from the opposite step in that year.
"""

from functools import partial

import numpy as np

from tourcast.core.arrays import Array, any_in_row, mean, shifted
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.parallel import in_blocks
from tourcast.effects.base import Removal
from tourcast.effects.other_years import AT_ONCE, YEARS_SEARCHED, OtherYears, telling_logs
from tourcast.effects.outliers import MOVES_NAMED

_LEAST_STEP = 0.25  # as a logarithm
_MOST_STEPS = 4
_YEARS_NAMED = 2


class LastingSteps:
    def remove(self, past: Panel, horizon: int) -> Removal:
        """The past before a step is put at the level after it. A spell is two steps that cancel."""
        year = past.per_year
        if year == 1 or past.n_periods < 2 * year or past.measure.is_rate:
            return Removal.of(past, horizon)
        steps = in_blocks(partial(_steps, year), past.observed[:, -YEARS_SEARCHED * year :])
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
    logs = telling_logs(values, year)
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
    years = OtherYears.of(logs, year, _LEAST_STEP)
    rows, at = years.jumps()[:, : logs.shape[1] - years.side + 1].nonzero()

    # These arrays start with an axis over the years compared.
    before, after = years.around(rows, at, years.side, years.side)
    old, new = years.level(before), years.level(after)
    sizes = new - old
    is_seen, sign = ~np.isnan(sizes), np.sign(mean(sizes, axis=0))
    middle = ((old + new) / 2)[..., None]
    is_clean = ~any_in_row(((after - middle) * sign[:, None] < 0) | ((before - middle) * sign[:, None] > 0))
    is_sudden = (after[..., 0] - before[..., -1]) * sign > AT_ONCE * np.abs(sizes)
    shows = is_clean & is_sudden & (sizes * sign > years.clear[rows])
    # Against a year that has a step of its own it is larger, so only those near the smallest count.
    shown = np.where(shows, np.abs(sizes), np.nan)
    size = mean(np.where(shown < np.fmin.reduce(shown, axis=0) + years.clear[rows], shown, np.nan), axis=0)
    own_jump = np.nan_to_num((logs - shifted(logs, 1))[rows, at] * sign / size)
    is_step = np.where(is_seen.sum(axis=0) > 1, shows.sum(axis=0) > 1, own_jump > 0.5)

    merit, found = np.zeros((2, *logs.shape))
    merit[rows, at] = is_step * (4 * shows.sum(axis=0) + np.clip(own_jump, -1, 1))
    found[rows, at] = np.where(is_step, sign * size, 0)
    first = merit.argmax(axis=1)
    return first, found[np.arange(len(logs)), first]

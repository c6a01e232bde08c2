"""The past as it would have been without shocks, breaks and stated events, which is what models are fitted to."""

from dataclasses import dataclass, field, replace

import numpy as np

from tourcast.core.arrays import any_in_row, mean, ratio
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Array, Panel
from tourcast.core.zeros import before_opening
from tourcast.forecasting.breaks import break_factors
from tourcast.forecasting.detection import already_down, detection_notice, find_collapses
from tourcast.forecasting.prediction import ShockEffect
from tourcast.forecasting.recovery import YEARS_FITTED, fit_recovery
from tourcast.forecasting.reference import expected_path
from tourcast.forecasting.setup import Setup
from tourcast.forecasting.shocks import Shock, inside_any
from tourcast.models.base import Model
from tourcast.models.calendar_effects import calendar_effects, calendar_factors

_NEXT_TO_NOTHING = 0.01  # of a series' mean: a ratio to less, as in a closed season, says nothing
_MOST_RATIO = 10


@dataclass
class Usual:
    values: Array
    """Series × past. Inside a shock, the path that the series was on."""
    factor: Array
    """Series × (past + horizon): actual over usual."""
    settled: Array
    """The same, less any shock that ran straight into another: the next one's loss is counted from before both."""
    inside: Array
    """Series × past: where `values` was not observed."""
    doubt: Array
    """Series × horizon: how uncertain the logarithm of `factor` is."""
    shocks: list[ShockEffect] = field(default_factory=list)
    notices: tuple[Notice, ...] = ()


def usual_past(past: Panel, model: Model, horizon: int, setup: Setup, calendar: dict[str, Array]) -> Usual:
    now = past.n_periods
    factor = model.features.stated_effects(past, horizon)
    declared = inside_any(setup.shocks, past)
    levels, notices = break_factors(replace(past, values=past.values / factor[:, :now]), setup.breaks, declared)
    factor[:, :now] *= levels
    usual = Usual(
        past.values / factor[:, :now],
        factor,
        factor.copy(),
        np.zeros_like(declared),
        np.zeros((past.n_series, horizon)),
        notices=notices,
    )
    unopened = before_opening(past.values, past.per_year)
    usual.values[unopened] = np.nan
    message = "A long run of zeros at the start is read as the time before the series opened, and is not fitted."
    usual.notices += notice_for(past, any_in_row(unopened), "leading_zeros", message)
    shocks: list[tuple[int | None, Shock]] = list(enumerate(setup.shocks))
    if setup.detects_for(model) and (found := find_collapses(replace(past, values=usual.values), declared)):
        shocks += [(None, shock) for shock in found]
        usual.notices += (detection_notice(found, past),)
    if not shocks:
        return usual

    shocks.sort(key=lambda item: item[1].from_.first(12))
    windows = [shock.covers(past) for _, shock in shocks]
    # A moving feast would otherwise be read as a swing in the recovery.
    effects = calendar_effects(np.where(np.any(windows, axis=0), np.nan, usual.values), calendar, past.per_year)
    feasts = calendar_factors(effects, calendar, now + horizon)
    for index, (position, shock) in enumerate(shocks):
        later = np.any([np.zeros_like(declared), *windows[index + 1 :]], axis=0)
        if windows[index].any():
            _remove(usual, past, shock, position, windows[index], later, feasts)
    return usual


def _remove(
    usual: Usual,
    past: Panel,
    shock: Shock,
    position: int | None,
    window: Array,
    later: Array,
    feasts: Array,
) -> None:
    """Measure one shock against the path before it, and take it out of `usual`."""
    now, end = past.n_periods, usual.factor.shape[1]
    first, stop = np.flatnonzero(window.any(axis=0))[[0, -1]] + [0, 1]
    rows = any_in_row(window)
    usual.values[rows[:, None] & already_down(usual.values, first, past.per_year)] = np.nan
    measurable = rows & ((~np.isnan(usual.values[:, :first])).sum(axis=1) >= past.per_year)
    _leave_out(usual, past, window & ~measurable[:, None])
    if not measurable.any():
        return
    rows = measurable.nonzero()[0]
    plain = usual.values[rows] / feasts[rows, :now]
    reach = stop + YEARS_FITTED * past.per_year
    before = replace(past.select(rows), values=plain).before(past.start + first)
    path = expected_path(before, reach - first)[:, : end - first]
    seen = slice(first, min(now, reach))
    # Once the window is over, what follows the start of another shock says nothing about this one.
    overtaken = np.maximum.accumulate(later[rows, seen] & ~window[rows, seen], axis=1)
    expected = path[:, : seen.stop - first]
    telling = ~overtaken & (expected > _NEXT_TO_NOTHING * mean(plain)[:, None])
    ratios = np.where(telling, np.minimum(ratio(plain[:, seen], expected), _MOST_RATIO), np.nan)
    current = ~overtaken[:, -1] & (now <= reach)
    fit = fit_recovery(ratios, expected, stop - first, end - first, past.per_year, shock.recovery, current)

    path *= feasts[rows, first:reach]
    without = np.full((past.n_series, path.shape[1]), np.nan)
    cut_short = np.pad(overtaken, ((0, 0), (0, path.shape[1] - overtaken.shape[1])), mode="edge")
    without[rows] = np.where(cut_short, np.nan, path * usual.settled[rows, first:reach])
    ceiling, half_life = np.full((2, past.n_series), np.nan)
    ceiling[rows], half_life[rows] = fit.ceiling, fit.half_life
    usual.shocks.append(
        ShockEffect(position, int(past.start + first), int(past.start + stop - 1), without, ceiling, half_life)
    )

    down = np.zeros((len(rows), now), dtype=bool)
    down[:, seen] = fit.inside & ~overtaken
    usual.factor[rows, first:] *= fit.course
    usual.settled[rows, first:] *= np.where(
        overtaken[:, stop - first :][:, :1].any(axis=1, keepdims=True), 1, fit.course
    )
    usual.values[rows, first:] /= fit.course[:, : now - first]
    usual.values[rows, seen] = np.where(down[:, seen], path[:, : seen.stop - first], usual.values[rows, seen])
    usual.inside[rows] |= down
    doubt = np.where(overtaken[:, -1:], 0, fit.doubt_after(now - 1 - first, end - now))
    usual.doubt[rows] = np.hypot(usual.doubt[rows], doubt)


def _leave_out(usual: Usual, past: Panel, window: Array) -> None:
    """With under a year before a shock there is no path to measure it by. Its periods are left out, if that
    leaves a year to fit."""
    enough = (~np.isnan(usual.values) & ~window).sum(axis=1) >= past.per_year
    struck = (window & ~np.isnan(usual.values)).any(axis=1)
    usual.values[window & enough[:, None]] = np.nan
    usual.notices += notice_for(
        past,
        struck & enough,
        "shock_unmeasured",
        "There is under a year of data before a shock, so its periods are left out and no recovery is assumed.",
    ) + notice_for(
        past,
        struck & ~enough,
        "shock_kept",
        "There is under a year of data outside a shock, so its periods are fitted as they are.",
    )

"""The past as it would have been without its shocks."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from tourcast.core.arrays import Array, any_in_row, mean, ratio
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.timeline import MONTHLY
from tourcast.effects.base import MeasuredShock, Removal, Replaced
from tourcast.effects.calendar import LearnedCalendar
from tourcast.effects.expected import expected_path
from tourcast.effects.shocks.detection import already_down, detection_notice, find_collapses
from tourcast.effects.shocks.recovery import YEARS_FITTED, fit_recovery
from tourcast.effects.shocks.settings import Shock, inside_any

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
    shocks: list[MeasuredShock] = field(default_factory=list)
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Shocks:
    declared: tuple[Shock, ...]
    detect: bool
    calendar: Mapping[str, Array] = field(default_factory=dict)
    spared: Array | None = None
    """The series that are left as they are."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        shocks: list[tuple[int | None, Shock]] = list(enumerate(self.declared))
        notices: tuple[Notice, ...] = ()
        if self.detect and (found := find_collapses(past, inside_any(self.declared, past))):
            shocks += [(None, shock) for shock in found]
            notices = (detection_notice(found, past),)
        if not shocks:
            return Removal.of(past, horizon)
        factor = np.ones((past.n_series, past.n_periods + horizon))
        nowhere = np.zeros(past.values.shape, dtype=bool)
        usual = Usual(past.values.copy(), factor, factor.copy(), nowhere.copy(), np.zeros((past.n_series, horizon)))
        shocks.sort(key=lambda item: item[1].from_.first(MONTHLY))
        spared = nowhere if self.spared is None else self.spared[:, None]
        windows = [shock.covers(past) & ~spared for _, shock in shocks]
        # A moving feast would otherwise be read as a swing in the recovery.
        calm = past.with_values(np.where(np.any(windows, axis=0), np.nan, past.values))
        feasts = LearnedCalendar(self.calendar).remove(calm, horizon).factor
        for index, (position, shock) in enumerate(shocks):
            later = np.any([nowhere, *windows[index + 1 :]], axis=0)
            if windows[index].any():
                _remove(usual, past, shock, position, windows[index], later, feasts)
        replaced = (usual.inside | np.isnan(usual.values)) & ~np.isnan(past.values)
        return Removal(
            past.with_values(usual.values),
            usual.factor,
            usual.inside | (spared & inside_any(self.declared, past)),
            usual.doubt,
            Replaced.where("shock", replaced, usual.values),
            tuple(usual.shocks),
            notices=notices + usual.notices,
        )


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
        MeasuredShock(
            position, int(past.start + first), int(past.start + stop - 1), without, ceiling, half_life, not shock.where
        )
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
    usual.notices += notice_for(past, struck & enough, "shock_unmeasured")
    usual.notices += notice_for(past, struck & ~enough, "shock_kept")

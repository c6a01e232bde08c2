"""Sudden changes of level that the spec does not declare. A model would take them for growth and season."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import mean
from tourcast.core.measure import floored_log
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.timeline import WEEK
from tourcast.effects.base import Removal, Replaced
from tourcast.effects.days.step_search import WEEKS_ROUND, Move, moves_in
from tourcast.effects.outliers import MOVES_NAMED
from tourcast.models.calendar import Calendar
from tourcast.models.days.prior import PRIOR
from tourcast.models.days.process import one_thread
from tourcast.models.days.scope import holidays_tried
from tourcast.models.days.sway import MOST_OF_A_WEEK, Sway
from tourcast.models.days.weeks import Weeks

_DAYS_TO_FOLLOW, _BEYOND_WEATHER = 11, 0.35
"""Most odd weeks pass. A newer step is followed only if several days show it and it is larger than this, as a
logarithm. Otherwise the range allows that it lasts."""
_DAYS_TO_BELIEVE = 120  # until then, the range allows that a step is undone
_DAYS_TO_UNDO = 14  # the half-life of one that is


@dataclass(frozen=True)
class Steps:
    calendar: Calendar

    def remove(self, past: Panel, horizon: int) -> Removal:
        """The past before a step is put at the new level, and a spell off the usual course is left out."""
        now, length = past.n_periods, past.timeline.frequency.days
        with one_thread():
            weeks = Weeks.of(past.values, past.timeline, self.calendar, self.calendar.calendar_columns(past, 0))
            moves = list(moves_in(weeks, now))
        if not moves:
            return Removal.of(past, horizon)
        factor, hidden = np.ones((past.n_series, now + horizon)), np.zeros(past.values.shape, dtype=bool)
        other, steps = np.zeros((past.n_series, horizon)), []
        undone = 1 - 0.5 ** (np.arange(1, horizon + 1) * length / _DAYS_TO_UNDO)
        names = self.calendar.holidays
        sway = Sway.on(past.timeline, names, holidays_tried(names, self.calendar.feasts, past.timeline, PRIOR))
        for move in moves:
            is_new = (now - move.first) * length < _DAYS_TO_BELIEVE
            if not move.lasts:
                hidden[move.row, move.first : move.stop] = True
            elif is_new and not _is_followed(move, past, sway):
                other[move.row] += move.size
            else:
                steps += [move] * (not _borders_a_shock(move, past))
                factor[move.row, :now] *= np.exp(move.course(np.arange(now)) - move.size)
                other[move.row] -= move.size * undone * is_new
        values, is_unsure = np.where(hidden, np.nan, past.values), other.any(axis=1, keepdims=True)
        return Removal.of(
            past.with_values(values),
            horizon,
            factor,
            replaced=Replaced.where("stray", hidden & ~np.isnan(past.values), values),
            notices=_notices(past, steps),
            alternative=np.where(is_unsure, np.exp(other), np.nan) if is_unsure.any() else None,
        )


def _is_followed(step: Move, past: Panel, sway: Sway) -> bool:
    """Days on which a holiday can account for it do not count."""
    is_clear = abs(step.size) > sway.of(floored_log(past.values[step.row, None]))[0, step.first :]
    is_plain = sway.length == 1 and abs(step.size) >= _BEYOND_WEATHER
    return bool(is_clear.sum() * sway.length >= (MOST_OF_A_WEEK if is_plain else _DAYS_TO_FOLLOW))


def _borders_a_shock(move: Move, past: Panel) -> bool:
    """Such a move is the way in or out of the shock, or what it left behind. That is no news, and has no date."""
    if past.estimated is None:
        return False
    reach = WEEKS_ROUND * WEEK // past.timeline.frequency.days
    near = move.row, slice(max(move.first - reach, 0), move.stop + reach)
    return bool((past.estimated[near] & np.isnan(past.values[near])).any())


def _notices(past: Panel, steps: list[Move]) -> tuple[Notice, ...]:
    """Those that moved the most visitors are named."""
    sizes = mean(past.values)
    steps = sorted(steps, key=lambda step: -sizes[step.row] * abs(step.size))
    named = (
        Notice.of(
            "step_found.dated", [past.labels[step.row]], period=past.periods[step.first], change=np.expm1(step.size)
        )
        for step in steps[:MOVES_NAMED]
    )
    others = np.isin(np.arange(past.n_series), [step.row for step in steps[MOVES_NAMED:]])
    return (*named, *notice_for(past, others, "step_found.others"))

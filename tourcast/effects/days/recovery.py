"""The climb out of a long shock, as the model of monthly data sees it in the months of a daily or weekly series."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, carry_backward, carry_forward, latest_seen
from tourcast.core.panel import Panel
from tourcast.effects.base import Effect, remove_all
from tourcast.effects.closures import BeforeOpening, ClosedSeasons
from tourcast.effects.days.first_climb import borne_out, doubt_of_season
from tourcast.effects.days.months import Months
from tourcast.effects.shocks.effect import Shocks
from tourcast.effects.shocks.episodes import Episode
from tourcast.models.calendar import Calendar

_MONTHS_TO_SETTLE = 240
_DEEP = np.log(0.5)  # against its ceiling
_MONTHS_TO_HAND_OVER = 12, 24
"""After a series was last far down. By the second, its days show the season and the growth better than months can."""


@dataclass(frozen=True)
class _KnownShocks(Shocks):
    known: Sequence[Episode] = ()

    def episodes(self, past: Panel) -> list[Episode]:
        return list(self.known)


@dataclass(frozen=True)
class Climb:
    """Arrays are over all series, and the first three are series × past."""

    share: Array
    """Actual over usual."""
    down: Array
    """Where a series was too far down to say anything about ordinary times."""
    unsettled: Array
    """Where its rise was no growth."""
    ceiling: Array
    half_life: Array
    """In the data's periods. NaN for a series that was not struck."""
    doubt: Array
    """Series × horizon: how uncertain the logarithm of the share is."""
    may_stay_down: Array
    waits: Array
    """The series that do not climb before their shock's declared end, since they have not begun to."""
    is_followed: Array
    """The series whose climb is not yet left to the model of days."""

    @classmethod
    def of(cls, months: Months, episodes: Sequence[Episode], horizon: int, calendar: Calendar) -> Self:
        (count, now), known = months.past.values.shape, [months.in_months(episode) for episode in episodes]
        effects: list[Effect] = [BeforeOpening(), ClosedSeasons(hidden=True), _KnownShocks((), False, known=known)]
        made = remove_all(effects, months.panel, _MONTHS_TO_SETTLE)
        logs, window = made.parts.get("recovery", np.zeros(made.factor.shape)), inside(known, months.panel)
        down = window | (made.disturbed & (logs[:, : months.count] - logs[:, -1:] < _DEEP))
        is_stated = np.any([each.series & bool(each.recovery.ceiling or each.recovery.half_life) for each in known], 0)
        since = np.where(is_stated, 0, months.count - 1 - latest_seen(down)[:, -1])
        weight = np.interp(since, _MONTHS_TO_HAND_OVER, (1, 0))[:, None]
        # Until then, a month that is only partly clear of the shock is left out whole.
        deep = np.where(weight == 1, made.disturbed, down & ~window)
        down |= deep
        is_down = deep[:, months.holding] | inside(episodes, months.past)
        course = _by_period(logs, down, is_down, months)
        doubt = months.joined(np.pad(made.doubt, ((0, 0), (months.count, 0))), horizon)[:, now:]
        begun = np.maximum.accumulate(is_down, axis=1)
        has_past = ((months.past.values > 0) & ~begun).sum(axis=1) >= months.past.per_year
        rows = (weight[:, 0] > 0) & ~(has_past | is_stated | is_down[:, -1])
        if rows.any():
            clear = months.past.with_values(np.where(is_down, np.nan, months.past.values)).select(rows)
            gap = ((logs[:, -1:] - course).clip(0) * (begun & ~is_down))[rows]
            shown = borne_out(clear, gap, calendar)
            course[rows] += gap - shown
            doubt[rows] = np.hypot(doubt[rows], doubt_of_season(shown, months.past.per_year, horizon))
        return cls(
            np.exp(course * weight),
            is_down,
            (down if made.usual.estimated is None else made.usual.estimated)[:, months.holding],
            np.exp(logs[:, -1] * weight[:, 0]),
            np.fmax.reduce([np.full(count, np.nan), *(each.half_life for each in made.shocks)]) * months.length,
            doubt * weight,
            np.zeros(count, dtype=bool) if made.alternative is None else made.alternative[:, 0] > 0,
            np.isclose(logs[:, months.count], logs[:, months.count - 1]),
            weight[:, 0] == 1,
        )


def _by_period(logs: Array, down: Array, is_down: Array, months: Months) -> Array:
    """A border can shut or open overnight, so the days beside it follow the clear months on their own side. `down` is
    over months, and `is_down` over the periods of the data."""
    clear = months.joined(np.where(np.pad(down, ((0, 0), (0, _MONTHS_TO_SETTLE))), np.nan, logs), 0)
    course = months.joined(logs, 0)
    for carry in (carry_forward, carry_backward):
        carried = carry(np.where(is_down, np.inf, clear))
        course = np.where(np.isfinite(carried), carried, course)
    return course


def inside(episodes: Sequence[Episode], past: Panel) -> Array:
    """Series × period: True in any of their windows."""
    found = np.zeros(past.values.shape, dtype=bool)
    for episode in episodes:
        found[episode.series, episode.first : episode.stop] = True
    return found

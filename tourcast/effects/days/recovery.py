"""The climb out of a long shock, as the model of monthly data sees it in the months of a daily or weekly series."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, carry_both_ways, latest_seen
from tourcast.core.panel import Panel
from tourcast.effects.base import Effect, remove_all
from tourcast.effects.closures import BeforeOpening, ClosedSeasons
from tourcast.effects.days.months import Months
from tourcast.effects.shocks.effect import Shocks
from tourcast.effects.shocks.episodes import Episode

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
    is_followed: Array
    """The series whose climb is not yet left to the model of days."""

    @classmethod
    def of(cls, months: Months, episodes: Sequence[Episode], horizon: int) -> Self:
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
        logs = logs * weight
        # A border can open overnight, so the months before it say nothing of the days after.
        after = carry_both_ways(np.where(np.pad(down, ((0, 0), (0, _MONTHS_TO_SETTLE))), np.nan, logs))
        is_down = deep[:, months.holding] | inside(episodes, months.past)
        return cls(
            np.exp(np.where(is_down, months.joined(logs, 0), months.joined(after, 0))),
            is_down,
            (down if made.usual.estimated is None else made.usual.estimated)[:, months.holding],
            np.exp(logs[:, -1]),
            np.fmax.reduce([np.full(count, np.nan), *(each.half_life for each in made.shocks)]) * months.length,
            months.joined(np.pad(made.doubt * weight, ((0, 0), (months.count, 0))), horizon)[:, now:],
            np.zeros(count, dtype=bool) if made.alternative is None else made.alternative[:, 0] > 0,
            weight[:, 0] == 1,
        )


def inside(episodes: Sequence[Episode], past: Panel) -> Array:
    """Series × period: True in any of their windows."""
    found = np.zeros(past.values.shape, dtype=bool)
    for episode in episodes:
        found[episode.series, episode.first : episode.stop] = True
    return found

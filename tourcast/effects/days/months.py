"""Days or weeks as months, so that what monthly data knows of shocks can serve them too."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tourcast.core.arrays import Array, ratio
from tourcast.core.panel import Panel
from tourcast.core.timeline import DAYS_IN_YEAR, MONTHLY, months_of
from tourcast.effects.shocks.episodes import Episode

_MONTH = DAYS_IN_YEAR / 12


@dataclass(frozen=True)
class Months:
    """Twelfths of a year, counted back from the end of the data so that the last one is whole."""

    past: Panel

    @property
    def length(self) -> float:
        """In the data's periods."""
        return _MONTH / self.past.timeline.frequency.days

    @property
    def count(self) -> int:
        return max(round(self.past.n_periods / self.length), 1)

    @cached_property
    def holding(self) -> Array:
        """For each period of the past, its month."""
        return self._places(np.arange(self.past.n_periods) + 0.5).astype(int).clip(0)

    @cached_property
    def panel(self) -> Panel:
        """The mean of each month that has at least half of its periods."""
        past, starts = self.past, np.searchsorted(self.holding, np.arange(self.count))
        seen = np.add.reduceat(~np.isnan(past.values), starts, axis=1, dtype=int)
        means = ratio(np.add.reduceat(np.nan_to_num(past.values), starts, axis=1), seen * (2 * seen >= self.length))
        stop = int(months_of(past.stop * past.timeline.frequency.days + int(_MONTH / 2)))
        timeline = replace(past.timeline, frequency=MONTHLY, start=stop - self.count, stop=stop)
        return Panel(means, timeline, past.key_names, past.keys, past.measure)

    def in_months(self, episode: Episode) -> Episode:
        first, stop, hope_ends = self._places(np.array([episode.first, episode.stop, episode.hope_ends]))
        half_life = episode.recovery.half_life and episode.recovery.half_life / self.length
        return replace(
            episode,
            first=max(int(first), 0),
            stop=int(np.ceil(stop)),
            hope_ends=round(hope_ends),
            lasts_on=int(np.ceil(episode.lasts_on / self.length)),
            recovery=episode.recovery.model_copy(update={"half_life": half_life}),
        )

    def in_periods(self, episode: Episode) -> Episode:
        """One that was found in the months."""
        months = np.array([episode.first, episode.stop, episode.hope_ends])
        first, stop, hope_ends = (
            np.round(self.past.n_periods + (months - self.count) * self.length).astype(int).tolist()
        )
        return replace(episode, first=max(first, 0), stop=stop, hope_ends=hope_ends)

    def joined(self, values: Array, horizon: int) -> Array:
        """Series × (past + horizon), on straight lines between the middles of the months of `values`."""
        places = self._places(np.arange(self.past.n_periods + horizon) + 0.5) - 0.5
        before = places.astype(int).clip(0, values.shape[1] - 2)
        return values[:, before] + np.diff(values)[:, before] * (places - before).clip(0, 1)

    def _places(self, positions: Array) -> Array:
        """In months from the start of the first."""
        return self.count + (positions - self.past.n_periods) / self.length

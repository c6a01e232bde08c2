"""A step in `forecast.adjust` that the data has already reached."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.core.window import Window
from tourcast.effects.base import Removal
from tourcast.effects.breaks import measured_change

_NOISE = 0.25  # of the step. Within this of none of it, or all, the data is taken to show none or all.


@dataclass(frozen=True)
class BegunSteps:
    """As much of the step as the data shows is taken out of the past, so that applying it to the forecast does not
    count that twice."""

    steps: tuple[tuple[Window, float], ...]

    def remove(self, past: Panel, horizon: int) -> Removal:
        if not self.steps:
            return Removal.of(past, horizon)
        factor = np.ones((past.n_series, past.n_periods + horizon))
        now, shown = past.n_periods, np.zeros(past.n_series, dtype=bool)
        for window, step in self.steps:
            inside, span = window.covers(past), past.timeline.span(window.from_)
            if step == -1 or not inside[:, -1].any():
                continue
            # A step from before the data is in all of it.
            change = (
                measured_change(past.with_values(past.values / factor[:, :now]), span.start)
                if span.start > 0
                else 1 + step
            )
            share = np.clip((np.log(change) / np.log1p(step) - _NOISE) / (1 - 2 * _NOISE), 0, 1) * inside[:, -1]
            factor[:, :now] *= (1 + step) ** (inside * share[:, None])
            shown |= share > 0
        return Removal.of(past, horizon, factor, notices=notice_for(past, shown, "adjustment_begun"))

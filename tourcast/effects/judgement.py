"""A step in `forecast.adjust` that the data has already reached."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.core.window import Window
from tourcast.effects.base import Removal
from tourcast.effects.breaks import measured_change


@dataclass(frozen=True)
class BegunSteps:
    """Where the data shows the step, it is taken out of the past, so that applying it to the forecast does not count
    it twice. Where the data is nearer to no change, the step is still to come."""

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
            come_true = inside[:, -1] & (np.log(change) / np.log1p(step) > 0.5)
            factor[:, :now][inside & come_true[:, None]] *= 1 + step
            shown |= come_true
        return Removal.of(past, horizon, factor, notices=notice_for(past, shown, "adjustment_begun"))

"""Seasons that a publisher leaves blank because the place is closed."""

import numpy as np

from tourcast.core.arrays import any_in_row, by_cycle, latest_seen
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel

_LEAST_YEARS = 2  # in which the season is blank, after the series started


def with_closed_seasons(panel: Panel) -> tuple[Panel, tuple[Notice, ...]]:
    """A season that never has a figure is zero, for as long as the series goes on."""
    year, seen = panel.timeline.season_length, ~np.isnan(panel.values)
    if panel.measure.is_rate or year == 1 or seen.all():
        return panel, ()
    latest = latest_seen(seen)
    blank = ~seen & (latest >= 0) & (np.arange(panel.n_periods) - latest < year)
    blanks, figures = (np.nansum(by_cycle(1.0 * each, year), axis=1) for each in (blank, seen))
    closed = blank & ((figures == 0) & (blanks >= _LEAST_YEARS))[:, np.arange(panel.n_periods) % year]
    return panel.with_values(np.where(closed, 0, panel.values)), notice_for(
        panel, any_in_row(closed), "season_never_seen"
    )

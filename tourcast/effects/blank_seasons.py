"""Seasons that a publisher leaves blank because the place is closed."""

import numpy as np

from tourcast.core.arrays import any_in_row, by_cycle, latest_seen, run_lengths
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel

_YEARS_BLANK = 2  # running, for a season that never had a figure; one more for a season that once had


def with_closed_seasons(panel: Panel, partly_known: tuple[int, ...] = ()) -> tuple[Panel, tuple[Notice, ...]]:
    """A season that is blank year after year is zero, for as long as the series goes on."""
    year, seen = panel.timeline.season_length, ~np.isnan(panel.values)
    if panel.measure.is_rate or year == 1 or seen.all() or panel.timeline.counts_days:  # those are read so
        return panel, ()
    latest, position = latest_seen(seen), np.arange(panel.n_periods)
    blank = ~seen & (latest >= 0) & (run_lengths(~seen) < year) & ~np.isin(panel.timeline.ordinals, partly_known)
    blanks, figures = (by_cycle(1.0 * each, year).swapaxes(1, 2) > 0 for each in (blank, seen))
    blanks &= np.arange(blanks.shape[-1]) > latest_seen(figures)[..., -1:]
    was_open, count = any_in_row(figures), blanks.sum(axis=-1)
    # Two summers with a blank winter between them are enough, if that winter is all that is blank.
    between = (
        ~was_open & ((~was_open).sum(axis=1, keepdims=True) > 1) & ((~was_open).sum(axis=1, keepdims=True) < year - 1)
    )
    between &= (seen.sum(axis=1) >= 2 * was_open.sum(axis=1) - 1)[:, None]
    closed = blanks & ((count >= _YEARS_BLANK + was_open) | between)[..., None]
    closed = closed.swapaxes(1, 2).reshape(panel.n_series, -1)[:, position]
    notices = notice_for(panel, any_in_row(closed), "season_never_seen")
    return panel.with_values(np.where(closed, 0, panel.values)), notices

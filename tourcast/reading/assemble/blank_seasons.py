"""Seasons that a publisher leaves blank because the place is closed."""

from dataclasses import replace

import numpy as np

from tourcast.core.arrays import Array, any_in_row, by_cycle, first_to_last, latest_seen, run_lengths
from tourcast.core.dataset import Dataset
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel

_YEARS_BLANK = 2  # running, for a season that never had a figure; one more for a season that once had
_GOES_ON = 0.5  # the chance that a figure is withheld if the one before it was, or that of a year before
_BY_CHANCE = 0.01  # blanks that are less likely than this to be withheld figures are a closure


def with_closed_seasons(panel: Panel, partly_known: tuple[int, ...] = ()) -> tuple[Panel, tuple[Notice, ...]]:
    """A season that is blank year after year is zero, for as long as the series goes on."""
    year, seen = panel.timeline.season_length, ~np.isnan(panel.values)
    if panel.measure.is_rate or year == 1 or seen.all() or panel.timeline.counts_days:  # those are read so
        return panel, ()
    closed = _left_blank(seen, year, np.isin(panel.timeline.ordinals, partly_known))
    notices = notice_for(panel, any_in_row(closed), "season_never_seen")
    return panel.with_values(np.where(closed, 0, panel.values)), notices


def closed_in_sums(dataset: Dataset, value: str, per_sum: int) -> Array:
    """Series × period: the closures, ahead of a sum over series or over `per_sum` periods. Left blank, they would
    blank the sum. The dataset spans whole years."""
    year, seen = dataset.timeline.season_length, ~np.isnan(dataset.arrays[value])
    closed, stop = np.zeros_like(seen), np.flatnonzero(seen.any(0)).max(initial=0) + 1
    if year == 1:
        return closed
    closed[:, :stop] = _left_blank(seen[:, :stop], year, np.zeros(stop, dtype=bool))
    # The first and the last sum also take in the closed months before the first figure, and after the file's last.
    season = np.arange(seen.shape[1]) % year
    shut, was_open = (any_in_row(by_cycle(1.0 * each, year).swapaxes(1, 2) > 0)[:, season] for each in (closed, seen))
    outside = ((latest_seen(seen) < 0) & ~was_open) | (np.arange(seen.shape[1]) >= stop)
    in_a_sum = seen.reshape(len(seen), -1, per_sum).any(-1).repeat(per_sum, axis=1)
    # One month of each year may be a sample of it, which says nothing of the other months.
    sampled = (was_open[:, :year].sum(1, keepdims=True) == 1) & (per_sum > 1)
    return np.asarray((closed | (shut & outside & in_a_sum)) & ~sampled)


def zero_where_closed(dataset: Dataset, closed: Array) -> Dataset:
    """Only what is counted. A closed place has no rate."""
    counts = {name: array for name, array in dataset.arrays.items() if not dataset.measures[name].is_rate}
    zeroed = {name: np.where(closed & np.isnan(array), 0, array) for name, array in counts.items()}
    return replace(dataset, arrays={**dataset.arrays, **zeroed})


def has_two_summers(figures: Array) -> Array:
    """Series × 1: whether the open part of the year has come round twice, so that one winter between is enough to
    show a closed season. `figures` is series × season × year."""
    year, open_seasons = figures.shape[1], any_in_row(figures).sum(axis=1)
    is_seasonal = (open_seasons > 1) & (open_seasons < year - 1)
    return np.asarray(is_seasonal & (figures.sum(axis=(1, 2)) >= 2 * open_seasons - 1))[:, None]


def _left_blank(seen: Array, year: int, known_gaps: Array) -> Array:
    blank = ~seen & (latest_seen(seen) >= 0) & (run_lengths(~seen) < year) & ~known_gaps
    blanks, figures = (by_cycle(1.0 * each, year).swapaxes(1, 2) > 0 for each in (blank, seen))
    blanks &= np.arange(blanks.shape[-1]) > latest_seen(figures)[..., -1:]
    was_open, count = any_in_row(figures), blanks.sum(axis=-1)
    shut = (count > 0) & ((count >= _YEARS_BLANK + was_open) | (~was_open & has_two_summers(figures)))
    closed = (blanks & shut[..., None]).swapaxes(1, 2).reshape(len(seen), -1)[:, : seen.shape[1]]
    if not closed.any():
        return closed
    in_season = run_lengths(np.tile(shut, 3))[:, year : 2 * year] * count  # a winter runs over the end of the year
    withheld = _chance_withheld(blank & ~closed, seen, in_season) >= _BY_CHANCE
    return np.asarray(closed & ~withheld[:, np.arange(seen.shape[1]) % year])


def _chance_withheld(others: Array, seen: Array, in_season: Array) -> Array:
    """Series × season: the chance of so many blanks in one part of the year, going by the `others` that no closure
    explains. Those show that a blank can be an unreliable or secret figure, and such figures cluster."""
    span = first_to_last(seen)
    gaps = others & span
    years = np.maximum(span.sum(axis=1), 1) / in_season.shape[1]
    count = (gaps[:, 1:] & ~gaps[:, :-1]).sum(axis=1)
    # One gap is no habit. A habit is the publisher's, so the other series' gaps count too.
    a_year = np.maximum((count - 1) / years, (count.sum() - 1) / years.sum())
    return np.asarray(a_year[:, None] * _GOES_ON ** (in_season - 1.0))

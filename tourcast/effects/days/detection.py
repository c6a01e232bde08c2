"""The pandemic in days and weeks. It is presumed, and the data says how long it lasted and whom it struck."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tourcast.core.arrays import Array, any_in_row, by_cycle, has_values, mean, median, padded, ratio, trailing_mean
from tourcast.core.panel import Panel
from tourcast.core.timeline import WEEK, WEEKLY
from tourcast.effects.days.months import Months
from tourcast.effects.shocks.episodes import Episode, pandemic_span

_STRUCK, _LOW = 0.4, 0.7  # of the same weeks in a calm year
_WEEKS_SMOOTHED = 4
_LATEST_WEEKS = 13
_OFF_SEASON = 0.05  # of a calm year's mean, below which a week tells nothing


def pandemic_in(months: Months, declared: Sequence[Episode], in_months: Sequence[Episode]) -> list[Episode]:
    """Weeks are quick to show a fall and can date it. Months also tell a shallow fall, and a climb that began before
    the data. `in_months` is all that was found in those."""
    stop = pandemic_span(months.panel.timeline).stop
    found = _in_weeks(months.past, declared) + [months.in_periods(each) for each in in_months if each.hope_ends == stop]
    return [replace(found[0], series=found[0].series | found[-1].series)] if found else []


def _in_weeks(past: Panel, declared: Sequence[Episode]) -> list[Episode]:
    """Leaves aside the series for which a declared shock covers the depth of it."""
    span, week, year = pandemic_span(past.timeline), WEEK // past.timeline.frequency.days, WEEKLY.season_length
    if span.start >= past.n_periods or span.stop <= 0:
        return []
    first, stop = (each // week for each in (max(span.start, 0), min(span.stop, past.n_periods)))
    weeks = mean(by_cycle(past.values[:, : past.n_periods // week * week], week))
    if stop - first < 2:
        return []
    smooth = np.where(np.isnan(weeks), np.nan, trailing_mean(weeks, _WEEKS_SMOOTHED))
    # The year before it, and the first year after it or else the latest, each by the week of the year.
    ends = (first, min(stop + year, weeks.shape[1]))
    before, after = (
        padded(smooth, before=year)[:, end : end + year][:, (np.arange(first, stop) - end) % year] for end in ends
    )
    # A week that has no later year to be held against may still be far below the latest ones.
    latest = mean(weeks[:, -_LATEST_WEEKS:])[:, None] * _LOW * _STRUCK
    usual = np.fmax(
        np.fmax(before, after), np.where(np.arange(first, stop) + year >= weeks.shape[1], latest, 0) * (first < year)
    )
    # One with no year before may still be far below the few calm weeks. It takes more to prove that than to date it.
    surely, share = (
        _share(smooth[:, first:stop], np.fmax(usual, np.where(np.isnan(before), least[:, None], 0)))
        for least in _from_calm_weeks(weeks, first)
    )
    struck = (surely < _STRUCK).sum(axis=1) >= min(2 * _WEEKS_SMOOTHED, max((stop - first) // 8, 1))
    free = np.ones(past.n_series, dtype=bool)
    if not struck.any():
        return []
    low = np.flatnonzero(median(share[struck].T) < _LOW)
    if not low.size:
        return []
    deepest = (first + np.nanargmin(median(share[struck].T))) * week
    for episode in (each for each in declared if each.first <= deepest < each.stop):
        free &= ~episode.series
    series = free if 3 * (struck & free).sum() >= (free & has_values(share)).sum() else struck & free
    start, end = max((first + low[0] - _WEEKS_SMOOTHED // 2) * week, span.start, 0), (first + low[-1] + 1) * week
    end = past.n_periods if past.n_periods - end < week else end
    return [Episode(series, int(start), int(end), span.stop)] if any_in_row(struck & free) else []


def _share(weeks: Array, usual: Array) -> Array:
    return ratio(weeks, np.where(usual > _OFF_SEASON * mean(usual)[:, None], usual, np.nan))


def _from_calm_weeks(weeks: Array, first: int) -> tuple[Array, Array]:
    """For each series, the least that an unseen time of year would surely have brought, and probably. The weeks before
    the pandemic may have been its high season: a year later they are back if so, and far down if it was struck."""
    year = WEEKLY.season_length
    calm = weeks[:, max(first - year, 0) : first]
    later = padded(weeks, after=year)[:, max(first, year) : first + year]
    kept = ratio(mean(later + 0 * calm), mean(calm + 0 * later))
    least = np.where(kept >= _LOW, 0, _LOW * mean(calm))
    return least * np.where(np.isnan(kept), _STRUCK, 1), least

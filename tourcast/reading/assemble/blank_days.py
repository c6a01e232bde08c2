"""Days and weeks that have no figure because the place was shut."""

import numpy as np

from tourcast.core.arrays import Array, latest_seen, run_lengths
from tourcast.core.timeline import DAILY, WEEK, Timeline, dates_of

_SHORTEST_SEASON, _LONGEST_SEASON = 28, 330  # days
_WEEKS_BLANK, _YEARS_BLANK = 8, 3
_BY_CHANCE = 1e-7


def left_blank(values: Array, timeline: Timeline) -> Array:
    """Series × period: the blanks that a publisher leaves because the place is shut, on one weekday, on one date or
    for a season, year after year."""
    seen, now = ~np.isnan(values), len(timeline)
    started, days = latest_seen(seen) >= 0, run_lengths(~seen) * timeline.frequency.days
    blank = ~seen & started & (days < _LONGEST_SEASON)
    before = timeline.year_before
    in_season = np.pad(blank & (days >= _SHORTEST_SEASON), ((0, 0), (0, 1)))
    recurs = in_season & in_season[:, before]
    recurs[:, before] |= recurs.copy()
    recurs[:, :now] |= _between_two_seasons(in_season[:, :now], seen, timeline)
    # One day that recurs speaks for its whole run of blanks.
    closed = np.zeros_like(blank)
    for way in (1, -1):
        closed[:, ::way] |= latest_seen(recurs[:, :now][:, ::way]) > latest_seen(~blank[:, ::way])
    if timeline.frequency == DAILY:
        brief = blank & (days < _SHORTEST_SEASON)
        for codes, least in ((timeline.ordinals % WEEK, _WEEKS_BLANK), (dates_of(timeline.ordinals), _YEARS_BLANK)):
            each = (codes[:, None] == np.arange(codes.max() + 1)).astype(np.float32)
            times = (brief @ each) * (seen @ each == 0)
            times[times < least] = 0
            # Where other days go missing too, a date may be blank a few years running by chance.
            others = (brief & ~closed & (times[:, codes] == 0)).sum(axis=1) / started.sum(axis=1)
            closed |= ((times > 0) & (others[:, None] ** times < _BY_CHANCE))[:, codes] & brief
        closed |= _week_after_week(brief & ~closed, started)
    return closed & blank


def _between_two_seasons(blank: Array, seen: Array, timeline: Timeline) -> Array:
    """One winter is enough if the file holds just the whole summers on either side, which no outage would fit."""
    days, place = timeline.frequency.days, timeline.seasons
    length = blank.sum(axis=1) * days
    fits = (length >= 2 * _SHORTEST_SEASON) & (seen.sum(axis=1) * days >= 2 * (365 - length - _SHORTEST_SEASON))
    for row in np.flatnonzero(fits):
        fits[row] = np.isin(place[blank[row]], place[seen[row]]).sum() * days <= 2 * WEEK
    return np.asarray(blank & fits[:, None])


def _week_after_week(brief: Array, started: Array) -> Array:
    """Weekdays that are blank for a time, as in the low season or since the opening hours changed."""
    weeks = np.zeros(brief.shape, dtype=int)
    for weekday in range(WEEK):
        weeks[:, weekday::WEEK] = run_lengths(brief[:, weekday::WEEK])
    lasting = weeks >= _WEEKS_BLANK
    others = (brief & ~lasting).sum(axis=1) / started.sum(axis=1)
    return np.asarray(lasting & (others[:, None] ** weeks < _BY_CHANCE))

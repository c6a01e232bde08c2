"""The climb of a series whose data starts in a shock. With no calm year to show the season, a few monthly sums can take
a busy summer or a feast for a part of the climb. Its weeks, with their holidays, are the better judge."""

from dataclasses import replace

import numpy as np

from tourcast.core.arrays import Array, carry_backward, padded, softmax
from tourcast.core.panel import Panel
from tourcast.models.calendar import Calendar
from tourcast.models.days.process import one_thread
from tourcast.models.days.weeks import Account, Weeks

_SIZES, _SPEEDS = (0.25, 0.5, 0.75, 1), (1, 2, 4)  # as multiples of what the months found
_ACCOUNT = Account(1, 1, 2)
_EVIDENCE = 0.5  # the account is only roughly true, so its likelihood is tempered
_DOUBT = 0.5  # of the climb since a year before


def borne_out(past: Panel, gap: Array, calendar: Calendar) -> Array:
    """`gap` is series × past: how far the months put the logarithm below where it will settle. Smaller and quicker
    climbs are weighed against that one, by how ordinary a season each leaves."""
    widest = np.where(np.isnan(past.values), 0, gap).max(axis=1, keepdims=True)
    left = (gap / np.maximum(widest, 1e-9)).clip(0, 1)
    shapes, found = [gap * left ** (speed - 1) for speed in _SPEEDS], gap.copy()
    with one_thread():
        weeks = Weeks.of(past.values, past.timeline, calendar, calendar.calendar_columns(past, 0))
        in_weeks = [replace(weeks, logs=shape[:, weeks.ends(past.n_periods)] + 0 * weeks.logs) for shape in shapes]
        for rows, known in weeks.groups():
            fit, *climbs = (each.whitened(rows, known, _ACCOUNT) for each in (weeks, *in_weeks))
            misfits = [fit.misfit(fit.surprises + size * climb.surprises) for climb in climbs for size in _SIZES]
            chances = softmax(-_EVIDENCE / 2 * np.array(misfits), axis=0).reshape(len(_SPEEDS), len(_SIZES), -1)
            found[rows] = np.einsum("pzs,z,pst->st", chances, _SIZES, [shape[rows] for shape in shapes])
    return found


def doubt_of_season(gap: Array, year: int, horizon: int) -> Array:
    """Series × horizon. A period's season was seen a year before, and is only as sure as the climb since then."""
    latest = padded(gap, before=max(year - gap.shape[1], 0))[:, -year:]
    since = np.nan_to_num(carry_backward(np.where(latest > 0, latest, np.nan))) - gap[:, -1:]
    return _DOUBT * np.abs(since[:, np.arange(horizon) % year])

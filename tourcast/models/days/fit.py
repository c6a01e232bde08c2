"""From a past of days or weeks to its forecast and its replays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from tourcast.core.arrays import Array, blocks, has_values, mean
from tourcast.core.forecast import Future
from tourcast.core.measure import from_log, to_log
from tourcast.core.timeline import DAYS_IN_YEAR, Timeline
from tourcast.core.zeros import patchiness
from tourcast.models.days.covariance import Covariance
from tourcast.models.days.groups import groups_of
from tourcast.models.days.prior import Prior
from tourcast.models.days.process import Conditioned, extrapolated, factorised
from tourcast.models.days.scope import first_fitted, holidays_tried
from tourcast.models.days.sway import Sway

_BLOCK, _STRETCH = 28, 56  # days
_SERIES_AT_ONCE = 250


@dataclass(frozen=True)
class Fit:
    points: Array
    """Series × horizon."""
    replays: Array
    """Origin × series × step. NaN for a period that is not in the fit."""
    events: dict[str, Array]
    """Each one's effect on each series, as a share."""
    stand_ins: Array
    """Series × past: NaN, but for a stray value."""


def fit(
    values: Array,
    timeline: Timeline,
    future: Future,
    names: tuple[str, ...],
    feasts: tuple[str, ...],
    prior: Prior,
    growth: Array,
) -> Fit:
    """`values` is series × past, on a scale with no upper bound. `future.calendar` holds the events to learn, and
    `growth` the yearly change of each series' logarithm that is known to last."""
    first, length = first_fitted(values, timeline), timeline.frequency.days
    values, now = values[:, first:], len(timeline) - first
    timeline = timeline.between(timeline.start + first, timeline.stop + future.horizon)
    holidays = holidays_tried(names, feasts, timeline, prior)
    covariance = Covariance.of(timeline, now, names, holidays, prior)
    sway = Sway.on(timeline.between(timeline.start, timeline.start + now), names, holidays)
    events = {name: column[:, first:] for name, column in future.calendar.items()}

    # Where zeros come and go at random the scale is nearly straight, and nothing is a stray value.
    patchy = patchiness(values, timeline.season_length)
    floor = (prior.floor + patchy) * mean(values)[:, None] + 1e-300
    logs = to_log(values, floor)
    centre = mean(logs)[:, None]
    logs = (logs - centre).astype(np.float32)
    caps = np.where(patchy.T > 0, np.inf, [[variant.cap] for variant in prior.variants])

    years = np.arange(len(timeline)) * length / DAYS_IN_YEAR
    slopes = growth / (1 + prior.floor)

    points = np.full((len(values), future.horizon), np.nan)
    replays = np.full((len(future.replay_from), len(values), future.replay_horizon), np.nan, dtype=np.float32)
    stand_ins = np.full((len(values), first + now), np.nan, dtype=np.float32)
    effects = {name: np.full(len(values), np.nan) for name in events}
    for group in _groups(logs, events, _STRETCH // length):
        known = np.flatnonzero(has_values(logs[group].T))
        own = {name: prior.event * column[group[0]].astype(np.float32) for name, column in events.items()}
        own = {name: column for name, column in own.items() if column[known].any()}
        among, ahead = covariance.split(prior.variants, known, list(own.values()))
        factors = factorised(among)
        # The process lets a slope fade. It is linear, so this is what it would lose of a slope of one.
        line = (years - years[known].mean()).astype(np.float32)
        lost = line[now:, None] - extrapolated(factors, ahead[:, : future.horizon], line[known, None])
        for rows in (group[block] for block in blocks(len(group), _SERIES_AT_ONCE)):
            sways = _when_asked(sway, logs[rows], known)
            process = Conditioned.on(factors, logs[np.ix_(rows, known)].T, caps[:, rows], _BLOCK // length, sways)
            made = process.forecast(ahead, lost * slopes[rows])
            points[rows] = made[:, : future.horizon]
            stand_ins[np.ix_(rows, first + known)] = from_log(process.stand_ins() + centre[rows], floor[rows])
            for at, name in enumerate(own, future.horizon):
                effects[name][rows] = made[:, at]
            for replay, origin in zip(replays, np.array(future.replay_from, dtype=int) - first, strict=True):
                start, stop = np.searchsorted(known, [origin, origin + future.replay_horizon])
                if start > 0:
                    replay[np.ix_(rows, known[start:stop] - origin)] = process.replay(start, stop - start)
    # A series that had not begun would be replayed at its own later mean.
    replays[np.array(future.replay_from, dtype=int)[:, None] - first <= np.isnan(logs).argmin(axis=1)] = np.nan
    return Fit(
        from_log(points + centre, floor),
        from_log(replays + centre.astype(np.float32), floor.astype(np.float32)),
        {name: np.expm1(effect) * (1 + prior.floor) for name, effect in effects.items()},
        stand_ins,
    )


def _when_asked(sway: Sway, logs: Array, known: Array) -> Callable[[int], Array]:
    """Few series ever look like having a new level."""
    return cache(lambda series: sway.of(logs[series, None])[0, known])


def _groups(logs: Array, events: dict[str, Array], stretch: int) -> Iterator[Array]:
    """An event is only for the series that it concerns."""
    present = np.flatnonzero(has_values(logs))
    concerned = [
        np.unique(np.packbits(each[present] > 0, axis=1), axis=0, return_inverse=True)[1].ravel()
        for each in events.values()
    ]
    kinds = np.unique(np.array([0 * present, *concerned]), axis=1, return_inverse=True)[1].ravel()
    for rows in (present[kinds == kind] for kind in np.unique(kinds)):
        yield from (rows[group] for group in groups_of(~np.isnan(logs[rows]), stretch))

"""The shocks that a spec does not declare: the pandemic, which is presumed, and other collapses, which are found."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np

from tourcast.core.arrays import Array, has_values, mean, median, ratio, shifted, trailing_mean
from tourcast.core.notices import Notice
from tourcast.core.panel import Key, Panel
from tourcast.core.parallel import in_blocks
from tourcast.core.zeros import patchiness
from tourcast.effects.days.detection import pandemic_in
from tourcast.effects.days.months import Months
from tourcast.effects.shocks.episodes import Episode, floored_logs, pandemic_span, rises, smoothed
from tourcast.effects.shocks.settings import Shock

_STRUCK = 0.75  # of the year before, or of the years after, below which the pandemic struck a series
_UNUSUAL_IN_PANDEMIC, _UNUSUAL = 2.5, 8  # times the series' median yearly change
_COLLAPSED_ALONE, _COLLAPSED_TOGETHER = 0.3, 0.6  # of the same season in both earlier years
_FEWEST_TOGETHER = 5
_BACK = 0.75  # of where a series settles
_YEARS_FOLLOWED = 3
MOST_REPORTED = 6


def episodes_of(past: Panel, shocks: Sequence[Shock], detect: bool) -> list[Episode]:
    """The declared ones that the data reaches, and those that are found, in order of time."""
    declared = [Episode.of(shock, past, position) for position, shock in enumerate(shocks)]
    declared = [episode for episode in declared if episode.first < episode.stop]
    return sorted([*declared, *(find_episodes(past, declared) if detect else ())], key=lambda each: each.first)


def find_episodes(panel: Panel, declared: Sequence[Episode] = ()) -> list[Episode]:
    """In order of time, leaving aside the series and periods that the `declared` episodes reach."""
    if panel.timeline.counts_days:
        months = Months(panel)
        in_months = find_episodes(months.panel, [months.in_months(each) for each in declared])
        return pandemic_in(months, declared, in_months)
    usable = patchiness(panel.values, panel.per_year)[:, 0] == 0
    logs = in_blocks(lambda block: floored_logs(block, panel.per_year)[0], panel.values)
    usual = in_blocks(lambda block: median(np.abs(block - shifted(block, panel.per_year))), logs)
    pandemic = _pandemic(panel, logs, usual, usable, declared)
    return sorted([*pandemic, *_collapses(panel, usual, usable, [*declared, *pandemic])], key=lambda each: each.first)


def _pandemic(panel: Panel, logs: Array, usual: Array, usable: Array, declared: Sequence[Episode]) -> list[Episode]:
    year, span = panel.per_year, pandemic_span(panel.timeline)
    first, stop = max(span.start, 0), min(span.stop, panel.n_periods)
    if span.start >= panel.n_periods or span.stop <= 0:
        return []
    open_to_it = has_values(logs[:, first:stop])
    for episode in declared:
        if episode.first < stop and episode.hope_ends >= span.stop:
            open_to_it &= ~episode.series
    presumed = Episode(open_to_it, first, first, span.stop)
    depth = presumed.depth(logs, year)
    # With data from before it, a fall shows that it struck. Without, only the rise out of it can.
    fall = smoothed(presumed.shortfall(logs, year)[:, : min(stop - first, 2 * year)], year).max(axis=1)
    had_fall = (fall > -np.log(_STRUCK)) & (fall > np.minimum(_UNUSUAL_IN_PANDEMIC * usual, np.log(2)))
    has_past = (~np.isnan(logs[:, max(first - 2 * year, 0) : first])).sum(axis=1) >= year
    struck = open_to_it & usable & np.where(has_past, had_fall, _climbed(logs, span, year))
    if not struck.any():
        return []
    deep = np.flatnonzero(median(np.where(np.isnan(logs), np.nan, depth)[struck, :stop].T) > -np.log(_STRUCK))
    if not deep.size:
        deep = np.array([first])
    series = open_to_it if struck.sum() >= (open_to_it & usable).sum() / 3 else struck
    return [replace(presumed, series=series, first=min(deep[0], first + year // 6), stop=deep[-1] + 1)]


def _climbed(logs: Array, pandemic: slice, year: int) -> Array:
    """Whether a series rose out of the pandemic by more than it grows anyway, and than its noise can explain."""
    changes, since = rises(logs, year), max(pandemic.stop, 0) + year
    steepest = np.fmax.reduce(changes[:, max(pandemic.start, 0) : since], axis=1)
    growth = np.fmax(mean(changes[:, since:]), 0)
    noise = np.nan_to_num(median(np.abs(np.diff(logs - shifted(logs, year), axis=1)))) * (year > 1)
    return steepest - growth > -np.log(_STRUCK) + 2 * noise


def _collapses(panel: Panel, usual: Array, usable: Array, known: Sequence[Episode]) -> list[Episode]:
    year, values = panel.per_year, panel.values
    together, alone = in_blocks(partial(_falls, year), values, usual)
    free = np.repeat(usable[:, None], panel.n_periods, axis=1)
    for episode in known:
        free[episode.series, max(episode.first - year // 4, 0) : max(episode.hope_ends, episode.stop + 1)] = False
    needed = np.maximum((~np.isnan(values)).sum(axis=0) / 2, _FEWEST_TOGETHER)
    found = []
    for first in np.flatnonzero(((together & free).sum(axis=0) >= needed) | (alone & free).any(axis=0)).tolist():
        whole = (together[:, first] & free[:, first]).sum() >= needed[first]
        series = np.ones(panel.n_series, dtype=bool) if whole else alone[:, first] & free[:, first]
        if series.any():
            stop = _end(values[series], first, year)
            # A series that falls alone has most often closed or changed for good, until it shows a return.
            found.append(Episode(series, first, stop, first + _YEARS_FOLLOWED * year if whole else first))
            free[series, first : max(stop, found[-1].hope_ends) + year] = False
    return found


def _falls(year: int, values: Array, usual: Array) -> tuple[Array, Array]:
    """Series × period: the falls that are a collapse if most series share them, and those that are one alone."""
    # Against the lower of two years, so that the end of a boom is no collapse.
    before = np.fmin(shifted(values, year), shifted(values, 2 * year))
    share = ratio(values, np.where(before > 0.1 * shifted(trailing_mean(values, year), year), before, np.nan))
    # It takes two periods running, since one may be a stray value or a moving feast.
    running = np.maximum(share, ratio(shifted(values, -1), before) if year == 1 else shifted(share, -1))
    together = (share if year == 1 else running) < _COLLAPSED_TOGETHER
    return together, running < np.minimum(_COLLAPSED_ALONE, np.exp(-_UNUSUAL * usual))[:, None]


def _end(values: Array, first: int, year: int) -> int:
    """The position at which the series were back near where they settled."""
    after = values[:, first : first + _YEARS_FOLLOWED * year]
    usual = values[:, first - year : first][:, np.arange(after.shape[1]) % year]
    course = median(ratio(after, usual).T)
    low = np.flatnonzero(course < _BACK * np.fmin(mean(course[-max(year // 4, 1) :]), 1))
    return first + int(low.max(initial=0)) + 1


def as_spec_lines(episodes: Sequence[Episode], panel: Panel) -> str:
    """The `shocks` section that declares them, but for those too scattered to write in a few lines."""
    selections = [(episode, _selections(panel, episode.series)) for episode in episodes]
    windows = [(episode, where) for episode, own in selections if len(own) <= MOST_REPORTED for where in own]
    if not windows:
        return ""
    names = collapse_names([panel.periods[episode.first] for episode, _ in windows])
    lines = ["shocks:"]
    for name, (episode, where) in zip(names, windows, strict=True):
        selection = f", where: {json.dumps(where, ensure_ascii=False)}" if where else ""
        settings = ", ".join(f"{key}: {value}" for key, value in _declaration(episode, episodes, panel).items())
        lines.append(f"  {name}: {{{settings}{selection}}}")
    return "\n".join(lines)


def _declaration(episode: Episode, episodes: Sequence[Episode], panel: Panel) -> dict[str, str]:
    """The settings under which it is forecast as it is now. The end of the data is not the end of a shock. Nor may a
    declared end change whether a series that is still down is expected back."""
    now, year = panel.n_periods, panel.per_year
    start, end = {"from": str(panel.periods[episode.first])}, {"to": str(panel.periods[episode.stop - 1])}
    is_hoped = episode.hope_ends >= now
    would_be_hoped = Episode.of(Shock.model_validate(start | end), panel).hope_ends >= now
    is_latest = not any(other.first > episode.first and (other.series & episode.series).any() for other in episodes)
    if is_latest and is_hoped != would_be_hoped:
        shortfall = episode.shortfall(floored_logs(panel.values[episode.series], year)[0], year)
        share = float(np.exp(-median(mean(shortfall[:, -max(year // 4, 1) :]))))
        if share < _BACK and is_hoped:
            return start
        if share < _BACK and episode.hope_ends == episode.first:  # it fell alone
            return start | {"recovery": f"{{ceiling: {max(share, 0.001):.1%}}}"}
    return start | end if episode.stop < now else start


def _selections(panel: Panel, series: Array) -> list[dict[str, list[str]]]:
    """A `where` picks every combination of its values, so scattered series of crossed keys take several."""
    if (series | ~has_values(panel.values)).all():
        return [{}]

    def where(keys: list[Key]) -> dict[str, list[str]]:
        chosen = ({key[at] for key in keys} for at in range(len(panel.key_names)))
        return {name: sorted(labels) for name, labels in zip(panel.key_names, chosen, strict=True)}

    keys = [panel.keys[row] for row in np.flatnonzero(series)]
    if (panel.matching(where(keys)) == series).all():
        return [where(keys)]
    return [where(list(group)) for _, group in groupby(sorted(keys), lambda key: key[:-1])]


def collapse_names(first_periods: list[str]) -> list[str]:
    names = [f"collapse_{period.replace('-', '_').lower()}" for period in first_periods]
    return [name + (f"_part_{n + 1}" if (n := names[:i].count(name)) else "") for i, name in enumerate(names)]


def detection_notice(episodes: Sequence[Episode], panel: Panel, entry: str = "shock_detected") -> Notice:
    struck = np.any([episode.series for episode in episodes], axis=0)
    spans = (f"{panel.periods[episode.first]} – {panel.periods[episode.stop - 1]}" for episode in episodes)
    return Notice.of(
        entry,
        () if struck.all() else (panel.labels[row] for row in np.flatnonzero(struck)),
        as_spec_lines(episodes, panel),
        spans=list(dict.fromkeys(spans)),
    )

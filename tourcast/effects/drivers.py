"""Telling a driver that collapsed with demand, such as spending, from one that did not, such as an exchange rate."""

from collections.abc import Sequence

import numpy as np

from tourcast.core.arrays import Array, carry_forward, padded, ratio, shifted
from tourcast.core.measure import floored_log
from tourcast.core.panel import Panel
from tourcast.effects.shocks.episodes import Episode
from tourcast.effects.shocks.settings import Shock, inside_any

_LEAST_CORRELATION = 0.8
_LEAST_ELASTICITY = 0.5


def fell_with_demand(past: Panel, name: str, shocks: tuple[Shock, ...]) -> Array:
    """For each series: whether, into and out of the shocks, the driver's changes on a year before followed its own."""
    return _followed(past, name, inside_any(shocks, past)) if shocks else np.zeros(past.n_series, dtype=bool)


def within_the_fall(part: Array, past: Panel, name: str, episodes: Sequence[Episode]) -> Array:
    """A driver that collapsed with demand explains no more than demand lost: when seats fall to nothing and a few
    visitors still come, there is no boom in disguise. `part` is the logarithm of its effect, over past and horizon."""
    part, year = part.copy(), past.per_year
    demand = padded(np.log(np.where(past.values > 0, past.values, np.nan)), after=part.shape[1] - past.n_periods)
    for episode in episodes:
        inside = np.zeros(past.values.shape, dtype=bool)
        inside[episode.series, episode.first : episode.stop] = True
        explained, lost = (
            np.maximum(episode.shortfall(each, year)[:, : episode.reach(year) - episode.first], 0)
            for each in (part, demand)
        )
        too_much = carry_forward(np.maximum(1 - ratio(lost, explained, otherwise=1), 0)) * explained
        rows = _followed(past, name, inside)
        part[rows, episode.first : episode.reach(year)] += np.nan_to_num(too_much[rows])
    return part


def _followed(past: Panel, name: str, inside: Array) -> Array:
    driver, year = past.drivers[name], past.per_year
    if (driver < 0).any():
        return np.zeros(past.n_series, dtype=bool)
    logs = np.array([floored_log(values) for values in (past.values, driver)])
    changes = logs - shifted(logs, year)
    demand, own = np.where((inside | (shifted(1.0 * inside, year) > 0)) & ~np.isnan(changes).any(axis=0), changes, 0)
    shared, of_demand, of_driver = (np.sum(a * b, axis=1) for a, b in ((demand, own), (demand, demand), (own, own)))
    return (shared > _LEAST_CORRELATION * np.sqrt(of_demand * of_driver)) & (shared > _LEAST_ELASTICITY * of_demand)

"""Telling a driver that collapsed with demand, such as spending, from one that did not, such as an exchange rate."""

import numpy as np

from tourcast.core.arrays import Array, shifted
from tourcast.core.measure import floored_log
from tourcast.core.panel import Panel
from tourcast.effects.shocks.settings import Shock, inside_any

_LEAST_CORRELATION = 0.8
_LEAST_ELASTICITY = 0.5


def fell_with_demand(past: Panel, name: str, shocks: tuple[Shock, ...]) -> Array:
    """For each series: whether, into and out of the shocks, the driver's changes on a year before followed its own."""
    driver, year = past.drivers[name], past.per_year
    if not shocks or (driver < 0).any():
        return np.zeros(past.n_series, dtype=bool)
    inside = inside_any(shocks, past)
    logs = np.array([floored_log(values) for values in (past.values, driver)])
    changes = logs - shifted(logs, year)
    demand, own = np.where((inside | (shifted(1.0 * inside, year) > 0)) & ~np.isnan(changes).any(axis=0), changes, 0)
    shared, of_demand, of_driver = (np.sum(a * b, axis=1) for a, b in ((demand, own), (demand, demand), (own, own)))
    return (shared > _LEAST_CORRELATION * np.sqrt(of_demand * of_driver)) & (shared > _LEAST_ELASTICITY * of_demand)

"""One linear model for all series (Montero-Manso and Hyndman, 2021)."""

from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tourcast.core.arrays import Array, padded
from tourcast.models.auto.base import Batched
from tourcast.models.auto.prepared import Prepared

_LAG_YEARS = 4
_GROWTH_YEARS = 12
_MOST_ROWS = 12_000  # more adds no accuracy, and this bounds time and memory on any panel
_RIDGE = {1: 30, 4: 300, 12: 300}
_MEMORY_YEARS = 8
_TYPICAL_ROUGHNESS = 0.15
_PRIOR_GROWTH = 0.8
_PRIOR_SEASON_FADING = 0.6


class Pooled(Batched):
    """One robust regression over all series, from four years of logarithms relative to the recent level to
    each step ahead. It is shrunk toward a plain rule, so it also works on few or short series."""

    kind: Literal["pooled"] = "pooled"

    def logs_ahead(self, data: Prepared) -> Array:
        table = _Table(data)
        weights = _fit(table, data)
        everyone = np.arange(len(data.logs))
        inputs = (table.rows(everyone, np.full_like(everyone, origin)) for origin in data.origins)
        return np.stack([rows @ own + level for (rows, level), own in zip(inputs, weights, strict=True)])


class _Table:
    """Builds the rows that are asked for, never the whole design matrix."""

    def __init__(self, data: Prepared) -> None:
        self.data, self.width = data, _LAG_YEARS * data.year + 1
        lead_in = np.tile(data.logs[:, : data.year], _LAG_YEARS + 1)[:, -self.width :]
        self.windows = sliding_window_view(np.hstack([lead_in, data.logs]), self.width, axis=1)
        self.history = np.cumsum(data.seen, axis=1, dtype=np.int32)

    def rows(self, series: Array, origin: Array) -> tuple[Array, Array]:
        """The inputs, and the recent level that they are relative to."""
        year, window = self.data.year, self.windows[series, origin]
        level = window[:, -year:].mean(axis=1, keepdims=True)
        volatility = self.data.volatility[series, origin - 1, None]
        years = np.clip((self.history[series, origin - 1] - 1) // year, 0, _GROWTH_YEARS)
        growth = (window[:, -1] - self.data.logs[series, origin - 1 - years * year]) / (years + 1)
        # A series without any movement gets no intercept.
        intercept = np.minimum(2 * volatility, 0.1) / (1 + self.data.floor[series])
        plain = [window - level, np.clip(growth[:, None], -volatility, volatility), intercept]
        inputs = np.hstack(plain, dtype=np.float32)
        # Every input comes again times the series' roughness, since rough and smooth series want other weights.
        roughness = np.abs(np.diff(window[:, year:] - window[:, :-year], axis=1)).mean(axis=1, keepdims=True)
        return np.hstack([inputs, inputs * (0.7 * np.tanh(np.log(roughness / _TYPICAL_ROUGHNESS + 0.07)))]), level


def _fit(table: _Table, data: Prepared) -> Array:
    """Origin × input × step. Each origin's weights rest only on the outcomes that were known by then."""
    year, horizon = data.year, data.horizon
    cells = np.flatnonzero((data.seen & (table.history >= max(2 * year, 3)))[:, :-1])
    # Drawn at random, since even strides could always hit the same season.
    kept = np.sort(np.random.default_rng(0).choice(len(cells), min(len(cells), _MOST_ROWS), replace=False))
    series, last = np.divmod(cells[kept], data.seen.shape[1] - 1)
    order = np.argsort(last, kind="stable")
    series, origin = series[order], last[order] + 1
    rows, level = table.rows(series, origin)
    outcomes = sliding_window_view(padded(np.where(data.seen, data.logs, np.nan), after=horizon), horizon, axis=1)
    prior = _prior(year, table.width, horizon)
    weights = np.repeat(prior[None], len(data.origins), axis=0)
    misses = outcomes[series, origin] - level - rows @ prior
    volatility = data.volatility[series, origin - 1] + 0.01
    fading = 0.5 ** (1 / (_MEMORY_YEARS * year))
    for steps in np.arange(horizon).reshape(-1, year):
        miss = misses[:, steps]
        # Weighing a row by one over its miss turns the squared loss into an absolute one.
        weight = np.nan_to_num(1 / volatility / np.maximum(np.abs(miss).mean(axis=1), volatility))
        miss = np.nan_to_num(miss)
        # The sums grow from one origin to the next, so all the fits together cost as much as one.
        gram, moments = np.zeros((len(prior), len(prior))), np.zeros((len(prior), year))
        first, before = 0, 0
        for index, now in enumerate(data.origins):
            new = slice(first, np.searchsorted(origin + steps[-1], now))
            weighted = rows[new] * (weight[new] * fading ** (now - origin[new])).astype(np.float32)[:, None]
            gram = gram * fading ** (now - before) + weighted.T @ rows[new]
            moments = moments * fading ** (now - before) + weighted.T @ miss[new]
            weights[index][:, steps] += np.linalg.solve(gram + _RIDGE[year] * np.eye(len(prior)), moments)
            first, before = new.stop, now
    return weights


def _prior(year: int, width: int, horizon: int) -> Array:
    """The plain rule: the recent level, the recent years' season, and most of the long-run growth."""
    prior, steps = np.zeros((2 * (width + 2), horizon), dtype=np.float32), np.arange(horizon)
    shares = _PRIOR_SEASON_FADING ** np.arange(_LAG_YEARS)
    for back, share in enumerate(shares / shares.sum()):
        start = width - year * (back + 1)
        prior[start + steps % year, steps] += share
        prior[start : start + year] -= share / year
    prior[width] = _PRIOR_GROWTH * (steps + (year + 1) / 2) / year
    return prior

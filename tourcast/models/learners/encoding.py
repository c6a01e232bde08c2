"""From a panel to a table. Every scale and every fill is learned from the training cells alone."""

from collections.abc import Sequence

import numpy as np

from tourcast.core.arrays import (
    Array,
    carry_both_ways,
    carry_by_season,
    mean,
    median,
    padded,
    ratio,
    shifted,
    trailing_mean,
)
from tourcast.core.forecast import Future
from tourcast.core.panel import Panel
from tourcast.models.features import YEAR, Features
from tourcast.models.learners.table import FeatureTable

MOST_TIMES_LEVEL = 10.0
"""A value further above its level, as at a reopening, would swamp a fit that all series share."""
_MOSTLY = 0.9
_YEARS_UNDAMPED = 2
_GROWTH_KEPT = 0.7  # from one year to the next, after those

Cells = tuple[Array, Array]
"""Rows and columns of the panel."""


class Encoder:
    """Makes the one table that the learners with these `features` share.

    Without `sample`, every value of `panel` is for training and time is kept in order. With it, only those
    cells are; and since "recent" would then take in test values, a series' level is its training mean.
    """

    def __init__(self, features: Sequence[Features], panel: Panel, future: Future, sample: Cells | None = None) -> None:
        self.panel, self.scale, self.in_time = panel, features[0].scale, sample is None
        self.names = tuple(dict.fromkeys(name for own in features for name in own.columns(panel)))
        self.lags = {name: lag for own in features for name, lag in own.lags_used(panel).items()}
        self._drivers = {name: column for own in features for name, column in own.driver_columns(panel).items()}
        cells = _observed_by_period(panel) if sample is None else sample
        self._trained = np.zeros((panel.n_series, panel.n_periods + future.horizon), dtype=bool)
        self._trained[cells] = True
        self._values = padded(panel.values, after=future.horizon)
        self._earlier = self._bridged(self._values)
        """What lags and levels are taken from."""
        self._unit = np.array(self._divisor(self._values, relative=True))
        self._drivers_grow = False
        self._grids = {name: self._grid(name, future) for name in self.names if name not in self.lags}
        self._fill = np.full(len(self.names), np.nan)
        unfilled = self.rows(cells)
        usable = self._usable(unfilled, drop=features[0].missing == "drop")
        self._fill = np.nan_to_num((median if features[0].missing == "median" else mean)(unfilled.x[usable].T))
        self.training = self.rows(cells).take(usable)

    def rows(self, cells: Cells) -> FeatureTable:
        series, position = cells
        x = np.empty((series.size, len(self.names)))
        for column, name in enumerate(self.names):
            if name in self.lags:
                back = position - self.lags[name]
                earlier = np.where(back < 0, np.nan, self._earlier[series, np.maximum(back, 0)])
                x[:, column] = self._scaled(earlier, self._unit[cells])
            else:
                x[:, column] = self._grids[name][cells]
        return FeatureTable(
            x=np.where(np.isnan(x), self._fill, x),
            y=self._scaled(self._values[cells], self._unit[cells]),
            names=self.names,
            categorical=np.array([name not in (*self._drivers, *self.lags) for name in self.names], dtype=bool),
            series=series,
            ordinal=self.panel.start + position,
            unit=self._unit[cells],
            in_time=self.in_time,
            panel=self.panel,
        )

    @property
    def stride(self) -> int:
        """How many periods can be forecast before their rows depend on those forecasts."""
        return 1 if self.scale == "level" else min(self.lags.values(), default=self._values.shape[1])

    def record(self, cells: Cells, forecasts: Array) -> None:
        """Take forecasts as values, for the lags and the level of later rows."""
        self._earlier[cells] = forecasts
        following = cells[1].max() + 1
        if self.scale == "level" and following < self._values.shape[1]:
            self._unit[:, following] = mean(self._earlier[:, max(following - self._width, 0) : following])

    def damping(self) -> Array | float:
        """Series × horizon, once all is recorded: a factor that lets growth fade. Relative to level, one good
        year's growth would otherwise compound for ever. Growth that follows a driver is left to that driver."""
        if self.scale != "level" or self._drivers_grow:
            return 1.0
        level = self._unit[:, self.panel.n_periods :]
        growth = np.nan_to_num(np.log(np.where(level > 0, ratio(level, shifted(level, 1), otherwise=1), 1)))
        years = np.arange(1, level.shape[1] + 1) / self.panel.per_year
        return np.exp(np.cumsum(growth * (_GROWTH_KEPT ** np.maximum(years - _YEARS_UNDAMPED, 0) - 1), axis=1))

    @property
    def _width(self) -> int:
        return max(self.panel.per_year, 2)

    def _bridged(self, values: Array) -> Array:
        """Under `level`, a gap takes the latest value of its own season. The mean of a year that lacks its
        summer is no level."""
        if self.scale != "level" or self.panel.per_year == 1:
            return values
        return carry_by_season(values, self.panel.timeline.season_length)

    def _scaled(self, values: Array, divisor: Array) -> Array:
        scaled = ratio(values, divisor)
        return np.minimum(scaled, MOST_TIMES_LEVEL) if self.scale == "level" else scaled

    def _grid(self, name: str, future: Future) -> Array:
        """One column, as series × (past + horizon). Scaled years count from the first; keys are coded in order."""
        panel = self.panel
        if name in self._drivers:
            driver, lag = self._drivers[name]
            values = np.hstack([panel.drivers[driver], future.drivers[driver]])
            seen = values[self._trained & ~np.isnan(values)]
            # A flag or a temperature has no level to be a multiple of.
            relative = bool((seen >= 0).all() and (seen > 0).sum() >= _MOSTLY * seen.size)
            self._drivers_grow |= relative
            divisor, values = self._divisor(values, relative), shifted(values, lag) if lag else values
            return self._scaled(values, divisor) if relative else values / divisor
        if name in panel.key_names:
            labels = [key[panel.key_names.index(name)] for key in panel.keys]
            column = np.unique(labels, return_inverse=True)[1][:, None]
        elif name in future.calendar:
            column = future.calendar[name]
        else:
            timeline = panel.timeline.extended(self._trained.shape[1] - panel.n_periods)
            year, season = np.array([timeline.year_of(ordinal) for ordinal in timeline.ordinals]), timeline.seasons
            column = year - year[0] * (self.scale != "none") if name == YEAR else season + 1
        return np.broadcast_to(column, self._trained.shape)

    def _divisor(self, values: Array, relative: bool) -> Array:
        seen = np.where(self._trained, np.abs(values), np.nan)
        if self.scale != "level" or not relative:
            peak = 1.0 if self.scale == "none" else np.nanmax(seen, initial=0) or 1.0
            return np.broadcast_to(peak, values.shape)
        if self.in_time:
            return _recent_level(self._bridged(values), self._width, self.panel.n_periods)
        own = mean(seen)[:, None]
        return np.broadcast_to(np.where(np.isnan(own), mean(seen.ravel()), own), values.shape)

    def _usable(self, rows: FeatureTable, drop: bool) -> Array:
        usable = ~np.isnan(rows.y)
        if drop:
            return usable & ~np.isnan(rows.x).any(axis=1)
        # A lag from before the series began is no gap to fill: such rows go, if most rows can stay.
        began = self.panel.start + (~np.isnan(self.panel.values)).argmax(axis=1)
        whole = usable & (rows.ordinal - max(self.lags.values(), default=0) >= began[rows.series])
        whole &= rows.ordinal - max((lag for _, lag in self._drivers.values()), default=0) >= self.panel.start
        return whole if 2 * whole.sum() >= usable.sum() else usable


def training_table(features: Sequence[Features], panel: Panel) -> FeatureTable:
    """All of a panel, as a forecast from its end is trained on it."""
    return Encoder(features, panel, nothing_ahead(features, panel)).training


def nothing_ahead(features: Sequence[Features], panel: Panel) -> Future:
    calendar = {name: days for own in features for name, days in own.calendar_columns(panel, 0).items()}
    return Future(0, {name: values[:, :0] for name, values in panel.drivers.items()}, calendar)


def _observed_by_period(panel: Panel) -> Cells:
    position, series = (~np.isnan(panel.values.T)).nonzero()
    return series, position


def _recent_level(values: Array, width: int, n_past: int) -> Array:
    """The mean of the `width` periods before each. A series' first periods all take the mean of themselves."""
    started = np.cumsum(np.cumsum(~np.isnan(values), axis=1) > 0, axis=1)
    opening = (started <= width) & (np.arange(values.shape[1]) < n_past)
    first = mean(np.where(opening, values, np.nan))[:, None]
    return carry_both_ways(np.where(opening, first, shifted(trailing_mean(values, width), 1)))

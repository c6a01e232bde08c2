"""Forecasters that fit one series at a time and take drivers and holidays as regressors."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from tourcast.core.arrays import Array, any_in_row, blocks, carry_both_ways, has_values, shifted
from tourcast.core.forecast import Forecast, Future
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.parallel import apart
from tourcast.models.base import Model
from tourcast.models.features import Features
from tourcast.models.learners.base import long_wait
from tourcast.models.learners.fitting import one_quiet_thread

_LEAST_VALUES = 4
_SERIES_PER_BLOCK = 4


class SeriesFit(NamedTuple):
    path: Array
    """Fitted values, then forecasts."""
    coefficients: Array | None = None
    converged: bool = True


class SeriesRegression(Model):
    feature_fields = ("events", "holidays", "use", "driver_lags")
    labour = "series"
    seconds_each: ClassVar[float]
    """A rough cost of one short series."""

    def path(self, values: Array, regressors: Array, season_length: int, seed: int) -> SeriesFit | None:
        """Over the rows of `regressors` (period × column, standardised). `values` start with a number, may have
        gaps, and peak at 1. None if this series cannot be fitted, and the pipeline then falls back."""
        raise NotImplementedError

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        now, length = past.n_periods, past.n_periods + future.horizon
        named = regressors_of(self.features, past, future)
        columns = list(named.values())
        # The first periods have no earlier values of a driver to be fitted on.
        unlagged = np.arange(now) < max((lag for _, lag in self.features.driver_columns(past).values()), default=0)
        values, stacked = (
            np.where(unlagged, np.nan, past.values),
            np.reshape(columns, (len(columns), past.n_series, length)),
        )
        fits = apart(
            partial(self._fit_block, season_length=past.timeline.season_length, seed=seed),
            ((values[rows], stacked[:, rows]) for rows in blocks(past.n_series, _SERIES_PER_BLOCK)),
        )
        paths, slopes, unsettled = map(np.concatenate, zip(*fits, strict=True))
        found = {name: own for name, own in zip(named, slopes.T, strict=True) if has_values(own)}
        gappy = np.zeros(past.n_series, dtype=bool)
        for column in columns:
            gappy |= any_in_row(np.isnan(column) & ~np.isnan(paths))
        return Forecast(
            paths[:, now:],
            fitted=paths[:, :now],
            details={"coefficients": found} if found else {},
            notices=notice_for(past, gappy, "driver_filled.regression") + notice_for(past, unsettled, "not_converged"),
        )

    def _fit_block(self, block: tuple[Array, Array], season_length: int, seed: int) -> tuple[Array, Array, Array]:
        """From some series and their regressors: their paths, their slopes, and which of them did not converge."""
        series, columns = block
        paths, slopes = np.full(columns.shape[1:], np.nan), np.full((len(series), len(columns)), np.nan)
        unsettled = np.zeros(len(series), dtype=bool)
        with one_quiet_thread("scipy.linalg"):
            for row, values in enumerate(series):
                seen = np.flatnonzero(~np.isnan(values))
                if seen.size < _LEAST_VALUES:
                    continue
                first, peak = seen[0], values[seen].max()
                if peak == values[seen].min():
                    paths[row, first:] = peak
                    continue
                regressors, spreads = _standardised(columns[:, row, first:], seen - first)
                if fit := self.path(values[first:] / peak, regressors, season_length, seed):
                    paths[row, first:], unsettled[row] = peak * fit.path, not fit.converged
                    if fit.coefficients is not None:
                        slopes[row, spreads > 0] = peak * fit.coefficients / spreads[spreads > 0]
        return paths, slopes, unsettled

    def drivers_used(self, panel: Panel) -> tuple[str, ...]:
        return self.features.drivers_used(panel)

    def cautions(self, panel: Panel) -> Iterator[Notice]:
        return long_wait("series", self.seconds(panel) * (1 + self.refits), panel.n_series)

    def fits(self, panel: Panel) -> int:
        return panel.n_series

    def seconds(self, panel: Panel) -> float:
        return self.seconds_each * panel.n_series * max(panel.n_periods / 60, 1)

    @property
    def refits(self) -> int:
        return 1


def regressors_of(features: Features, past: Panel, future: Future) -> dict[str, Array]:
    """Series × (past + horizon), by name: the drivers, their lags, and the holidays and events."""
    whole = {name: np.hstack([past.drivers[name], future.drivers[name]]) for name in features.drivers_used(past)}
    columns = features.driver_columns(past).items()
    drivers = {name: shifted(whole[driver], lag) if lag else whole[driver] for name, (driver, lag) in columns}
    return drivers | {name: future.calendar[name] for name in features.dated}


def _standardised(columns: Array, seen: Array) -> tuple[Array, Array]:
    """Period × column, by the mean and spread at the `seen` periods. A column that is constant there teaches
    nothing, and is left out. With it, every column's spread."""
    filled = carry_both_ways(columns.astype(float))
    spreads = np.where(np.ptp(filled[:, seen], axis=1) > 0, filled[:, seen].std(axis=1), 0)
    filled = filled[spreads > 0].T
    return (filled - filled[seen].mean(axis=0)) / spreads[spreads > 0], spreads

"""Regression with seasonal ARIMA errors, by statsmodels."""

import warnings
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array
from tourcast.models.external.regression import SeriesRegression

Order = Annotated[tuple[Annotated[int, Field(ge=0, le=3)], ...], Field(min_length=3, max_length=3)]


class Arimax(SeriesRegression):
    """A regression on the drivers and holidays, whose errors follow a seasonal ARIMA process."""

    kind: Literal["arimax"] = "arimax"
    order: Order = Field((1, 1, 1), description="`[p, d, q]`: autoregressive terms, differences, moving averages.")
    seasonal_order: Order | None = Field(
        None,
        description="`[P, D, Q]`, a year apart. By default `[0, 1, 1]` with three years of data, `[0, 1, 0]` with "
        "two, and none with fewer.",
    )

    seconds_each = 0.08

    def path(self, values: Array, regressors: Array, season_length: int, seed: int) -> tuple[Array, Array | None]:
        from statsmodels.tsa.statespace.sarimax import SARIMAX

        now, count = len(values), np.count_nonzero(~np.isnan(values))
        seasonal = self.seasonal_order or (0, int(count >= 2 * season_length), int(count >= 3 * season_length))
        if season_length == 1:
            seasonal = (0, 0, 0)
        lost = self.order[1] + seasonal[1] * season_length
        path = np.full(len(regressors), np.nan)
        if count - lost <= sum(self.order[::2]) + sum(seasonal[::2]) + regressors.shape[1] + 1:
            return path, None
        known, ahead = (regressors[:now], regressors[now:]) if regressors.size else (None, None)
        # Importing statsmodels turns its own warnings back on.
        with warnings.catch_warnings(action="ignore"):
            try:
                fit = SARIMAX(
                    values,
                    known,
                    order=self.order,
                    seasonal_order=(*seasonal, season_length if any(seasonal) else 0),
                    trend=None if lost else "c",
                ).fit(disp=False, cov_type="none")
            except (ValueError, IndexError):
                return path, None  # its starting values need longer runs without gaps
            path[lost:] = fit.predict(start=lost, end=len(path) - 1, exog=ahead)
        return path, fit.params[fit.model.k_trend :][: regressors.shape[1]]

"""Regression with seasonal ARIMA errors."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array
from tourcast.models.external.arima_errors import Orders, fit_arima_errors
from tourcast.models.external.regression import SeriesFit, SeriesRegression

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

    seconds_each = 0.004

    def path(self, values: Array, regressors: Array, season_length: int, seed: int) -> SeriesFit | None:
        count = np.count_nonzero(~np.isnan(values))
        seasonal = self.seasonal_order or (0, int(count >= 2 * season_length), int(count >= 3 * season_length))
        if season_length == 1:
            seasonal = (0, 0, 0)
        lost = self.order[1] + seasonal[1] * season_length
        if count - lost <= sum(self.order[::2]) + sum(seasonal[::2]) + regressors.shape[1] + 1:
            return None
        columns = regressors if lost else np.column_stack([regressors, np.ones(len(regressors))])
        try:
            path, coefficients, converged = fit_arima_errors(
                values, columns, Orders(self.order, seasonal, season_length)
            )
        except np.linalg.LinAlgError:
            return None
        return SeriesFit(path, coefficients[: regressors.shape[1]], converged)

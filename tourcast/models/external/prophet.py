"""Prophet (Taylor and Letham, 2018)."""

from typing import Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array
from tourcast.models.external.regression import SeriesFit, SeriesRegression
from tourcast.models.external.stan import most_probable

_VALUES_FOR_EACH_WAVE = 8
# The library's defaults, and its codes for the trend.
_CHANGEPOINTS, _CHANGEPOINT_RANGE, _REGRESSOR_PRIOR_SCALE = 25, 0.8, 10.0
_TRENDS = {"linear": 0, "flat": 2}


class Prophet(SeriesRegression):
    """Prophet: a trend with changes of slope, a yearly season, and any drivers and holidays as regressors."""

    kind: Literal["prophet"] = "prophet"
    growth: Literal["linear", "flat"] = Field("linear", description="The shape of the trend.")
    seasonality_mode: Literal["additive", "multiplicative"] = Field(
        "additive", description="Whether the season is added to the trend or scales it."
    )
    changepoint_prior_scale: float = Field(0.05, ge=1e-4, le=100, description="How freely the trend bends.")
    seasonality_prior_scale: float = Field(10, ge=1e-4, le=100, description="How strong the season may be.")
    fourier_order: int | None = Field(
        None,
        ge=0,
        le=6,
        description="The waves that make the season. By default none up to two years of data, as in Prophet, and "
        f"then one for every {_VALUES_FOR_EACH_WAVE} values.",
    )

    seconds_each = 0.015

    def path(self, values: Array, regressors: Array, season_length: int, seed: int) -> SeriesFit | None:
        # Time counts periods. Real dates are unevenly spaced, which the season's waves would fit.
        seen, periods = np.flatnonzero(~np.isnan(values)), np.arange(len(regressors))
        time, y = periods / seen[-1], values[seen]
        angles = 2 * np.pi / season_length * np.outer(periods, np.arange(self._waves(seen.size, season_length)) + 1)
        columns = np.hstack([np.sin(angles), np.cos(angles), regressors])
        scales = [self.seasonality_prior_scale] * 2 * angles.shape[1] + [_REGRESSOR_PRIOR_SCALE] * regressors.shape[1]
        if not scales:  # the model needs a column
            columns, scales = np.zeros((len(time), 1)), [1.0]
        early = int(_CHANGEPOINT_RANGE * seen.size)
        changes = time[seen[np.linspace(0, early - 1, min(_CHANGEPOINTS + 1, early)).round().astype(int)[1:]]]
        multiplies, is_flat = self.seasonality_mode == "multiplicative", self.growth == "flat"
        data = {
            "T": seen.size,
            "t": time[seen],
            "y": y,
            "cap": [0] * seen.size,
            "trend_indicator": _TRENDS[self.growth],
        }
        data |= {"S": changes.size, "t_change": changes, "tau": self.changepoint_prior_scale}
        data |= {"K": len(scales), "X": columns[seen], "sigmas": scales}
        data |= {"s_a": [int(not multiplies)] * len(scales), "s_m": [int(multiplies)] * len(scales)}
        start = {"k": 0 if is_flat else y[-1] - y[0], "m": y.mean() if is_flat else y[0], "sigma_obs": 1}
        fit = most_probable(data, start | {"delta": 0 * changes, "beta": np.zeros(len(scales))}, seed)
        if fit is None:
            return None
        rise = fit["k"] * time + np.maximum(time[:, None] - changes, 0) @ fit["delta"]
        trend, rest = fit["m"] + (not is_flat) * rise, columns @ fit["beta"]
        return SeriesFit(trend * (1 + rest) if multiplies else trend + rest)

    def _waves(self, count: int, season_length: int) -> int:
        by_default = count // _VALUES_FOR_EACH_WAVE if count > 2 * season_length else 0
        return min(by_default if self.fourier_order is None else self.fourier_order, season_length // 2)

"""Prophet (Taylor and Letham, 2018)."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from tourcast.core.arrays import Array
from tourcast.models.external.regression import SeriesRegression

_VALUES_FOR_EACH_WAVE = 8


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

    seconds_each = 0.12

    def path(self, values: Array, regressors: Array, season_length: int, seed: int) -> tuple[Array, None]:
        # Each period is passed as one day. Real dates are unevenly spaced, which the season's waves would fit.
        frame = pd.DataFrame(regressors).add_prefix("x")
        frame["ds"] = pd.date_range("2000-01-01", periods=len(frame))
        with _silenced("prophet", "prophet.models", "prophet.plot", "cmdstanpy"), tempfile.TemporaryDirectory() as out:
            import prophet

            model = prophet.Prophet(
                growth=self.growth,
                seasonality_mode=self.seasonality_mode,
                changepoint_prior_scale=self.changepoint_prior_scale,
                seasonality_prior_scale=self.seasonality_prior_scale,
                yearly_seasonality=False,
                weekly_seasonality=False,
                daily_seasonality=False,
                uncertainty_samples=0,
            )
            if waves := self._waves(int(np.isfinite(values).sum()), season_length):
                model.add_seasonality("season", period=season_length, fourier_order=waves)
            for name in frame.columns.drop("ds"):
                model.add_regressor(name, standardize=False)
            model.fit(frame[: len(values)].assign(y=values), seed=seed, output_dir=out)
            return model.predict(frame)["yhat"].to_numpy(), None

    def _waves(self, count: int, season_length: int) -> int:
        by_default = count // _VALUES_FOR_EACH_WAVE if count > 2 * season_length else 0
        return min(by_default if self.fourier_order is None else self.fourier_order, season_length // 2)


@contextmanager
def _silenced(*names: str) -> Iterator[None]:
    before = {logger: logger.disabled for logger in map(logging.getLogger, names)}
    for logger in before:
        logger.disabled = True
    try:
        yield
    finally:
        for logger, disabled in before.items():
            logger.disabled = disabled

"""The three benchmarks that every forecast should beat."""

from typing import Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array, carry_by_season, carry_forward, latest_seen, padded, ratio
from tourcast.core.forecast import Forecast, Future
from tourcast.core.panel import Panel
from tourcast.core.timeline import DAILY, WEEK
from tourcast.models.base import Model


class Benchmark(Model):
    """A rule that needs no fitting, so one pass gives its forecasts from every origin."""

    ignore_shocks: bool = Field(
        True, description="Take the data as it is. `false` applies the rule to the past without its shocks."
    )

    takes_days = True
    labour = "arrays"

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        origins = np.array(future.replay_from, dtype=int)
        one_step = self.from_origins(past, np.arange(1, past.n_periods), 1)[..., 0]
        return Forecast(
            points=self.from_origins(past, np.array([past.n_periods]), future.horizon)[:, 0],
            fitted=padded(one_step, before=1),
            replays=self.from_origins(past, origins, future.replay_horizon).swapaxes(0, 1),
        )

    @property
    def refits(self) -> int:
        return 0

    def from_origins(self, past: Panel, origins: Array, horizon: int) -> Array:
        """Series × origin × horizon, each origin being a length of the past."""
        raise NotImplementedError


class Naive(Benchmark):
    """The latest value, repeated."""

    kind: Literal["naive"] = "naive"

    def from_origins(self, past: Panel, origins: Array, horizon: int) -> Array:
        return np.repeat(carry_forward(past.values)[:, origins - 1, None], horizon, axis=-1)


class SeasonalNaive(Benchmark):
    """The latest value of the same month or quarter, repeated; on yearly data, the latest value. A day or a week
    repeats that of 52 weeks before."""

    kind: Literal["seasonal_naive"] = "seasonal_naive"

    def from_origins(self, past: Panel, origins: Array, horizon: int) -> Array:
        year = past.timeline.season_length
        by_season = carry_by_season(padded(past.values, before=year), year)
        points = by_season[:, origins[:, None] + np.arange(horizon) % year]
        if past.timeline.frequency == DAILY:
            by_weekday = carry_by_season(padded(past.values, before=WEEK), WEEK)
            points = np.where(np.isnan(points), by_weekday[:, origins[:, None] + np.arange(horizon) % WEEK], points)
        # A season that has not been seen yet takes the latest value.
        return np.where(np.isnan(points), carry_forward(past.values)[:, origins - 1, None], points)


class Drift(Benchmark):
    """The straight line through the first value and the latest, extended."""

    kind: Literal["drift"] = "drift"

    def from_origins(self, past: Panel, origins: Array, horizon: int) -> Array:
        seen = ~np.isnan(past.values)
        first, last = seen.argmax(axis=1)[:, None], latest_seen(seen)[:, origins - 1]
        latest = carry_forward(past.values)[:, origins - 1]
        slope = ratio(latest - np.take_along_axis(past.values, first, 1), last - first, otherwise=0)
        steps = (origins - last)[..., None] + np.arange(horizon)
        return np.maximum(latest[..., None] + slope[..., None] * steps, 0)

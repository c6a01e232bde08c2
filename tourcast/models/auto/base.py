"""What the batched models share."""

import numpy as np

from tourcast.core.arrays import (
    Array,
    by_cycle,
    carry_both_ways,
    centred_mean,
    mean,
    ratio,
    seasonal_swings,
)
from tourcast.core.forecast import Forecast, Future
from tourcast.core.panel import Panel
from tourcast.models.auto.prepared import FIRST_YEARS, Prepared
from tourcast.models.base import Model

_FADING = 0.85  # of the growth, each year beyond those that are modelled
FASTEST = 0.1  # the most lasting growth, as a yearly change of the logarithm


class Batched(Model):
    feature_fields = ("events", "holidays")
    needs_cleaning = True

    def logs_ahead(self, data: Prepared) -> Array:
        """Origin × series × `data.horizon`."""
        raise NotImplementedError

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        year, measure = past.per_year, past.measure
        origins = np.array([*future.replay_from, past.n_periods])
        data = Prepared.of(measure.unbounded(past.values), year, origins)
        logs = self.logs_ahead(data)
        points = data.restored(_continued(_season_shrunk(logs[-1], data), future.horizon, year))
        replays = data.restored(logs[:-1, :, : future.replay_horizon])
        too_early = FIRST_YEARS * year > np.cumsum(~np.isnan(past.values), axis=1)[:, origins[:-1] - 1].T
        return Forecast(
            points=measure.from_unbounded(points),
            replays=np.where(too_early[..., None], np.nan, measure.from_unbounded(replays)),
        )

    def seconds(self, panel: Panel) -> float:
        return 0.02 + 1.5e-6 * panel.values.size

    @property
    def refits(self) -> int:
        return 0


def _continued(logs: Array, horizon: int, year: int) -> Array:
    """Each further year repeats the last, with a growth that is capped and fades, so booms do not compound."""
    growth = np.clip((logs[:, -year:] - logs[:, -2 * year : -year]).mean(axis=1, keepdims=True), -FASTEST, FASTEST)
    steps = np.arange(max(horizon - logs.shape[1], 0))
    gained = _FADING * (1 - _FADING ** (steps // year + 1)) / (1 - _FADING)
    return np.hstack([logs, logs[:, -year:][:, steps % year] + growth * gained])[:, :horizon]


def _season_shrunk(logs: Array, data: Prepared) -> Array:
    """A season seen only two or three times is partly noise. Keep the share of it that the years agree on."""
    year = data.year
    short = (data.seen.sum(axis=1) <= FIRST_YEARS * year).nonzero()[0]
    if year == 1 or not short.size:
        return logs
    past = np.where(data.seen[short], data.logs[short], np.nan)
    swings = by_cycle(seasonal_swings(past, year), year)
    season, times = mean(swings, axis=1), (~np.isnan(swings)).sum(axis=1)
    noise = ratio(np.nansum(np.square(swings - season[:, None]), axis=(1, 2)), np.maximum(times - 1, 0).sum(axis=1), 0)
    kept = np.clip(1 - ratio(noise * mean(ratio(1.0, times)), mean(np.square(season)), otherwise=0), 0, 1)
    own = logs[short]
    smooth = carry_both_ways(centred_mean(own, year))
    shrunk = smooth + kept[:, None] * (own - smooth)
    # Flattening logarithms would lower the year's sum, so give that back.
    logs = logs.copy()
    logs[short] = shrunk + np.log(np.exp(own).sum(axis=1) / np.exp(shrunk).sum(axis=1))[:, None]
    return logs

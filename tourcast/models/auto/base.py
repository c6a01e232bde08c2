"""What the batched models share."""

import numpy as np
from pydantic import Field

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
from tourcast.core.measure import from_log
from tourcast.core.panel import Panel
from tourcast.core.parallel import in_blocks
from tourcast.core.zeros import patchiness
from tourcast.models.auto.growth import LongRun, YearlyChanges
from tourcast.models.auto.prepared import FIRST_YEARS, Prepared
from tourcast.models.base import Model

_OWN_GROWTH_KEPT = (1, 0.5)
_OWN_GROWTH_KEPT_YEARLY = (1, 0.5)
"""In each year ahead, the share of growth that is the model's own. The rest is the long-run growth."""
_MEAN_MEMORY = 4  # the half-life, in years, of a value's weight in the mean of a series of small counts
_SEASON_DOUBT = 1.5  # times what noise alone would make of a season


class Batched(Model):
    detect_shocks: bool = Field(
        True, description="Allow for the pandemic, and for collapses, spells and steps that the spec does not declare."
    )

    feature_fields = ("events", "holidays", "feasts")
    needs_cleaning = True
    heeds_long_run = True
    labour = "arrays"

    def logs_ahead(self, data: Prepared) -> Array:
        """Origin × series × `data.horizon`."""
        raise NotImplementedError

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        year, measure = past.per_year, past.measure
        origins = np.array([*future.replay_from, past.n_periods])
        data = Prepared.of(measure.unbounded(past.values), year, origins)
        logs = self.logs_ahead(data)
        changes = in_blocks(
            lambda block: tuple(map(YearlyChanges(block, year).before, origins)), measure.unbounded(past.observed)
        )
        long_runs = [LongRun.of(each, measure) for each in changes]
        logs[-1] = _season_shrunk(logs[-1], data)
        own_rate = future.long_run_growth
        if own_rate is not None and measure.explained_growth:  # a stated rate holds what the drivers usually add
            own_rate = np.expm1(np.log1p(own_rate) - measure.explained_growth)
        replays = np.empty((len(future.replay_from), past.n_series, future.replay_horizon))
        counts = np.cumsum(~np.isnan(past.values), axis=1, dtype=np.int32)
        for at, origin in enumerate(future.replay_from):
            replays[at] = _continued(logs[at], data, data.origins[at], long_runs[at], None, future.replay_horizon)
            replays[at, counts[:, origin - 1] < FIRST_YEARS * year] = np.nan
        latest = _continued(logs[-1], data, data.origins[-1], long_runs[-1], own_rate, max(future.horizon, year))
        points = _at_the_mean(latest, measure.unbounded(past.values), year, own_rate)[:, : future.horizon]
        return Forecast(
            points=measure.from_unbounded(points),
            details={
                "long_run_growth": np.expm1(_growth_ahead(long_runs[-1], own_rate, 3)[:, -1] + measure.explained_growth)
            },
            replays=measure.from_unbounded(replays),
        )

    @property
    def detects_shocks(self) -> bool:
        return self.detect_shocks

    def seconds(self, panel: Panel) -> float:
        return 0.02 + 1.5e-6 * panel.values.size

    @property
    def refits(self) -> int:
        return 0


def _growth_ahead(long_run: LongRun, stated: Array | None, years: int) -> Array:
    growth = long_run.by_year(years)
    return growth if stated is None else np.where(np.isnan(stated[:, None]), growth, np.log1p(stated[:, None]))


def _continued(
    logs: Array, data: Prepared, origin: int, long_run: LongRun, stated: Array | None, horizon: int
) -> Array:
    """Series × horizon: the model's seasons, at a level whose growth passes from the model's to the long run's."""
    year = data.year
    modelled = logs.reshape(len(logs), -1, year)
    years = np.arange(max(-(-horizon // year), 1))
    seasons = modelled[:, np.minimum(years, modelled.shape[1] - 1)]
    levels = seasons.mean(axis=-1)
    start = data.logs[:, origin - year : origin].mean(axis=1, keepdims=True)

    def kept(shares: tuple[float, ...]) -> Array:
        return np.pad(shares, (0, len(years)))[: len(years)]

    own = kept(_OWN_GROWTH_KEPT if year > 1 else _OWN_GROWTH_KEPT_YEARLY) * (1 - long_run.steadiness[:, None])
    if stated is not None:
        own = np.where(np.isnan(stated[:, None]), own, own * kept(_OWN_GROWTH_KEPT))
    if year > 1:  # the first year's change from the last also holds what the latest periods say of the level
        own[:, 0] = 1
    lasting = np.cumsum(_growth_ahead(long_run, stated, len(years)) * (1 - own), axis=1)
    shift = start + np.cumsum(own * np.diff(levels, axis=1, prepend=start), axis=1) - levels
    floor = data.floor[..., None]
    values = from_log((seasons + shift[..., None]).astype(np.float64), floor) * np.exp(lasting)[..., None]
    return values.reshape(len(logs), -1)[:, :horizon] * data.unit


def _at_the_mean(points: Array, past: Array, year: int, stated: Array | None) -> Array:
    """Where zeros come and go at random, the median is often zero and years would add up too low. Such a series is
    forecast at its recent mean, times as much of its season as stands out from the noise."""
    rows = np.flatnonzero(patchiness(past, year)[:, 0] > 0)
    if not rows.size:
        return points
    past, now = past[rows], past.shape[1]
    weights = 0.5 ** (np.arange(now)[::-1] / (_MEAN_MEMORY * max(year, 4))) * ~np.isnan(past)
    level = (weights * np.nan_to_num(past)).sum(axis=1) / weights.sum(axis=1)
    years = by_cycle(ratio(past, mean(past)[:, None]), year)
    season, times = np.nan_to_num(mean(years, axis=1), nan=1), (~np.isnan(years)).sum(axis=1)
    noise = mean(np.square(years - season[:, None]), axis=(1, 2)) / np.maximum(times.mean(axis=1) - 1, 0.5)
    kept = np.clip(1 - ratio(_SEASON_DOUBT * noise, mean(np.square(season - 1)), otherwise=1), 0, 1)
    shape = 1 + np.nan_to_num(kept)[:, None] * (season - 1)
    points[rows] = level[:, None] * shape[:, (now + np.arange(points.shape[1])) % year]
    if stated is not None:
        points[rows] *= (1 + np.nan_to_num(stated[rows, None])) ** (np.arange(points.shape[1]) // year)
    return points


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

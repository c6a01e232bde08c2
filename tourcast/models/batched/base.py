"""What the batched models share: the repairs before them, and the restraint after."""

import numpy as np

from tourcast.core.arrays import any_in_row, by_year, carry_both_ways, centred_mean, mean, ratio, seasonal_swings
from tourcast.core.forecast import Forecast, Future
from tourcast.core.notices import notice_for
from tourcast.core.outliers import repairs
from tourcast.core.panel import Array, Panel
from tourcast.models.base import Model
from tourcast.models.batched.prepared import FIRST_YEARS, Prepared
from tourcast.models.calendar_effects import calendar_effects, calendar_factors

_FADING = 0.85  # of the growth, each year beyond those that are modelled
FASTEST = 0.1  # the most lasting growth, as a yearly change of the logarithm
_NEAR_BOUND = 1.02  # keeps the odds of a rate at its bound finite


class Batched(Model):
    feature_fields = ("events", "holidays")

    def logs_ahead(self, data: Prepared) -> Array:
        """Origin × series × `data.horizon`."""
        raise NotImplementedError

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        now, year = past.n_periods, past.per_year
        origins = np.array([*future.replay_from, now])
        effects = calendar_effects(past.values, future.calendar, year)
        feasts = calendar_factors(effects, future.calendar, now + future.horizon)
        values = past.values / feasts[:, :now]
        repaired = repairs(values, year)
        stray = ~np.isnan(repaired)
        values = _as_odds(np.where(stray, repaired, values), past.maximum)

        data = Prepared.of(values, year, origins)
        logs = self.logs_ahead(data)
        points = _as_rate(data.restored(_continued(_season_shrunk(logs[-1], data), future.horizon, year)), past.maximum)
        ahead = np.minimum(origins[:-1, None] + np.arange(future.replay_horizon), now - 1)
        replays = _as_rate(data.restored(logs[:-1, :, : future.replay_horizon]), past.maximum)
        too_early = FIRST_YEARS * year > np.cumsum(~np.isnan(values), axis=1)[:, origins[:-1] - 1].T
        return Forecast(
            points=points * feasts[:, now:],
            replays=np.where(too_early[..., None], np.nan, replays * feasts[:, ahead].swapaxes(0, 1)),
            details={"calendar_effects": dict(zip(future.calendar, np.expm1(effects).T, strict=True))},
            notices=notice_for(
                past,
                any_in_row(stray),
                "outliers_repaired",
                "Stray values were replaced for fitting by what their neighbours suggest. `tourcast plan` lists them.",
            ),
        )

    def seconds(self, panel: Panel) -> float:
        return 0.02 + 1.5e-6 * panel.values.size

    @property
    def refits(self) -> int:
        return 0


def _as_odds(values: Array, maximum: float | None) -> Array:
    """A rate as odds, so that its logarithm is a logit and no forecast can pass its bound."""
    return values if maximum is None else values / (_NEAR_BOUND * maximum - np.minimum(values, maximum))


def _as_rate(odds: Array, maximum: float | None) -> Array:
    return odds if maximum is None else _NEAR_BOUND * maximum * odds / (1 + odds)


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
    swings = by_year(seasonal_swings(past, year), year)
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

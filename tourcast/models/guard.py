"""Calling a model so that one failed or absent series never stops the others."""

from dataclasses import replace
from typing import Any

import numpy as np

from tourcast.core.arrays import Array, any_in_row, has_values
from tourcast.core.forecast import Forecast, Future
from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.models.base import Model
from tourcast.models.benchmarks import SeasonalNaive


def guarded(model: Model, past: Panel, future: Future, seed: int) -> Forecast:
    present = has_values(past.values)
    if not present.all():
        return _with_absent(model, past, future, seed, present)
    forecast = model.forecast(past, future, seed=seed)
    failed = any_in_row(~np.isfinite(forecast.points))
    if not failed.any():
        return forecast
    fallback = SeasonalNaive().forecast(past, future, seed=seed)
    assert fallback.replays is not None
    return replace(
        forecast,
        points=np.where(failed[:, None], fallback.points, forecast.points),
        replays=None if forecast.replays is None else np.where(failed[:, None], fallback.replays, forecast.replays),
        quantiles=forecast.quantiles
        and {share: np.where(failed[:, None], np.nan, own) for share, own in forecast.quantiles.items()},
        notices=forecast.notices + notice_for(past, failed, "fallback"),
    )


def _with_absent(model: Model, past: Panel, future: Future, seed: int, present: Array) -> Forecast:
    """At an early cut some series have not started. They get NaN, and the model never sees them."""
    if not present.any():
        return Forecast(np.full((past.n_series, future.horizon), np.nan))
    inputs: dict[str, Any] = {
        kind: {name: values[present] for name, values in getattr(future, kind).items()}
        for kind in ("drivers", "calendar")
    }
    if future.long_run_growth is not None:
        inputs["long_run_growth"] = future.long_run_growth[present]
    forecast = guarded(model, past.select(present), replace(future, **inputs), seed)

    def widened(values: Array) -> Array:
        full = np.full((*values.shape[:-2], past.n_series, values.shape[-1]), np.nan)
        full[..., present, :] = values
        return full

    return Forecast(
        points=widened(forecast.points),
        fitted=None if forecast.fitted is None else widened(forecast.fitted),
        replays=None if forecast.replays is None else widened(forecast.replays),
        quantiles=forecast.quantiles and {share: widened(own) for share, own in forecast.quantiles.items()},
        notices=forecast.notices,
        stand_ins=None if forecast.stand_ins is None else widened(forecast.stand_ins),
    )

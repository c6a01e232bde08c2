"""The one adapter that makes a forecaster of a learner."""

from collections.abc import Callable, Sequence

import numpy as np

from tourcast.core.arrays import Array, any_in_row, blocks
from tourcast.core.forecast import Forecast, Future
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.models.features import Features
from tourcast.models.learners.encoding import Encoder
from tourcast.models.learners.fitting import Fitted, one_quiet_thread
from tourcast.models.learners.table import FeatureTable

_MOST_TIMES_PEAK = 100.0
_MARGIN = 0.05  # of a column's range, by which it may be exceeded without a notice


def forecast_by_table(
    fit: Callable[[FeatureTable], Fitted], features: Sequence[Features], past: Panel, future: Future
) -> Forecast:
    """Fit one model to the rows of all series, then walk forward, each forecast feeding the later lags."""
    encoder = Encoder(features, past, future)
    training = encoder.training
    points = np.full((past.n_series, future.horizon), np.nan)
    if not len(training):
        return Forecast(points)
    ceiling = past.measure.maximum or _MOST_TIMES_PEAK * np.nanmax(past.values)
    outside = np.zeros((past.n_series, len(training.names)), dtype=bool)
    lowest, highest = _range_with_margin(training)
    with one_quiet_thread():
        model = fit(training)
        for span in blocks(future.horizon, encoder.stride):
            series, step = np.mgrid[: past.n_series, span].reshape(2, -1)
            rows = encoder.rows((series, past.n_periods + step))
            points[series, step] = np.minimum(model.predict(rows) * rows.unit, ceiling)
            encoder.record((series, past.n_periods + step), np.maximum(points[series, step], 0))
            np.logical_or.at(outside, series, (rows.x < lowest) | (rows.x > highest))
        fitted = np.full(past.values.shape, np.nan)
        fitted[training.series, training.ordinal - past.start] = model.predict(training) * training.unit
    notices = model.notices + _gap_notices(past, future, training) + _range_notices(past, training, outside)
    if not past.measure.is_rate:
        notices += notice_for(
            past, any_in_row((points >= ceiling) & (points > 0)), "diverged.learner", most_times_peak=_MOST_TIMES_PEAK
        )
    return Forecast(points * encoder.damping(), fitted, model.details, notices)


def _gap_notices(past: Panel, future: Future, training: FeatureTable) -> tuple[Notice, ...]:
    notices: tuple[Notice, ...] = ()
    for name in (name for name in training.names if name in past.drivers):
        lacking = any_in_row(np.isnan(future.drivers[name]))
        lacking[training.series[np.isnan(past.drivers[name][training.series, training.ordinal - past.start])]] = True
        notices += notice_for(past, lacking, "driver_filled.learner", name=name)
    return notices


def _range_with_margin(training: FeatureTable) -> tuple[Array, Array]:
    margin = _MARGIN * np.ptp(training.x, axis=0) + 1e-9
    return training.x.min(axis=0) - margin, training.x.max(axis=0) + margin


def _range_notices(past: Panel, training: FeatureTable, outside: Array) -> tuple[Notice, ...]:
    return tuple(
        notice
        for name, concerned in zip(training.names, outside.T, strict=True)
        for notice in notice_for(past, concerned, "outside_training_range", name=name)
    )

"""Letting the totals' own forecasts correct their parts, where earlier forecasts show that it helps."""

from dataclasses import replace

import numpy as np

from tourcast.aggregate.totals import Hierarchy
from tourcast.core.arrays import Array, mean, ratio
from tourcast.core.forecast import Forecast, Future
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.effects.cleaning import forecast_cleaned
from tourcast.models.base import Model

_LEAST_GAIN = 0.02
_LEAST_ERRORS = 12


def reconciled(
    parts: Forecast,
    truth: Array,
    model: Model,
    past: Panel,
    future: Future,
    levels: tuple[tuple[str, ...], ...],
    seed: int,
) -> Forecast:
    """Weighted least squares, by each node's past squared error (Wickramasuriya, Athanasopoulos and Hyndman,
    2019). `truth` is what happened after each replay, in the replays' shape."""
    # With nested keys, a level whose totals each hold one series would only repeat the series.
    hierarchy = Hierarchy.of(
        past, tuple(kept for kept in levels if len(Hierarchy.of(past, (kept,)).keys) < past.n_series)
    )
    sums = hierarchy.totals(past.values)
    scored = (~np.isnan(truth)).all(axis=1).sum()
    if parts.replays is None or not hierarchy.keys or scored < _LEAST_ERRORS or np.isnan(sums[:, -1]).any():
        return parts
    sizes = hierarchy.totals(np.ones((past.n_series, 1)))
    calendar = {name: hierarchy.totals(days) / sizes for name, days in future.calendar.items()}
    panel = Panel(sums, past.timeline, past.key_names, hierarchy.keys)
    totals, _ = forecast_cleaned(model, panel, replace(future, calendar=calendar), seed)
    assert totals.replays is not None
    actual, part_replays, total_replays = map(_by_series, (truth, parts.replays, totals.replays))
    actual = hierarchy.with_totals(actual)
    variance = np.nan_to_num(mean(np.square(np.concatenate([total_replays, part_replays]) - actual)))

    if not variance.any():
        return parts
    both = _solve(
        hierarchy,
        variance,
        np.hstack([parts.points, part_replays]),
        np.hstack([totals.points, total_replays]),
    )
    points, replays = both[:, : future.horizon], both[:, future.horizon :]
    before, after = (mean(np.abs(hierarchy.with_totals(tried) - actual)) for tried in (part_replays, replays))
    gain = 1 - ratio(np.nansum(after), np.nansum(before), otherwise=1)
    if not gain > _LEAST_GAIN:
        return parts
    return replace(
        parts,
        points=points,
        replays=replays.reshape(past.n_series, len(truth), -1).swapaxes(0, 1),
        notices=(*parts.notices, Notice.of("reconciled", gain=gain)),
    )


def _by_series(replays: Array) -> Array:
    return replays.swapaxes(0, 1).reshape(replays.shape[1], -1)


def _solve(hierarchy: Hierarchy, variance: Array, parts: Array, totals: Array) -> Array:
    from scipy import sparse
    from scipy.sparse.linalg import splu

    levels, count = hierarchy.parents.shape
    holds = sparse.csr_array((np.ones(levels * count), (hierarchy.parents.ravel(), np.tile(np.arange(count), levels))))
    of_totals, of_parts = variance[: len(totals)], variance[len(totals) :]
    # The small ridge lets an all-zero series, which has no error, reconcile.
    system = holds * of_parts @ holds.T + sparse.diags_array(of_totals + 1e-12 * variance.max())
    gaps = np.nan_to_num(totals - holds @ parts)
    return np.maximum(parts + of_parts[:, None] * (holds.T @ splu(system.tocsc()).solve(gaps)), 0)

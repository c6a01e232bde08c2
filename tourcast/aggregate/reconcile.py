"""Letting the totals' own forecasts correct their parts, where earlier forecasts show that it helps."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from tourcast.aggregate.totals import Hierarchy
from tourcast.core.arrays import Array, ratio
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
    variance = _over_origins(hierarchy, truth, np.square, zip(totals.replays, parts.replays, strict=True))
    if not variance.any():
        return parts
    solve = _solver(hierarchy, variance)
    replays = np.empty_like(parts.replays)
    for at, own in enumerate(zip(parts.replays, totals.replays, strict=True)):
        replays[at] = solve(*own)
    before, after = (
        _over_origins(hierarchy, truth, np.abs, ((hierarchy.totals(own), own) for own in tried)).sum()
        for tried in (parts.replays, replays)
    )
    gain = 1 - ratio(after, before, otherwise=1)
    if not gain > _LEAST_GAIN:
        return parts
    notices = (*parts.notices, Notice.of("reconciled", gain=gain))
    return replace(parts, points=solve(parts.points, totals.points), replays=replays, notices=notices)


def _over_origins(
    hierarchy: Hierarchy, truth: Array, loss: Callable[[Array], Array], replays: Iterable[tuple[Array, Array]]
) -> Array:
    """Each node's mean loss, from the totals' and the parts' forecasts at each origin. Zero where it has none."""
    sums = np.zeros((2, len(hierarchy.keys) + truth.shape[1]))
    for actual, made in zip(truth, replays, strict=True):
        losses = loss(np.concatenate(made) - hierarchy.with_totals(actual))
        sums += np.nansum(losses, axis=1), (~np.isnan(losses)).sum(axis=1)
    return ratio(sums[0], sums[1], otherwise=0)


def _solver(hierarchy: Hierarchy, variance: Array) -> Callable[[Array, Array], Array]:
    """From the forecasts of the parts and of the totals, the parts as reconciled."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    levels, count = hierarchy.parents.shape
    holds = sparse.csr_array((np.ones(levels * count), (hierarchy.parents.ravel(), np.tile(np.arange(count), levels))))
    of_totals, of_parts = variance[:-count], variance[-count:]
    # The small ridge lets an all-zero series, which has no error, reconcile.
    system = splu((holds * of_parts @ holds.T + sparse.diags_array(of_totals + 1e-12 * variance.max())).tocsc())

    def solve(parts: Array, totals: Array) -> Array:
        gaps = np.nan_to_num(totals - holds @ parts)
        return np.maximum(parts + of_parts[:, None] * (holds.T @ system.solve(gaps)), 0)

    return solve

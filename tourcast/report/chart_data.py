"""Every series' history and forecasts, packed once for all the charts that `series.js` builds."""

import base64
from collections.abc import Callable
from typing import Any

import numpy as np

from tourcast.aggregate.projection import Bands, Projection
from tourcast.core.arrays import Array
from tourcast.effects.shocks.settings import Shock
from tourcast.report.outlook import Outlook
from tourcast.report.overlays import Overlaid, Track
from tourcast.report.plain import as_json

MOST_SERIES = 2_000
"""On the page. The largest are kept, and the rest are left to the CSV files."""
_MOST_BYTES = 6_000_000  # a third more as base64; with Plotly and the tables, under 15 MB


def chart_data(outlook: Outlook, overlays: list[Overlaid]) -> tuple[Array, bytes]:
    """The nodes that the page has room for, and their data as JSON, with the numbers in base64."""
    results = outlook.results
    scales = {"period": _periods(outlook, overlays)}
    if results.panel.per_year > 1:
        scales["year"] = _years(outlook, overlays)
    widths: list[int] = []
    _each_track(scales, lambda track: widths.append(track.values.shape[1]))
    shown = outlook.order[: max(min(MOST_SERIES, _MOST_BYTES // (4 * sum(widths))), 1)]
    precision = 8 if 8 * sum(widths) * len(shown) <= _MOST_BYTES else 4

    columns: list[Array] = []

    def placed(track: Track) -> dict[str, int]:
        offset = sum(widths[: len(columns)])
        columns.append(track.values[shown].astype(f"<f{precision}"))
        return {"first": track.first, "offset": offset, "length": track.values.shape[1]}

    index = {
        "scales": _each_track(scales, placed),
        "names": [outlook.names[node] for node in shown],
        "levels": results.levels,
        "year_starts": results.panel.timeline.year_starts,
        "tested": results.tested_horizon,
        "shocks": _windows(outlook, shown),
        "width": sum(widths),
        "precision": precision,
    }
    numbers = base64.b64encode(np.hstack(columns).tobytes())
    return shown, b'{"numbers":"%s","index":%s}' % (numbers, as_json(index).encode())


def _each_track(tree: Any, action: Callable[[Track], Any]) -> Any:
    if isinstance(tree, dict):
        return {key: _each_track(item, action) for key, item in tree.items()}
    if isinstance(tree, list):
        return [_each_track(item, action) for item in tree]
    return action(tree) if isinstance(tree, Track) else tree


def _periods(outlook: Outlook, overlays: list[Overlaid]) -> dict[str, Any]:
    results, panel = outlook.results, outlook.results.panel
    scale = _futures(outlook, lambda projection: projection.periods, panel.stop)
    # A large panel gives the room to more series instead.
    for model, made in zip(scale["models"], results.models.values(), strict=True):
        if made.prediction.fitted is not None and panel.values.size <= 50_000:
            model["fitted"] = Track(panel.start, results.over_nodes(made.prediction.fitted, panel.start))
    return scale | {
        "per_year": panel.per_year,
        "actual": Track(panel.start, results.actuals),
        "without": [Track(shock.first, shock.without) for shock in results.past_shocks],
        "overlays": [{"name": item.name, "track": item.periods} for item in overlays if item.periods],
    }


def _years(outlook: Outlook, overlays: list[Overlaid]) -> dict[str, Any]:
    return _futures(outlook, lambda projection: projection.years, outlook.results.years.start) | {
        "per_year": 1,
        "actual": Track(outlook.first_year, outlook.annual),
        "overlays": [{"name": item.name, "track": item.years} for item in overlays],
    }


def _futures(outlook: Outlook, bands_of: Callable[[Projection], Bands], first: int) -> dict[str, Any]:
    results = outlook.results

    def point(projection: Projection) -> Track:
        return Track(first, bands_of(projection).point)

    def fan(name: str, projection: Projection) -> dict[str, Any]:
        bands = bands_of(projection)
        ranges = [[Track(first, side) for side in sides] for sides in zip(bands.lower, bands.upper, strict=True)]
        return {"name": name, "point": point(projection), "ranges": ranges}

    return {
        "models": [fan(name, made.projection) for name, made in results.models.items()],
        "unadjusted": results.unadjusted and point(results.unadjusted),
        "what_ifs": [
            fan(name, made.projection) | {"baseline": point(made.baseline)} for name, made in results.what_ifs.items()
        ],
    }


def _windows(outlook: Outlook, shown: Array) -> list[dict[str, Any]]:
    """The shocks to shade, each with a flag for every node shown."""
    results, panel = outlook.results, outlook.results.panel

    def window(name: str, first: int, last: int, series: Array) -> dict[str, Any]:
        touched = results.hierarchy.with_totals(1.0 * series[:, None])[shown, 0] > 0
        return {"name": name.replace("_", " "), "first": first, "last": last, "touched": touched.astype(int)}

    def declared(name: str, shock: Shock) -> dict[str, Any]:
        open_end = panel.stop - 1 + (0 if shock.has_begun(panel) else results.horizon)
        last = shock.to.last(panel.timeline) if shock.to else open_end
        return window(name, shock.from_.first(panel.timeline), last, panel.matching(shock.where))

    return [declared(name, shock) for name, shock in results.spec.shocks.items()] + [
        window("detected shock", shock.first, shock.last, ~np.isnan(shock.half_life))
        for shock in results.past_shocks
        if shock.detected
    ]

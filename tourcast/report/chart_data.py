"""Every series' history and forecasts, packed once for all the charts that `series.js` builds."""

import base64
from collections.abc import Callable
from typing import Any

import numpy as np

from tourcast.core.arrays import Array, mean
from tourcast.core.messages import Message
from tourcast.effects.shocks.settings import Shock
from tourcast.report.outlook import Outlook
from tourcast.report.overlays import Overlaid, Track
from tourcast.report.plain import as_json, plain
from tourcast.report.series_charts import series_charts
from tourcast.report.units import spaced

MOST_SERIES = 2_000
"""On the page. The largest are kept, and the rest are left to the CSV files."""
_MOST_BYTES = 6_000_000  # a third more as base64; with Plotly and the tables, under 15 MB
_NOTABLE_SHARE = 0.1  # of a total, below which the series that a shock struck do not shade its chart
_BYTES_OF_A_CHANGE = 12


def chart_data(outlook: Outlook, overlays: list[Overlaid]) -> tuple[Array, bytes]:
    """The nodes that the page has room for, and their data as JSON, with the numbers in base64."""
    results, scales = outlook.results, series_charts(outlook, overlays)
    distinct: dict[int, Array] = {}  # several charts draw the same line
    _each_track(scales, lambda track: distinct.setdefault(id(track.values), track.values))
    widths = [values.shape[1] for values in distinct.values()]
    offsets = dict(zip(distinct, np.cumsum([0, *widths]), strict=False))
    changes = sum(len(each.series) for made in results.models.values() for each in made.prediction.replaced)
    marks = _BYTES_OF_A_CHANGE * changes // results.panel.n_series
    shown = outlook.order[: max(min(MOST_SERIES, _MOST_BYTES // (4 * sum(widths) + marks)), 1)]
    precision = 8 if (8 * sum(widths) + marks) * len(shown) <= _MOST_BYTES else 4

    def placed(track: Track) -> dict[str, int]:
        return {"first": track.first, "offset": offsets[id(track.values)], "length": track.values.shape[1]}

    index = {
        "scales": _each_track(scales, placed),
        "names": [outlook.names[node] for node in shown],
        "unit": outlook.unit,
        "year_starts": results.panel.timeline.year_starts,
        "shocks": _windows(outlook, shown),
        "changes": [_changes(outlook, name, shown) for name in results.models],
        "width": sum(widths),
        "precision": precision,
    }
    numbers = np.hstack([values[shown].astype(f"<f{precision}") for values in distinct.values()])
    text = as_json(plain(index, outlook.words)).encode()
    return shown, b'{"numbers":"%s","index":%s}' % (base64.b64encode(numbers.tobytes()), text)


def _each_track(tree: Any, action: Callable[[Track], Any]) -> Any:
    if isinstance(tree, dict):
        return {key: _each_track(item, action) for key, item in tree.items()}
    if isinstance(tree, list):
        return [_each_track(item, action) for item in tree]
    return action(tree) if isinstance(tree, Track) else tree


def _changes(outlook: Outlook, model: str, shown: Array) -> list[dict[str, Any]]:
    """A model's rows of changes.csv, for each reason: the place of the series among those shown, the ordinal, and
    the value that was used, to the digits that a chart writes."""
    places = np.full(len(outlook.names), -1)
    places[shown] = np.arange(len(shown))
    by_reason: dict[str, list[Array]] = {}
    for each in outlook.results.models[model].prediction.replaced:
        rows = np.column_stack(
            [places[outlook.n_totals + each.series], outlook.results.panel.start + each.position, each.used]
        )
        by_reason.setdefault(each.reason, []).append(rows[rows[:, 0] >= 0])
    views = []
    for reason, parts in by_reason.items():
        rows = np.vstack(parts)
        rows = rows[np.unique(rows[:, :2], axis=0, return_index=True)[1]]  # a vote's members change the same values
        views.append(
            {
                "name": Message(f"report.changed.{reason}"),
                "reason": reason,
                "starts": np.searchsorted(rows[:, 0], np.arange(len(shown) + 1)),
                "ordinals": rows[:, 1].astype(int),
                "used": np.array([f"{value:.3g}" for value in rows[:, 2].tolist()], dtype=float),
            }
        )
    return views


def _windows(outlook: Outlook, shown: Array) -> list[dict[str, Any]]:
    """The shocks to shade, each with a flag for every node shown."""
    results, panel = outlook.results, outlook.results.panel

    sizes = np.nan_to_num(mean(panel.values)) + 1e-300

    def window(name: Message | str, first: int, last: int, series: Array) -> dict[str, Any]:
        touched = (
            results.hierarchy.with_totals(sizes * series) > _NOTABLE_SHARE * results.hierarchy.with_totals(sizes)
        )[shown]
        return {
            "name": name,
            "from": panel.period(first),
            "until": panel.period(last + 1),
            "touched": touched.astype(int),
        }

    def declared(name: str, shock: Shock) -> dict[str, Any]:
        open_end = panel.stop - 1 + (0 if shock.has_begun(panel) else results.horizon)
        last = shock.to.last(panel.timeline) if shock.to else open_end
        return window(spaced(name), shock.from_.first(panel.timeline), last, panel.matching(shock.where))

    return [declared(name, shock) for name, shock in results.spec.shocks.items()] + [
        window(Message("report.layer.detected"), shock.first, shock.last, ~np.isnan(shock.half_life))
        for shock in results.past_shocks
        if shock.detected
    ]

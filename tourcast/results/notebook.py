"""Results as a notebook shows them."""

from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tourcast.core.messages import Message
from tourcast.core.panel import TOTAL, label_of
from tourcast.core.problems import InputError, Problem, suggest

if TYPE_CHECKING:
    from tourcast.results.results import Results

_ROWS_SHOWN, _NOTICES_SHOWN = 12, 5
_SCORES_SHOWN = ["mase", "mae", "mape", "crps", "r2", "accuracy"]
_BAND = "rgba(31, 99, 168, 0.15)"


def summary_html(results: "Results") -> str:
    """The headline's forecast of the lead series, the main scores and the first notices."""
    panel, node = results.panel, _node(results, None)
    yearly = len(results.years) > 0
    projection = results.models[results.headline].projection
    bands, level = projection.years if yearly else projection.periods, f"{results.levels[0]:g}"
    columns = {"forecast": bands.point[node], f"lo_{level}": bands.lower[0, node], f"hi_{level}": bands.upper[0, node]}
    table = pd.DataFrame(columns, index=(results.years if yearly else panel.timeline.following(results.horizon)).names)
    about = Message(
        "terminal.summary",
        count=panel.n_series,
        first=panel.period(panel.start),
        last=panel.period(panel.stop - 1),
        model=results.headline,
        name=_labels(results)[node],
    )
    digits = 0 if np.nanmax(bands.point[node], initial=0) >= 1000 else 2
    parts = [_paragraph(about), table.to_html(float_format=f"{{:,.{digits}f}}".format, max_rows=_ROWS_SHOWN)]
    scores = results.metrics[(results.metrics["split"] == "test") & results.metrics["metric"].isin(_SCORES_SHOWN)]
    if len(scores):
        index = [name for name in ("scenario", "measure", "model") if name in scores]
        wide = scores.pivot_table("value", index, "metric", sort=False)
        parts.append(wide.to_html(float_format="{:,.3f}".format, na_rep="", max_rows=_ROWS_SHOWN))
    parts += map(_paragraph, results.notices[:_NOTICES_SHOWN])
    if more := len(results.notices[_NOTICES_SHOWN:]):
        parts.append(_paragraph(Message("terminal.more_notices", more=more)))
    parts.append(_paragraph(Message("terminal.tables", names=", ".join(results.table_names))))
    return "\n".join(parts)


def plot(results: "Results", series: object, model: str | None, measure: str | None) -> Any:
    from plotly import graph_objects

    panel, node, model = results.panel, _node(results, series), model or results.headline
    figure = measure or panel.measure.name
    for name, choices in ((model, results.models), (figure, results.figures)):
        if name not in choices:
            raise InputError(Problem.of("not_in_results", fix=suggest(name, choices), name=name))
    bands = results.models[model].projection.of(figure).periods
    ahead = panel.timeline.following(results.horizon).names
    past = results.figures[figure].read(lambda part: results.past_of[part][node])
    lines = [{"x": panel.periods, "y": past, "name": str(Message("terminal.actual")), "line_color": "#444"}]
    for level, lower, upper in reversed(list(zip(results.levels, bands.lower, bands.upper, strict=True))):
        outline = {"x": ahead + ahead[::-1], "y": np.append(lower[node], upper[node][::-1]), "line_width": 0}
        lines.append(outline | {"name": f"{level:g}%", "fill": "toself", "fillcolor": _BAND, "hoverinfo": "skip"})
    lines.append({"x": ahead, "y": bands.point[node], "name": escape(model), "line_color": "#1f63a8"})
    title = [_labels(results)[node], *[str(Message("terminal.synthetic"))] * results.spec.data.synthetic]
    layout = {"title": escape(", ".join(title), quote=False), "template": "plotly_white", "yaxis_rangemode": "tozero"}
    layout |= {"yaxis_title": escape(figure)}
    chart = graph_objects.Figure([graph_objects.Scatter(mode="lines", **line) for line in lines])
    return chart.update_layout(**layout).update_xaxes(type="category", nticks=12)


def _labels(results: "Results") -> list[str]:
    totals = [TOTAL if set(key) == {TOTAL} else label_of(key) for key in results.hierarchy.keys]
    return [*totals, *results.panel.labels]


def _node(results: "Results", series: object) -> int:
    """By its label or its keys. By default the largest, which is the total if there is one."""
    labels = _labels(results)
    if series is None:
        return int(np.nan_to_num(results.models[results.headline].projection.periods.point).sum(axis=1).argmax())
    label = label_of(tuple(map(str, series))) if isinstance(series, tuple | list) else str(series)
    for known in labels, [label_of(key) for key in results.nodes]:
        if label in known:
            return known.index(label)
    raise InputError(Problem.of("not_in_results", fix=suggest(label, labels), name=label))


def _paragraph(text: object) -> str:
    return f"<p>{escape(str(text))}</p>"

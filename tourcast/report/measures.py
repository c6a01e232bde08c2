"""The further measures of the lead series, by year."""

from typing import Any

import numpy as np

from tourcast.core.figures import Figure
from tourcast.core.messages import Message
from tourcast.report.outlook import Outlook
from tourcast.report.units import label_of, unit_of

View = dict[str, Any]

_ACTUAL_YEARS, _YEARS_DRAWN = 3, 15
_SERIES_LISTED = 20


def measure_views(outlook: Outlook) -> list[View]:
    """Every figure, the value first; none if the spec has no measures."""
    results = outlook.results
    return [_figure(outlook, figure) for figure in results.figures.values()] if results.measures else []


def measure_rows(outlook: Outlook) -> list[list[Any]]:
    """For the largest series and totals, every figure at the forecast's end."""
    results = outlook.results
    projection = results.models[results.headline].projection
    ends = [
        outlook.bands_of(projection.of(name)).point[:, -1] * unit_of(results, figure).times
        for name, figure in results.figures.items()
    ]
    return [[outlook.names[node], *(end[node] for end in ends)] for node in outlook.order[:_SERIES_LISTED]]


def _figure(outlook: Outlook, figure: Figure) -> View:
    results, lead, unit = outlook.results, outlook.lead, unit_of(outlook.results, figure)
    bands = outlook.bands_of(results.models[results.headline].projection.of(figure.name))
    earlier, actuals = outlook.earlier_steps(figure)
    labels, past = earlier.names, actuals[lead]
    past, point, lower, upper = (
        unit.times * each for each in (past, bands.point[lead], bands.lower[0, lead], bands.upper[0, lead])
    )
    label = label_of(results, figure)
    join = {"x": labels[-1], "y": past[-1]} if len(past) and np.isfinite(past[-1]) else None
    ahead = {"x": outlook.future, "colour": 0, "join": join}
    band = {"mark": "band", "lower": lower, "upper": upper}
    layers = [
        {
            "name": Message("report.layer.actual"),
            "x": labels[-_YEARS_DRAWN:],
            "y": past[-_YEARS_DRAWN:],
            "colour": "ink",
        },
        {"name": Message("report.layer.forecast"), "y": point, **ahead},
        {"name": Message("report.layer.range", level=results.levels[0] / 100), **band, **ahead},
    ]
    return {
        "name": figure.name,
        "label": label,
        "per": figure.bottom,
        "periods": outlook.future,
        "forecast": point,
        "lower": lower,
        "upper": upper,
        "rows": list(zip([*labels, *outlook.future], [*past, *point], strict=True))[
            max(len(past) - _ACTUAL_YEARS, 0) :
        ],
        "chart": {"title": label, "mark": "line", "x_type": "period", "x_title": Message("report.heading.period")}
        | {"layers": layers},
        "what_ifs": [
            outlook.bands_of(made.projection.of(figure.name)).point[lead, -1]
            / outlook.bands_of(made.baseline.of(figure.name)).point[lead, -1].clip(1e-300)
            - 1
            for made in results.what_ifs.values()
        ],
    }

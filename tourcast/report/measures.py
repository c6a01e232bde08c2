"""The further measures of the lead series, by year."""

from typing import Any

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.figures import Figure
from tourcast.report.outlook import Outlook

View = dict[str, Any]

_ACTUAL_YEARS, _YEARS_DRAWN = 3, 15
_SERIES_LISTED = 20


def measure_views(outlook: Outlook) -> list[View]:
    """Every figure, the value first; none if the spec has no measures."""
    results = outlook.results
    return [_figure(outlook, figure) for figure in results.figures.values()] if results.measures else []


def measure_rows(outlook: Outlook) -> list[list[Any]]:
    """For the largest series and totals, every figure at the forecast's end."""
    projection = outlook.results.models[outlook.results.headline].projection
    ends = [outlook.bands_of(projection.of(name)).point[:, -1] for name in outlook.results.figures]
    return [[outlook.names[node], *(end[node] for end in ends)] for node in outlook.order[:_SERIES_LISTED]]


def _figure(outlook: Outlook, figure: Figure) -> View:
    results, lead, timeline = outlook.results, outlook.lead, outlook.results.panel.timeline
    settings = results.spec.measures.get(figure.measure)
    bands = outlook.bands_of(results.models[results.headline].projection.of(figure.name))

    def past_of(name: str) -> Array:
        values = results.past_of[name]
        if not outlook.by_year:
            return values[lead]
        years = outlook.annual if name == results.panel.measure.name else timeline.by_year(values).sum(axis=-1)
        return years[lead, : outlook.annual.shape[1]]

    past, labels = figure.read(past_of), outlook.past[0] if outlook.by_year else timeline.names
    is_real = figure.top != figure.measure
    line = np.concatenate([past, bands.point[lead]])
    return {
        "name": figure.name,
        "measure": figure.measure,
        "per": figure.bottom,
        "base": next(str(each.base) for each in results.measures if each.name == figure.measure) if is_real else None,
        "unit": settings.unit if settings else results.spec.series.unit,
        "past_periods": labels[-_YEARS_DRAWN:],
        "past": past[-_YEARS_DRAWN:],
        "periods": outlook.future,
        "forecast": bands.point[lead],
        "lower": bands.lower[0, lead],
        "upper": bands.upper[0, lead],
        "rows": list(zip([*labels, *outlook.future], line, strict=True))[max(len(past) - _ACTUAL_YEARS, 0) :],
        "what_ifs": [
            outlook.bands_of(made.projection.of(figure.name)).point[lead, -1]
            / outlook.bands_of(made.baseline.of(figure.name)).point[lead, -1].clip(1e-300)
            - 1
            for made in results.what_ifs.values()
        ],
    }

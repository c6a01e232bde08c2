"""What the data itself shows: its course, its shares and its seasons."""

from typing import Any

import numpy as np
import pandas as pd
from babel.dates import get_month_names, get_quarter_names

from tourcast.core.arrays import mean, ratio
from tourcast.core.messages import Message
from tourcast.core.timeline import DAILY, MONTHLY
from tourcast.report.outlook import Outlook

View = dict[str, Any]

_LINES = 10
_SHARES = 12
_SEASONAL_SERIES = 15
_SEASONAL_YEARS = 5


def history_view(outlook: Outlook) -> View:
    results, largest = outlook.results, outlook.series_by_size[:_LINES]
    by_year = (~np.isnan(outlook.annual[largest[0]])).sum() >= 5
    years = range(outlook.first_year, outlook.first_year + outlook.annual.shape[1])
    values = (outlook.annual if by_year else results.actuals)[largest]
    names = results.panel.timeline.years.between(years.start, years.stop).names if by_year else results.panel.periods
    is_daily = results.panel.timeline.frequency == DAILY
    if is_daily and results.months and not by_year:  # ten lines of days cannot be told apart
        values = outlook.years_of(results.actuals, results.panel.start, MONTHLY)[largest]
        names = results.panel.timeline.months.names
    sizes = mean(values)
    return {
        "by_year": by_year,
        "is_long": results.panel.n_periods > (20 if outlook.per_year == 1 else 6 * outlook.per_year),
        "x": names,
        "lines": [{"name": outlook.names[node], "y": line} for node, line in zip(largest, values, strict=True)],
        "far_apart": bool(sizes.min() > 0 and sizes.max() > 20 * sizes.min()),
        "shares": _shares(outlook),
        "seasons": _seasons(outlook),
    }


def _shares(outlook: Outlook) -> list[View]:
    """For each key, its labels' shares of the total: over the past, at the base and at the end."""
    results, panel, parts = outlook.results, outlook.results.panel, slice(outlook.n_totals, None)
    if not outlook.has_total or panel.measure.is_rate or panel.n_series < 2:
        return []
    moments = {}
    if (whole := np.flatnonzero(~np.isnan(results.actuals[0]))).size:
        moments[outlook.words(Message("report.span", first=panel.periods[whole[0]], last=panel.periods[whole[-1]]))] = (
            np.nansum(panel.values[:, whole], axis=1)
        )
    if base := outlook.base[0][0]:
        labels, _, past = outlook.past
        moments[base] = np.nan_to_num(past[parts, labels.index(base)])
    moments[outlook.words(Message("report.heading.forecast_year", period=outlook.future[-1]))] = np.nan_to_num(
        outlook.bands.point[parts, -1]
    )

    views = []
    for position, key in enumerate(panel.key_names):
        codes, names = pd.factorize(np.array([labels[position] for labels in panel.keys], dtype=object))
        sums = np.array([np.bincount(codes, values) for values in moments.values()])
        order = np.argsort(-sums[0], kind="stable")
        labels, sums = list(names[order]), sums[:, order]
        if len(labels) > _SHARES + 1:
            labels = [*labels[:_SHARES], outlook.words(Message("report.the_others", count=len(labels) - _SHARES))]
            sums = np.column_stack([sums[:, :_SHARES], sums[:, _SHARES:].sum(axis=1)])
        shares = ratio(sums, sums.sum(axis=1, keepdims=True))
        layers = [
            {"name": name, "y": row, "colour": colour}
            for name, row, colour in zip(moments, shares, ["grey", "ink", 0][-len(moments) :], strict=True)
        ]
        views += [{"key": key, "labels": labels, "layers": layers}] * (len(labels) > 1)
    return views


def _seasons(outlook: Outlook) -> View | None:
    """Each season against the average of its year, in the latest whole years outside shocks."""
    results, panel, year = outlook.results, outlook.results.panel, outlook.per_year
    if year == 1 or panel.timeline.counts_days:
        return None
    nodes = outlook.order[:_SEASONAL_SERIES]
    usual = np.where(outlook.shocked[outlook.lead], np.nan, results.actuals[nodes])
    years = panel.timeline.by_year(usual)
    chosen = np.flatnonzero(years[0].sum(axis=1) > 0)[-_SEASONAL_YEARS:]
    if not chosen.size:
        return None
    years = years[:, chosen]
    seasons = (get_quarter_names if year == 4 else get_month_names)("abbreviated", locale=outlook.words.language)
    return {
        "labels": np.roll([seasons[at + 1] for at in range(year)], (1 - panel.timeline.year_starts) * year // 12),
        "years": [
            {"name": panel.timeline.years.name(outlook.first_year + at), "y": line}
            for at, line in zip(chosen, years[0], strict=True)
        ],
        "names": [outlook.names[node] for node in nodes],
        "swing": mean(ratio(years, years.mean(axis=2, keepdims=True)), axis=1) - 1,
    }

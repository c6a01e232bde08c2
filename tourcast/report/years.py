"""The table that offices publish: series by years, with growth and an index to a base year."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tourcast.core.arrays import Array, ratio, shifted
from tourcast.core.figures import Figure
from tourcast.core.messages import Message
from tourcast.report.outlook import Outlook
from tourcast.report.units import stated_unit

View = dict[str, Any]

_ROWS, _ACTUAL_YEARS = 100, 3
_IN_THOUSANDS_FROM = 1e6


@dataclass(frozen=True)
class YearTable:
    """Arrays are node × year: the data's whole years, and then those that the headline completes."""

    years: list[str]
    n_actual: int
    values: Array
    growth: Array
    """On the year before; for a rate, the difference."""
    base: int | None
    """The position of `report.index_to`."""

    @classmethod
    def of(cls, outlook: Outlook, figure: Figure) -> Self:
        results, timeline = outlook.results, outlook.results.panel.timeline
        projection = results.models[results.headline].projection.of(figure.name)
        first = timeline.whole_years.start
        past = outlook.annual_of(figure)[:, first - outlook.first_year :]
        values = np.hstack([past, (projection.periods if outlook.per_year == 1 else projection.years).point])
        before, index_to = shifted(values, 1), results.spec.report.index_to
        is_rate = results.panel.measure.is_rate and figure.name == results.panel.measure.name
        return cls(
            timeline.years.between(first, first + values.shape[1]).names,
            past.shape[1],
            values,
            values - before if is_rate else ratio(values, before) - 1,
            index_to.ordinal - first if index_to and index_to.ordinal - first < values.shape[1] else None,
        )

    @property
    def index(self) -> Array | None:
        return None if self.base is None else 100 * ratio(self.values, self.values[:, [self.base]])


def year_views(outlook: Outlook) -> list[View]:
    """The value's tables, for the largest series and the latest years: the figures, growth, and any index."""
    results, nodes = outlook.results, outlook.order[:_ROWS]
    table = YearTable.of(outlook, results.figures[results.panel.measure.name])
    shown = [at for at in range(len(table.years)) if at >= table.n_actual - _ACTUAL_YEARS or at == table.base]
    if len(shown) < 2:
        return []
    forecast = [Message("report.years.forecast_from", year=year) for year in table.years[table.n_actual :][:1]]
    largest = [Message("report.years.largest", count=len(nodes))] * (len(nodes) < len(outlook.order))

    def view(kind: str, title: Message, values: Array, actual: str, ahead: str, notes: list[Message]) -> View:
        return {
            "kind": kind,
            "title": title,
            "note": " ".join(map(outlook.words, notes + forecast + largest)),
            "notes": notes + forecast,
            "columns": [(Message("report.heading.series"), "text")]
            + [(table.years[at], actual if at < table.n_actual else ahead) for at in shown],
            "rows": [[outlook.names[node], *values[node, shown]] for node in nodes],
            "totals": np.flatnonzero(outlook.is_sum[nodes]),
            "n_actual": sum(at < table.n_actual for at in shown),
        }

    # Ten years of eight digits do not fit across a page.
    if np.nan_to_num(table.values[outlook.lead, shown]).max() >= _IN_THOUSANDS_FROM and outlook.unit.times == 1:
        values, notes = table.values / 1000, [Message("report.years.in_thousands")]
    else:
        values, notes = table.values, []
    unit, is_rate = stated_unit(results), results.panel.measure.is_rate
    title = Message("report.years.values_in", unit=unit) if unit else Message("report.years.values")
    change, style = ("report.years.change", "signed") if is_rate else ("report.years.growth", "change")
    views = [
        view("values", title, values, "number", "rounded", notes),
        view("growth", Message(change), table.growth, style, style, []),
    ]
    if table.base is not None and table.index is not None:
        title = Message("report.years.index", year=table.years[table.base])
        views.append(view("index", title, table.index.round(), "number", "number", []))
    return views

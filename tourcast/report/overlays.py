"""The figures of `report.compare_with`, laid over the nodes."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.timeline import MONTHLY
from tourcast.report.outlook import Outlook


@dataclass(frozen=True)
class Track:
    """Node × period, from the ordinal `first` on."""

    first: int
    values: Array


@dataclass(frozen=True)
class Overlaid:
    name: str
    periods: Track | None
    """None for yearly figures over monthly or quarterly data."""
    years: Track
    months: Track | None = None
    """If the page reads days by month."""


def read_overlays(outlook: Outlook) -> list[Overlaid]:
    results, found = outlook.results, []
    spec, panel = results.spec, results.panel
    rows = {key: row for row, key in enumerate(results.nodes)} | {(): outlook.lead}
    for overlay in spec.report.compare_with:
        other = overlay.read(spec.origin.folder, spec.data, spec.series)
        values = np.full((len(results.nodes), other.n_periods), np.nan)
        known = [position for position, key in enumerate(other.keys) if key in rows]
        values[[rows[other.keys[position]] for position in known]] = other.values[known]
        if not panel.measure.is_rate:
            totals = values[: outlook.n_totals]
            totals[:] = np.where(np.isnan(totals), results.hierarchy.totals(values[outlook.n_totals :]), totals)
        track = Track(other.start, values)
        if other.per_year == panel.per_year:
            years = Track(panel.timeline.year_of(other.start), outlook.years_of(values, other.start))
            months = None
            if outlook.by_month:
                months = Track(other.timeline.months.start, outlook.years_of(values, other.start, MONTHLY))
            found.append(Overlaid(overlay.name, track, years, months))
        else:
            found.append(Overlaid(overlay.name, None, track))
    return found

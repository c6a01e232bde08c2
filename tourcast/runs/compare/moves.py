"""How far each series and the total moved in each recent year, split into parts that add up to the move.

Each period of a series falls under one part, by what the two runs knew of it:

    old        new        part
    actual     anything   revised data
    forecast   actual     new actuals
    forecast   forecast   changed forecast, and changed spec

Before any of those, a period in which only one run has the series falls under added or dropped series.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from tourcast.core.arrays import Array, latest_seen
from tourcast.core.panel import TOTAL
from tourcast.core.timeline import Timeline
from tourcast.runs.compare.causes import Cause
from tourcast.runs.compare.runs import Run, lead_of

PARTS = ("new_actuals", "revised_data", "changed_forecast", "changed_spec")
UNSPLIT = "forecast_or_spec"
"""The last two parts together, where they cannot be told apart."""
UNSHARED = "added_or_dropped"
"""The part of the series that only one run has, or that have ended in only one."""

_PAST_YEARS = 1


@dataclass(frozen=True)
class _Cells:
    """Series × period: what a run knew or expected. A series counts as zero before its start and after its end."""

    values: Array
    is_actual: Array
    is_gone: Array
    """The run lacks the series, or it has ended."""


def moves(old: Run, new: Run, cause: Cause, between: Run | None, regrouped: Collection[str]) -> pd.DataFrame:
    """A row for each series and year, or for shorter stretches where the values cannot be summed or the two forecasts
    share no whole year. `was_actual` and `is_actual` say that the old or the new figure holds no forecast.
    The series in `regrouped` only passed into or out of a remainder, so they neither came nor went."""
    timeline = _compared(old, new)
    has_total = old.has_total and new.has_total
    labels = old.series.union(new.series).append(pd.Index([TOTAL] * (has_total and new.is_rate)))
    before, after = _cells(old, labels, timeline), _cells(new, labels, timeline)
    columns = {"old": before.values, "new": after.values}
    unshared = (before.is_gone != after.is_gone) & ~labels.isin(regrouped)[:, None]
    third = None if between is None else _cells(between, labels, timeline).values
    columns |= _parts(before, after, unshared, cause, third)
    columns |= {"was_actual": ~before.is_actual, "is_actual": ~after.is_actual}  # counts of what is not, until summed
    if has_total and not new.is_rate:
        labels = labels.append(pd.Index([TOTAL]))
        columns = {name: np.vstack([each, each.sum(0)]) for name, each in columns.items()}

    names = timeline.names
    for spans in () if new.is_rate else filter(None, _groupings(old, new, timeline)):
        sums = {name: np.column_stack([each[:, at].sum(1) for at in spans.values()]) for name, each in columns.items()}
        answered = (sums["was_actual"] > 0) & ~np.isnan(sums["new"] - sums["old"])
        if answered[labels == lead_of(old, new)].any():
            names, columns = list(spans), sums
            break
    index = pd.MultiIndex.from_product([labels, names], names=["series", "period"])
    table = pd.DataFrame({name: each.ravel() for name, each in columns.items()}, index).reset_index()
    table[["was_actual", "is_actual"]] = table[["was_actual", "is_actual"]] == 0
    table = table.assign(difference=table["new"] - table["old"]).dropna(subset="difference")
    return table[~table["was_actual"] | (table["difference"].abs() > 1e-9 * table["old"])]


def _compared(old: Run, new: Run) -> Timeline:
    """From the year before the first that either run forecast, to the last period that both reach."""
    timeline, first_open = new.timeline, min(old.timeline.stop, new.timeline.stop)
    start = timeline.year(timeline.year_of(first_open) - _PAST_YEARS).first(timeline)
    start = max(start, old.timeline.start, new.timeline.start)
    return timeline.between(start, max(start, min(run.timeline.stop + run.horizon for run in (old, new))))


def _groupings(old: Run, new: Run, timeline: Timeline) -> Iterator[dict[str, slice]]:
    """Positions to sum, by name, the best way first. One day says little, so without a year days and weeks are
    summed over the stretches that the ends of the two runs' data mark off."""
    years = timeline.whole_years
    yield dict(zip(years.names, timeline.spans(years), strict=True))
    if timeline.counts_days:
        ends = {min(max(run.timeline.stop - timeline.start, 0), len(timeline)) for run in (old, new)}
        names, edges = timeline.names, sorted({0, *ends, len(timeline)})
        yield {" – ".join(dict.fromkeys([names[a], names[b - 1]])): slice(a, b) for a, b in pairwise(edges)}


def _parts(before: _Cells, after: _Cells, unshared: Array, cause: Cause, between: Array | None) -> dict[str, Array]:
    move, was_open = after.values - before.values, ~unshared & ~before.is_actual
    to_come = was_open & ~after.is_actual

    def within(chosen: Array | bool, amounts: Array = move) -> Array:
        return np.where(chosen, amounts, 0)

    if cause == Cause.SPEC:  # the data is the same, so even a past that differs was only read in another way
        return dict.fromkeys((*PARTS, UNSHARED), within(False)) | {"changed_spec": move}
    known = {
        "new_actuals": within(was_open & after.is_actual),
        "revised_data": within(~unshared & before.is_actual),
        UNSHARED: within(unshared),
    }
    by_spec = within(False) if between is None else within(to_come, after.values - between)
    is_unknown = to_come & ~np.isnan(move) & (np.isnan(by_spec) | (between is None))
    if cause == Cause.BOTH and is_unknown.any():
        return known | {UNSPLIT: within(to_come)}
    return known | {"changed_forecast": within(to_come) - by_spec, "changed_spec": by_spec}


def _cells(run: Run, labels: pd.Index, timeline: Timeline) -> _Cells:
    whole = timeline.between(min(run.timeline.start, timeline.start), max(run.timeline.stop, timeline.stop))
    actual = _wide(run.history, "value", labels, whole.names)
    is_past, seen = whole.ordinals < run.timeline.stop, ~np.isnan(actual)
    is_forecast = labels.isin(run.forecast["series"])[:, None]
    is_gone = (latest_seen(seen[:, ::-1])[:, ::-1] < 0) & ~is_forecast
    outside = (latest_seen(seen) < 0) & is_past | is_gone
    values = np.where(is_past, actual, _wide(run.headline(), "forecast", labels, whole.names))
    if not run.is_rate:
        values = _with_estimates(np.where(outside, 0, values), run, labels, whole)
    shown = slice(timeline.start - whole.start, timeline.stop - whole.start)
    return _Cells(values[:, shown], (is_past & (seen | outside))[:, shown], is_gone[:, shown])


def _with_estimates(values: Array, run: Run, labels: pd.Index, timeline: Timeline) -> Array:
    """A series that is published late has estimates, which are what its year holds beyond the other periods."""
    if run.yearly is None:
        return values
    own = run.timeline.between(timeline.start, timeline.stop)
    years = own.whole_years
    published = _wide(run.headline(yearly=True), "forecast", labels, years.names)
    for total, span in zip(published.T, own.spans(years), strict=True):
        missing = np.isnan(values[:, span])
        estimate = (total - np.nansum(values[:, span], axis=1)) / np.maximum(missing.sum(1), 1)
        values[:, span] = np.where(missing, estimate[:, None], values[:, span])
    return values


def _wide(table: pd.DataFrame, column: str, labels: pd.Index, periods: list[str]) -> Array:
    rows, columns = (
        labels.get_indexer(pd.Index(table["series"])),
        pd.Index(periods).get_indexer(pd.Index(table["period"])),
    )
    found, values = (rows >= 0) & (columns >= 0), np.full((len(labels), len(periods)), np.nan)
    values[rows[found], columns[found]] = table[column].to_numpy(float)[found]
    return values

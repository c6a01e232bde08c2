"""One frequency for a file that may mix several, and summing to a coarser one."""

from dataclasses import replace

import numpy as np

from tourcast.core.arrays import Array, any_in_row, has_values, shifted
from tourcast.core.dataset import Dataset
from tourcast.core.measure import aggregated
from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem
from tourcast.core.timeline import FREQUENCIES
from tourcast.reading.assemble.blank_seasons import closed_in_sums, zero_where_closed
from tourcast.reading.assemble.days import check_all_are_days, summed_to, with_closed_days
from tourcast.reading.assemble.pivot import Pivot
from tourcast.reading.settings import SeriesSettings

_SAME_SUM = 1e-3


def at_one_frequency(pivot: Pivot, series: SeriesSettings) -> tuple[Dataset, list[Notice]]:
    counts, years = pivot.counts(), pivot.years()
    wanted = FREQUENCIES[series.frequency] if series.frequency else max(counts, key=counts.__getitem__)
    finest = next(iter(counts))
    if wanted.per_year > finest.per_year:
        raise InputError(Problem.of("frequency_too_fine", ("series", "frequency"), own=finest.name, wanted=wanted.name))
    notices = []
    if len(counts) > 1 and not series.frequency:
        notices.append(Notice.of("mixed_frequencies", found=[each.name for each in counts], read=wanted.name))
    if finest.days and (wanted.days or wanted not in counts):
        dataset = pivot.dataset(finest, years)
        check_all_are_days(dataset, series.value)
        dataset, closures = with_closed_days(dataset, series.value)
        notices += closures + _closing_zeros(dataset, series)
        dataset, partial_periods = (dataset, []) if wanted == finest else summed_to(dataset, wanted, series.value)
        return dataset, notices + partial_periods
    finest = next(each for each in counts if not each.days)  # a file's own months stand before the sums of its days
    dataset = pivot.dataset(wanted, years)
    fine = dataset if wanted == finest else pivot.dataset(finest, years)
    notices += _closing_zeros(fine, series)
    if wanted == finest and (series.kind == "rate" or not (series.groups or series.top)):
        return dataset, notices
    closed = closed_in_sums(fine, series.value, finest.per_year // wanted.per_year)
    if closed.any():
        fine = zero_where_closed(fine, closed)
        notices.append(Notice.of("season_never_seen", fine.labels(any_in_row(closed))))
    if wanted == finest:
        return fine, notices
    summed, partial_periods = _summed(fine, closed, dataset, series.value)
    return summed, notices + partial_periods


def in_most_detail(dataset: Dataset, pivot: Pivot, value: str) -> Dataset:
    """The same series before they were summed to longer periods, if all of them have such figures."""
    counts = pivot.counts()
    fullest = max(counts, key=counts.__getitem__)
    if fullest.per_year <= dataset.timeline.frequency.per_year or not dataset.key_names:
        return dataset
    kept = set(dataset.keys)
    detailed = pivot.dataset(fullest, pivot.years()).select(np.array([key in kept for key in pivot.keys]))
    return detailed if has_values(detailed.arrays[value]).all() else dataset


def _summed(fine: Dataset, closed: Array, dataset: Dataset, value: str) -> tuple[Dataset, list[Notice]]:
    """`dataset` has the file's own figures for the longer periods, if any. A rate is a mean over the time open."""

    def folded(array: Array) -> Array:
        return array.reshape(len(array), len(dataset.timeline), -1)

    def added(parts: Array) -> Array:
        return folded(np.where(closed & np.isnan(parts), 0, parts)).sum(-1)

    summed = {}
    for name, array in fine.arrays.items():
        weights = fine.weights(name)
        summed[name] = aggregated(array, None if weights is None else weights * ~(closed & np.isnan(array)), added)
    own, parts = dataset.arrays[value], folded(fine.arrays[value])
    seen, notices = ~np.isnan(parts), []
    # The file's own figure stands, unless it is no more than the sum of an incomplete year.
    of_parts = np.isclose(own, np.nansum(parts, -1), rtol=_SAME_SUM)
    partial = seen.any(-1) & ~(seen | folded(closed)).all(-1) & (np.isnan(own) | of_parts)
    arrays = {name: np.where(np.isnan(array), summed[name], array) for name, array in dataset.arrays.items()}
    arrays[value][partial] = np.nan
    if partial.any():
        dataset = replace(dataset, partly_known=tuple(dataset.timeline.ordinals[partial.any(0)].tolist()))
        periods = list(map(dataset.timeline.name, dataset.partly_known))
        labels = dataset.labels(partial.any(1))
        whole, part = dataset.timeline.frequency.noun, fine.timeline.frequency.noun
        notices.append(Notice.of("partial_periods", labels, whole=whole, part=part, periods=periods))
    return replace(dataset, arrays=arrays), notices


def _closing_zeros(dataset: Dataset, series: SeriesSettings) -> list[Notice]:
    """A sheet's formulas show zero for the periods that are still to come."""
    values = dataset.arrays[series.value]
    positive = np.flatnonzero((values > 0).any(0))
    if not len(positive) or np.isnan(values[:, positive[-1] + 1 :]).all():
        return []
    year, zeros = dataset.timeline.season_length, values[:, positive[-1] + 1 :] == 0
    if year > 1 and (shifted(values, year)[:, positive[-1] + 1 :][zeros] == 0).all():
        return []  # a closed season
    return [Notice.of("closing_zeros", last=dataset.timeline.names[positive[-1]])]

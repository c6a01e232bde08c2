"""Days and weeks, as they are or summed to longer periods. A period that lacks a day has no sum."""

from dataclasses import replace

import numpy as np

from tourcast.core.arrays import Array, any_in_row, has_values
from tourcast.core.dataset import Dataset
from tourcast.core.measure import aggregated
from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem
from tourcast.core.timeline import DAILY, MONTHLY, QUARTERLY, WEEK, WEEKLY, Frequency
from tourcast.reading.assemble.blank_days import left_blank

_FEWEST_SUMS = 6


def check_all_are_days(dataset: Dataset, value: str) -> None:
    """Part of a file may give a week's or a month's sum under one date. Such figures stand alone, and are about as many
    times larger than the days' as they are days apart."""
    values = dataset.arrays[value]
    if dataset.timeline.frequency != DAILY or dataset.measures[value].is_rate:
        return
    for row in np.flatnonzero(np.isnan(values).sum(axis=1) >= _FEWEST_SUMS * (WEEK - 1)):
        seen = np.flatnonzero(~np.isnan(values[row]))
        gaps = np.diff(seen, prepend=-len(values[row]), append=2 * len(values[row]))
        apart, own = np.minimum(gaps[1:], gaps[:-1]), values[row, seen]
        alone, days = (apart >= WEEK) & (apart <= 31), own[(apart == 1) & (own > 0)]
        if alone.sum() >= _FEWEST_SUMS and days.size and np.median(own[alone] / apart[alone]) > days.mean() / 2:
            first, last = (dataset.timeline.names[at] for at in seen[alone][[0, -1]])
            raise InputError(Problem.of("sums_among_days", ("series", "period"), first=first, last=last))


def with_closed_days(dataset: Dataset, value: str) -> tuple[Dataset, list[Notice]]:
    """What is blank on the same days again and again is zero, up to the last figure of the file."""
    values = dataset.arrays[value]
    stop = int(np.flatnonzero(has_values(values.T))[-1]) + 1
    rows = np.flatnonzero(
        any_in_row(np.isnan(values[:, :stop]) & np.maximum.accumulate(~np.isnan(values[:, :stop]), 1))
    )
    if dataset.measures[value].is_rate or not rows.size:
        return dataset, []
    closed, timeline = np.zeros(values.shape, dtype=bool), dataset.timeline
    closed[rows, :stop] = left_blank(values[rows, :stop], timeline.between(timeline.start, timeline.start + stop))
    if not closed.any():
        return dataset, []
    arrays = {name: np.where(closed & np.isnan(array), 0, array) for name, array in dataset.arrays.items()}
    return replace(dataset, arrays=arrays), [Notice.of("blank_days", dataset.labels(any_in_row(closed)))]


def summed_to(dataset: Dataset, wanted: Frequency, value: str) -> tuple[Dataset, list[Notice]]:
    own, notices = dataset.timeline.frequency, []
    if own == WEEKLY and wanted in (MONTHLY, QUARTERLY):
        dataset, notices = _as_days(dataset), [Notice.of("weeks_split")]
    timeline = dataset.timeline

    def added(parts: Array) -> Array:
        return timeline.grouped(parts, wanted).sum(axis=-1)

    arrays = {name: aggregated(array, dataset.weights(name), added) for name, array in dataset.arrays.items()}
    summed = replace(dataset, timeline=timeline.touched(wanted), arrays=arrays)
    seen = np.nansum(timeline.grouped(1.0 * ~np.isnan(dataset.arrays[value]), wanted), axis=-1) > 0
    if (partial := seen & np.isnan(arrays[value])).any():
        summed = replace(summed, partly_known=tuple(summed.timeline.ordinals[partial.any(axis=0)].tolist()))
        periods = list(map(summed.timeline.name, summed.partly_known))
        labels = dataset.labels(any_in_row(partial))
        notices.append(Notice.of("partial_periods", labels, whole=wanted.noun, part=own.noun, periods=periods))
    return summed, notices


def _as_days(weeks: Dataset) -> Dataset:
    arrays = {
        name: array.repeat(WEEK, axis=1) / (1 if weeks.measures[name].is_rate else WEEK)
        for name, array in weeks.arrays.items()
    }
    return replace(weeks, timeline=weeks.timeline.touched(DAILY), arrays=arrays)

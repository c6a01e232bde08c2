"""Joining series: named groups, and the largest few with a remainder."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tourcast.core.arrays import Array, carry_forward, mean
from tourcast.core.dataset import Dataset
from tourcast.core.measure import aggregated
from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem
from tourcast.reading.cells.labels import matching
from tourcast.reading.records.selection import unknown_label
from tourcast.reading.settings import SeriesSettings, Top

RECENT_YEARS = 3
_NEGLIGIBLE = 0.01


def group_names(dataset: Dataset, series: SeriesSettings) -> dict[str, dict[str, str]]:
    """For each key in `series.groups`, the group of each label that has one."""
    problems, names = [], {}
    for key, groups in series.groups.items():
        labels = sorted({labels[series.keys.index(key)] for labels in dataset.keys})
        group_of: dict[str, str] = {}
        for group, members in groups.items():
            path = ("series", "groups", key, group)
            for member in members:
                problems += unknown_label(member, key, labels, path)
                for label in (labels[position] for position in matching(member, labels)):
                    if group_of.setdefault(label, group) != group and "*" not in member:
                        problems.append(
                            Problem.of("label_in_two_groups", path, label=label, group_of=group_of[label], group=group)
                        )
        names[key] = group_of
    if problems:
        raise InputError(*problems)
    return names


def grouped(
    dataset: Dataset, names: Mapping[str, Mapping[str, str]], series: SeriesSettings
) -> tuple[Dataset, list[Notice]]:
    notices: list[Notice] = []
    for key, group_of in names.items():
        dataset = _joined(dataset, series.keys.index(key), group_of, series, notices)
    for key, top in series.top.items():
        position = series.keys.index(key)
        dataset = _joined(dataset, position, _remainder(dataset, position, top, series), series, notices)
    return dataset, notices


def _remainder(dataset: Dataset, position: int, top: Top, series: SeriesSettings) -> dict[str, str]:
    sizes = dataset.arrays[series.weight or series.value]
    stop = int(np.flatnonzero(~np.isnan(dataset.arrays[series.value]).all(0))[-1]) + 1
    recent = np.nan_to_num(mean(sizes[:, max(0, stop - RECENT_YEARS * dataset.timeline.per_year) : stop]))
    labels, codes = np.unique([key[position] for key in dataset.keys], return_inverse=True)
    ranked = [str(label) for label in labels[np.argsort(-np.bincount(codes, recent), kind="stable")]]
    return dict.fromkeys([label for label in ranked if label != top.rest][top.keep :], top.rest)


def _joined(
    dataset: Dataset, position: int, group_of: Mapping[str, str], series: SeriesSettings, notices: list[Notice]
) -> Dataset:
    """A member adds nothing before it starts. Once it has, the group is missing wherever the member is,
    unless its last figure was a negligible share."""
    renamed = [
        (*key[:position], group_of.get(key[position], key[position]), *key[position + 1 :]) for key in dataset.keys
    ]
    keys = sorted(set(renamed))
    row_of = {key: row for row, key in enumerate(keys)}
    rows = np.array([row_of[key] for key in renamed])
    alone = np.bincount(rows)[rows] == 1

    def total(array: Array) -> Array:
        sums = np.zeros((len(keys), array.shape[1]))
        np.add.at(sums, rows, np.nan_to_num(array))
        return sums

    arrays = {}
    for name, array in dataset.arrays.items():
        weights = dataset.weights(name)
        seen = ~np.isnan(array if weights is None else array * weights)
        size = np.abs(array if weights is None else weights)
        lacking = total(np.where(seen, 0, carry_forward(np.where(seen, size, np.nan))))
        whole = (total(seen) > 0) & (lacking <= _NEGLIGIBLE * total(size * seen))
        joined = aggregated(array, None if weights is None else weights * seen, total)
        arrays[name] = np.where(whole, joined, np.nan)
        arrays[name][rows[alone]] = array[alone]
        if name == series.value and (absent := (~seen & (total(seen) > 0)[rows]).any(1) & ~alone).any():
            notices.append(Notice.of("incomplete_groups", dataset.labels(absent), negligible=_NEGLIGIBLE))
    return replace(dataset, arrays=arrays, keys=tuple(keys))

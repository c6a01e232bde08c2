"""Joining series: named groups, and the largest few with a remainder."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tourcast.core.arrays import carry_forward, mean, ratio
from tourcast.core.notices import Notice
from tourcast.core.panel import Array
from tourcast.core.problems import InputError, Problem
from tourcast.data.frequency import is_rate
from tourcast.data.labels import matching
from tourcast.data.pivot import Cube
from tourcast.data.selection import unknown_label
from tourcast.data.settings import SeriesSettings, Top

_RECENT_YEARS = 3
_NEGLIGIBLE = 0.01


def group_names(cube: Cube, series: SeriesSettings) -> dict[str, dict[str, str]]:
    """For each key in `series.groups`, the group of each label that has one."""
    problems, names = [], {}
    for key, groups in series.groups.items():
        labels = sorted({labels[series.keys.index(key)] for labels in cube.keys})
        group_of: dict[str, str] = {}
        for group, members in groups.items():
            path = ("series", "groups", key, group)
            for member in members:
                problems += unknown_label(member, key, labels, path)
                for label in (labels[position] for position in matching(member, labels)):
                    if group_of.setdefault(label, group) != group and "*" not in member:
                        message = f"{label!r} is in both {group_of[label]!r} and {group!r}."
                        problems.append(Problem(message, "Keep it in one group.", path))
        names[key] = group_of
    if problems:
        raise InputError(*problems)
    return names


def grouped(cube: Cube, names: Mapping[str, Mapping[str, str]], series: SeriesSettings) -> tuple[Cube, list[Notice]]:
    notices: list[Notice] = []
    for key, group_of in names.items():
        cube = _joined(cube, series.keys.index(key), group_of, series, notices)
    for key, top in series.top.items():
        position = series.keys.index(key)
        cube = _joined(cube, position, _remainder(cube, position, top, series), series, notices)
    return cube, notices


def _remainder(cube: Cube, position: int, top: Top, series: SeriesSettings) -> dict[str, str]:
    sizes = cube.arrays[series.weight or series.value]
    stop = int(np.flatnonzero(~np.isnan(cube.arrays[series.value]).all(0))[-1]) + 1
    recent = np.nan_to_num(mean(sizes[:, max(0, stop - _RECENT_YEARS * cube.per_year) : stop]))
    labels, codes = np.unique([key[position] for key in cube.keys], return_inverse=True)
    ranked = [str(label) for label in labels[np.argsort(-np.bincount(codes, recent), kind="stable")]]
    return dict.fromkeys([label for label in ranked if label != top.rest][top.keep :], top.rest)


def _joined(
    cube: Cube, position: int, group_of: Mapping[str, str], series: SeriesSettings, notices: list[Notice]
) -> Cube:
    """A member adds nothing before it starts. Once it has, the group is missing wherever the member is,
    unless its last figure was a negligible share."""
    renamed = [(*key[:position], group_of.get(key[position], key[position]), *key[position + 1 :]) for key in cube.keys]
    keys = sorted(set(renamed))
    row_of = {key: row for row, key in enumerate(keys)}
    rows = np.array([row_of[key] for key in renamed])
    alone = np.bincount(rows)[rows] == 1

    def total(array: Array) -> Array:
        sums = np.zeros((len(keys), array.shape[1]))
        np.add.at(sums, rows, np.nan_to_num(array))
        return sums

    arrays = {}
    for name, array in cube.arrays.items():
        weighted = name == series.value and series.weight and series.kind == "rate"
        weights = cube.arrays[series.weight] if weighted and series.weight else np.ones(array.shape)
        seen = ~np.isnan(array * weights)
        size = np.abs(weights if is_rate(name, series) else array)
        lacking = total(np.where(seen, 0, carry_forward(np.where(seen, size, np.nan))))
        whole = (total(seen) > 0) & (lacking <= _NEGLIGIBLE * total(size * seen))
        joined = ratio(total(array * weights), total(weights * seen)) if is_rate(name, series) else total(array)
        arrays[name] = np.where(whole, joined, np.nan)
        arrays[name][rows[alone]] = array[alone]
        if name == series.value and (absent := (~seen & (total(seen) > 0)[rows]).any(1) & ~alone).any():
            message = (
                "Some members of a group have no figure in some periods. After a member's first figure, the "
                f"group is missing in those periods, unless what it lacks was under {_NEGLIGIBLE:.0%} of it."
            )
            notices.append(Notice("incomplete_groups", message, cube.labels(absent)))
    return replace(cube, arrays=arrays, keys=keys)

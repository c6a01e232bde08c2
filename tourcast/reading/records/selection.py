"""Choosing and renaming rows by their labels."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.problems import InputError, Problem, SpecPath, suggest
from tourcast.reading.cells.grid import Cells
from tourcast.reading.cells.labels import matching, renamed
from tourcast.reading.layout.search import measure_paths
from tourcast.reading.layout.table import Table
from tourcast.reading.settings import DataSettings, SeriesSettings


def having(cells: Cells, wanted: Iterable[str]) -> Array:
    chosen = np.zeros(len(cells.labels), dtype=bool)
    for label in wanted:
        chosen[matching(label, cells.labels)] = True
    return chosen[cells.codes]


def relabelled(cells: Cells, names: Mapping[str, str]) -> Cells:
    """Where several entries fit a label, the first one renames it."""
    labels = list(cells.labels)
    for old, new in reversed(list(names.items())):
        for position in matching(old, cells.labels):
            labels[position] = renamed(cells.labels[position], old, new)
    return cells.relabelled(labels)


def measure_cells(name: str, columns: Mapping[str, Cells], data: DataSettings) -> tuple[Cells, Array]:
    """The cells that a measure is read from, and which of them are its own."""
    if data.measures and ((own := having(columns[data.measures], [name])).any() or name not in columns):
        return columns[data.values], own
    return columns[name], np.ones((1, 1), dtype=bool)


def unknown_label(label: str, column: str, labels: Sequence[str], path: SpecPath) -> list[Problem]:
    if matching(label, labels):
        return []
    return [Problem.of("unknown_label", path, fix=suggest(label, filter(None, labels)), column=column, label=label)]


def check_labels(tables: Sequence[Table], data: DataSettings, series: SeriesSettings) -> None:
    """Every label that the spec names must be in the data, before or after renaming."""

    def labels(name: str) -> list[str]:
        columns = [table.columns[name] for table in tables]
        columns += [relabelled(cells, data.rename[name]) for cells in columns if name in data.rename]
        return [label for cells in columns for label in cells.labels]

    problems = []
    for field in ("where", "drop", "rename"):
        for name, wanted in getattr(data, field).items():
            known = labels(name)
            for label in wanted:
                problems += unknown_label(label, name, known, ("data", field, name))
    if data.measures:
        for name, path in measure_paths(series).items():
            if name not in tables[0].columns:
                problems += unknown_label(name, data.measures, labels(data.measures), path)
    if problems:
        raise InputError(*problems)

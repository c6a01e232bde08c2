"""Everything that a spec reads: its data, the further measures, and the drivers' own files."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.dataset import Dataset
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.pipeline.measures import FurtherMeasure, in_order
from tourcast.reading.assemble.blank_seasons import with_closed_seasons
from tourcast.reading.formats.stored import Frame
from tourcast.reading.read import Reading, read_panel
from tourcast.reading.settings import KNOWN, Driver
from tourcast.spec.driver_inputs import DriverFiles
from tourcast.spec.model import Spec
from tourcast.spec.origin import beside


@dataclass(frozen=True)
class Inputs:
    dataset: Dataset
    panel: Panel
    measures: tuple[FurtherMeasure, ...]
    notices: tuple[Notice, ...]
    what_ifs: Mapping[str, tuple[Panel, Mapping[str, Array]]]
    """For each what-if, the panel with its elasticities, and the futures that it gives drivers."""


def read_inputs(spec: Spec, data: Path | Frame | None) -> Inputs:
    """Raises `InputError`."""
    if data is None and spec.data.path is None:
        raise InputError(Problem.of("no_data", ("data",)))
    source = _path(spec, spec.data.path) if data is None else data
    reading = _read(spec, source)
    if data is None and reading.idle_settings:  # data that stands in for the file may well have another format
        raise InputError(*reading.idle_settings)
    dataset, series = _with_measures_scaled(reading.dataset, spec), spec.series
    if series.drivers and dataset.timeline.counts_days:
        raise InputError(
            Problem.of("drivers_on_days", ("series", "drivers"), frequency=dataset.timeline.frequency.name)
        )
    in_file = [name for name, driver in series.drivers.items() if driver.data is None]
    panel = dataset.panel(series.value, in_file, [name for name in in_file if series.drivers[name].future == KNOWN])
    span = slice(panel.start - dataset.timeline.start, panel.stop - dataset.timeline.start)
    panel, notices = with_closed_seasons(panel, dataset.partly_known)
    columns = {
        name: np.where(np.isnan(dataset.arrays[name][:, span]) & (panel.values == 0), 0, dataset.arrays[name][:, span])
        for name in spec.measures
    }
    for name in (name for name, values in columns.items() if (values < 0).any() or np.isnan(values).all()):
        raise InputError(Problem.of("unusable_measure", ("measures", name), name=name))
    apart = spec.model_copy(update={"series": series.model_copy(update={"groups": {}, "top": {}})})
    files = DriverFiles(spec, panel, lambda: _read(apart, source).dataset, partial(_path, spec))
    panel, more = files.baseline()
    columns[series.value], years = panel.values, panel.timeline.whole_years
    measures = tuple(
        FurtherMeasure(
            name,
            columns[name],
            each.per,
            columns.get(each.per or ""),
            each.prices,
            each.base or years.year(years.stop - 1),
        )
        for name in in_order(spec.measures)
        for each in [spec.measures[name]]
    )
    what_ifs = {label: files.what_if(label, panel) for label in spec.what_ifs}
    return Inputs(dataset, panel, measures, reading.notices + notices + more, what_ifs)


def _path(spec: Spec, path: str | None) -> Path:
    # Joining to the spec's path as typed keeps messages short.
    folder = spec.origin.file.parent if spec.origin.file and spec.origin.file.exists() else spec.origin.folder
    return beside(folder, path or "")


def _read(spec: Spec, data: Path | Frame) -> Reading:
    """To the reader, a further measure is one more column of numbers, like a driver."""
    series = spec.series
    columns = {name: driver for name, driver in series.drivers.items() if driver.data is None} | dict.fromkeys(
        spec.measures, Driver()
    )
    try:
        return read_panel(data, spec.data, series.model_copy(update={"drivers": columns}))
    except InputError as error:
        own = [
            replace(each, path=("measures", *each.path[2:]))
            if each.path[:2] == ("series", "drivers") and set(each.path[2:3]) & set(spec.measures)
            else each
            for each in error.problems
        ]
        raise InputError(*own) from None


def _with_measures_scaled(dataset: Dataset, spec: Spec) -> Dataset:
    """By default as the value is, so that their ratios to it stay what they are in the file."""
    shared = 1 if spec.series.kind == "rate" else spec.data.multiply
    scaled = {name: dataset.arrays[name] * (each.multiply or shared) for name, each in spec.measures.items()}
    return replace(dataset, arrays={**dataset.arrays, **scaled})

"""Everything that a spec reads: its data, the further measures, and the drivers' own files."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tourcast.core.arrays import Array, carry_both_ways, carry_forward, has_values, latest_seen, padded, ratio
from tourcast.core.dataset import Dataset
from tourcast.core.drivers import DriverRole
from tourcast.core.measure import aggregated
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem, SpecPath
from tourcast.core.timeline import QUARTERLY, YEARLY
from tourcast.effects.blank_seasons import with_closed_seasons
from tourcast.pipeline.measures import FurtherMeasure, in_order
from tourcast.reading.drivers import check_levels, read_driver
from tourcast.reading.faults import Faults
from tourcast.reading.formats.stored import Frame
from tourcast.reading.read import Reading, read_panel
from tourcast.reading.settings import KNOWN, About, Driver, SeriesSettings
from tourcast.spec.model import Spec
from tourcast.spec.origin import beside


@dataclass(frozen=True)
class Inputs:
    dataset: Dataset
    panel: Panel
    measures: tuple[FurtherMeasure, ...]
    notices: tuple[Notice, ...]


def read_inputs(spec: Spec, data: Path | Frame | None) -> Inputs:
    """Raises `InputError`."""
    if data is None and spec.data.path is None:
        raise InputError(Problem.of("no_data", ("data",)))
    reading = _read(spec, _path(spec, spec.data.path) if data is None else data)
    if data is None and reading.idle_settings:  # data that stands in for the file may well have another format
        raise InputError(*reading.idle_settings)
    dataset, series = _in_own_years(reading.dataset, spec.series), spec.series
    in_file = [name for name, driver in series.drivers.items() if driver.data is None]
    panel = dataset.panel(series.value, in_file, [name for name in in_file if series.drivers[name].future == KNOWN])
    span = slice(panel.start - dataset.timeline.start, panel.stop - dataset.timeline.start)
    panel, notices = with_closed_seasons(panel)
    columns = {
        name: np.where(np.isnan(dataset.arrays[name][:, span]) & (panel.values == 0), 0, dataset.arrays[name][:, span])
        for name in spec.measures
    }
    for name in (name for name, values in columns.items() if (values < 0).any() or np.isnan(values).all()):
        raise InputError(Problem.of("unusable_measure", ("measures", name), name=name))
    panel, more = with_drivers(panel, spec, series.drivers, ("series", "drivers"))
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
    return Inputs(dataset, panel, measures, reading.notices + notices + more)


def with_drivers(
    panel: Panel, spec: Spec, drivers: Mapping[str, Driver], path: SpecPath
) -> tuple[Panel, tuple[Notice, ...]]:
    """With these drivers' roles, and the figures of those that have files. A driver that the panel has already, as
    in a what-if, keeps its past and takes a new future."""
    past, future, roles = dict(panel.drivers), dict(panel.future_drivers), dict(panel.roles)
    faults, notices, now = Faults(), list[Notice](), panel.n_periods
    for name, driver in drivers.items():
        role = replace(
            panel.role(name),
            elasticity=driver.elasticity.about if isinstance(driver.elasticity, About) else driver.elasticity,
            is_stated=isinstance(driver.elasticity, float),
            is_price_index=any(measure.prices == name for measure in spec.measures.values()),
        )
        is_index = role.elasticity is not None or role.is_price_index
        try:
            if driver.data is None and is_index:
                check_levels(name, past[name], panel.per_year, is_stated=driver.as_ == "level")
            elif driver.data is not None:
                read = read_driver(name, driver, _path(spec, driver.data.path), spec.series, panel, is_index)
                if name in past:
                    future[name] = _continuing(
                        np.hstack([past[name], future.get(name, past[name][:, :0])]), read.values, now, driver
                    )
                else:
                    past[name], notices = read.values[:, :now], [*notices, *read.notices]
                    future |= (
                        {name: read.values[:, now:]}
                        if has_values(read.values[:, now:]).any() or driver.future == KNOWN
                        else {}
                    )
                    role = replace(
                        role, is_assumed=driver.future != KNOWN, step=read.step, earlier_changes=read.earlier_changes
                    )
        except InputError as error:
            faults.problems += [problem.under(*path, name) for problem in error.problems]
        role = replace(role, has_future=name in future)
        roles |= {name: role} if role != DriverRole() else {}
    faults.raise_any()
    return replace(panel, drivers=past, future_drivers=future, roles=roles), tuple(notices)


def _continuing(old: Array, new: Array, now: int, driver: Driver) -> Array:
    """The future of `new`, in the units of `old`. A series that `new` lacks keeps its old future."""
    length = max(old.shape[1], new.shape[1])
    old, new = (padded(each, after=length - each.shape[1]) for each in (old, new))
    scale = carry_forward(ratio(old, new)[:, :now])[:, -1:]
    if driver.as_ == "growth":
        scale = np.where(np.isnan(scale), carry_both_ways(ratio(old, new))[:, :1], scale)
    return np.where(latest_seen(~np.isnan(new)) >= 0, new * np.nan_to_num(scale, nan=1), old)[:, now:]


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
    frequency = None if series.frequency == YEARLY.name and series.year_starts > 1 else series.frequency
    try:
        return read_panel(data, spec.data, series.model_copy(update={"drivers": columns, "frequency": frequency}))
    except InputError as error:
        own = [
            replace(each, path=("measures", *each.path[2:]))
            if each.path[:2] == ("series", "drivers") and set(each.path[2:3]) & set(spec.measures)
            else each
            for each in error.problems
        ]
        raise InputError(*own) from None


def _in_own_years(dataset: Dataset, series: SeriesSettings) -> Dataset:
    timeline = replace(dataset.timeline, year_starts=series.year_starts)
    if timeline.frequency == QUARTERLY and (series.year_starts - 1) % 3:
        raise InputError(Problem.of("year_splits_quarter", ("series", "year_starts")))
    if series.frequency != YEARLY.name or timeline.frequency == YEARLY:
        return replace(dataset, timeline=timeline)
    sums = {
        name: aggregated(values, dataset.weights(name), lambda parts: timeline.by_year(parts).sum(axis=-1))
        for name, values in dataset.arrays.items()
    }
    if not has_values(sums[series.value]).all():
        raise InputError(Problem.of("no_whole_sum", ("series", "frequency")))
    return replace(dataset, timeline=timeline.years, arrays=sums)

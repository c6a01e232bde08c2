"""The drivers' own files, joined to the data: the baseline's, and those of a what-if."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from tourcast.core.arrays import Array, carry_both_ways, carry_forward, has_values, latest_seen, padded, ratio
from tourcast.core.dataset import Dataset
from tourcast.core.drivers import DriverRole, departing
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.reading.assemble.members import Members
from tourcast.reading.drivers import AlignedDriver, check_levels, read_driver
from tourcast.reading.faults import Faults
from tourcast.reading.settings import KNOWN, About, Driver
from tourcast.spec.model import Spec


@dataclass(frozen=True, eq=False)
class DriverFiles:
    spec: Spec
    panel: Panel
    """The data, with the drivers that are among its own columns."""
    ungrouped: Callable[[], Dataset]
    """Reads the data without `groups` and `top`."""
    locate: Callable[[str | None], Path]

    def baseline(self) -> tuple[Panel, tuple[Notice, ...]]:
        """The panel with every driver and its role. Raises `InputError`."""
        panel, faults, notices = self.panel, Faults(), list[Notice]()
        past, future, now = dict(panel.drivers), dict(panel.future_drivers), panel.n_periods
        roles: dict[str, DriverRole] = {}
        for name, driver in self.spec.series.drivers.items():
            role = self._role(DriverRole(), name, driver)
            try:
                if driver.data is None and role.is_index:
                    check_levels(name, past[name], panel.per_year, driver)
                elif driver.data is not None:
                    read = self._read(name, driver)
                    past[name], ahead = np.split(self._members.joined(read.values), [now], axis=1)
                    future |= {name: ahead} if has_values(ahead).any() or driver.future == KNOWN else {}
                    lacking = ~(has_values(past[name]) | has_values(ahead))
                    notices += notice_for(panel, lacking, "driver_lacks_series", name=name) + read.notices
                    role = replace(
                        role,
                        has_file=True,
                        is_assumed=driver.future != KNOWN,
                        step=read.step,
                        phase=read.phase,
                        earlier_changes=read.earlier_changes,
                    )
            except InputError as error:
                faults.problems += [problem.under("series", "drivers", name) for problem in error.problems]
            role = replace(role, has_future=name in future)
            roles |= {name: role} if role != DriverRole() else {}
        faults.raise_any()
        return replace(panel, drivers=past, future_drivers=future, roles=roles), tuple(notices)

    def what_if(self, label: str, baseline: Panel) -> tuple[Panel, Mapping[str, Array]]:
        """The panel with the what-if's elasticities, and the futures that its files give. Raises `InputError`."""
        drivers, faults = self.spec.series.drivers, Faults()
        roles, futures = dict(baseline.roles), {}
        for name, driver in self.spec.what_ifs[label].merged_drivers(drivers).items():
            roles[name] = self._role(baseline.role(name), name, driver)
            try:
                if driver.data is not None:
                    futures[name] = self._other_future(name, driver, baseline)
            except InputError as error:
                faults.problems += [problem.under("what_ifs", label, "drivers", name) for problem in error.problems]
        faults.raise_any()
        return replace(baseline, roles={name: role for name, role in roles.items() if role != DriverRole()}), futures

    def _other_future(self, name: str, driver: Driver, baseline: Panel) -> Array:
        own, now = self.spec.series.drivers[name], baseline.n_periods
        if own.data is None:
            ahead = baseline.future_drivers.get(name, baseline.values[:, :0])
            old, read = np.hstack([baseline.drivers[name], ahead]), self._read(name, driver, baseline)
        else:
            old, read = self._read(name, own).values, self._read(name, driver)
        length = max(old.shape[1], read.values.shape[1])
        old, new = (padded(each, after=length - each.shape[1]) for each in (old, read.values))
        settled = DriverRole(step=read.step, phase=read.phase).settled_before(baseline.stop) - baseline.start
        joined = _in_units_of(old, new, read.step, settled, share_units="growth" not in (own.as_, driver.as_))
        if (has_values(old) & has_values(new) & ~has_values(joined)).any():
            assert driver.data is not None
            first = baseline.period(baseline.start + int(np.argmax(has_values(new.T))))
            raise InputError(
                Problem.of("what_if_driver_apart", ("data",), file=driver.data.path, name=name, period=first)
            )
        line = departing(old, joined)
        return (line if own.data is None else self._members.joined(line))[:, now:]

    def _role(self, role: DriverRole, name: str, driver: Driver) -> DriverRole:
        return replace(
            role,
            elasticity=driver.elasticity.about if isinstance(driver.elasticity, About) else driver.elasticity,
            is_stated=isinstance(driver.elasticity, float),
            is_price_index=any(measure.prices == name for measure in self.spec.measures.values()),
        )

    def _read(self, name: str, driver: Driver, panel: Panel | None = None) -> AlignedDriver:
        assert driver.data is not None
        file, is_index = self.locate(driver.data.path), self._role(DriverRole(), name, driver).is_index
        return read_driver(name, driver, file, self.spec.series, panel or self._members.panel, is_index)

    @cached_property
    def _members(self) -> Members:
        series = self.spec.series
        return Members.of(self.panel, self.ungrouped() if series.groups or series.top else None, series)


def _in_units_of(old: Array, new: Array, step: int, settled: int, share_units: bool) -> Array:
    """`new`, made equal to `old` where the past was last settled, or else where it starts. A figure that was spread
    over `step` periods holds at their middle, so the half before the first and after the last are left out."""
    seen, position, half = ~np.isnan(new), np.arange(new.shape[1]), step // 2
    first, last = np.argmax(seen, axis=1)[:, None] + max(half - 1, 0), latest_seen(seen)[:, -1:] - half
    scales = np.where((position >= first) & (new > 0) & (old > 0), ratio(old, new), np.nan)
    scale = carry_forward(np.where(position < settled, scales, np.nan))[:, -1:]
    # Only an index has a base to adjust: not a flag or a temperature.
    if share_units and not ((new > 0) | ~seen).all():
        return new
    if share_units:
        return np.where(position <= last, new * np.nan_to_num(scale, nan=1), np.nan)
    scale = np.where(np.isnan(scale), carry_both_ways(scales)[:, :1], scale)
    return np.where((first <= position) & (position <= last), new * scale, np.nan)

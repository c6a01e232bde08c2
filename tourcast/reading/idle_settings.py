"""Settings that find nothing in the file to act on. Whoever wrote one most likely meant another."""

from collections.abc import Collection, Iterator

from tourcast.core.problems import InputError, Problem
from tourcast.reading.cells.grid import Grid
from tourcast.reading.settings import DataSettings


def check_fiscal_settings(data: DataSettings, used: Collection[str]) -> None:
    """These change what the periods mean, so they must fit any data that the spec is run on."""
    for name in ("year_starts", "year_named_by"):
        if getattr(data, name) and name not in used:
            raise InputError(Problem.of("not_fiscal", ("data", name), name=name))


def idle_settings(grid: Grid, data: DataSettings, used: Collection[str]) -> Iterator[Problem]:
    """Those that describe another kind of file. `used` are the settings that the periods needed."""
    if data.sheet and grid.sheet is None:
        yield Problem.of("no_sheets", ("data", "sheet"))
    for name in ("separator", "encoding"):
        if getattr(data, name) and grid.separator is None:
            yield Problem.of("not_text", ("data", name), name=name)
    if data.year and "year" not in used:
        yield Problem.of("year_not_needed", ("data", "year"))
    if data.date_order and "date_order" not in used:
        yield Problem.of("no_dates", ("data", "date_order"))
    if data.time_zone and "time_zone" not in used:
        yield Problem.of("no_times", ("data", "time_zone"))

"""Which two runs to compare."""

from pathlib import Path

from tourcast.core.problems import InputError, Place, Problem
from tourcast.runs.history import StoredRun, run_named, runs_in


def two_runs(folder: Path, new_folder: Path | None, against: str | None) -> tuple[StoredRun, StoredRun]:
    """The old one and the new one."""
    *earlier, latest = runs_in(folder)
    if new_folder is not None and against is not None:
        raise InputError(Problem.of("against_and_folder", place=Place(str(new_folder))))
    if new_folder is not None:
        return latest, runs_in(new_folder)[-1]
    if against is not None:
        return run_named(folder, against), latest
    if not earlier:
        raise InputError(Problem.of("one_run", place=Place(str(folder))))
    on_other_data = [run for run in earlier if run.data_version != latest.data_version]
    with_other_forecast = [run for run in earlier if run.files.get("forecast.csv") != latest.files.get("forecast.csv")]
    return (on_other_data or with_other_forecast or earlier)[-1], latest

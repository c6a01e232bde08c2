"""`tourcast runs`: the runs that a folder keeps, and pruning them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from tourcast.core.messages import Message
from tourcast.report.text_tables import table_lines
from tourcast.runs.history import LOCK, RECORD, RUNS, StoredRun, kept_runs, runs_in, unchanged_files


def prune(folder: Path) -> list[StoredRun]:
    """Deletes every run but the latest and the labelled ones, and returns those that it deleted."""
    if len(runs_in(folder)) < 2:
        return []
    with FileLock(folder / RUNS / LOCK):
        spare = [run for run in kept_runs(folder)[:-1] if not run.label]
        for run in spare:
            _remove(run)
    return spare


def _remove(run: StoredRun) -> None:
    """Only what tourcast wrote: anything added or edited keeps the folder. Without its record it is no run."""
    for name in [RECORD, *unchanged_files(run.folder, [run])]:
        (run.folder / name).unlink()
    with suppress(OSError):
        run.folder.rmdir()


def listing_lines(runs: Sequence[StoredRun], pruned: Sequence[StoredRun] | None) -> Iterator[str]:
    headings = [str(Message(f"terminal.run_headings.{name}")) for name in ("name", "label", "made", "data", "headline")]
    rows = [
        [run.folder.name, run.label or "–", run.made, _data_end(run), str(run.record.get("headline"))] for run in runs
    ]
    yield from table_lines([headings, *rows], indent=0)
    if pruned is not None:
        yield str(Message("terminal.pruned", count=len(pruned)))
        yield from (str(Message("terminal.own_files_left", folder=run.folder)) for run in pruned if run.folder.exists())


def _data_end(run: StoredRun) -> str:
    period = run.record.get("last_period")
    return str(Message("terminal.synthetic_to", period=period) if run.record.get("synthetic") else period)

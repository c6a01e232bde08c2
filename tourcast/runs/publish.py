"""Writing a run so that nothing is ever lost or half written.

The run is written whole into a draft, which one rename makes a folder of `runs/`. Copies of its files then
replace those at the top, each by one rename, run.json last. If one fails, those before it are put back.
Each undoing is registered before its step, since Ctrl-C can land between the two.
"""

import datetime
import json
import re
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from filelock import FileLock

from tourcast.core.notices import Notice
from tourcast.core.parallel import thread_pool
from tourcast.core.problems import InputError, Place, Problem
from tourcast.runs.history import LOCK, RECORD, RUNS, StoredRun, checksum, kept_runs, stored_run, unchanged_files

Writers = Mapping[str, Callable[[Path], object]]
"""For each file's name, the function that writes it."""

_LABEL = re.compile(r"\w(.{0,78}\S)?")


def check_can_be_folder(folder: Path, option: str) -> None:
    if blocker := next((path for path in (folder, *folder.parents) if path.is_file()), None):
        raise InputError(Problem.of("file_for_folder", place=Place(str(blocker)), option=option))


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuse a folder in which a file that tourcast did not write is in the way."""
    check_can_be_folder(folder / RUNS, "--out")
    runs = _runs(folder)
    written = {name for run in runs for name in run.files} | ({RECORD} if runs and stored_run(folder) else set())
    if foreign := [folder / name for name in (*names, RECORD) if name not in written and (folder / name).exists()]:
        raise InputError(*(Problem.of("foreign_file", place=Place(str(file))) for file in foreign))


def check_label(folder: Path, label: str | None) -> None:
    """A label names one run for good, so that a later run cannot take the place of a forecast that was issued."""
    if label is None:
        return
    if not _LABEL.fullmatch(label) or not label.isprintable():
        raise InputError(Problem.of("bad_label", place=Place(str(folder)), label=label))
    for run in (run for run in kept_runs(folder) if label in (run.label, run.folder.name)):
        raise InputError(Problem.of("label_taken", place=Place(str(run.folder)), label=label, made=run.made))


def publish(folder: Path, writers: Writers, record: Mapping[str, Any]) -> list[Notice]:
    runs = folder / RUNS
    runs.mkdir(parents=True, exist_ok=True)
    with FileLock(runs / LOCK):
        check_folder(folder, writers)
        check_label(folder, record.get("label"))
        work = runs / ".draft"
        shutil.rmtree(work, ignore_errors=True)  # what a killed run left
        try:
            run = _write(work / "run", work / "new", writers, record)
            earlier = _runs(folder)
            unchanged = unchanged_files(folder, earlier)
            notices = _set_edits_aside(
                folder, [name for name in writers if name not in unchanged] + _record_edited(folder)
            )
            with ExitStack() as undo:
                # Named by when it is published, which the lock puts in order.
                kept = runs / f"{_now()}-{record['data_hash'][:8]}"
                undo.callback(lambda: kept.exists() and kept.rename(run.folder))
                run.folder.rename(kept)
                _replace_top(folder, work, [*writers, RECORD], unchanged, undo)
                undo.pop_all()
        finally:
            shutil.rmtree(work, ignore_errors=True)
    return notices


def _now() -> str:
    return f"{datetime.datetime.now(datetime.UTC):%Y%m%d-%H%M%S-%f}"


def _runs(folder: Path) -> list[StoredRun]:
    return [*kept_runs(folder), *filter(None, [stored_run(folder)])]


def _write(folder: Path, copies: Path, writers: Writers, record: Mapping[str, Any]) -> StoredRun:
    folder.mkdir(parents=True)
    copies.mkdir()

    def written(name: str) -> str:
        writers[name](folder / name)
        return checksum(shutil.copyfile(folder / name, copies / name))

    # Arrow writes the tables without Python, which is then free for the other files, and for the last tables.
    with thread_pool(1) as pool:
        tables = {name: pool.submit(written, name) for name in writers if name.endswith(".csv")}
        others = {name: written(name) for name in writers if name not in tables}
        taken_back = {name: written(name) for name in reversed(tables) if tables[name].cancel()}
        sums = {name: taken_back.get(name) or table.result() for name, table in tables.items()}
        full = {**record, "files": sums | others}
    (folder / RECORD).write_text(json.dumps(full, indent=1, ensure_ascii=False), encoding="utf-8")
    shutil.copyfile(folder / RECORD, copies / RECORD)
    return StoredRun(folder, full)


def _record_edited(folder: Path) -> list[str]:
    """run.json cannot hold its own checksum, so it is compared with those of the kept runs."""
    top, kept = stored_run(folder), [run.record for run in kept_runs(folder)]
    return [RECORD] if top and kept and top.record not in kept else []


def _set_edits_aside(folder: Path, names: Iterable[str]) -> list[Notice]:
    notices = []
    for file in (folder / name for name in names):
        if file.is_file():
            copy = Path(shutil.copy2(file, file.with_stem(f"{file.stem}.edited-{_now()}")))
            notices.append(Notice.of("edit_kept", name=file.name, copy=copy.name))
    return notices


def _replace_top(folder: Path, work: Path, names: list[str], ours: set[str], undo: ExitStack) -> None:
    (work / "old").mkdir()
    for name in [*sorted(ours - set(names)), *names]:
        file, new, backup = folder / name, work / "new" / name, work / "old" / name
        if file.is_file():
            shutil.copy2(file, backup)
        undo.callback(_put_back, file, new, backup)
        if name in names:
            new.replace(file)
        else:
            file.unlink()  # such as what_if.csv, once the spec has no what-ifs


def _put_back(file: Path, new: Path, backup: Path) -> None:
    if new.exists():  # it was never replaced, perhaps because another program holds it open
        return
    if backup.exists():
        backup.replace(file)
    else:
        file.unlink(missing_ok=True)

"""The runs that a folder holds."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tourcast.core.problems import InputError, Place, Problem, suggest

RECORD = "run.json"
RUNS = "runs"
LOCK = ".lock"
CACHE = ".cache"


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    record: dict[str, Any]
    """The content of run.json. Its `files` gives the SHA-256 of each of the other files, by name."""

    @property
    def label(self) -> str | None:
        return self.record.get("label")

    @property
    def data_version(self) -> tuple[str, str | None]:
        """Equal for two runs on the same data. The hash holds the value and the drivers, and the table any measures."""
        return self.record["data_hash"], self.files.get("history.csv")

    @property
    def summary(self) -> dict[str, Any]:
        """What tells it from the folder's other runs."""
        facts = {name: self.record.get(name) for name in ("created", "last_period", "headline", "synthetic")}
        return {"name": self.folder.name, "label": self.label, **facts, "folder": self.folder}

    @property
    def made(self) -> str:
        """To the minute, in UTC."""
        return str(self.record["created"])[:16].replace("T", " ")

    @property
    def files(self) -> dict[str, str]:
        # A record is data from disk: a name in it never reaches outside its folder.
        return {name: digest for name, digest in self.record["files"].items() if name == Path(name).name}


def stored_run(folder: Path) -> StoredRun | None:
    """The run whose run.json is in the folder, or None if tourcast wrote none there."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (OSError, ValueError):
        return None
    ours = isinstance(record, dict) and {"format_version", "created", "data_hash"} <= record.keys()
    return StoredRun(folder, record) if ours and isinstance(record.get("files"), dict) else None


def kept_runs(folder: Path) -> list[StoredRun]:
    """The finished runs under `runs/`, oldest first."""
    runs = (stored_run(run) for run in (folder / RUNS).glob("[!.]*"))
    return sorted(filter(None, runs), key=lambda run: str(run.record["created"]))


def runs_in(folder: Path) -> list[StoredRun]:
    """Oldest first, and at least one. The kept copies count, since people edit the files at the top, but a folder
    that has none may itself be a run."""
    if runs := kept_runs(folder) or list(filter(None, [stored_run(folder)])):
        return runs
    raise InputError(Problem.of("no_run", place=Place(str(folder))))


def run_named(folder: Path, name: str) -> StoredRun:
    """By its label, or by the name of its folder."""
    runs = runs_in(folder)
    named = {run.folder.name: run for run in runs} | {run.label: run for run in runs if run.label}
    if name not in named:
        choices = [run.label or run.folder.name for run in reversed(runs)]
        raise InputError(Problem.of("no_such_run", place=Place(str(folder)), fix=suggest(name, choices), name=name))
    return named[name]


def unchanged_files(folder: Path, runs: list[StoredRun]) -> set[str]:
    """The files in the folder that are still as one of the runs wrote them."""
    written = {item for run in runs for item in run.files.items()}
    return {name for name in dict(written) if (folder / name).is_file() and (name, checksum(folder / name)) in written}


def checksum(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while chunk := stream.read(1 << 23):  # each read waits for its turn beside a busy thread, so they are large
            digest.update(chunk)
    return digest.hexdigest()

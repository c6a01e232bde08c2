"""The runs that a folder holds."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RECORD = "run.json"
RUNS = "runs"
CACHE = ".cache"


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    record: dict[str, Any]
    """The content of run.json. Its `files` gives the SHA-256 of each of the other files, by name."""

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


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

"""What a run's record says of the files behind it, so that `diff` can tell a changed spec from changed data."""

import os
from contextlib import suppress
from pathlib import Path

from tourcast.runs.history import RUNS, StoredRun, checksum
from tourcast.spec.model import Spec
from tourcast.spec.origin import beside


def source_record(spec: Spec, data: object, folder: Path) -> dict[str, str]:
    """`data` is what stood in for the spec's file, if anything did. Where there are drivers' files, the record gives
    the way from `folder` to the spec's own folder."""
    record = {}
    if data is None and spec.data.path:
        data = beside(spec.origin.folder, spec.data.path)
    if isinstance(data, str | os.PathLike) and Path(data).is_file():
        record["source_hash"] = checksum(Path(data))
    if any(driver.data for driver in spec.series.drivers.values()):
        with suppress(ValueError):  # on another drive
            record["spec_folder"] = Path(os.path.relpath(spec.origin.folder.resolve(), folder.resolve())).as_posix()
    return record


def spec_folder(run: StoredRun) -> Path:
    top = run.folder.parents[1] if run.folder.parent.name == RUNS else run.folder
    return top / str(run.record.get("spec_folder", ""))

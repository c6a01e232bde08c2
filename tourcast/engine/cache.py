"""Finished steps on disk. An entry is a checksum and then plain data, so reading one runs no code."""

import hashlib
import os
import time
import uuid
from contextlib import suppress
from pathlib import Path

from tourcast.core.steps import Output, Step
from tourcast.engine.packing import unpack
from tourcast.engine.versions import code_version

MOST_BYTES = 1 << 30

_CHECKSUM_BYTES = 32
_ABANDONED_SECONDS = 3600


class Cache:
    """It only ever saves time: an entry that cannot be read or written is passed over."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self.folder, self.most_bytes = folder, most_bytes

    def get(self, step: Step) -> Output | None:
        if step.local:
            return None
        file = self._file(step)
        try:
            content = file.read_bytes()
            packed = content[_CHECKSUM_BYTES:]
            output = unpack(packed) if content[:_CHECKSUM_BYTES] == _checksum(file, packed) else None
        except Exception:  # whatever a damaged or foreign entry raises, the answer is to compute the step
            return None
        with suppress(OSError):
            os.utime(file)
        return output

    def put(self, step: Step, packed: bytes) -> None:
        if step.local:
            return
        file, draft = self._file(step), self.folder / f"{uuid.uuid4().hex}.part"
        with suppress(OSError):
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(_checksum(file, packed) + packed)
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)

    def trim(self) -> None:
        """Remove the entries used longest ago until the rest fit, and what a killed run left half written."""
        with suppress(OSError):
            for draft in self.folder.glob("*.part"):
                if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    draft.unlink()
            room = self.most_bytes
            for file in sorted(self.folder.glob("*.step"), key=lambda file: -file.stat().st_mtime):
                room -= file.stat().st_size
                if room < 0:
                    file.unlink()

    def _file(self, step: Step) -> Path:
        return self.folder / f"{hashlib.sha256((code_version() + step.key).encode()).hexdigest()[:32]}.step"


def _checksum(file: Path, packed: bytes) -> bytes:
    digest = hashlib.sha256(file.name.encode())
    digest.update(packed)
    return digest.digest()

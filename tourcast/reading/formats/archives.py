"""A file that is packed with gzip, or alone in a zip."""

import gzip
import io
import lzma
import zipfile
import zlib
from pathlib import PurePosixPath

from tourcast.reading.faults import MAX_BYTES, check_limit, damage_reported, file_fault

ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, OSError, EOFError, ValueError)
_WORKBOOK_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}


def unpacked(file: str, raw: bytes) -> bytes:
    """The one file inside an archive. Anything else, a workbook too, comes back as it is."""
    with damage_reported(file, "archive", *ZIP_ERRORS):
        if raw.startswith(_GZIP):
            # The size that gzip records cannot be trusted, so no more than the limit is ever unpacked.
            content = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(MAX_BYTES + 1)
            if len(content) > MAX_BYTES:
                raise file_fault(file, "too_large_unpacked", limit=MAX_BYTES)
            return content
        if raw.startswith(ZIP) and _WORKBOOK_PARTS.isdisjoint((archive := open_zip(file, raw)).namelist()):
            names = [name for name in archive.namelist() if _is_content(name)]
            if len(names) != 1:
                raise file_fault(file, "several_files", count=len(names), names=names)
            return archive.read(names[0])
    return raw


def open_zip(file: str, raw: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(raw))
    check_limit(file, sum(part.file_size for part in archive.infolist()), MAX_BYTES, "unpacked_bytes")
    return archive


def _is_content(name: str) -> bool:
    """Not a folder, nor one of the hidden files that macOS adds."""
    return not name.endswith("/") and not PurePosixPath(name).name.startswith(".")

"""From a text file's bytes to UTF-8."""

import codecs
import re

import chardet
from chardet import EncodingEra

from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem
from tourcast.reading.faults import file_fault

_ERAS = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO  # offices do not publish in DOS or mainframe code pages
_PLAIN_BYTES_EXAMINED = 10_000
_START = 1000
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1f]|\0{3}")


def as_utf8(file: str, raw: bytes, stated: str | None) -> tuple[bytes, list[Notice]]:
    examined = _PLAIN_BYTES_EXAMINED if raw.isascii() else len(raw)  # the first accent may be in the last row
    encoding = stated or chardet.detect(raw, encoding_era=_ERAS, max_bytes=examined, prefer_superset=False)["encoding"]
    if encoding is None:
        raise file_fault(file, "not_a_table")
    try:
        text = raw.decode(encoding).removeprefix("\ufeff")
        content = raw.removeprefix(codecs.BOM_UTF8) if encoding in ("ascii", "utf-8") else text.encode()
    except (LookupError, ValueError):
        raise InputError(Problem.of("wrong_encoding", ("data", "encoding"), encoding=encoding)) from None
    start = text[:_START]
    if start.startswith("%PDF") or len(_CONTROL.findall(start)) * 20 > len(start):
        raise file_fault(file, "not_a_table")
    if start.lstrip().startswith(("<!", "<?", "<html", "<table", "{", "[{")):
        raise file_fault(file, "markup")
    guessed = not (stated or text.isascii() or encoding.lower().startswith("utf"))
    return content, [Notice.of("encoding", encoding=encoding)] * guessed

"""From a text file's bytes to UTF-8."""

import codecs
import re

import chardet
import numpy as np
from chardet import EncodingEra

from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem
from tourcast.reading.faults import file_fault

_ERAS = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO  # offices do not publish in DOS or mainframe code pages
_RARE = [f"iso8859-{part}" for part in (3, 4, 10, 14, 16)]  # nor in these, which resemble the common ones
_BYTES_SAMPLED = 500_000
_PHRASE = re.compile(rb"[^\d;,\t\r\n]+")
_WORDS_SHOWN = 3
_START = 1000
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1f]|\0{3}")


def as_utf8(file: str, raw: bytes, stated: str | None) -> tuple[bytes, list[Notice]]:
    encoding = (
        stated
        or chardet.detect(_sample(raw), encoding_era=_ERAS, exclude_encodings=_RARE, prefer_superset=False)["encoding"]
    )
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
    if stated or text.isascii() or encoding.lower().startswith("utf"):
        return content, []
    # The same bytes spell Tromsø in one code page and Tromsų in another, so the user is shown which was read.
    words = (word.strip('"') for word in _sample(content).decode(errors="ignore").split() if not word.isascii())
    return content, [Notice.of("encoding", encoding=encoding, words=list(dict.fromkeys(words))[:_WORDS_SHOWN])]


def _sample(raw: bytes) -> bytes:
    """Each phrase once, from the first line that has an accent, which may be the last. Digits say nothing of the
    language, and a name that is repeated on every row would outweigh the others."""
    if raw.isascii() and b"\0" not in raw:
        return b""
    start = raw.rfind(b"\n", 0, int((np.frombuffer(raw, dtype=np.int8) <= 0).argmax())) + 1
    lines = raw[start : start + _BYTES_SAMPLED]
    return lines if b"\0" in lines else b" ".join(dict.fromkeys(_PHRASE.findall(lines)))  # UTF-16 cannot be cut up

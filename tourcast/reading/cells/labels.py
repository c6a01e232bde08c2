"""Tidying the text of labels, and matching what a spec says against them."""

import json
import re
import unicodedata
from collections.abc import Sequence

_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff\u00ad\u200b\u200e\u200f\ufeff]")
_ACCENTS = re.compile(r"[\u0300-\u036f\u064b-\u0655]")
_PUNCTUATION = re.compile(r"[\s_\-–—.,:;'’\"()\[\]]+")
_BARE = re.compile(r"[^\W\d][\w ]*(?<! )")
_YAML_WORDS = frozenset({"true", "false", "null", "yes", "no", "on", "off", "y", "n"})

TOTAL_WORDS = (
    "total|totals|totale|totales|totaal|totalt|toplam|insgesamt|gesamt|zusammen|ensemble|i alt|yhteensa|"
    "ogołem|razem|celkem|osszesen|ukupno|skupaj|jumlah|всего|итого|συνολο|الاجمالي|اجمالي|المجموع|รวม|"
    "合計|合计|総数|总计|總計|計|합계"
)
"""A regular expression, for text that has been through `plain`."""


def tidy(text: str) -> str:
    """One form for accents, single spaces, and nothing invisible."""
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    # Quotes survive parsing when a space follows the separator.
    return text[1:-1].strip() if text.count('"') == 2 and text[0] == text[-1] == '"' else text


def plain(text: str) -> str:
    """In lower case, without accents or full-width forms."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).replace("ı", "i")


def words(text: str) -> str:
    return _PUNCTUATION.sub(" ", plain(tidy(text))).strip()


def matching(wanted: str, labels: Sequence[str]) -> list[int]:
    """The positions of the labels that a spec means: those spelled the same, or else those that differ only
    in case, accents and punctuation, or else those that fit it as a pattern with `*`."""
    wanted = tidy(wanted)
    found = [position for position, label in enumerate(labels) if label == wanted]
    if not found and (loose := words(wanted)):
        found = [position for position, label in enumerate(labels) if words(label) == loose]
    if not found and "*" in wanted:
        found = [position for position, label in enumerate(labels) if _starred(wanted, label) is not None]
    return found


def renamed(label: str, old: str, new: str) -> str:
    """The new name of a label that matches `old`. Each `*` in `new` takes what one in `old` stood for."""
    for text in _starred(tidy(old), label) or ():
        new = new.replace("*", text, 1)
    return tidy(new)


def _starred(pattern: str, label: str) -> tuple[str, ...] | None:
    *leading, last = map(re.escape, pattern.split("*"))
    # Atomic groups keep a pattern with many stars from backtracking for ever.
    middle = "".join(f"(?>(.*?){piece})" for piece in leading[1:])
    match = re.fullmatch(f"{leading[0]}{middle}(.*){last}" if leading else last, label, re.I)
    return match.groups() if match else None


def quoted(text: str) -> str:
    """As YAML that reads back as this text, on one line, also inside brackets."""
    if _BARE.fullmatch(text) and text.lower() not in _YAML_WORDS:
        return text
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else f"\\U{ord(letter):08x}" for letter in escaped)

"""Numbers as offices write them: with flags, thousands separators and either decimal mark."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tourcast.core.arrays import Array

UNSAVED = "=?"
"""Stands for a formula whose result is not in the file. It takes the place of a figure, but cannot be read."""

_PLAIN = r"^-?\d+(\.\d+)?([eE][-+]?\d+)?$"
_ONE_GROUP = r"^-?[1-9]\d{0,2}[.,]\d{3}$"
_ONE_GROUP_LENGTH = 8
# Not k, m or bn: those multiply, and to drop one would misread the number.
_FLAG = r"(?i:\s+[a-fiprsuz]{1,3}|\s+n|\s*@[a-z]|[epr]|\s*[(\[][a-z\d ,.]{1,8}[)\]]|\s*[*†‡%]+|\s+\d[)/])"
_DECORATION = rf"""^[='"]*\s*[$€£¥₺]?\s*\+?|(\s*[$€£¥₺])?{_FLAG}*"?$"""
_MISSING = (
    r'(?i)^"?([-–—―.…:*/_?·]*( [a-z]{1,3})?( ?@[a-z])?|:[a-z]{1,3}|[(\[]?[cfsuxz][)\]]?|\[low\]|#?n[./]? ?[ad]\.?|'
    rf'nan|null|none|<na>|{re.escape(UNSAVED)})"?$'
)
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁽⁾ᵃ-ᶻ\u200b\u200e\u200f\ufeff]")
_TO_ASCII = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹−–’٬٫", "01234567890123456789--''.")


@dataclass(frozen=True, eq=False)
class ParsedNumbers:
    """Some texts, each read under both decimal marks. NaN where it is no number under that mark."""

    by_mark: dict[str, Array]
    missing: Array
    """Empty, or a mark for a missing value."""
    typed: Array

    @property
    def readable(self) -> Array:
        return ~np.isnan(self.by_mark["."]) | ~np.isnan(self.by_mark[","])

    @property
    def ambiguous(self) -> Array:
        point, comma = self.by_mark["."], self.by_mark[","]
        return (point < comma) | (point > comma)


def parse_numbers(texts: pa.Array, typed: Array) -> ParsedNumbers:
    """`typed` marks the texts that were stored as numbers, whose point is always a decimal point."""
    simple = _fits(texts, _PLAIN)
    point = _floats(texts, simple)
    comma = np.where(typed | ~_mask(pc.match_substring(texts, ".")), point, np.nan)
    missing = np.zeros(len(texts), dtype=bool)
    short = _mask(pc.less_equal(pc.binary_length(texts), _ONE_GROUP_LENGTH))
    may_be_grouped = np.flatnonzero(simple & short & np.isnan(comma))
    may_be_grouped = may_be_grouped[_fits(texts.take(may_be_grouped), _ONE_GROUP)]
    rest = np.concatenate([np.flatnonzero(~simple), may_be_grouped])
    if len(rest):
        bare = _undecorated(texts.take(rest))
        point[rest], comma[rest] = _read(bare, ".", ","), _read(bare, ",", ".")
        missing[rest] = _fits(texts.take(rest), _MISSING)
    comma[typed] = point[typed]
    return ParsedNumbers({".": point, ",": comma}, missing, typed)


def decimal_mark(numbers: ParsedNumbers) -> str | None:
    """The mark that a column's own numbers prove, if they prove one."""
    no_point, no_comma = np.isnan(numbers.by_mark["."]), np.isnan(numbers.by_mark[","])
    for_point, for_comma = (no_comma & ~no_point).sum(), (no_point & ~no_comma).sum()
    if for_point or for_comma:
        return "." if for_point >= for_comma else ","
    doubtful = numbers.ambiguous
    if not doubtful.any():
        return None
    # A format that pads decimals, as in 9.220, would not write 613 bare. So the mark is for thousands.
    point, comma = numbers.by_mark["."], numbers.by_mark[","]
    bare = np.abs(point[(point == comma) & ~numbers.typed])
    padded = np.maximum(np.abs(point), np.abs(comma))[doubtful] % 10 == 0
    commas_group = (np.abs(point) > np.abs(comma))[doubtful]
    if padded.any() and bare.any() and bare.max() < 1000 and commas_group.all() == commas_group.any():
        return "." if commas_group.all() else ","
    return None


def _undecorated(texts: pa.Array) -> pa.Array:
    foreign = pc.invert(pc.string_is_ascii(texts))
    converted = [
        unicodedata.normalize("NFKC", _SUPERSCRIPTS.sub("", text)).translate(_TO_ASCII).strip()
        for text in texts.filter(foreign).to_pylist()
    ]
    texts = pc.replace_with_mask(texts, foreign, pa.array(converted, texts.type))
    return pc.replace_substring_regex(texts, _DECORATION, "")


def _read(texts: pa.Array, mark: str, group: str) -> Array:
    # Groups of three, or India's 12,34,567.
    whole = rf"\d+|[1-9]\d{{0,2}}([{group} ']\d{{3}})+|[1-9]\d?([{group}]\d\d)+[{group}]\d{{3}}"
    valid = _fits(texts, rf"^-?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$")
    for separator in (group, " ", "'"):
        texts = pc.replace_substring(texts, separator, "")
    return _floats(pc.replace_substring(texts, mark, "."), valid)


def _floats(texts: pa.Array, valid: Array) -> Array:
    values = np.full(len(texts), np.nan)
    values[valid] = texts.filter(pa.array(valid)).cast(pa.float64()).to_numpy()
    return values


def _fits(texts: pa.Array, pattern: str) -> Array:
    return _mask(pc.match_substring_regex(texts, pattern))


def _mask(flags: pa.Array) -> Array:
    return flags.to_numpy(zero_copy_only=False)

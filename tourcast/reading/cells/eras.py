"""Years that are not plain calendar years: fiscal years, and those of the Buddhist era."""

import re
from enum import IntEnum

BUDDHIST_YEARS = range(2443, 2600)
FISCAL_WORDS = r"fy|f\.y\.|fiscal(?: year)?|financial(?: year)?|ano fiscal|年度|ปีงบประมาณ"
YEAR_AND_MORE = re.compile(r"\d{4}[-/]\d\d")

_BUDDHIST_LEAD = 543
_BUDDHIST = re.compile(r"(?<!\d)(2[45]\d\d)(?:/(\d\d)(?![\d/]))?(?=(?:\d\d){0,2}(?!\d))")
_THAI_SHORT = re.compile(r"([ก-๎][. '-]*)([4-9]\d)$")
_THAI_YEAR_WORDS = re.compile(r"[พค]\. ?ศ\.?|ปี(?!งบ)")
_YEARS = r"(?<!\d)((?:19|20)?\d\d)(?: ?[-/–] ?((?:19|20)?\d\d))?(?![-/.]?\d)"
_MARKED = re.compile(rf"(?:{FISCAL_WORDS})[ '-]*{_YEARS}|{_YEARS} ?(?:fy|年度)")
_SPLIT = re.compile(r"(?<!\d)((?:19|20)\d\d) ?[-/–] ?(?:19|20)?(\d\d)(?![-/.]?\d)")


class YearKind(IntEnum):
    CALENDAR = 0
    SPLIT = 1
    """Such as 2019/20, which starts in 2019."""
    FISCAL = 2
    """Such as FY2019, which starts in 2019 in some countries and ends in it in others."""


def in_common_era(text: str) -> tuple[str, bool]:
    """With 2022 for 2565, and whether there was such a year. After a Thai month, 65 is short for 2565."""

    def converted(match: re.Match[str]) -> str:
        year = int(match[1]) - _BUDDHIST_LEAD
        if int(match[1]) not in BUDDHIST_YEARS:
            return match[0]
        is_split = match[2] and int(match[2]) == (int(match[1]) + 1) % 100
        return f"{year}/{year + 1}" if is_split else f"{year}{match[0][4:]}"

    text = _THAI_YEAR_WORDS.sub(" ", _THAI_SHORT.sub(r"\1 25\2", text)).strip()
    common = _BUDDHIST.sub(converted, text)
    return common, common != text


def full_year(digits: str) -> int:
    number = int(digits)
    return number + (2000 if number < 50 else 1900) if len(digits) == 2 else number


def split_year_start(text: str) -> int | None:
    """2019 for 2019/20. Only the rest of its column can tell whether 2011-12 is such a year or a month."""
    match = _SPLIT.fullmatch(text)
    return int(match[1]) if match and _follows(match[1], match[2]) else None


def with_split_years_in_full(labels: list[str], fewest: int = 2) -> list[str]:
    """With 2011/2012 for 2011-12, if every label of that form could be such a year and at least `fewest` are."""
    starts = {label: split_year_start(label) for label in labels if YEAR_AND_MORE.fullmatch(label)}
    if not starts or not all(starts.values()) or sum(map(bool, map(split_year_start, set(labels)))) < fewest:
        return labels
    return [f"{start}/{start + 1}" if (start := starts.get(label)) else label for label in labels]


def without_fiscal_year(text: str) -> tuple[str, YearKind]:
    """With a plain year in place of a fiscal one: `q1 2013` for `q1 2013/14` or `q1 fy13`."""
    if match := _MARKED.search(text) or _SPLIT.search(text):
        first, *second = filter(None, match.groups())
        if not second or _follows(first, second[0]):
            kind = YearKind.SPLIT if second else YearKind.FISCAL
            return f"{text[: match.start()]} {full_year(first)} {text[match.end() :]}".strip(), kind
    return text, YearKind.CALENDAR


def _follows(first: str, second: str) -> bool:
    return (int(first) + 1) % 100 == int(second) % 100

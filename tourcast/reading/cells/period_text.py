"""What one cell says about a period: all of it (`2019M07`), or a part (`2019`, `July`, `III`)."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple

from tourcast.reading.cells.eras import YearKind, full_year, in_common_era, split_year_start, without_fiscal_year
from tourcast.reading.cells.labels import TOTAL_WORDS, plain
from tourcast.reading.cells.month_names import is_weekday, month_number

YEARS = range(1800, 2200)
DATE_ORDERS = ("dmy", "mdy", "ymd")

YEAR_WORDS = "y|yr|year|years|ano|anio|any|annee|anno|jahr|jaar|ar|vuosi|rok|yil|tahun|год|السنة|سنة|ปี|年|년"
QUARTER_WORDS = (
    "q|qtr|quarter|t|tr|trim|trimestre|quartal|vierteljahr|k|kv|kw|kvartal|kwartaal|kwartał|ceyrek|c|"
    "квартал|кв|الربع|ربع|ไตรมาส|ไตรมาสที่|季度|季|四半期|분기"
)
MONTH_WORDS = "m|mm|month|mes|mois|mese|monat|maand|manad|maned|ay|bulan|thang|месяц|الشهر|شهر|เดือน|月|월"
WEEK_WORDS = (
    "week|semana|setmana|semaine|settimana|woche|kalenderwoche|vecka|uke|uge|viikko|vika|tydzien|tyden|tjedan|teden|"
    "saptamana|hafta|minggu|неделя|седмица|εβδομαδα|الاسبوع|اسبوع|สัปดาห์|週|周|주"
)
DAY_WORDS = "day|dia|jour|giorno|tag|dag|paiva|dzien|den|dan|nap|gun|hari|день|ден|ημερα|اليوم|يوم|วัน|日|일"
DATE_WORDS = "date|datum|dato|data|fecha|tarih|tanggal|дата|التاريخ|วันที่|日付|日期|날짜"
# A lone W and a number may well be a postcode.
_WEEK = re.compile(rf"(?:(\d{{4}})[-/ ]*(?:w|wk|(?:{WEEK_WORDS}))|(?:{WEEK_WORDS}))[-. ]*(\d\d?)")
_WEEK_FIRST = re.compile(rf"(?:w|wk|{WEEK_WORDS})[-. ]*(\d\d?)[-/, ]+(\d{{4}})")
# As Norway's, Sweden's, France's and Germany's offices write weeks. With one digit, S is a half-year and KW a quarter.
_WEEK_CODE = re.compile(r"(\d{4})[-/ ]?(?:[uvs]|kw ?)(\d\d)|kw ?(\d\d)[-/ ](\d{4})")
_UNIT_OF_DATE = re.compile(f"{YEAR_WORDS}|{MONTH_WORDS}|{DAY_WORDS}|d")
_AFTER_WEEKDAY = re.compile(r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?[.,]* (.+)")
_SPAN_OF_DATES = re.compile(r"(\d{4}-\d\d-\d\d) ?(?:/|-|–|to) ?(\d{4}-\d\d-\d\d)")
_WHOLE_YEAR = re.compile(f"annual|anual|annuel|yearly|yillik|jj|年計|{YEAR_WORDS}|{TOTAL_WORDS}")
_QUARTER, _MONTH = re.compile(QUARTER_WORDS), re.compile(MONTH_WORDS)
# Ordinal endings, small words, and flags for provisional or revised figures.
_IGNORED = re.compile("st|nd|rd|th|er|eme|e|o|de|del|of|to|a|x|p|r|prov|provisional|第|г|feira")
_ROMAN = {text: n for n, text in enumerate("i ii iii iv v vi vii viii ix x xi xii".split(), 1)}  # noqa: SIM905
_ORDINALS = {
    word: n
    for row in ("first second third fourth", "الاول الثاني الثالث الرابع", "primer segundo tercer cuarto")
    for n, word in enumerate(row.split(), 1)
}

_FOOTNOTE = re.compile(r"\((?:\d|[a-z]{1,4}\.?|provisional)\)|\[[^]]*\]|[*†]|(?<=\s)\d(?:\)|/$)")
_PART_OF_YEAR = re.compile(r"ytd|to date|partial|\b([qh]\d|\d[qhm]|months)\b")
_YEAR_TO_DATE = re.compile(r"ytd|to date|partial|cumul|acumul|累計|\b(h\d|\d[hm]|months)\b")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹⁽⁾]")
_TIME = re.compile(r"(?<=\d)[t ](\d\d?):(\d\d)(?::[\d.]+)? ?([ap]m)?(z|utc|[-+]\d\d(?::?\d\d)?)?$")
_CODE_AND_NAME = re.compile(r"(\d{4}(?:-[mq]?\d\d?)?)(?:-a1)?(?:: .*)?")  # as SDMX writes periods
_TOKEN = re.compile(r"\d+|[^\d\s\-–—_/.,:'’\"()°]+")
_STRAY_NUMBER = re.compile(r"[-_(]\d+\)?|\d+[/)]")
_FORMATTED_AS_NUMBER = re.compile(r"(\d+|1[., ]9\d\d|2[., ][05]\d\d)(?:[.,]00?)?")
_LONGEST = 48
_EPOCH, _EPOCH_1904 = datetime.date(1899, 12, 30), datetime.date(1904, 1, 1)


class Part(NamedTuple):
    year: int = 0
    """0 where the cell gives none."""
    per_year: int = 1
    """0 for a bare number, which may count months or quarters."""
    position: int = 1
    day: int = 0
    """0 unless the cell is a date."""
    year_kind: YearKind = YearKind.CALENDAR
    by_months: bool = False
    """A quarter that is named by its months, which fixes its place in the calendar."""
    buddhist: bool = False
    """Whether the year was converted from that era."""


@lru_cache(maxsize=1 << 16)
def parse_period(text: str, date_order: str = "dmy") -> Part | None:
    """None if the text is no period. `date_order` matters only for a date in digits that ends in its year."""
    if len(text) > _LONGEST:
        return None
    text = _FOOTNOTE.sub(_unless_part_of_year, plain(_SUPERSCRIPT.sub("", text))).strip()
    if (named := _AFTER_WEEKDAY.fullmatch(text)) and (date := parse_period(named[1], date_order)) and date.day:
        return date
    if (span := _SPAN_OF_DATES.fullmatch(text)) and (whole_week := _of_seven_days(*span.groups())):
        return whole_week
    if week := _WEEK.fullmatch(text):
        return of_week(week[1], week[2])
    if week := _WEEK_FIRST.fullmatch(text):
        return of_week(week[2], week[1])
    if (week := _WEEK_CODE.fullmatch(text)) and ("kw" not in text or int(week[2] or week[3]) > 4):
        return of_week(week[1] or week[4], week[2] or week[3])
    if number := _FORMATTED_AS_NUMBER.fullmatch(text):
        text = re.sub(r"\D", "", number[1])
    if coded := _CODE_AND_NAME.fullmatch(text):
        text = coded[1]
    text, buddhist = in_common_era(_TIME.sub("", text))
    kind = YearKind.CALENDAR
    if not (len(text) == 7 and split_year_start(text) and int(text[-2:]) in range(1, 13)):
        text, kind = without_fiscal_year(text)
    tokens = _TOKEN.findall(text)
    digits = [token for token in tokens if token.isdecimal()]
    letters = [token for token in tokens if not token.isdecimal()]
    if buddhist and len(digits) > 1 and len(digits[-1]) == 4 and digits[-1] in digits[:-1]:  # 2565 (2022)
        digits.pop()
    if set(letters) - {"x"} or digits:  # X alone is October; before a year it is R's prefix
        letters = [word for word in letters if not _IGNORED.fullmatch(word) or (word == "x" and " " in text)]
    if _STRAY_NUMBER.fullmatch(text):
        return None
    part = _in_words(letters, digits) if letters else _in_digits(digits, date_order)
    if part is None and letters and len(digits) in (2, 3):
        part = _date_among_words(letters, digits, date_order)
    if part is None or (kind and part.day):
        return None
    return part._replace(year_kind=kind, buddhist=buddhist)


def any_period(text: str) -> Part | None:
    """For telling periods from other text, where the order of day and month does not matter."""
    return parse_period(text) or parse_period(text, "mdy")


def parse_serial_date(text: str, from_1904: bool) -> Part | None:
    """A spreadsheet's count of days, if it falls on the first or last day of a month."""
    if not (len(text) == 5 and text.isdecimal()):
        return None
    day = serial_day(int(text), from_1904)
    return of_date(day) if 1 in (day.day, (day + datetime.timedelta(1)).day) else None


def serial_day(number: int, from_1904: bool) -> datetime.date:
    return (_EPOCH_1904 if from_1904 else _EPOCH) + datetime.timedelta(number)


def time_of_day(text: str) -> tuple[datetime.timedelta, datetime.timedelta | None] | None:
    """The time that follows a date, and its offset from UTC if it states one."""
    if ":" not in text or not (match := _TIME.search(text.lower())):
        return None
    hour = int(match[1]) % 12 + 12 * (match[3] == "pm") if match[3] else int(match[1])
    time = datetime.timedelta(hours=hour, minutes=int(match[2]))
    if not match[4]:
        return time, None
    digits = re.sub(r"\D", "", match[4]).ljust(4, "0")
    offset = datetime.timedelta(hours=int(digits[:2]), minutes=int(digits[2:]))
    return time, -offset if match[4].startswith("-") else offset


def _unless_part_of_year(note: re.Match[str]) -> str:
    """2024 (p) is the year 2024, but 2024 (YTD) and 2024 [Jan-Jun] are not."""
    names_month = any(len(word) > 2 and month_number(word) for word in _TOKEN.findall(note[0].strip("[]")))
    return f" {note[0].strip('[]')} " if names_month or _PART_OF_YEAR.search(note[0]) else " "


def sums_part_of_year(text: str) -> bool:
    """For text that is no period: a year to date, or a span of months."""
    text = plain(text)
    months = [word for word in _TOKEN.findall(text.replace("[", " ").replace("]", " ")) if month_number(word)]
    return len(months) > 1 or bool(_YEAR_TO_DATE.search(text))


def has_footnote(text: str) -> bool:
    return bool(_SUPERSCRIPT.search(text) or _FOOTNOTE.search(plain(text)))


def _in_digits(digits: list[str], date_order: str) -> Part | None:
    if len(digits) == 1 and len(digits[0]) in (6, 8):
        digits = [piece for piece in (digits[0][:4], digits[0][4:6], digits[0][6:]) if piece]
    if len(digits) == 3:
        order = "ymd" if len(digits[0]) == 4 else date_order
        year, month, day = (digits[order.index(letter)] for letter in "ymd")
        return _date(_year(year), int(month), int(day))
    year_number, others = _split_year(digits)
    if not others:
        return Part(year_number) if year_number else None
    if len(others) > 1 or len(others[0]) > 2:
        return None
    return _within(year_number, 12 if year_number and len(others[0]) == 2 else 0, int(others[0]))


def _in_words(letters: list[str], digits: list[str]) -> Part | None:
    year, others = _split_year(digits)
    named = [word for word in letters if not _WHOLE_YEAR.fullmatch(word)]
    if not named:
        return None if any(map(int, others)) else Part(year)
    rest = [word for word in named if not _QUARTER.fullmatch(word) and not _MONTH.fullmatch(word)]
    per_year = 4 if any(map(_QUARTER.fullmatch, named)) else 12 if len(rest) < len(named) else 0
    counted = [_ROMAN.get(word) or _ORDINALS.get(word) for word in rest]
    if all(counted):
        numbers = [str(number) for number in counted] + others
        if not year and len(numbers) == 2 and sorted(map(len, numbers)) == [1, 2]:  # Q3 19, 3Q19
            numbers.sort(key=len)
            year = _year(numbers.pop())
        return _within(year, per_year, int(numbers[0])) if len(numbers) == 1 else None
    return _of_month_names(rest, year, others)


def _date_among_words(letters: list[str], digits: list[str], date_order: str) -> Part | None:
    """A date with its weekday, or with a word for the unit after each number, as in 2025年7月14日 and 2025M07D14."""
    if len(digits) == 3:
        units = len(digits[0]) == 4 and all(_UNIT_OF_DATE.fullmatch(word) or is_weekday(word) for word in letters)
        return _in_digits(digits, date_order) if units or all(map(is_weekday, letters)) else None
    # One word at a time, since "mar" is both a Tuesday and March.
    others = (letters[:at] + letters[at + 1 :] for at, word in enumerate(letters) if is_weekday(word))
    return next((date for rest in others if rest and (date := _in_words(rest, digits)) and date.day), None)


def _of_month_names(names: list[str], year: int, others: list[str]) -> Part | None:
    months = [month_number(name) for name in names]
    if not all(months):
        months = [month_number("".join(names))]
    first, last = months[0], months[-1]
    if not first or not last:
        return None
    if not year and others:
        year, others = _year(others[-1]), others[:-1]
        if not year:
            return None
    if first != last:
        length = last - first + 1
        aligned = length in (3, 12) and last % length == 0 and not others
        return Part(year, 12 // length, last // length, by_months=True) if aligned else None
    if others:
        return _date(year, first, int(others[0])) if len(others) == 1 else None
    return Part(year, 12, first)


def _split_year(digits: list[str]) -> tuple[int, list[str]]:
    for position, token in enumerate(digits):
        if len(token) == 4 and _year(token):
            return int(token), digits[:position] + digits[position + 1 :]
    return 0, digits


def _year(token: str) -> int:
    return year if (year := full_year(token)) in YEARS else 0


def _within(year: int, per_year: int, position: int) -> Part | None:
    return Part(year, per_year, position) if 1 <= position <= (per_year or 12) else None


def _date(year: int, month: int, day: int) -> Part | None:
    try:
        return of_date(datetime.date(year, month, day))
    except (ValueError, OverflowError):
        return None


def of_week(year: str | None, week: str) -> Part | None:
    return Part(int(year or 0), 52, int(week)) if 1 <= int(week) <= 53 and (not year or int(year) in YEARS) else None


def _of_seven_days(first: str, last: str) -> Part | None:
    """The ISO week that holds most of them."""
    try:
        start, end = map(datetime.date.fromisoformat, (first, last))
    except ValueError:
        return None
    year, week, _ = (start + (end - start) / 2).isocalendar()
    return of_week(str(year), str(week)) if (end - start).days == 6 else None


def of_date(date: datetime.date) -> Part:
    return Part(date.year, 12, date.month, date.day)

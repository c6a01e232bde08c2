"""The year of a table that has only months or quarters."""

import re

from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Problem
from tourcast.reading.cells.eras import FISCAL_WORDS
from tourcast.reading.cells.grid import Grid
from tourcast.reading.cells.labels import plain
from tourcast.reading.cells.period_text import Part, parse_period
from tourcast.reading.settings import TITLE

_YEAR = re.compile(rf"(?:(?:{FISCAL_WORDS}) ?)?(?<![\d.,])\d{{4}}(?: ?[-/–] ?\d\d(?:\d\d)?)?(?!\d)(?:年度)?")
# When the table was made, and the base of an index.
_OTHER_YEARS = re.compile(
    r"\b(updated?|released?|published|extracted|printed|as (of|at)|source|stand|actualiza\w+|mise a jour)\b.*|"
    r"copyright.*|©.*|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}-\d\d-\d\d|\d{4} ?= ?100"
)


def stated_year(grid: Grid, header_row: int, year: int | str) -> tuple[Part, list[Notice]]:
    """`year` is `data.year`. The title is whatever stands in the header or above it, or else the sheet's name."""
    if year != TITLE:
        return parse_period(str(year)) or Part(), []
    lines = {row: _years_in(" ".join(grid.row(row))) for row in range(header_row + 1)}
    years = {label: part for found in lines.values() for label, part in found.items()} or _years_in(grid.sheet or "")
    place = grid.place(next((row for row, found in lines.items() if found), 0), 0)
    if not years:
        raise InputError(Problem.of("no_year_in_title", ("data", "year"), place))
    if len({part.year for part in years.values()}) > 1:
        raise InputError(Problem.of("years_in_title", ("data", "year"), place, years=list(years)))
    label = max(years, key=lambda label: years[label].year_kind)
    return years[label], [Notice.of("year_from_title", year=label)]


def _years_in(text: str) -> dict[str, Part]:
    found = {}
    for label in _YEAR.findall(_OTHER_YEARS.sub(" ", plain(text))):
        # 2011-12 may be a month in a cell, but above a row of months it is a year.
        spelled = re.sub(r"^(\d\d)(\d\d)[-/](\d\d)$", r"\1\2/\1\3", label)
        if (part := parse_period(spelled) or parse_period(label)) and part.per_year == 1:
            found[label] = part
        else:  # a span of several years
            found |= {each: part for each in re.findall(r"\d{4}", label) if (part := parse_period(each))}
    return found

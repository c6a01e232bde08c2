"""Which columns give the period, and what each of them gives."""

from collections.abc import Iterable

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.timeline import DAILY, WEEKLY
from tourcast.init.vocabulary import interest, is_period
from tourcast.reading.cells.day_text import counted_by, days_in_column, numbered_days
from tourcast.reading.cells.eras import with_split_years_in_full
from tourcast.reading.cells.grid import Cells
from tourcast.reading.cells.period_text import any_period
from tourcast.reading.layout.header import Header
from tourcast.reading.layout.shape import Shape
from tourcast.reading.records.period_columns import counts_per_year

WHOLE, YEAR, QUARTER, MONTH = "period", "year", "quarter", "month"

_COLUMNS_TRIED = 20
_LAST_IS_RARE = 0.65


def part_given(texts: Iterable[str], name: str = "") -> str:
    """`period` for cells that say it all, or else the part of a period that they give."""
    texts = list(texts)
    days = [part for part in days_in_column(name, texts).values() if part and (part.year or part.per_year == 12)]
    parts = days or [part for text in with_split_years_in_full(texts) if (part := any_period(text))]
    within = [part for part in parts if part.per_year != 1]
    if not within:
        return YEAR
    if any(part.year for part in parts):
        return WHOLE
    return MONTH if any(part.per_year == 12 or part.position > 4 for part in within) else QUARTER


def choose_period_columns(header: Header, shape: Shape, body: Cells) -> dict[int, str]:
    """One column that gives the whole period, or else one for the year and one for the part of it."""
    labels = {at: header.grid.cells(body.rows[:, 0], [at]).labels for at in shape.period_columns}
    # A column that never changes is the date of the download.
    likeliest = sorted(labels, key=lambda at: (len(set(labels[at]) - {""}) < 2, not is_period(header.names[at])))
    first: dict[str, int] = {}
    for at in likeliest:
        part = part_given(labels[at], header.names[at])
        # Nor is one that always holds a code such as I the first quarter.
        if part in (WHOLE, YEAR) or len(set(labels[at]) - {""}) > 1 or is_period(header.names[at]):
            first.setdefault(part, at)
    if WHOLE in first and YEAR in first and counts_per_year(header.names[first[WHOLE]]) == 12:
        own, beside = (len(_years(labels[first[part]])) for part in (WHOLE, YEAR))
        if own == 1 < beside:  # dates of any one year, formatted to show only their months
            return {first[YEAR]: YEAR, first[WHOLE]: MONTH}
    if WHOLE in first and (YEAR not in first or len(labels[first[WHOLE]]) >= len(labels[first[YEAR]])):
        return {first[WHOLE]: WHOLE}
    chosen = {first[YEAR]: YEAR} if YEAR in first else {}
    counting = counting_days(header, body) if chosen or shape.period_rows else {}
    if WEEKLY.noun in counting:
        return chosen | {counting[WEEKLY.noun]: WEEKLY.noun}
    if all(part_given(header.texts[row]) == YEAR for row in shape.period_rows):
        for part, per_year in ((MONTH, 12), (QUARTER, 4)):
            for at in [first[part]] if part in first else _counting(header, shape, body, per_year):
                return chosen | {at: part} | {day: noun for noun, day in counting.items() if part == MONTH}
    return chosen


def counting_days(header: Header, body: Cells) -> dict[str, int]:
    """The columns that number the weeks of a year or the days of a month, under `week` and `day`."""
    found = {}
    for at, name in enumerate(header.names):
        if frequency := counted_by(name):
            labels = [body.labels[code] for code in np.unique(body.codes[:, at])]
            if sum(map(bool, numbered_days(name, labels).values())) > 12:
                found[frequency.noun] = at
    numeric = body.numeric
    for at in np.flatnonzero(numeric.any(0))[:_COLUMNS_TRIED].tolist():
        noun = counted_like(body.numbers.by_mark["."][body.codes[numeric[:, at], at]])
        if noun and not interest(header.names[at]):
            found.setdefault(noun, at)
    return found


def counted_like(numbers: Array) -> str | None:
    """`day` or `week`, given a number for each figure. They run to 31 or to 53 as the codes of provinces may, but many
    months have no 31st day, and most years no 53rd week."""
    if not len(numbers) or not 1 <= numbers.min() <= numbers.max() <= 53 or (numbers % 1).any():
        return None
    counts = np.bincount(numbers.astype(int))[1:]
    is_calendar = counts.all() and counts[-1] <= _LAST_IS_RARE * np.median(counts) < counts[:28].min()
    return {31: DAILY.noun, 53: WEEKLY.noun}.get(len(counts)) if is_calendar else None


def _years(labels: list[str]) -> set[int]:
    return {part.year for label in labels if (part := any_period(label)) and part.year}


def _counting(header: Header, shape: Shape, body: Cells, per_year: int) -> list[int]:
    """The columns that number months, or quarters."""
    found, numeric, every = [], body.numeric, set(range(1, per_year + 1))
    for at in np.flatnonzero(numeric.any(0))[:_COLUMNS_TRIED].tolist():
        numbers = set(body.numbers.by_mark["."][np.unique(body.codes[numeric[:, at], at])])
        named = counts_per_year(header.names[at]) == per_year
        placed = at - 1 in shape.period_columns or is_period(header.names[at])
        if (named and numbers <= every) or (placed and numbers == every and not interest(header.names[at])):
            found.append(at)
    return found

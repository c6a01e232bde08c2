"""Which columns tell a table's series apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tourcast.core.arrays import Array
from tourcast.init.vocabulary import is_code, is_remark
from tourcast.reading.cells.grid import Cells
from tourcast.reading.cells.labels import plain

_LONGEST_ABBREVIATION = 4


@dataclass(frozen=True, eq=False)
class KeyCandidate:
    name: str
    columns: tuple[int, ...]
    """Several where their text is joined; none for the headings of blocks."""
    cells: Cells
    carried: bool = False

    @property
    def obscurity(self) -> int:
        """0 for names, 1 for names in another script, 2 for codes, 3 for remarks."""
        if is_remark(self.name):
            return 3
        text = "".join(self.cells.labels[:50])
        if is_code(self.name) or sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)):
            return 2
        return int(sum(map(str.isascii, plain(text))) * 2 < len(text))

    @property
    def abbreviated(self) -> bool:
        """Short and in capitals, like AUS."""
        return all(len(label) <= _LONGEST_ABBREVIATION and label == label.upper() for label in self.cells.labels[:50])

    def carried_down(self) -> "KeyCandidate":
        return replace(self, cells=self.cells.carried(), carried=True)


def choose_keys(
    candidates: Sequence[KeyCandidate], headings: KeyCandidate, period: Array, rows: Array
) -> list[KeyCandidate]:
    """The fewest and most readable columns that, with the `period` codes, tell the `rows` apart."""
    written = _with_indented_joined([one for one in candidates if one.cells.filled.any()], rows)
    # A column that is filled only on rows without figures heads the rows below.
    written = [one if one.cells.filled[rows].any() else one.carried_down() for one in written]
    carried = [
        one.carried_down() if one.cells.filled[rows][0] and not one.cells.filled[rows].all() else one for one in written
    ]
    attempts = [
        [one for one in columns if one.obscurity <= worst]
        for worst in (1, 2, 3)
        for columns in (written, carried, [headings, *written])
    ]
    counts = [_told_apart(attempt, period, rows) for attempt in attempts]
    keys = attempts[counts.index(max(counts))]
    for key in sorted(keys, key=lambda one: (one.obscurity, one.abbreviated))[::-1]:
        fewer = [other for other in keys if other is not key]
        if _told_apart(fewer, period, rows) == max(counts):
            keys = fewer
    return keys


def _told_apart(keys: Sequence[KeyCandidate], period: Array, rows: Array) -> int:
    codes = period[rows].astype(np.int64)
    for key in keys:
        codes = pd.factorize(codes * len(key.cells.texts) + key.cells.codes[rows, 0])[0]
    return len(pd.unique(codes))


def _with_indented_joined(candidates: list[KeyCandidate], rows: Array) -> list[KeyCandidate]:
    """Labels that are indented by moving them one column to the right are one key."""
    joined: list[KeyCandidate] = []
    for one in candidates:
        left = joined[-1].cells.filled[rows] if joined else None
        if left is not None and left.any() and not left.all() and (left != one.cells.filled[rows]).all():
            before = joined.pop()
            one = KeyCandidate("", before.columns + one.columns, before.cells.joined(one.cells))
        joined.append(one)
    return joined

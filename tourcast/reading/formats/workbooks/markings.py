"""What a workbook records besides its values, and that changes what they mean."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from tourcast.reading.cells.number_text import UNSAVED
from tourcast.reading.formats.stored import Percentage

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*\]')


@dataclass
class Markings:
    """Of one sheet. Rows and columns count from 0."""

    from_1904: bool = False
    percentages: list[tuple[int, int]] = field(default_factory=list)
    unsaved: list[tuple[int, int]] = field(default_factory=list)
    """The formulas whose results the file does not hold."""

    def apply(self, rows: list[list[Any]]) -> None:
        """Change the cells to what a spreadsheet shows. The rows must reach as far as the unsaved formulas."""
        for row, column in self.percentages:
            if row < len(rows) and column < len(rows[row]) and type(number := rows[row][column]) in (int, float):
                rows[row][column] = Percentage(f"{Decimal(f'{number:.15g}').scaleb(2):f}%")
        for row, column in self.unsaved:
            rows[row][column] = UNSAVED


def shows_percent(number_format: str) -> bool:
    """A percent sign multiplies by 100, unless it is quoted or escaped."""
    return "%" in _LITERAL.sub("", number_format)

"""Numbers for people. `templates/static/numbers.js` writes the same way in the browser."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

MISSING = "–"
_MINUS = "−"
_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"))


@dataclass(frozen=True)
class Numbers:
    decimal: str = "."
    group: str = ","
    group_size: int = 3
    """Digits in the groups before the last three: 2 in India."""
    percent_pattern: str = "#%"

    @classmethod
    def of(cls, locale: str) -> Self:
        if locale == "en":
            return cls()
        from babel import Locale

        found = Locale.parse(locale.replace("-", "_"))
        symbols = found.number_symbols["latn"]
        pattern = re.sub(r"[#0,]+", "#", found.percent_formats[None].pattern.split(";")[0])
        return cls(symbols["decimal"], symbols["group"], min(found.decimal_formats[None].grouping[1], 3), pattern)

    def fixed(self, value: float, decimals: int) -> str:
        text = f"{abs(value):,.{decimals}f}"
        whole, _, fraction = text.partition(".")
        if self.group_size != 3:
            whole = re.sub(rf"(?<=\d)(?=(\d{{{self.group_size}}})*\d{{3}}$)", ",", whole.replace(",", ""))
        sign = _MINUS if value < 0 and text.strip("0.") else ""
        return sign + whole.replace(",", self.group) + (self.decimal + fraction if fraction else "")

    def number(self, value: float) -> str:
        """Every whole digit, and at least three that count: 12,412,907 or 0.0314."""
        size = abs(value)
        if size >= 99.95 or value == int(value) or size < 1e-9:
            return self.fixed(value, 0)
        return self.fixed(value, min(2 - math.floor(math.log10(float(f"{size:.3g}"))), 9))

    def short(self, value: float) -> str:
        """Three digits that count: 12.4 M or 845,000."""
        rounded = float(f"{value:.3g}")
        if abs(rounded) >= 1e15:
            return self.scientific(value, 3)
        for size, suffix in _SUFFIXES:
            if abs(rounded) >= size:
                return f"{self.number(rounded / size)}\N{NO-BREAK SPACE}{suffix}"
        return self.number(rounded)

    def score(self, value: float) -> str:
        if abs(value) >= 1e6:
            return self.short(value)
        return self.fixed(value, 3) if 0.1 <= abs(value) < 10 else self.number(value)

    def scientific(self, value: float, digits: int = 5) -> str:
        mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
        power = str(int(exponent or 0)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return mantissa.replace(".", self.decimal).replace("-", _MINUS) + (f"×10{power}" if exponent else "")

    def percent(self, fraction: float) -> str:
        size = abs(100 * fraction)
        digits = self.fixed(size, 0 if size >= 9.95 or round(size, 9) % 1 == 0 else 1)
        return (_MINUS if fraction <= -5e-4 else "") + self.percent_pattern.replace("#", digits)

    def chance(self, fraction: float) -> str:
        """Sample paths cannot show that anything is certain."""
        if 0.01 <= fraction <= 0.99:
            return self.percent(round(fraction, 2))
        return f"under {self.percent(0.01)}" if fraction < 0.5 else f"over {self.percent(0.99)}"

    def formats(self) -> dict[str, Callable[[Any], str]]:
        """By the names that templates use, as filters and for a table's columns."""
        writers: dict[str, Callable[[float], str]] = {
            "number": self.number,
            "short": self.short,
            "score": self.score,
            "scientific": self.scientific,
            "percent": self.percent,
            "chance": self.chance,
            "signed": lambda value: "+" * (value > 0) + self.number(value),
            "signed_short": lambda value: "+" * (value > 0) + self.short(value),
            "change": lambda fraction: "+" * (fraction >= 5e-4) + self.percent(fraction),
        }
        return {name: _or_missing(write) for name, write in writers.items()}


def _or_missing(write: Callable[[float], str]) -> Callable[[Any], str]:
    def written(value: Any) -> str:
        if isinstance(value, str):
            return value
        return MISSING if value is None or not math.isfinite(value) else write(float(value))

    return written

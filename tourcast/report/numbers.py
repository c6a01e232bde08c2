"""Numbers for people. `templates/static/numbers.js` writes the same way in the browser."""

import copy
import math
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from babel import Locale
from babel.numbers import NumberPattern, get_decimal_symbol, get_group_symbol

from tourcast.core.messages import entry
from tourcast.report.locale.catalogues import ENGLISH, translated

MISSING = "–"
LEAST_SHARE = 5e-4  # a smaller one is written as 0.0%
_MINUS = "−"
_SUFFIXES = ((1e12, "trillions"), (1e9, "billions"), (1e6, "millions"))


class Numbers:
    """Babel places the marks. This chooses how many digits to show. Digits are Latin in every locale."""

    def __init__(self, locale: str = ENGLISH, language: str = ENGLISH) -> None:
        self._language = language
        self._locale = Locale.parse(locale.replace("-", "_"))
        self.tag = str(self._locale).replace("_", "-")
        """The locale as browsers name it."""
        self.suffixes = [(size, translated(language, entry(f"phrases.{name}"))) for size, name in _SUFFIXES]

    def localized(self, text: str) -> str:
        """A number as Python formats it, with the locale's marks."""
        sign, digits = (text[0], text[1:]) if text[0] in "+-" else ("", text)
        marks = {ord("."): get_decimal_symbol(self._locale), ord(","): get_group_symbol(self._locale)}
        written = digits.removesuffix("%").translate(marks)
        return sign + (self.percent(0).replace("0", written) if digits.endswith("%") else written)

    def fixed(self, value: float, decimals: int) -> str:
        return self._written(self._locale.decimal_formats[None], value, decimals)

    def _written(self, pattern: NumberPattern, value: float, decimals: int) -> str:
        text = _with_decimals(pattern, decimals).apply(abs(value), self._locale)
        return _MINUS + text if value < 0 and re.search("[1-9]", text) else text

    def number(self, value: float) -> str:
        """Every whole digit, and at least three that count: 12,412,907 or 0.0314."""
        size = abs(value)
        if size >= 99.95 or value == int(value) or size < 1e-9:
            return self.fixed(value, 0)
        return self.fixed(value, min(2 - math.floor(math.log10(float(f"{size:.3g}"))), 9))

    def rounded(self, value: float) -> str:
        """Three digits that count, which is as much as any forecast knows: 12,400,000."""
        return self.number(float(f"{value:.3g}"))

    def short(self, value: float) -> str:
        """Three digits that count: 12.4 M or 845,000."""
        rounded = float(f"{value:.3g}")
        if abs(rounded) >= 1e15:
            return self.scientific(value, 3)
        for size, suffix in self.suffixes:
            if abs(rounded) >= size:
                return suffix.format(number=self.number(rounded / size))
        return self.number(rounded)

    def score(self, value: float) -> str:
        if abs(value) >= 1e6:
            return self.short(value)
        return self.fixed(value, 3) if 0.1 <= abs(value) < 10 else self.number(value)

    def scientific(self, value: float, digits: int = 5) -> str:
        mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
        power = str(int(exponent or 0)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return self.fixed(float(mantissa), len(mantissa.partition(".")[2])) + (f"×10{power}" if exponent else "")

    def percent(self, fraction: float) -> str:
        size = abs(100 * fraction)
        decimals = 0 if size >= 9.95 or round(size, 9) % 1 == 0 else 1
        return self._written(self._locale.percent_formats[None], fraction, decimals)

    def chance(self, fraction: float) -> str:
        """Sample paths cannot show that anything is certain."""
        if 0.01 <= fraction <= 0.99:
            return self.percent(round(fraction, 2))
        side, bound = ("under", 0.01) if fraction < 0.5 else ("over", 0.99)
        return translated(self._language, entry(f"phrases.{side}")).format(bound=self.percent(bound))

    def formats(self) -> dict[str, Callable[[Any], str]]:
        """By the names that templates use, as filters and for a table's columns."""
        writers: dict[str, Callable[[float], str]] = {
            "number": self.number,
            "rounded": self.rounded,
            "signed_rounded": lambda value: "+" * (value > 0) + self.rounded(value),
            "hundredths": lambda value: "+" * (value >= 0.005) + self.fixed(value, 2),
            "short": self.short,
            "score": self.score,
            "scientific": self.scientific,
            "percent": self.percent,
            "chance": self.chance,
            "signed": lambda value: "+" * (value > 0) + self.number(value),
            "signed_short": lambda value: "+" * (value > 0) + self.short(value),
            "change": lambda fraction: "+" * (fraction >= LEAST_SHARE) + self.percent(fraction),
        }
        return {name: _or_missing(write) for name, write in writers.items()}


@cache
def _with_decimals(pattern: NumberPattern, decimals: int) -> NumberPattern:
    changed = copy.copy(pattern)
    changed.frac_prec = decimals, decimals
    return changed


def _or_missing(write: Callable[[float], str]) -> Callable[[Any], str]:
    def written(value: Any) -> str:
        if isinstance(value, str):
            return value
        return MISSING if value is None or not math.isfinite(value) else write(float(value))

    return written

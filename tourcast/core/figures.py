"""What is published of a measure: itself, its ratio to another, and its real terms."""

from collections.abc import Callable
from dataclasses import dataclass

from tourcast.core.arrays import Array, ratio

MEASURE = "measure"
"""The column that tells figures apart."""


@dataclass(frozen=True)
class Figure:
    name: str
    measure: str
    top: str
    bottom: str | None = None
    """A ratio is taken last, from totals and years that were summed, so that it holds at every level."""

    def read(self, values_of: Callable[[str], Array]) -> Array:
        return ratio(values_of(self.top), values_of(self.bottom)) if self.bottom else values_of(self.top)


def ratio_name(measure: str, per: str) -> str:
    return f"{measure}_per_{per}"


def real_name(measure: str) -> str:
    return f"{measure}_real"


def figures_of(measure: str, per: str | None, has_prices: bool) -> list[Figure]:
    figures = [Figure(measure, measure, measure)]
    figures += [Figure(real_name(measure), measure, real_name(measure))] * has_prices
    return figures + ([Figure(ratio_name(measure, per), measure, measure, per)] if per else [])

"""Amounts in words. Data that is kept in thousands is told in ones: 126 M tourists, not 126,000 thousand."""

import re
from dataclasses import dataclass
from typing import Self

from tourcast.core.figures import Figure
from tourcast.core.messages import Message
from tourcast.results.results import Results

_SCALES = {
    1e3: r"thousands?|['’]?000['’]?s?|1[,.]?000s?|bin|[أا]لف|(?:بال)?[آا]لاف|بالألف",
    1e6: r"millions?|mn|mln|milyon|(?:بال)?مليون|(?:بال)?ملايين",
    1e9: r"billions?|bn|milyar|(?:بال)?مليار(?:ات)?",
}
# Not "per 1,000 residents", which is part of what is counted.
_SCALE_WORD = r"(?<!per )(?<!/)(?<![\w,.'’])(?:in )?(?:{})(?: of)?(?!\w)"


@dataclass(frozen=True)
class Unit:
    name: str
    times: float = 1
    """What one of the data's units is, in units of `name`."""

    @classmethod
    def parse(cls, stated: str) -> Self:
        name, times = stated, 1.0
        for size, words in _SCALES.items():
            name, found = re.subn(_SCALE_WORD.format(words), "", name, count=1, flags=re.IGNORECASE)
            times *= size**found
        return cls(" ".join(name.replace("()", "").split()).strip(" ,()") if times > 1 else stated, times)

    def bare(self, value: float) -> Message:
        """Without the unit's name, for a sentence that has given it."""
        return Message("report.amount.percent" if self.name == "%" else "report.amount.bare", value=value * self.times)

    def amount(self, value: float) -> Message:
        if self.name in ("", "%"):
            return self.bare(value)
        return Message("report.amount.named", value=value * self.times, unit=self.name)

    def gap(self, difference: float) -> Message:
        """Without its sign."""
        if self.name == "%":
            return Message("report.amount.points", value=abs(difference))
        return self.amount(abs(difference))


def stated_unit(results: Results) -> str:
    """The spec's unit, or else the name of a count's column if that says anything."""
    series = results.spec.series
    return series.unit or ("" if series.value == "value" or results.panel.measure.is_rate else spaced(series.value))


def unit_of(results: Results, figure: Figure) -> Unit:
    """A ratio's scale is known only if both of its measures state their units."""
    value = results.panel.measure.name
    stated = {value: results.spec.series.unit} | {name: each.unit for name, each in results.spec.measures.items()}
    own = Unit.parse(stated_unit(results) if figure.name == value else stated[figure.measure])
    if not figure.bottom:
        return own
    if stated[figure.measure] and stated[figure.bottom]:
        return Unit(own.name, own.times / Unit.parse(stated[figure.bottom]).times)
    return Unit(stated[figure.measure])


def label_of(results: Results, figure: Figure, with_unit: bool = True) -> Message | str:
    """As a heading: "spending, dollars at 2024 prices"."""
    label: Message | str = spaced(figure.measure)
    if figure.bottom:
        label = Message("report.figure.ratio", name=label, per=spaced(figure.bottom))
    unit = unit_of(results, figure).name if with_unit else ""
    if unit and not spaced(figure.measure).casefold().endswith(unit.casefold()):
        label = Message("report.figure.in_unit", name=label, unit=unit)
    if figure.top != figure.measure:
        base = next(str(each.base) for each in results.measures if each.name == figure.measure)
        label = Message("report.figure.real", name=label, year=base)
    return label


def amount_of(results: Results, value: float, figure_name: str | None = None) -> Message:
    """Of the figure with this name; of the value, if there is none."""
    figure = results.figures[figure_name or results.panel.measure.name]
    unit = unit_of(results, figure)
    if figure.name == results.panel.measure.name:
        return unit.amount(value)
    return Message("report.amount.of_figure", amount=unit.bare(value), figure=label_of(results, figure))


def spaced(name: object) -> str:
    return str(name).replace("_", " ")

"""What a what-if does to the further measures. Ratios are left out, since they follow from the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.figures import Figure
from tourcast.core.messages import Message
from tourcast.report.numbers import LEAST_SHARE
from tourcast.report.outlook import Outlook
from tourcast.report.units import label_of, unit_of
from tourcast.results.parts import WhatIfResult

_ROUNDING = 1e-9  # what is left of a change in prices once it is taken out of real terms again


@dataclass(frozen=True, eq=False)
class MovedMeasure:
    """In the first node that it moves in, by the steps of the page."""

    figure: Figure
    node: int
    baseline: Array
    forecast: Array

    @property
    def told_at(self) -> int:
        """The last step, or that of the largest move if nothing of it is left to see by then."""
        gaps = np.nan_to_num(np.abs(self.forecast - self.baseline))
        return len(gaps) - 1 if gaps[-1] > LEAST_SHARE * self.baseline[-1] else int(gaps.argmax())


def moved_measures(outlook: Outlook, made: WhatIfResult, shown: Array) -> Iterator[MovedMeasure]:
    results = outlook.results
    for name, figure in results.figures.items():
        if figure.bottom or name == results.panel.measure.name:
            continue
        own, baseline = (outlook.bands_of(each.of(name)).point for each in (made.projection, made.baseline))
        focus = outlook.focus((np.abs(own - baseline) > _ROUNDING * np.abs(baseline)).any(axis=1), shown)
        if focus is not None:
            node, times = int(shown[focus]), unit_of(results, figure).times
            yield MovedMeasure(figure, node, times * baseline[node], times * own[node])


def measure_sentences(outlook: Outlook, moved: list[MovedMeasure]) -> list[Message]:
    """One for all the measures that are told of the same series and step."""
    groups: dict[tuple[int, int], list[Message]] = {}
    for each in moved:
        at = each.told_at
        old, new = each.baseline[at], each.forecast[at]
        if old:
            label = label_of(outlook.results, each.figure, with_unit=False)
            change = Message("report.what_if.by_share", figure=label, change=new / old - 1)
        else:
            change = Message("report.what_if.by_amount", figure=label_of(outlook.results, each.figure), change=new)
        groups.setdefault((each.node, at), []).append(change)
    kind = "report.what_if.measures_of" if outlook.results.panel.key_names else "report.what_if.measures"
    return [
        Message(kind, period=outlook.future[at], name=outlook.subject(node), changes=changes)
        for (node, at), changes in groups.items()
    ]

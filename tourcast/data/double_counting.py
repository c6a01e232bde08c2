"""Keeping a total that sits among its parts from being counted twice."""

import re

import numpy as np

from tourcast.core.notices import Notice
from tourcast.core.panel import TOTAL
from tourcast.core.problems import InputError, Problem
from tourcast.data.faults import listed
from tourcast.data.labels import TOTAL_WORDS, quoted, words
from tourcast.data.pivot import Cube
from tourcast.data.settings import SeriesSettings
from tourcast.data.subtotals import ROUNDING, Subtotals, find_subtotals

_GRAND = re.compile(rf"((grand|{TOTAL_WORDS}) ?)+( all .*)?|world|all( countries)?")


def without_double_counting(cube: Cube, series: SeriesSettings) -> tuple[Cube, list[Notice]]:
    """Drop the totals of each key that is going to be summed over. Those of other keys stay, with a notice."""
    notices = []
    for position, key in enumerate(series.keys):
        found = find_subtotals(cube, position, series)
        by_totals = series.totals is True or any(key not in level for level in series.totals or ())
        summed = by_totals or key in series.groups or key in series.top
        is_total = np.array([labels[position] in found.labels for labels in cube.keys])
        if by_totals and any(labels[position] == TOTAL for labels in cube.keys):
            _check_named_total(key, found)
        if not found.labels:
            continue
        if summed and found.share > 1 + 4 * ROUNDING and _GRAND.fullmatch(words(found.labels[0])):
            message = (
                f"The other labels of {key!r} add up to {found.share:.0%} of {found.labels[0]!r}, so some of "
                "them overlap and would be counted twice."
            )
            fix = f"Leave out the subtotals with data.drop, or list the parts in data.where, under {quoted(key)}."
            raise InputError(Problem(message, fix, ("series", "keys", position)))
        outcome = "They were left out, so as not to count twice." if summed else "Do not add the series up."
        message = f"{key!r} holds totals beside their parts: {listed(found.labels)}.{found.comparison} {outcome}"
        notices.append(Notice("totals_left_out" if summed else "totals_among_parts", message))
        cube = cube.select(~is_total) if summed else cube
    return cube, notices


def _check_named_total(key: str, found: Subtotals) -> None:
    if TOTAL not in found.labels or not (found.adds_up or np.isnan(found.share)):
        message = f"{key!r} has a label {TOTAL!r} that is not the sum of the others, and `totals` needs that name."
        fix = (
            f"If it is a part, set data.rename to {{{quoted(key)}: {{{TOTAL}: Another name}}}}. If it is the "
            f"publisher's total, set data.drop to {{{quoted(key)}: {TOTAL}}}."
        )
        raise InputError(Problem(message, fix, ("series", "totals")))

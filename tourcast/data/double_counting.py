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
_REGION = re.compile(r"europ[ea]|asia( (and )?(the )?pacific)?|africa|americas?|oceania|middle east")
_MOST_MARKETS_BESIDE_REGIONS = 3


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
        if summed:
            notices += _unproven_regions(key, {labels[position] for labels in cube.keys} - {*found.labels})
        if not found.labels:
            continue
        exceeded, is_grand = found.share > 1 + 4 * ROUNDING, _GRAND.fullmatch(words(found.labels[0]))
        if summed and exceeded and is_grand:
            message = (
                f"The other labels of {key!r} add up to {found.share:.0%} of {found.labels[0]!r}, so some of "
                "them overlap and would be counted twice."
            )
            fix = f"Leave out the subtotals with data.drop, or list the parts in data.where, under {quoted(key)}."
            raise InputError(Problem(message, fix, ("series", "keys", position)))
        # The parts of all the regions are no measure of one region's total.
        comparison = "" if exceeded and not is_grand else found.comparison
        kept = "To forecast the parts and their sum, set series.totals." if found.adds_up else "Do not add them up."
        outcome = "They were left out, so as not to count twice." if summed else kept
        message = f"{key!r} holds totals beside their parts: {listed(found.labels)}.{comparison} {outcome}"
        notices.append(Notice("totals_left_out" if summed else "totals_among_parts", message))
        cube = cube.select(~is_total) if summed else cube
    return cube, notices


def _unproven_regions(key: str, labels: set[str]) -> list[Notice]:
    """With few periods, or some countries left out, adding up cannot show that Europe holds France."""
    regions = sorted(label for label in labels if _REGION.fullmatch(words(label)))
    if not regions or len(labels) - len(regions) <= _MOST_MARKETS_BESIDE_REGIONS:
        return []
    message = (
        f"{key!r} has regions that were summed with its other labels: {listed(regions)}. If they include some of "
        "those, leave them out with data.drop, or they count twice."
    )
    return [Notice("regions_among_parts", message)]


def _check_named_total(key: str, found: Subtotals) -> None:
    if TOTAL not in found.labels or not (found.adds_up or np.isnan(found.share)):
        message = f"{key!r} has a label {TOTAL!r} that is not the sum of the others, and `totals` needs that name."
        fix = (
            f"If it is a part, set data.rename to {{{quoted(key)}: {{{TOTAL}: Another name}}}}. If it is the "
            f"publisher's total, set data.drop to {{{quoted(key)}: {TOTAL}}}."
        )
        if found.labels[:1] == [TOTAL] and found.share > 1:
            fix += " Drop any subtotals too, since the others add up to more."
        raise InputError(Problem(message + found.comparison, fix, ("series", "totals")))

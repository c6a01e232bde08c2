"""Keeping a total that sits among its parts from being counted twice."""

import re

import numpy as np

from tourcast.core.dataset import Dataset
from tourcast.core.notices import Notice
from tourcast.core.panel import TOTAL
from tourcast.core.problems import InputError, Problem
from tourcast.reading.assemble.continents import countries_within
from tourcast.reading.assemble.hidden_sums import ROUNDING
from tourcast.reading.assemble.subtotals import Subtotals, find_subtotals
from tourcast.reading.cells.labels import TOTAL_WORDS, quoted, words
from tourcast.reading.records.selection import unknown_label
from tourcast.reading.settings import SeriesSettings

_GRAND = re.compile(rf"((grand|{TOTAL_WORDS}) ?)+( all .*)?|world|all( countries)?")
_REGION = re.compile(r"europ[ea]|asia( (and )?(the )?pacific)?|africa|americas?|oceania|middle east")
_OF_WHICH = re.compile(r"(of which|o/w|darunter|dont|di cui|de l[oa]s (cuales|que)|waarvan|varav|w tym|z toho) .*")
_MOST_MARKETS_BESIDE_REGIONS = 3


def without_double_counting(
    dataset: Dataset, detailed: Dataset, series: SeriesSettings
) -> tuple[Dataset, list[Notice]]:
    """Drop the totals of each key that is going to be summed over. Those of other keys stay, with a notice.

    They are looked for in `detailed`, the same series in shorter periods: sixty months show what five years cannot.
    """
    notices = []
    for position, key in enumerate(series.keys):
        by_totals = series.totals is True or any(key not in level for level in series.totals or ())
        summed = by_totals or key in series.groups or key in series.top
        _check_not_totals(key, sorted({labels[position] for labels in dataset.keys}), series)
        found = find_subtotals(detailed, position, series, summed)
        is_total = np.array([labels[position] in found.labels for labels in dataset.keys])
        if by_totals and any(labels[position] == TOTAL for labels in dataset.keys):
            _check_named_total(key, found)
        if summed:
            _check_of_which(key, position, {labels[position] for labels in dataset.keys}, found)
            if series.kind == "count":
                _check_continents(dataset.select(~is_total), position, series.value)
            notices += _doubtful_totals(key, position, found)
            notices += _unproven_regions(key, {labels[position] for labels in dataset.keys} - {*found.labels})
            if not (found.conclusive or found.adds_up):
                notices.append(Notice.of("sums_unchecked", key=key))
        if not found.labels:
            continue
        exceeded = found.share > 1 + 4 * ROUNDING
        # Whatever its name, a total that the rest add up to exactly twice holds them all, at two levels.
        is_grand = _GRAND.fullmatch(words(found.labels[0])) or found.counted_twice
        if summed and exceeded and is_grand:
            raise InputError(
                Problem.of(
                    "overlapping_labels",
                    ("series", "keys", position),
                    key=key,
                    share=found.share,
                    first_label=found.labels[0],
                    yaml_key=quoted(key),
                )
            )
        # The parts of all the regions are no measure of one region's total.
        comparison = "" if exceeded and not is_grand else found.comparison
        kept = "totals_among_parts.adding_up" if found.adds_up else "totals_among_parts.other"
        notices.append(
            Notice.of("totals_left_out" if summed else kept, key=key, totals=found.labels, comparison=comparison)
        )
        if summed:
            dataset, detailed = dataset.select(~is_total), detailed.select(~is_total)
    return dataset, notices


def _check_not_totals(key: str, labels: list[str], series: SeriesSettings) -> None:
    path, named = ("series", "not_totals", key), series.not_totals.get(key, ())
    if problems := [each for label in named for each in unknown_label(label, key, labels, path)]:
        raise InputError(*problems)


def _doubtful_totals(key: str, position: int, found: Subtotals) -> list[Notice]:
    """Either guess about a likely total could give a wrong sum, so the user is asked. One that chance explains as well
    stays a series."""
    path = ("series", "keys", position)
    if likely := [doubt for doubt in found.doubts if doubt.is_likely]:
        raise InputError(
            *(
                Problem.of(
                    "total_or_series",
                    path,
                    label=doubt.label,
                    parts=doubt.parts,
                    yaml_key=quoted(key),
                    yaml_label=quoted(doubt.label),
                )
                for doubt in likely
            )
        )
    return [Notice.of("possible_total", label=doubt.label, parts=doubt.parts) for doubt in found.doubts]


def _unproven_regions(key: str, labels: set[str]) -> list[Notice]:
    """With few periods, or some countries left out, adding up cannot show that Europe holds France."""
    regions = sorted(label for label in labels if _REGION.fullmatch(words(label)))
    if not regions or len(labels) - len(regions) <= _MOST_MARKETS_BESIDE_REGIONS:
        return []
    return [Notice.of("regions_among_parts", key=key, regions=regions)]


def _check_continents(dataset: Dataset, position: int, value: str) -> None:
    own, key = np.array([labels[position] for labels in dataset.keys]), dataset.key_names[position]
    labels = sorted(set(own.tolist()))
    for region in (label for label in labels if _REGION.fullmatch(words(label))):
        # NaN where a continent has no figure, so that nothing is held against it there.
        values = {label: dataset.arrays[value][own == label].sum(0) for label in labels}
        if countries := countries_within(region, values):
            path = ("series", "keys", position)
            raise InputError(
                Problem.of("continent_with_countries", path, region=region, countries=countries, yaml_key=quoted(key))
            )


def _check_of_which(key: str, position: int, labels: set[str], found: Subtotals) -> None:
    """A row that is some of another label, unless that label is a total and so is left out."""
    within = sorted(label for label in labels if _OF_WHICH.fullmatch(words(label)))
    if within and not found.labels and len(within) < len(labels):
        path = ("series", "keys", position)
        raise InputError(Problem.of("label_within_label", path, labels=within, yaml_key=quoted(key)))


def _check_named_total(key: str, found: Subtotals) -> None:
    if TOTAL not in found.labels or not (found.adds_up or np.isnan(found.share)):
        kind = "total_exceeded" if found.labels[:1] == [TOTAL] and found.share > 1 else "total_is_no_sum"
        raise InputError(
            Problem.of(kind, ("series", "totals"), key=key, yaml_key=quoted(key), comparison=found.comparison)
        )

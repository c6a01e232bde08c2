"""Choosing what to forecast when a table holds several kinds of figure, and tidying its labels."""

from itertools import takewhile

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.messages import Message
from tourcast.init import vocabulary
from tourcast.init.draft import Sections
from tourcast.reading.cells.grid import Cells
from tourcast.reading.faults import file_fault
from tourcast.reading.layout.table import Table
from tourcast.reading.records.selection import having

OFTEN = 0.1
"""The share of negative figures that marks a series of changes."""

_SHARED_WORDS = 2
_LARGEST_POWER = 15


def refine(draft: Sections, table: Table) -> None:
    figures = table.figures
    kept, below_zero = figures.numeric, np.fmin(*figures.numbers.by_mark.values())[figures.codes] < 0

    def turn(key: str) -> tuple[bool, bool, float]:
        """The key that best explains the negative figures goes first, so that no other is blamed for them."""
        negative, counts = (_per_label(table.columns[key], chosen) for chosen in (below_zero, kept))
        named = any(map(_names_change, table.columns[key].labels))
        return not vocabulary.is_unit(key), not named, -(negative / np.maximum(counts, 1)).max()

    for key in sorted(draft.series["keys"], key=turn):
        cells = table.columns[key]
        counts, negative = _per_label(cells, kept), _per_label(cells, below_zero & kept)
        labels = sorted({label for label, count in zip(cells.labels, counts, strict=True) if count and label})
        signed = {label for label, count in zip(cells.labels, negative, strict=True) if count}
        chosen = _choose_unit(draft, key, labels, signed) or _choose_unadjusted(draft, key, labels)
        if chosen := chosen or _choose_measure(draft, key, labels) or _choose_scale(draft, table, key, kept):
            kept = kept & having(cells, [chosen])
        else:
            in_percent = _per_label(cells, figures.percentages[figures.codes] & kept) == counts
            kept = kept & ~having(cells, _drop_changes(draft, key, cells, counts, negative, in_percent))
            _trim_shared_words(draft, key, labels)
    _state_scale(draft, table, kept)
    value, shown = draft.series["value"], figures.codes[kept]
    largest = np.fmin(*figures.numbers.by_mark.values())[shown].max(initial=0)
    if len(shown) and figures.percentages[shown].all() and largest <= 100:
        draft.series["kind"] = "rate"
    elif vocabulary.quantity(value) == vocabulary.Quantity.AVERAGE:
        draft.series["kind"] = "rate"
        if (vocabulary.is_average(value) and not vocabulary.is_rate(value)) or largest > 100:
            # An average has no bound of its own, so it gets one that is too far off to bend its forecast.
            draft.series["maximum"] = 10 ** (len(str(int(largest))) + 2)


def _per_label(cells: Cells, chosen: Array) -> Array:
    return np.bincount(np.broadcast_to(cells.codes, chosen.shape)[chosen], minlength=len(cells.labels))


def _choose_unit(draft: Sections, key: str, labels: list[str], signed: set[str]) -> str | None:
    """Figures in different units are not series of one measure. Counts come first. `signed` labels have negatives."""

    def merit(label: str) -> tuple[bool, bool, bool]:
        relative = any(hint(label) for hint in (_names_change, vocabulary.is_rate, vocabulary.is_relative))
        return not relative, label not in signed, vocabulary.is_count(label)

    if not vocabulary.is_unit(key) or len({merit(label)[::2] for label in labels}) < 2:
        return None
    best = max(labels, key=merit)
    return _keep_one(draft, key, best, labels, "unit")


def _choose_unadjusted(draft: Sections, key: str, labels: list[str]) -> str | None:
    """A seasonally adjusted series and a trend count the same visitors again."""
    unadjusted = list(filter(vocabulary.is_unadjusted, labels))
    if not vocabulary.is_adjustment(key) or len(unadjusted) != 1:
        return None
    return _keep_one(draft, key, unadjusted[0], labels, "adjusted")


def _choose_scale(draft: Sections, table: Table, key: str, kept: Array) -> str | None:
    """Measures that each have a power of ten of their own, such as thousands of visitors and millions of dollars."""
    cells = table.columns[key]
    counts = {label: count for label, count in zip(cells.labels, _per_label(cells, kept), strict=True) if count}
    if not vocabulary.names_measures(key) or all(len(powers) < 2 for powers in _powers(table, kept).values()):
        return None
    best = max(sorted(counts), key=lambda label: (vocabulary.interest(label), counts[label]))
    return _keep_one(draft, key, best, sorted(counts), "unit")


def _keep_one(draft: Sections, key: str, best: str, labels: list[str], why: str) -> str:
    draft.series["keys"].remove(key)
    draft.add("where", key, best)
    others = [label for label in labels if label != best]
    draft.doubts["where"] = (
        Message("init.doubts.unit", others=others) if why == "unit" else Message("init.doubts.adjusted", others=others)
    )
    return best


def _powers(table: Table, kept: Array) -> dict[str, set[int]]:
    """SDMX gives each figure a power of ten in a column of its own."""
    header, found = table.header, {}
    for at in (at for at, name in enumerate(header.names) if vocabulary.is_scale(name) and not table.across):
        codes = (label.partition(":")[0] or "0" for label in header.grid.cells(table.figures.rows[kept], [at]).labels)
        found[header.names[at]] = {int(code) for code in codes if code.isdecimal()}
    return found


def _state_scale(draft: Sections, table: Table, kept: Array) -> None:
    for name, powers in _powers(table, kept).items():
        if len(powers) > 1:
            raise file_fault(table.grid.file, "mixed_scales", name=name, powers=sorted(powers))
        if factor := sum(10**power for power in powers if 0 < power <= _LARGEST_POWER):
            draft.data["multiply"] = factor
            draft.doubts["multiply"] = Message("init.doubts.scale", name=name, factor=factor)


def _choose_measure(draft: Sections, key: str, labels: list[str]) -> str | None:
    """A column such as `variable` holds different measures, not different series of one measure."""
    scores = [vocabulary.interest(label) for label in labels]
    if "measures" in draft.data or not vocabulary.names_measures(key) or len(set(scores)) < 2:
        return None
    best = max(labels, key=lambda label: (vocabulary.interest(label), -len(label)))
    draft.series["keys"].remove(key)
    draft.data["measures"] = key
    if draft.series["value"] != "value":
        draft.data["values"] = draft.series["value"]
    draft.series["value"] = best
    draft.other_measures = [label for label in labels if label != best]
    return best


def _names_change(label: str) -> bool:
    return vocabulary.is_change(label) or "%" in label


def _drop_changes(
    draft: Sections, key: str, cells: Cells, counts: Array, negative: Array, in_percent: Array
) -> list[str]:
    """Growth rates and shares among counts show by their names, a percent sign, or being negative time and again."""
    named = in_percent | np.array([_names_change(label) for label in cells.labels])
    often = (negative > np.maximum(OFTEN * counts, 2)) & ("measures" not in draft.data)
    changes = (counts > 0) & (named | often)
    if not changes.any() or not (counts[~changes] > 0).any() or negative[~changes].any():
        return []
    dropped = sorted({cells.labels[at] for at in np.flatnonzero(changes)})
    draft.add("drop", key, dropped)
    draft.doubts["drop"] = Message("init.doubts.changes")
    return dropped


def _trim_shared_words(draft: Sections, key: str, labels: list[str]) -> None:
    """`Arrivals ; Fiji ; Original` becomes `Fiji` when every label starts and ends like that."""
    split = [label.split(" ") for label in sorted(set(labels))]
    if len(split) < 3 or key in draft.data.get("rename", {}) or any("*" in label for label in labels):
        return
    start, end = _shared_start(split), _shared_start([words[::-1] for words in split])[::-1]
    if _SHARED_WORDS < len(start) + len(end) < min(map(len, split)):
        draft.add("rename", key, {" ".join([*start, "*", *end]): "*"})


def _shared_start(labels: list[list[str]]) -> list[str]:
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*labels, strict=False))]

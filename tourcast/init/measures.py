"""Choosing what to forecast when a table holds several kinds of figure, and tidying its labels."""

from itertools import takewhile

import numpy as np

from tourcast.init import vocabulary
from tourcast.init.draft import Sections
from tourcast.reading.cells.grid import Cells
from tourcast.reading.layout.table import Table

_SHARED_WORDS = 2
_OFTEN = 0.1


def refine(draft: Sections, table: Table) -> None:
    for key in list(draft.series["keys"]):
        cells = table.columns[key]
        counts = _per_label(cells, table.figures.numeric)
        labels = [label for label, count in zip(cells.labels, counts, strict=True) if count and label]
        if not _choose_measure(draft, key, sorted(set(labels))):
            _drop_changes(draft, key, cells, table)
            _trim_shared_words(draft, key, labels)
    if vocabulary.is_rate(draft.series["value"]) and not vocabulary.is_money(draft.series["value"]):
        draft.series["kind"] = "rate"


def _per_label(cells: Cells, chosen: np.ndarray) -> np.ndarray:
    return np.bincount(np.broadcast_to(cells.codes, chosen.shape)[chosen], minlength=len(cells.labels))


def _choose_measure(draft: Sections, key: str, labels: list[str]) -> bool:
    """A column such as `variable` holds different measures, not different series of one measure."""
    scores = [vocabulary.interest(label) for label in labels]
    if "measures" in draft.data or not vocabulary.names_measures(key) or len(set(scores)) < 2:
        return False
    best = max(labels, key=lambda label: (vocabulary.interest(label), -len(label)))
    draft.series["keys"].remove(key)
    draft.data["measures"] = key
    if draft.series["value"] != "value":
        draft.data["values"] = draft.series["value"]
    draft.series["value"] = best
    draft.other_measures = [label for label in labels if label != best]
    return True


def _drop_changes(draft: Sections, key: str, cells: Cells, table: Table) -> None:
    """Growth rates among the counts show by their names, or by being negative time and again."""
    figures = table.figures
    below_zero = np.fmin(*figures.numbers.by_mark.values())[figures.codes] < 0
    negative, counts = _per_label(cells, below_zero), _per_label(cells, figures.numeric)
    named = np.array([vocabulary.is_change(label) or "%" in label for label in cells.labels])
    often = (negative > np.maximum(_OFTEN * counts, 2)) & ("measures" not in draft.data)
    changes = (counts > 0) & (named | often)
    if changes.any() and (counts[~changes] > 0).any() and not negative[~changes].any():
        draft.add("drop", key, sorted({cells.labels[at] for at in np.flatnonzero(changes)}))
        draft.doubts["drop"] = "These look like changes or shares, not counts."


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

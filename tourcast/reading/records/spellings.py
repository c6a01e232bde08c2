"""One spelling for labels that differ only in case, a final full stop or a footnote mark."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.reading.cells.labels import tidy
from tourcast.reading.layout.table import Table
from tourcast.reading.settings import DataSettings, SeriesSettings

_FOOTNOTE = re.compile(
    r"\s*(?:[(\[](?:\d\d?(?:, ?\d\d?)*|[a-z]|\*+)[)\]]|[*†‡]+|⁽?[⁰¹²³⁴-⁹]+⁾?|(?<![\d(])\d[)/](?!\w))"
)
_CODE = re.compile(r"\S*[a-z]\d*[A-Z]\S*")  # such as aB1x, in which case is part of the name
_MOST_SLIPS = 1


def with_one_spelling(
    tables: Sequence[Table], data: DataSettings, series: SeriesSettings
) -> tuple[list[Table], list[Notice]]:
    """Two spellings stay apart if each has figures of its own for the same periods, or if the spec names the rarer."""
    names = dict.fromkeys([*series.keys, *data.where, *data.drop, *filter(None, [data.measures])])
    tables, notices = list(tables), []
    for name in (name for name in names if name not in series.period):
        named = {tidy(label) for field in (data.where, data.drop, data.rename) for label in field.get(name, ())}
        if not (spelling := _respelling(tables, name, named)):
            continue
        notices.append(Notice.of("labels_joined", changed=[f"{old!r} → {new!r}" for old, new in spelling.items()]))
        for at, table in enumerate(tables):
            cells = table.columns[name]
            respelled = cells.relabelled([spelling.get(label, label) for label in cells.labels])
            tables[at] = replace(table, columns=table.columns | {name: respelled})
    return tables, notices


def _respelling(tables: Sequence[Table], name: str, named: set[str]) -> dict[str, str]:
    alike = defaultdict(list)
    for label in dict.fromkeys(label for table in tables for label in table.columns[name].labels):
        alike[_essence(label)].append(label)
    groups = [labels for essence, labels in alike.items() if essence and len(labels) > 1]
    if not groups:
        return {}
    figures = _Figures(tables, name)
    spelling: dict[str, str] = {}
    for labels in groups:
        present = [label for label in labels if figures.count[label]]
        present.sort(key=lambda label: (bool(_FOOTNOTE.search(label)), -figures.count[label], label))
        joined = present[:1]
        for label in present[1:]:
            if label not in named and not figures.clash(label, joined):
                joined.append(label)
        spelling |= dict.fromkeys(joined[1:], joined[0])
    return spelling


def _essence(label: str) -> str:
    bare = unicodedata.normalize("NFKC", _FOOTNOTE.sub("", label)).rstrip(". ")
    return bare if _CODE.fullmatch(bare) else bare.casefold()


class _Figures:
    """Each figure with its label under one name, and a hash of all its other labels and its period."""

    def __init__(self, tables: Sequence[Table], name: str) -> None:
        labels, slots, values = zip(*(self._of_table(table, name) for table in tables), strict=True)
        self.slots, self.values = np.concatenate(slots), np.concatenate(values)
        self.rows = pd.Series(self.slots).groupby(np.concatenate(labels)).indices
        self.count = Counter({label: len(rows) for label, rows in self.rows.items()})

    def clash(self, label: str, others: list[str]) -> bool:
        own, theirs = self.rows[label], np.concatenate([self.rows[other] for other in others])
        _, mine, same = np.intersect1d(self.slots[own], self.slots[theirs], return_indices=True)
        return int((self.values[own[mine]] != self.values[theirs[same]]).sum()) > _MOST_SLIPS

    @staticmethod
    def _of_table(table: Table, name: str) -> tuple[Array, Array, Array]:
        figures, own = table.figures, table.columns[name]
        slots, numeric = np.zeros(figures.codes.shape, dtype=np.uint64), figures.numeric
        for other, cells in table.columns.items():
            if other != name and cells not in table.measures:
                hashes = pd.util.hash_array(np.array([f"{other}={label}" for label in cells.labels], dtype=object))
                slots += hashes[cells.codes]
        labels = np.array(own.labels, dtype=object)[np.broadcast_to(own.codes, slots.shape)[numeric]]
        return labels, slots[numeric], np.fmax(*figures.numbers.by_mark.values())[figures.codes[numeric]]

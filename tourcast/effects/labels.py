"""What the labels of one key say about whether a series was renamed."""

import re
from functools import lru_cache

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.reading.cells.labels import plain


class Labels:
    def __init__(self, panel: Panel, key: int, first: Array, last: Array) -> None:
        codes: dict[str, int] = {}
        self.codes = np.array([codes.setdefault(each[key], len(codes)) for each in panel.keys])
        self.texts, self.first, self.last = list(codes), first, last
        self.earliest, self.latest = np.full(len(codes), panel.n_periods), np.full(len(codes), -1)
        np.minimum.at(self.earliest, self.codes[last >= 0], first[last >= 0])
        np.maximum.at(self.latest, self.codes, last)

    def are_both_in_use(self, old: int, new: Array, slack: int) -> Array:
        """Whether other series show the labels to be different things, by having both over the same periods."""
        goes_on = self.latest[self.codes[old]] > self.last[old] + slack
        return np.asarray(goes_on & (self.earliest[self.codes[new]] < self.first[new] - slack))

    def share_as_alike(self, old: int, heirs: tuple[int, ...]) -> float:
        """One in all the labels if the heirs are spelled more like the old one than like any other, as Macao is like
        Macau. Otherwise 1, since many a new name is nothing like the old."""
        own = self.texts[self.codes[old]]
        for heir in heirs:
            new = self.texts[self.codes[heir]]
            likeness = _likeness(new, own)
            if not likeness:
                return 1
            involved = {own, *(self.texts[self.codes[row]] for row in heirs)}
            if any(_likeness(new, text) >= likeness for text in self.texts if text not in involved):
                return 1
        return 1 / (len(self.texts) - len(heirs))


def _likeness(one: str, other: str) -> float:
    first, second = _triples(one), _triples(other)
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0


@lru_cache(maxsize=2**14)
def _triples(label: str) -> frozenset[str]:
    """Of letters. Numbers are left out, because a close one is the next thing on a list and no new spelling."""
    text = " ".join(["", *re.findall(r"[^\W\d_]+", plain(label)), ""])
    return frozenset(text[at : at + 3] for at in range(len(text) - 2))

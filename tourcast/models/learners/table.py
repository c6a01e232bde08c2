"""Rows of features, and their folds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.models.features import Features


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """A row for each of some series and periods, scaled and filled."""

    x: Array
    y: Array
    """The scaled target, or with `classes`, each row's class."""
    names: tuple[str, ...]
    categorical: Array
    """For each column, whether it holds codes or counts that must not be blended."""
    series: Array
    ordinal: Array
    unit: Array
    """For each row, what turns `y` into the data's units."""
    in_time: bool
    """Whether folds keep time in order."""
    panel: Panel | None = field(compare=False)
    """Where the rows came from. None once the columns are other models' predictions."""
    classes: int = 0
    is_inner: bool = False
    """It is part of an inner fold: there are many of those, so fits on it are not kept for sharing."""

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Array | slice) -> Self:
        return replace(
            self,
            x=self.x[rows],
            y=self.y[rows],
            series=self.series[rows],
            ordinal=self.ordinal[rows],
            unit=self.unit[rows],
        )

    def positions(self, features: Features) -> list[int]:
        """Which of the columns a learner with these features sees."""
        wanted = self.names if self.panel is None else features.columns(self.panel)
        return [self.names.index(name) for name in wanted]

    def of_predictions(self, scores: Sequence[Array]) -> Self:
        """The same rows as a stack's meta-learner sees them. Of two classes' chances, one says all."""
        x = np.column_stack([own[:, 1] if self.classes == 2 else own for own in scores])
        names = tuple(map(str, range(x.shape[1])))
        return replace(self, x=x, names=names, categorical=np.zeros(len(names), dtype=bool), panel=None)

    def folds(self, count: int) -> list[tuple[Self, Array]]:
        """Up to `count` inner folds: the rows to fit on, and the positions of those held out. None if the table
        is too small to split."""
        splits = self._forward_chained(count) if self.in_time else self._k_folds(count)
        return [(replace(self.take(fit), is_inner=True), held) for fit, held in splits]

    def error(self, predicted: Array) -> float:
        """What tuning and search minimise: the RMSE of `y`, or the share of wrong classes."""
        if self.classes:
            return float(np.mean(predicted != self.y))
        return float(np.sqrt(np.mean(np.square(predicted - self.y))))

    @property
    def error_name(self) -> str:
        return "Share wrong" if self.classes else "Scaled RMSE"

    def _forward_chained(self, count: int) -> list[tuple[Array, Array]]:
        periods, position = np.unique(self.ordinal, return_inverse=True)
        return [
            (np.flatnonzero(position < first), np.flatnonzero((first <= position) & (position < first + size)))
            for first, size in expanding_blocks(periods.size, min(count, periods.size - 1))
        ]

    def _k_folds(self, count: int) -> list[tuple[Array, Array]]:
        """scikit-learn's default folds. A random split has already shuffled the rows."""
        from sklearn.model_selection import KFold, StratifiedKFold

        count = min(count, len(self))
        stratified = self.classes and np.bincount(self.y).max() >= count
        return list((StratifiedKFold if stratified else KFold)(count).split(self.x, self.y)) if count > 1 else []


def expanding_blocks(n_periods: int, count: int) -> list[tuple[int, int]]:
    """The first position and the length of `count` equal blocks that end with the data, with a block or more
    before the first."""
    size = n_periods // (count + 1)
    return [(n_periods - size * back, size) for back in range(count, 0, -1)]

"""Cross-validation that keeps time in order."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from tourcast.core.problems import Problem
from tourcast.models.learners.table import expanding_blocks
from tourcast.scenarios.base import Context
from tourcast.scenarios.metrics import Score, scores
from tourcast.scenarios.temporal import Fold, Rows, Temporal


class TimeSeriesCV(Temporal):
    """The periods are cut into equal blocks. Each block is forecast from everything before it, and a score is
    the mean over the blocks."""

    kind: Literal["time_series_cv"] = "time_series_cv"
    folds: int = Field(5, ge=2, le=100, description="How many blocks are forecast. The last ends with the data.")

    intervals = False

    def cuts(self, context: Context) -> list[Fold]:
        panel = context.panel
        return [(panel.start + first, size) for first, size in expanding_blocks(panel.n_periods, self.folds)]

    def over_folds(self, folds: Sequence[Rows], levels: tuple[float, ...]) -> dict[str, Score]:
        """Each score's mean over the folds that have it, and as `_sd`, its standard deviation."""
        each = [scores(rows) for rows in folds]
        found = {}
        for name in dict.fromkeys(name for own in each for name in own):
            values, counts = np.array([own[name] for own in each if name in own]).T
            found[name] = float(values.mean()), int(counts.sum())
            if values.size > 1:
                found[f"{name}_sd"] = float(values.std(ddof=1)), int(counts.sum())
        return found

    def check(self, context: Context) -> Iterator[Problem]:
        yield from super().check(context)
        if self.folds >= (n_periods := context.panel.n_periods):
            yield Problem.of("too_many_folds", ("folds",), folds=self.folds, needed=self.folds + 1, n_periods=n_periods)

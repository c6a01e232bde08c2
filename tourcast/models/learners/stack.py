"""A learner that learns how to combine other learners."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array
from tourcast.core.settings import Many, Text
from tourcast.models.combine import FittedVote
from tourcast.models.learners.base import TableModel, as_learner
from tourcast.models.learners.ensemble import Ensemble
from tourcast.models.learners.fitting import UNSPLIT, Fitted
from tourcast.models.learners.table import FeatureTable

STACK_FOLDS = 5


class Stack(Ensemble):
    """A second learner combines the members. It is trained on their predictions for rows that they had not
    seen, and in a forecast, only on predictions made from earlier periods."""

    kind: Literal["stack"] = "stack"
    of: Many[Text] = Field(min_length=1, description="The members: learners, or ensembles of learners.")
    meta: Text = Field("linear", description="The learner that combines their predictions.")
    folds: int = Field(STACK_FOLDS, ge=2, le=20, description="How many inner folds make those predictions.")

    holds = ("of", "meta")

    @property
    def combiner(self) -> TableModel:
        return as_learner(self.members[-1])

    def fit(self, training: FeatureTable, seed: int) -> Fitted:
        members = [learner.fit(training, seed) for learner in self.learners]
        unseen = unseen_scores(self.learners, training, self.folds, seed)
        if unseen is None:
            return FittedVote.of(members, None, UNSPLIT)
        rows, scores = unseen
        meta, together = self.combiner.fit(rows.of_predictions(scores), seed), FittedVote.of(members)
        return FittedStack(members, meta, details=together.details, notices=together.notices)

    def cost(self, rows: float) -> Array:
        return (1 + self.folds) * np.sum([one.cost(rows) for one in self.learners], axis=0) + self.combiner.cost(rows)


@dataclass(frozen=True, eq=False)
class FittedStack(Fitted):
    members: Sequence[Fitted]
    meta: Fitted

    def scores(self, rows: FeatureTable) -> Array:
        return self.meta.scores(self._as_meta_sees(rows))

    def predict(self, rows: FeatureTable) -> Array:
        return self.meta.predict(self._as_meta_sees(rows))

    def _as_meta_sees(self, rows: FeatureTable) -> FeatureTable:
        return rows.of_predictions([member.scores(rows) for member in self.members])


def unseen_scores(
    learners: Sequence[TableModel], training: FeatureTable, count: int, seed: int
) -> tuple[FeatureTable, list[Array]] | None:
    """The rows that some inner fold holds out, and each learner's scores for them. None if there are no folds."""
    folds = training.folds(count)
    if not folds:
        return None
    held = np.concatenate([rows for _, rows in folds])
    order = np.argsort(held)
    return training.take(held[order]), [learner.out_of_fold(training, count, seed)[order] for learner in learners]

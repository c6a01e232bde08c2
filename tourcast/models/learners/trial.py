"""One inner fold of a search, on which every candidate is scored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array
from tourcast.models.combine import tally
from tourcast.models.learners.base import TableModel
from tourcast.models.learners.stack import STACK_FOLDS, unseen_scores
from tourcast.models.learners.table import FeatureTable


@dataclass(frozen=True)
class Candidate:
    """Positions in the pool. Without `meta` it is a vote."""

    of: tuple[int, ...]
    meta: int | None = None


Unseen = tuple[FeatureTable, dict[int, Array]]
"""Rows for a meta-learner to learn from, and by position in the pool, scores from fits that had not seen them."""


class Trial:
    """The pool is fitted once; only meta-learners are fitted for each candidate."""

    def __init__(self, pool: Sequence[TableModel], training: FeatureTable, held: FeatureTable, seed: int) -> None:
        self.pool, self.training, self.held, self.seed = pool, training, held, seed
        fitted = [learner.fit(training, seed) for learner in pool]
        self.predictions = [member.predict(held) for member in fitted]
        self.scores = [member.scores(held) for member in fitted] if held.classes else self.predictions

    def errors(
        self, candidates: Sequence[Candidate], earlier: Sequence["Trial"] = (), most_rows: int | None = None
    ) -> list[float]:
        """`earlier` are the folds that lead up to this one in time. Their scores of its training rows spare it inner
        folds of its own. A meta-learner has so few columns that a sample of `most_rows` is enough to score it."""
        stacked = sorted({position for each in candidates if each.meta is not None for position in each.of})
        unseen = self._scored_by(earlier, stacked) if earlier else self._scored_afresh(stacked)

        def predicted(candidate: Candidate) -> Array:
            if candidate.meta is None or unseen is None:
                return tally([self.predictions[i] for i in candidate.of], None, self.held.classes)
            rows, scores = unseen
            inputs = rows.of_predictions([scores[i] for i in candidate.of])
            if most_rows and len(inputs) > most_rows:
                inputs = inputs.take(np.sort(np.random.default_rng(self.seed).permutation(len(inputs))[:most_rows]))
            meta = self.pool[candidate.meta].fit(inputs, self.seed)
            return meta.predict(self.held.of_predictions([self.scores[i] for i in candidate.of]))

        return [self.held.error(predicted(candidate)) for candidate in candidates]

    def _scored_afresh(self, members: list[int]) -> Unseen | None:
        found = unseen_scores([self.pool[i] for i in members], self.training, STACK_FOLDS, self.seed)
        return found and (found[0], dict(zip(members, found[1], strict=True)))

    def _scored_by(self, earlier: Sequence["Trial"], members: list[int]) -> Unseen:
        blocks = [np.flatnonzero(np.isin(self.training.ordinal, each.held.ordinal)) for each in earlier]
        scores = {i: np.concatenate([each.scores[i] for each in earlier]) for i in members}
        return self.training.take(np.concatenate(blocks)), scores

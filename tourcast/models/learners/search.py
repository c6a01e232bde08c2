"""The best of every vote and every stack that a pool of learners can form."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tourcast.core.arrays import Array
from tourcast.core.problems import Invalid
from tourcast.core.settings import Many, Text
from tourcast.models.combine import FittedVote, Vote
from tourcast.models.learners.base import TableModel
from tourcast.models.learners.ensemble import Ensemble
from tourcast.models.learners.fitting import UNSPLIT, Fitted
from tourcast.models.learners.stack import STACK_FOLDS, Stack
from tourcast.models.learners.table import FeatureTable
from tourcast.models.learners.trial import Candidate, Trial

MOST_CANDIDATES = 2000
LARGE_TABLE, _BASES_KEPT = 1000, 3
"""Above so many rows, stacks are built on only so many sets of members, and are scored from a sample of that many
rows. Each stack is a fit, where a vote is free."""


class Search(Ensemble):
    """Every vote and every stack that the pool can form is scored on inner folds of the training rows, and the
    best is fitted to them all. On a large table, stacks are built only on the most promising members."""

    kind: Literal["search"] = "search"
    pool: Many[Text] = Field(
        ("dt", "rf", "gb", "hgb", "et", "ada"),
        min_length=1,
        max_length=50,
        description=f"The learners to draw from, with repeats. They may form at most {MOST_CANDIDATES:,} candidates.",
    )
    vote_size: int = Field(3, ge=0, le=10, description="The members of each vote; 0 for no votes.")
    stack_size: int = Field(
        2, ge=0, le=10, description="The members of each stack, under each learner of the pool; 0 for no stacks."
    )
    folds: int = Field(3, ge=2, le=20, description="How many inner folds score the candidates.")

    holds = ("pool",)

    @model_validator(mode="after")
    def _bearable(self) -> Self:
        n = len(self.pool)
        votes, bases = (math.comb(n + size - 1, size) if size else 0 for size in (self.vote_size, self.stack_size))
        count = votes + n * bases
        if not count:
            raise Invalid("empty_search")
        if count > MOST_CANDIDATES:
            raise Invalid("too_many_candidates", count=count, most_candidates=MOST_CANDIDATES)
        return self

    def candidates(self) -> list[Candidate]:
        """Members in another order are the same model, so each set appears once."""
        pool = range(len(self.pool))
        votes = [Candidate(of) for of in combinations_with_replacement(pool, self.vote_size) if of]
        bases = [of for of in combinations_with_replacement(pool, self.stack_size) if of]
        return votes + [Candidate(of, meta) for of in bases for meta in pool]

    def fit(self, training: FeatureTable, seed: int) -> Fitted:
        folds, candidates = training.folds(self.folds), self.candidates()
        if not folds:
            return FittedVote.of([learner.fit(training, seed) for learner in self.learners], None, UNSPLIT)
        trials = [Trial(self.learners, rest, training.take(held), seed) for rest, held in folds]
        if len(training) > LARGE_TABLE:
            candidates = _promising(candidates, trials)
            by_fold = [
                trial.errors(candidates, trials[:position] if training.in_time else (), LARGE_TABLE)
                for position, trial in enumerate(trials)
            ]
        else:
            by_fold = [trial.errors(candidates) for trial in trials]
        errors = np.mean(by_fold, axis=0)
        order = np.argsort(errors, kind="stable")
        best = self._model(candidates[order[0]]).fit(training, seed)
        ranked = [{**vars(candidates[index]), "error": errors[index]} for index in order]
        account = {
            "pool": [learner.kind for learner in self.learners],
            "ranked": ranked,
            "measure": training.error_name,
        }
        return replace(best, details={**best.details, "search": account})

    def errors(self, training: FeatureTable, held: FeatureTable, seed: int) -> list[float]:
        """Each candidate's error on one fold."""
        return Trial(self.learners, training, held, seed).errors(self.candidates())

    def _model(self, candidate: Candidate) -> TableModel:
        of = tuple(self.pool[position] for position in candidate.of)
        if candidate.meta is None:
            return Vote.model_construct(of=of)
        return Stack.model_construct(of=of, meta=self.pool[candidate.meta])

    def cost(self, rows: float) -> Array:
        def of_pool(count: float) -> Array:
            return np.sum([learner.cost(count) for learner in self.learners], axis=0)

        bases = len({candidate.of for candidate in self.candidates() if candidate.meta is not None})
        inner = STACK_FOLDS * bool(bases)
        if rows > LARGE_TABLE:
            stacks = inner * of_pool(rows / 8) + self.folds * min(bases, _BASES_KEPT) * of_pool(LARGE_TABLE)
        else:
            stacks = self.folds * (inner * of_pool(rows / 4) + bases * of_pool(rows / 2))
        return self.folds * of_pool(rows / 2) + stacks + of_pool(rows)

    @property
    def refits(self) -> int:
        return 1


def _promising(candidates: list[Candidate], trials: Sequence[Trial]) -> list[Candidate]:
    """Every vote, and the stacks of the members that do best as a vote."""
    bases = list(dict.fromkeys(each.of for each in candidates if each.meta is not None))
    errors = np.mean([trial.errors([Candidate(of) for of in bases]) for trial in trials], axis=0)
    kept = {bases[position] for position in np.argsort(errors, kind="stable")[:_BASES_KEPT]}
    return [each for each in candidates if each.meta is None or each.of in kept]

"""The best of every vote and every stack that a pool of learners can form."""

import math
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tourcast.core.arrays import Array
from tourcast.core.problems import Invalid
from tourcast.core.settings import Many, Text
from tourcast.models.combine import FittedVote, Vote, tally
from tourcast.models.learners.base import TableModel
from tourcast.models.learners.ensemble import Ensemble
from tourcast.models.learners.fitting import UNSPLIT, Fitted
from tourcast.models.learners.stack import STACK_FOLDS, Stack, unseen_scores
from tourcast.models.learners.table import FeatureTable

MOST_CANDIDATES = 2000
_MOST_FITTED, _MOST_HELD = 1000, 2000
"""Rows of a fold. More would hardly reorder the candidates, and the winner is fitted to all."""


@dataclass(frozen=True)
class Candidate:
    """Positions in the pool. Without `meta` it is a vote."""

    of: tuple[int, ...]
    meta: int | None = None


class Search(Ensemble):
    """Every vote and every stack that the pool can form is scored on inner folds of the training rows, and the
    best is fitted to them all."""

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
        errors = np.mean(
            [
                self.errors(_sample(rest, _MOST_FITTED, seed), _sample(training.take(held), _MOST_HELD, seed), seed)
                for rest, held in folds
            ],
            axis=0,
        )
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
        """Each candidate's error on one fold. The pool is fitted once; only meta-learners are fitted for each."""
        fitted = [learner.fit(training, seed) for learner in self.learners]
        predictions = [member.predict(held) for member in fitted]
        scores = [member.scores(held) for member in fitted] if held.classes else predictions
        unseen = unseen_scores(self.learners, training, STACK_FOLDS, seed) if self.stack_size else None

        def predicted(candidate: Candidate) -> Array:
            if candidate.meta is None or unseen is None:
                return tally([predictions[i] for i in candidate.of], None, held.classes)
            rows, earlier = unseen
            meta = self.learners[candidate.meta].fit(rows.of_predictions([earlier[i] for i in candidate.of]), seed)
            return meta.predict(held.of_predictions([scores[i] for i in candidate.of]))

        return [held.error(predicted(candidate)) for candidate in self.candidates()]

    def _model(self, candidate: Candidate) -> TableModel:
        of = tuple(self.pool[position] for position in candidate.of)
        if candidate.meta is None:
            return Vote.model_construct(of=of)
        return Stack.model_construct(of=of, meta=self.pool[candidate.meta])

    def cost(self, rows: float) -> Array:
        each = np.array([learner.cost(min(rows / 2, _MOST_FITTED)) for learner in self.learners])
        metas = [candidate.meta for candidate in self.candidates() if candidate.meta is not None]
        pool = each.sum(axis=0) * (1 + STACK_FOLDS * bool(metas))
        winner = np.sum([learner.cost(rows) for learner in self.learners], axis=0)
        return self.folds * (pool + each[metas].sum(axis=0)) + winner

    @property
    def refits(self) -> int:
        return 1


def _sample(table: FeatureTable, most: int, seed: int) -> FeatureTable:
    """In the rows' own order."""
    if len(table) <= most:
        return table
    return table.take(np.sort(np.random.default_rng(seed).choice(len(table), most, replace=False)))

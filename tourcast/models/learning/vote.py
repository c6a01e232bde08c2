"""The mean of several models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tourcast.core.forecast import Forecast, Future
from tourcast.core.notices import Notice, merged
from tourcast.core.panel import Array, Panel
from tourcast.core.problems import Problem
from tourcast.core.settings import Many, Text
from tourcast.models.learning.ensemble import Ensemble
from tourcast.models.learning.fitting import Fitted, joined_details
from tourcast.models.learning.table import Table

Weights = Sequence[float] | None


class Vote(Ensemble):
    """The mean of its members' predictions; for classes, the one that most of them choose."""

    kind: Literal["vote"] = "vote"
    of: Many[Text] = Field(min_length=1, description="The members: learners, forecasters or ensembles.")
    weights: Many[Annotated[float, Field(ge=0, le=1e9)]] | None = Field(
        None, description="One for each member. By default they are equal."
    )

    @model_validator(mode="after")
    def _weighs_each(self) -> Self:
        if self.weights is not None and len(self.weights) != len(self.of):
            raise ValueError(f"there are {len(self.weights)} `weights` for {len(self.of)} members. Give one for each.")
        if self.weights is not None and not any(self.weights):
            raise ValueError("all the `weights` are zero. Raise one.")
        return self

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        made = [member.forecast(past, future, seed=seed) for member in self.members]

        def mean_of(part: str) -> Array | None:
            arrays = [getattr(forecast, part) for forecast in made]
            return None if any(array is None for array in arrays) else _mean(arrays, self.weights)

        return Forecast(
            points=_mean([forecast.points for forecast in made], self.weights),
            fitted=mean_of("fitted"),
            replays=mean_of("replays"),
            details=joined_details([forecast.details for forecast in made]),
            notices=merged(notice for forecast in made for notice in forecast.notices),
        )

    def fit(self, training: Table, seed: int) -> Fitted:
        return FittedVote.of([learner.fit(training, seed) for learner in self.learners], self.weights)

    def out_of_fold(self, training: Table, count: int, seed: int) -> Array:
        return _mean([learner.out_of_fold(training, count, seed) for learner in self.learners], self.weights)

    def check(self, panel: Panel) -> Iterator[Problem]:
        """Any members will do: each forecasts on its own."""
        return iter(())

    def cautions(self, panel: Panel) -> Iterator[Notice]:
        return (notice for member in self.members for notice in member.cautions(panel))

    def cost(self, rows: float) -> Array:
        return np.sum([learner.cost(rows) for learner in self.learners], axis=0)

    def fits(self, panel: Panel) -> int:
        return sum(member.fits(panel) for member in self.members)

    def seconds(self, panel: Panel) -> float:
        return sum(member.seconds(panel) for member in self.members)


@dataclass(frozen=True, eq=False)
class FittedVote(Fitted):
    members: Sequence[Fitted]
    weights: Weights

    @classmethod
    def of(cls, members: Sequence[Fitted], weights: Weights = None, *notices: Notice) -> Self:
        said = merged([*notices, *(notice for member in members for notice in member.notices)])
        return cls(members, weights, details=joined_details([member.details for member in members]), notices=said)

    def scores(self, rows: Table) -> Array:
        return _mean([member.scores(rows) for member in self.members], self.weights)

    def predict(self, rows: Table) -> Array:
        return tally([member.predict(rows) for member in self.members], self.weights, rows.classes)

    def shap_values(self, rows: Table, background: Table, seed: int) -> Array:
        """SHAP values are linear in the model, so each member can use its own quickest explainer."""
        return _mean([member.shap_values(rows, background, seed) for member in self.members], self.weights)


def tally(predictions: Sequence[Array], weights: Weights, classes: int) -> Array:
    """The mean, or with `classes`, the majority. A tie goes to the first class."""
    if classes:
        return _mean([np.eye(classes)[chosen] for chosen in predictions], weights).argmax(axis=1)
    return _mean(predictions, weights)


def _mean(arrays: Sequence[Array], weights: Weights) -> Array:
    return np.average(arrays, axis=0, weights=weights)

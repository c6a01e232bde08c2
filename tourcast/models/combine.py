"""The mean of several models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tourcast.core.arrays import Array, mean
from tourcast.core.forecast import Forecast
from tourcast.core.notices import Notice, merged
from tourcast.core.panel import Panel
from tourcast.core.problems import Invalid, Problem
from tourcast.core.settings import Many, Text
from tourcast.models.base import Model
from tourcast.models.learners.ensemble import Ensemble
from tourcast.models.learners.fitting import Fitted, joined_details
from tourcast.models.learners.table import FeatureTable

Weights = Sequence[float] | None


class Vote(Ensemble):
    """The mean of its members' predictions; for classes, the one that most of them choose."""

    kind: Literal["vote"] = "vote"
    of: Many[Text] = Field(min_length=1, description="The members: learners, forecasters or ensembles.")
    weights: Many[Annotated[float, Field(ge=0, le=1e9)]] | None = Field(
        None, description="One for each member. By default they are equal."
    )

    takes_days = True

    @model_validator(mode="after")
    def _weighs_each(self) -> Self:
        if self.weights is not None and len(self.weights) != len(self.of):
            raise Invalid("vote_weights_count", n_weights=len(self.weights), n_of=len(self.of))
        if self.weights is not None and not any(self.weights):
            raise Invalid("vote_weights_zero")
        return self

    def shares(self) -> list[tuple[Model, float]]:
        """A member of weight 0 takes no part. If the vote ignores shocks, so do all its members."""
        stated = {"ignore_shocks": self.ignore_shocks} if self.ignore_shocks else {}
        weights = self.weights or (1.0,) * len(self.of)
        return [
            (part.model_copy(update=stated), share * weight / sum(weights))
            for member, weight in zip(self.members, weights, strict=True)
            for part, share in member.shares()
            if weight
        ]

    @property
    def refits(self) -> int:
        return min((part.refits for part, _ in self.shares() if part.refits), default=0)

    def fit(self, training: FeatureTable, seed: int) -> Fitted:
        return FittedVote.of([learner.fit(training, seed) for learner in self.learners], self.weights)

    def out_of_fold(self, training: FeatureTable, count: int, seed: int) -> Array:
        return weighted_mean([learner.out_of_fold(training, count, seed) for learner in self.learners], self.weights)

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

    def scores(self, rows: FeatureTable) -> Array:
        return weighted_mean([member.scores(rows) for member in self.members], self.weights)

    def predict(self, rows: FeatureTable) -> Array:
        return tally([member.predict(rows) for member in self.members], self.weights, rows.classes)

    def shap_values(self, rows: FeatureTable, background: FeatureTable, seed: int) -> Array:
        """SHAP values are linear in the model, so each member can use its own quickest explainer."""
        return weighted_mean([member.shap_values(rows, background, seed) for member in self.members], self.weights)


def mean_forecast(forecasts: Sequence[Forecast], weights: Weights) -> Forecast:
    if len(forecasts) == 1:
        return forecasts[0]

    def mean_of(part: str) -> Array | None:
        arrays = [getattr(forecast, part) for forecast in forecasts]
        return None if any(array is None for array in arrays) else weighted_mean(arrays, weights)

    alternative = None
    if others := [forecast.alternative for forecast in forecasts if forecast.alternative is not None]:
        alternative = mean(np.array(others), axis=0)
    return Forecast(
        alternative=alternative,
        points=weighted_mean([forecast.points for forecast in forecasts], weights),
        fitted=mean_of("fitted"),
        replays=mean_of("replays"),
        details=joined_details([forecast.details for forecast in forecasts]),
        notices=merged(notice for forecast in forecasts for notice in forecast.notices),
    )


def tally(predictions: Sequence[Array], weights: Weights, classes: int) -> Array:
    """The mean, or with `classes`, the majority. A tie goes to the first class."""
    if classes:
        return weighted_mean([np.eye(classes)[chosen] for chosen in predictions], weights).argmax(axis=1)
    return weighted_mean(predictions, weights)


def weighted_mean(arrays: Sequence[Array], weights: Weights) -> Array:
    return arrays[0] if len(arrays) == 1 else np.average(arrays, axis=0, weights=weights)

"""What single learners and ensembles have in common."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Self

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.forecast import Forecast, Future
from tourcast.core.memo import remember
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.core.problems import Problem
from tourcast.models.base import Model
from tourcast.models.features import Features
from tourcast.models.learners.adapter import forecast_by_table
from tourcast.models.learners.encoding import training_table
from tourcast.models.learners.fitting import Fitted
from tourcast.models.learners.smogn import NOTHING_RARE
from tourcast.models.learners.table import FeatureTable

_LONG_WAIT_MINUTES = 1


class TableModel(Model):
    """A model that is fitted to rows of features."""

    feature_fields = tuple(Features.model_fields)

    def fit(self, training: FeatureTable, seed: int) -> Fitted:
        """Call it under `one_quiet_thread`."""
        raise NotImplementedError

    def cost(self, rows: float) -> Array:
        """The number of fits, and their rough seconds, that `fit` takes on so many rows."""
        raise NotImplementedError

    def table_features(self) -> list[Features]:
        """The features of each learner that reads the table."""
        return [self.features]

    def with_features(self, change: Callable[[Features], Features]) -> Self:
        """A copy in which this model and every learner in it has changed features."""
        return self.model_copy(update={"features": change(self.features)})

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        return forecast_by_table(partial(self.fit, seed=seed), self.table_features(), past, future)

    def out_of_fold(self, training: FeatureTable, count: int, seed: int) -> Array:
        """Scores for the held-out rows of each fold in turn, each by a fit that did not see them."""

        def compute() -> Array:
            folds = training.folds(count)
            return np.concatenate([self.fit(rest, seed).scores(training.take(held)) for rest, held in folds])

        return compute() if training.is_inner else remember(("out of fold", self, training, count, seed), compute)

    @property
    def is_learner(self) -> bool:
        return True

    def check_table(self) -> Iterator[Problem]:
        """The learners in an ensemble may see different columns, but of one table."""
        for key in ("scale", "missing"):
            if len(values := sorted({getattr(features, key) for features in self.table_features()})) > 1:
                yield Problem.of("members_differ", kind=self.kind, key=key, values=values)

    def cautions(self, panel: Panel) -> Iterator[Notice]:
        yield from long_wait("table", self.seconds(panel) * (1 + self.refits), n_rows(panel))
        features = self.table_features()
        if (augment := features[0].augment) and not augment.shortfalls(training_table(features, panel).y):
            yield NOTHING_RARE

    def fits(self, panel: Panel) -> int:
        return int(self.cost(n_rows(panel))[0])

    def seconds(self, panel: Panel) -> float:
        return float(self.cost(n_rows(panel))[1])


def long_wait(wording: str, seconds: float, count: int) -> Iterator[Notice]:
    if seconds > 60 * _LONG_WAIT_MINUTES:
        yield Notice.of(f"slow_fit.{wording}", minutes=seconds / 60, count=count)


def as_learner(model: Model) -> TableModel:
    assert isinstance(model, TableModel) and model.is_learner
    return model


def n_rows(panel: Panel) -> int:
    return int(np.count_nonzero(~np.isnan(panel.values)))

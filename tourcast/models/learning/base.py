"""What single learners and ensembles have in common."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Self

import numpy as np

from tourcast.core.forecast import Forecast, Future
from tourcast.core.memo import remember
from tourcast.core.notices import Notice
from tourcast.core.panel import Array, Panel
from tourcast.core.problems import Problem
from tourcast.models.base import Model
from tourcast.models.features import Features
from tourcast.models.learning.adapter import forecast_by_table
from tourcast.models.learning.encoding import training_table
from tourcast.models.learning.fitting import Fitted
from tourcast.models.learning.smogn import NOTHING_RARE
from tourcast.models.learning.table import Table

_LONG_WAIT_MINUTES = 1


class TableModel(Model):
    """A model that is fitted to rows of features."""

    feature_fields = tuple(Features.model_fields)

    def fit(self, training: Table, seed: int) -> Fitted:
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

    def out_of_fold(self, training: Table, count: int, seed: int) -> Array:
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
                yield Problem(
                    f"the members of this `{self.kind}` share one table, but differ in `{key}`: {' and '.join(values)}",
                    f"Set `features.{key}` on the ensemble, and not on its members.",
                )

    def cautions(self, panel: Panel) -> Iterator[Notice]:
        work = f"Each forecast from {n_rows(panel):,} rows, with its ranges,"
        advice = "`hgb`, `linear` and `auto` bear large tables, and `series.from` shortens one."
        yield from long_wait(work, self.seconds(panel) * (1 + self.refits), advice)
        features = self.table_features()
        if (augment := features[0].augment) and not augment.shortfalls(training_table(features, panel).y):
            yield NOTHING_RARE

    def fits(self, panel: Panel) -> int:
        return int(self.cost(n_rows(panel))[0])

    def seconds(self, panel: Panel) -> float:
        return float(self.cost(n_rows(panel))[1])


def long_wait(work: str, seconds: float, advice: str) -> Iterator[Notice]:
    if seconds > 60 * _LONG_WAIT_MINUTES:
        yield Notice("slow_fit", f"{work} takes roughly {seconds / 60:,.0f} min on one core. {advice}")


def as_learner(model: Model) -> TableModel:
    assert isinstance(model, TableModel) and model.is_learner
    return model


def n_rows(panel: Panel) -> int:
    return int(np.count_nonzero(~np.isnan(panel.values)))

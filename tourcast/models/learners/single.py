"""A learner that is one scikit-learn estimator, and its fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.fingerprint import derive_seed
from tourcast.core.memo import remember
from tourcast.core.panel import Panel
from tourcast.models.features import Features
from tourcast.models.learners.base import TableModel
from tourcast.models.learners.fitting import Fitted
from tourcast.models.learners.shapley import adds_up
from tourcast.models.learners.table import FeatureTable

Task = Literal["regress", "classify"]
Explainer = Callable[[Any, Array, Array], Array]

_MOST_ROWS_SHARED = 20_000  # a forest on more takes hundreds of megabytes, too much to keep for other steps


class SingleLearner(TableModel):
    def estimator(self, task: Task, *, seed: int) -> Any:
        """A new, unfitted estimator."""
        raise NotImplementedError

    @property
    def explainer(self) -> Explainer | None:
        """A quicker way to SHAP values than the one that suits any model."""
        return None

    def fit(self, training: FeatureTable, seed: int) -> Fitted:
        if training.is_inner or len(training) > _MOST_ROWS_SHARED:
            return self._fit(training, seed)
        return remember(("fit", self, training, seed), lambda: self._fit(training, seed))

    def _fit(self, training: FeatureTable, seed: int) -> Fitted:
        columns = training.positions(self.features)
        x, y = _inputs(training, columns), training.y
        details: dict[str, Any] = {}
        # Here and no earlier, so that no inner fold is scored on a row that its training rows were made from.
        if (augment := self.features.augment) and columns and training.panel and not training.classes:
            inputs = (x, y, training.categorical[columns], derive_seed(seed, "augment"))
            x, y = remember((augment, inputs), lambda: augment.resample(*inputs))
            details["augmented"] = {"before": len(training), "after": len(y)}
        estimator = self._fitted_estimator("classify" if training.classes else "regress", x, y, seed)
        if columns and training.panel and not training.is_inner:
            importances = getattr(estimator, "feature_importances_", None)
            if importances is not None:
                names = (training.names[column] for column in columns)
                details["importances"] = dict(zip(names, _as_shares(importances), strict=True))
        return FittedEstimator(estimator, self.features, self.explainer if np.ptp(y) else None, details=details)

    def _fitted_estimator(self, task: Task, x: Array, y: Array, seed: int) -> Any:
        from sklearn.dummy import DummyClassifier, DummyRegressor

        # Several estimators refuse a single class or a single row.
        if len(y) == 1 or (task == "classify" and not np.ptp(y)):
            return (DummyClassifier() if task == "classify" else DummyRegressor()).fit(x, y)
        return self._for_rows(len(y))._trained(task, x, y, seed)

    def _trained(self, task: Task, x: Array, y: Array, seed: int) -> Any:
        estimator = self.estimator(task, seed=seed)
        estimator.fit(x, y)
        return estimator

    def _for_rows(self, count: int) -> "SingleLearner":
        """A copy whose settings ask for no more rows than there are."""
        return self

    def drivers_used(self, panel: Panel) -> tuple[str, ...]:
        return self.features.drivers_used(panel)

    @property
    def refits(self) -> int:
        return 4


@dataclass(frozen=True, eq=False)
class FittedEstimator(Fitted):
    estimator: Any
    features: Features
    explainer: Explainer | None

    def scores(self, rows: FeatureTable) -> Array:
        x = _inputs(rows, rows.positions(self.features))
        if not rows.classes:
            return np.asarray(self.estimator.predict(x), dtype=float).reshape(len(x))
        if not hasattr(self.estimator, "predict_proba"):
            return np.eye(rows.classes)[self.estimator.predict(x)]
        chances = np.zeros((len(x), rows.classes))
        chances[:, self.estimator.classes_] = self.estimator.predict_proba(x)
        return chances

    def shap_values(self, rows: FeatureTable, background: FeatureTable, seed: int) -> Array:
        columns = rows.positions(self.features)
        values = np.zeros(rows.x.shape)
        if self.explainer and columns:
            values[:, columns] = self.explainer(self.estimator, rows.x[:, columns], background.x[:, columns])
        if adds_up(values, self.scores(rows), self.scores(background).mean()):
            return values
        return super().shap_values(rows, background, seed)


def _as_shares(importances: Array) -> list[float]:
    sizes = np.nan_to_num(np.asarray(importances, dtype=float))
    return (sizes / (sizes.sum() or 1)).tolist()


def _inputs(rows: FeatureTable, columns: list[int]) -> Array:
    """With no features at all, an estimator still needs a column to learn the mean from."""
    return np.ascontiguousarray(rows.x[:, columns]) if columns else np.zeros((len(rows.x), 1))

"""The built-in learners: their classes, the parameters that a spec may set, and their costs.

The parameters are listed here, and not asked of scikit-learn, so that a spec is checked without importing it,
and so that none can start threads or take hours.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tourcast.models.learners.shapley import forest_values, linear_values, tree_values
from tourcast.models.learners.single import Explainer

Value = bool | int | float | str | None


@dataclass(frozen=True)
class Allowed:
    """The values that a parameter takes. Ranges include both ends."""

    whole: tuple[int, int] | None = None
    real: tuple[float, float] | None = None
    words: tuple[Value, ...] = ()

    def admitted(self, value: Value) -> Value:
        """The value in the type that scikit-learn expects. Raises ValueError if it is not allowed."""
        if any(value == word and type(value) is type(word) for word in self.words):
            return value
        if isinstance(value, int | float) and not isinstance(value, bool):
            if self.whole and isinstance(value, int) and self.whole[0] <= value <= self.whole[1]:
                return value
            if self.real and self.real[0] <= value <= self.real[1]:
                return float(value)
        raise ValueError(value)

    def __str__(self) -> str:
        ways = [f"a whole number from {self.whole[0]:,} to {self.whole[1]:,}"] if self.whole else []
        ways += [f"a number from {self.real[0]:g} to {self.real[1]:g}"] if self.real else []
        ways += ["null" if word is None else str(word).lower() for word in self.words]
        return " or ".join(filter(None, [", ".join(ways[:-1]), ways[-1]]))


@dataclass(frozen=True)
class Entry:
    description: str
    regressor: str
    classifier: str
    """Paths to import."""
    parameters: Mapping[str, Allowed]
    seconds: tuple[float, float]
    """Measured, for one fit of the default size: a fixed part, and a part for each row."""
    size: int = 1
    """The default number of trees or stages."""
    explainer: Explainer | None = None
    fixed: Mapping[str, Value] = field(default_factory=dict)
    """Parameters that are always given."""


OF_OTHER_TASK = {"classify": ("loss", "criterion", "positive", "objective"), "regress": ("C",)}
"""One model may serve both tasks, so each passes over the other's parameters."""
SIZES = ("n_estimators", "max_iter")

_MANY = 1_000_000
_FLAG = Allowed(words=(True, False))
_SIZE = Allowed(whole=(1, 5000))
_SHARE = Allowed(real=(0.001, 1))
_RATE = Allowed(real=(1e-6, 10))
_SEEDED = {"random_state": Allowed(whole=(0, 2**32 - 1))}
_SHAPE = _SEEDED | {
    "max_depth": Allowed(whole=(1, 1000), words=(None,)),
    "max_leaf_nodes": Allowed(whole=(2, _MANY), words=(None,)),
}
_TREE = _SHAPE | {
    "min_samples_split": Allowed(whole=(2, _MANY), real=(0.001, 0.999)),
    "min_samples_leaf": Allowed(whole=(1, _MANY), real=(0.001, 0.999)),
    "max_features": Allowed(whole=(1, 1000), real=(0.001, 1), words=("sqrt", "log2", None)),
    "min_impurity_decrease": Allowed(real=(0, _MANY)),
    "ccp_alpha": Allowed(real=(0, _MANY)),
}
_CRITERION = {"criterion": Allowed(words=("squared_error", "absolute_error"))}
_FOREST = _TREE | _CRITERION | {"n_estimators": _SIZE, "bootstrap": _FLAG}


def _twins(path: str, library: str = "sklearn") -> tuple[str, str]:
    return f"{library}.{path}Regressor", f"{library}.{path}Classifier"


CATALOGUE = {
    "linear": Entry(
        "Least squares on the features; for classes, logistic regression.",
        "sklearn.linear_model.LinearRegression",
        "sklearn.linear_model.LogisticRegression",
        {"fit_intercept": _FLAG, "positive": _FLAG, "C": Allowed(real=(1e-6, _MANY))},
        (0.001, 2e-7),
        explainer=linear_values,
    ),
    "knn": Entry(
        "The mean of the five training rows whose features are nearest.",
        *_twins("neighbors.KNeighbors"),
        {
            "n_neighbors": Allowed(whole=(1, 1000)),
            "weights": Allowed(words=("uniform", "distance")),
            "p": Allowed(real=(1, 10)),
        },
        (0.002, 3e-6),
    ),
    "dt": Entry(
        "One decision tree, grown in full.",
        *_twins("tree.DecisionTree"),
        _TREE | _CRITERION | {"splitter": Allowed(words=("best", "random"))},
        (0.001, 3e-6),
        explainer=tree_values,
    ),
    "rf": Entry(
        "A random forest: the mean of 100 trees, each grown on a resample of the rows.",
        *_twins("ensemble.RandomForest"),
        _FOREST,
        (0.035, 1.6e-4),
        100,
        forest_values,
    ),
    "et": Entry(
        "Extra trees: the mean of 100 trees with random splits.",
        *_twins("ensemble.ExtraTrees"),
        _FOREST,
        (0.028, 1.2e-4),
        100,
        forest_values,
    ),
    "bagging": Entry(
        "The mean of ten trees, each grown on a resample of the rows.",
        *_twins("ensemble.Bagging"),
        _SEEDED | {"n_estimators": _SIZE, "max_samples": _SHARE, "max_features": _SHARE, "bootstrap": _FLAG},
        (0.007, 1.5e-5),
        10,
    ),
    "ada": Entry(
        "AdaBoost: 50 small trees, each leaning toward the rows that the earlier ones missed.",
        *_twins("ensemble.AdaBoost"),
        _SEEDED
        | {"n_estimators": _SIZE, "learning_rate": _RATE, "loss": Allowed(words=("linear", "square", "exponential"))},
        (0.022, 2e-5),
        50,
    ),
    "gb": Entry(
        "Gradient boosting: 100 trees of depth 3, each fitted to the errors left by those before.",
        *_twins("ensemble.GradientBoosting"),
        _TREE
        | {"n_estimators": _SIZE, "learning_rate": Allowed(real=(1e-6, 1)), "subsample": _SHARE}
        | {"loss": Allowed(words=("squared_error", "absolute_error", "huber"))},
        (0.018, 4e-5),
        100,
        tree_values,
    ),
    "hgb": Entry(
        "Gradient boosting on binned features, which stays quick on large tables.",
        *_twins("ensemble.HistGradientBoosting"),
        _SHAPE
        | {"max_iter": _SIZE, "learning_rate": Allowed(real=(1e-6, 1)), "max_features": _SHARE}
        | {"min_samples_leaf": Allowed(whole=(1, _MANY)), "max_bins": Allowed(whole=(2, 255))}
        | {"l2_regularization": Allowed(real=(0, _MANY)), "loss": Allowed(words=("squared_error", "absolute_error"))},
        (0.02, 5e-6),
        100,
        tree_values,
    ),
    "lightgbm": Entry(
        "LightGBM: 100 trees of up to 31 leaves, each fitted to the errors left by those before.",
        *_twins("LGBM", "lightgbm"),
        _SEEDED
        | {"n_estimators": _SIZE, "learning_rate": Allowed(real=(1e-6, 1)), "num_leaves": Allowed(whole=(2, 4096))}
        | {"max_depth": Allowed(whole=(-1, 1000)), "min_child_samples": Allowed(whole=(1, _MANY))}
        | {"subsample": Allowed(real=(0.1, 1)), "colsample_bytree": _SHARE}
        | {"objective": Allowed(words=("l2", "l1", "huber"))}
        | {"reg_alpha": Allowed(real=(0, _MANY)), "reg_lambda": Allowed(real=(0, _MANY))},
        (0.015, 4e-6),
        100,
        tree_values,
        {"n_jobs": 1, "verbose": -1, "deterministic": True, "force_row_wise": True}
        | {"subsample_freq": 1, "importance_type": "gain"},
    ),
}

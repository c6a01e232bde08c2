"""A regression forest of scikit-learn's trees, without the bookkeeping that scikit-learn repeats for each tree.

On a few hundred rows that bookkeeping is two thirds of a forest's time, and a search fits hundreds of forests.
"""

from typing import Any, Self

import numpy as np

from tourcast.core.arrays import Array


class Forest:
    """Grows the very trees that `library`, an unfitted `RandomForestRegressor` or `ExtraTreesRegressor`, would."""

    def __init__(self, library: Any) -> None:
        self.library = library
        self.estimators_: list[Any] = []

    def fit(self, x: Array, y: Array) -> Self:
        from sklearn.utils import check_array

        library, x = self.library, check_array(x, dtype=np.float32)
        shape = {name: getattr(library, name) for name in library.estimator_params if name != "random_state"}
        random = np.random.RandomState(library.random_state)  # seeded again for each tree: a new one is slow to make
        for seed in random.randint(np.iinfo(np.int32).max, size=library.n_estimators):
            times_drawn = None
            if library.bootstrap:
                random.seed(seed)
                times_drawn = np.bincount(random.randint(len(y), size=len(y)), minlength=len(y))
            random.seed(seed)
            tree = type(library.estimator)(**shape, random_state=random)
            self.estimators_.append(tree.fit(x, y, times_drawn, check_input=False))
        return self

    def predict(self, x: Array) -> Array:
        rows = np.ascontiguousarray(x, dtype=np.float32)
        return np.asarray(sum(each.tree_.predict(rows)[:, 0] for each in self.estimators_)) / len(self.estimators_)

    @property
    def feature_importances_(self) -> Array:
        return np.mean([each.feature_importances_ for each in self.estimators_], axis=0)

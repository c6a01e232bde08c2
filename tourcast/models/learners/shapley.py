"""SHAP values against one background: by a quick exact explainer where one fits, and for any model otherwise."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from tourcast.core.arrays import Array
from tourcast.models.learners.table import FeatureTable

_COALITIONS = 254  # all that eight features have; with more features, a sample
_TOLERANCE = 1e-6


def tree_values(estimator: Any, x: Array, background: Array) -> Array:
    import shap

    explainer = shap.TreeExplainer(estimator, _masker(background), feature_perturbation="interventional")
    # The explainer rounds thresholds to the nearest float32, which can send a value down the other branch than
    # scikit-learn does. Rounded down, they split float32 values exactly as before.
    exact = explainer.model.thresholds
    rounded = exact.astype(np.float32)
    exact[:] = np.where(rounded > exact, np.nextafter(rounded, np.float32(-np.inf)), rounded)
    return explainer.shap_values(x, check_additivity=False)


def forest_values(estimator: Any, x: Array, background: Array) -> Array:
    """One tree at a time, and like rows after one another, which the processor's cache and branch predictor
    reward with a third less time."""
    order, background = np.argsort(estimator.predict(x)), background[np.argsort(estimator.predict(background))]
    total = np.zeros(x.shape)
    for tree in estimator.estimators_:
        total[order] += tree_values(tree, x[order], background)
    return total / len(estimator.estimators_)


def linear_values(estimator: Any, x: Array, background: Array) -> Array:
    import shap

    return shap.LinearExplainer(estimator, _masker(background)).shap_values(x)


def kernel_values(
    scores: Callable[[FeatureTable], Array], rows: FeatureTable, background: FeatureTable, seed: int
) -> Array:
    import shap

    explainer = shap.KernelExplainer(lambda x: scores(replace(rows, x=x)), background.x)
    # The explainer draws coalitions from NumPy's global generator.
    state = np.random.get_state()
    np.random.seed(seed)
    try:
        return explainer.shap_values(rows.x, nsamples=_COALITIONS + 2 * len(rows.names), l1_reg=False, silent=True)
    finally:
        np.random.set_state(state)


def adds_up(values: Array, predicted: Array, background_mean: float) -> bool:
    gap = np.abs(background_mean + values.sum(axis=1) - predicted)
    return bool(gap.max() <= _TOLERANCE * max(np.abs(predicted).max(), abs(background_mean)))


def _masker(background: Array) -> Any:
    import shap

    return shap.maskers.Independent(background, max_samples=len(background))

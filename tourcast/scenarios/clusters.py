"""Classes made by k-means, for `classify`."""

from collections.abc import Sequence

import numpy as np

from tourcast.core.arrays import Array, ratio
from tourcast.core.steps import Output
from tourcast.models.features import Features
from tourcast.models.learners.fitting import one_quiet_thread
from tourcast.scenarios.sampled import Split

_STARTS = 10
_ROWS_SAMPLED = 2000  # the first ones, which the split has shuffled
_CURVE_BEYOND = 4


def curve_sizes(count: int) -> list[int]:
    """The numbers of clusters on the elbow and silhouette curves."""
    return sorted({*range(2, min(count, 12) + _CURVE_BEYOND + 1), count})


def cluster(split: Split, features: Sequence[Features], count: int, seed: int) -> Output:
    """Fitted on the training rows; a test row takes the nearest centre."""
    from sklearn.cluster import KMeans

    train, test = split.tables(features)
    peak = np.abs(train.x).max(axis=0)
    points, held = (ratio(rows.x, peak, otherwise=0) for rows in (train, test))
    distinct = len(np.unique(points, axis=0))
    with one_quiet_thread():
        sizes = sorted({min(size, distinct) for size in curve_sizes(count)})
        fits = {size: KMeans(size, n_init=_STARTS, random_state=seed).fit(points) for size in sizes}
        chosen = fits[count]
        return {
            "train": chosen.labels_,
            "test": chosen.predict(held),
            "columns": train.names,
            "centres": chosen.cluster_centers_,
            "plane": _on_a_plane(points[:_ROWS_SAMPLED], chosen.labels_[:_ROWS_SAMPLED], count),
            "curve": {
                "clusters": sizes,
                "inertia": [fit.inertia_ for fit in fits.values()],
                "silhouette": [_silhouette(points, fit.labels_) for fit in fits.values()],
            },
        }


def _on_a_plane(points: Array, labels: Array, count: int) -> list[Array]:
    """For each cluster, its rows' first two principal components."""
    from sklearn.decomposition import PCA

    # The zeros give a lone column a second component.
    plane = PCA(2, svd_solver="full").fit_transform(np.column_stack([points, np.zeros(len(points))]))
    return [plane[labels == label].T for label in range(count)]


def _silhouette(points: Array, labels: Array) -> float | None:
    """It compares every pair of rows, so it takes a sample."""
    from sklearn.metrics import silhouette_score

    points, labels = points[:_ROWS_SAMPLED], labels[:_ROWS_SAMPLED]
    return float(silhouette_score(points, labels)) if 1 < np.unique(labels).size < labels.size else None

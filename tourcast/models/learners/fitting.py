"""A fitted learner, and the conditions that all fitting runs under."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any

from threadpoolctl import ThreadpoolController

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.models.learners.shapley import kernel_values
from tourcast.models.learners.table import FeatureTable

UNSPLIT = Notice.of("no_inner_folds")


@dataclass(frozen=True, eq=False, kw_only=True)
class Fitted:
    details: Mapping[str, Any] = field(default_factory=dict)
    """Any of `importances`, `tuned`, `search` and `augmented`, for the report."""
    notices: tuple[Notice, ...] = ()

    def scores(self, rows: FeatureTable) -> Array:
        """For each row, its scaled value, or its chance of each class."""
        raise NotImplementedError

    def predict(self, rows: FeatureTable) -> Array:
        scores = self.scores(rows)
        return scores.argmax(axis=1) if rows.classes else scores

    def shap_values(self, rows: FeatureTable, background: FeatureTable, seed: int) -> Array:
        """Row × column. A row adds up to its score less the background's mean score."""
        return kernel_values(self.scores, rows, background, seed)


_TOLD = ("tuned", "search", "augmented", "elasticities", "coefficients", "weekdays", "holidays")


def joined_details(parts: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """What an ensemble tells of its members: their mean importances, and the first one's account of the rest."""
    details = {key: own[key] for own in reversed(parts) for key in _TOLD if key in own}
    if ranked := [own["importances"] for own in parts if "importances" in own]:
        names = dict.fromkeys(name for own in ranked for name in own)
        details["importances"] = {name: sum(own.get(name, 0) for own in ranked) / len(ranked) for name in names}
    return details


@contextmanager
def one_quiet_thread(library: str = "sklearn.ensemble") -> Iterator[None]:
    """Sums are then taken in one order on any machine. The engine's own limit misses a library that is first
    loaded inside a step."""
    with _thread_pools(library).limit(limits=1), warnings.catch_warnings(action="ignore"):
        yield


@cache
def _thread_pools(library: str) -> ThreadpoolController:
    import_module(library)  # loads the OpenMP and BLAS that the controller must find
    return ThreadpoolController()

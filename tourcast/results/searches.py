"""search.csv and convergence.csv: how a model came to its fit."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tourcast.results.tables import fitted_figures, key_columns, measure_column, scored, stacked

if TYPE_CHECKING:
    from tourcast.results.results import Results


def search(results: "Results") -> pd.DataFrame:
    """Every candidate of a `search` or of `tune`, the best first. The forecast's own rows have no scenario or fold."""
    rows = [
        (*fit, rank, candidate, error)
        for *fit, details in _fits(results)
        for ranking in _rankings(details)
        for rank, (candidate, error) in enumerate(ranking, 1)
    ]
    table = pd.DataFrame(rows, columns=["scenario", "measure", "model", "fold", "rank", "candidate", "error"])
    return table.drop(columns=[] if results.measures else "measure").astype({"fold": float})


def _fits(results: "Results") -> Iterator[tuple[str | None, str, str, int | None, Mapping[str, Any]]]:
    for model, made in results.models.items():
        yield from ((None, name, model, None, own.details) for name, own in fitted_figures(results, made).items())
    for scenario, measure, result in scored(results):
        for model, own in result.details.get("by_fold", {}).items():
            yield from ((scenario, measure, model, fold, each) for fold, each in enumerate(own["details"], 1))


def _rankings(details: Mapping[str, Any]) -> Iterator[list[tuple[str, float]]]:
    """Candidates are written as in a spec."""
    if account := details.get("search"):
        yield [(_ensemble(each, account["pool"]), each["error"]) for each in account["ranked"]]
    elif account := details.get("tuned"):
        yield [(_mapping(each["params"]), each["error"]) for each in account["ranked"]]


def _ensemble(candidate: Mapping[str, Any], pool: list[str]) -> str:
    members = f"[{', '.join(pool[position] for position in candidate['of'])}]"
    if candidate["meta"] is None:
        return _mapping({"kind": "vote", "of": members})
    return _mapping({"kind": "stack", "of": members, "meta": pool[candidate["meta"]]})


def _mapping(settings: Mapping[str, Any]) -> str:
    return "{" + ", ".join(f"{key}: {'null' if value is None else value}" for key, value in settings.items()) + "}"


def convergence(results: "Results") -> pd.DataFrame:
    """The genetic algorithm's best cost after each generation, beside the least that is possible."""
    panel, frames = results.panel, []
    for model, made in results.models.items():
        for figure, prediction in fitted_figures(results, made).items():
            if (costs := prediction.details.get("convergence")) is not None:
                series, generation = np.indices(costs.shape).reshape(2, -1)
                columns = {
                    "generation": generation + 1,
                    "squared_error": costs.ravel(),
                    "least_squared_error": prediction.details["optimal_cost"][series],
                }
                place = key_columns(results, figure, panel.keys, series)
                frames.append(pd.DataFrame({"model": model, **place, **columns}))
    names = ["model", *panel.key_names, *measure_column(results), "generation", "squared_error", "least_squared_error"]
    return stacked(frames, list(dict.fromkeys(names)))

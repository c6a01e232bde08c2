"""scores.csv and comparisons.csv: a closer look at the scenarios that cut the data in time."""

from collections.abc import Iterator
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tourcast.core.arrays import Array, ratio
from tourcast.core.fingerprint import derive_seed
from tourcast.results.tables import key_columns, measure_column, scored, stacked
from tourcast.scenarios.metrics import absolute_error, mase_weights, scores_by
from tourcast.scenarios.scored import METRIC_COLUMNS
from tourcast.scenarios.significance import SIGNIFICANT, Losses
from tourcast.scenarios.temporal import FALLBACKS, Rows

if TYPE_CHECKING:
    from tourcast.results.results import Results

_GROUPINGS = ("step", "fold", "series")
_COMPARISON_COLUMNS = ["model", "against", "metric", "ratio", "p_value", "in_confidence_set"]


def scores(results: "Results") -> pd.DataFrame:
    """A row fills `step`, or `fold`, or the keys."""
    panel, frames = results.panel, []
    keys = {name: f"key_{name}" if name in METRIC_COLUMNS else name for name in panel.key_names}
    for name, measure, result in scored(results):
        parts = [
            _scores_by(by, model, rows, results.levels if "crps" in rows else ())
            for model, rows in result.scored_rows.items()
            for by in _GROUPINGS[: 2 + bool(keys)]
            if rows["actual"].size
        ]
        if not parts:
            continue
        found = {column: np.concatenate([part[column] for part in parts]) for column in parts[0]}
        step, fold, series = (found.pop(by) for by in _GROUPINGS)
        labels = key_columns(results, measure, panel.keys, series.clip(0))
        place = {column: labels[key].where(series >= 0) for key, column in keys.items()}
        place |= {"step": np.where(step < 0, np.nan, step), "fold": np.where(fold < 0, np.nan, fold)}
        about = {"scenario": name, "measure": measure, "split": "test", "drivers": result.metrics["drivers"].iloc[0]}
        frames.append(pd.DataFrame({**about, **place, **found}))
    names = ["scenario", *measure_column(results), "model", "split", "drivers", *keys.values(), "step", "fold"]
    return stacked(frames, [*names, "metric", "value", "n"])


def _scores_by(by: str, model: str, rows: Rows, levels: tuple[float, ...]) -> dict[str, Array]:
    """The groupings other than `by` read -1."""
    found = scores_by(rows[by], rows, levels)
    if rows["fallback"].any():
        fallbacks = np.bincount(rows[by], rows["fallback"])
        found[FALLBACKS] = np.where(fallbacks > 0, fallbacks, np.nan), np.bincount(rows[by])
    values, counts = (np.column_stack(each) for each in zip(*found.values(), strict=True))
    group, metric = cells = np.isfinite(values).nonzero()
    return {each: group if each == by else np.full(group.size, -1) for each in _GROUPINGS} | {
        "model": np.full(group.size, model, dtype=object),
        "metric": np.array(list(found), dtype=object)[metric],
        "value": values[cells],
        "n": counts[cells],
    }


def comparisons(results: "Results") -> pd.DataFrame:
    """Each model against each other. The tests' columns are empty where there are too few origins."""
    records, seed = [], derive_seed(results.spec.seed, "confidence set")
    for name, measure, result in scored(results):
        models = list(result.scored_rows)
        if len(models) < 2:
            continue
        for metric, losses in _losses(in_common(list(result.scored_rows.values())), result.details["overlap"]):
            kept: list[object] = [np.nan] * len(models)
            if losses.is_testable:
                kept = (losses.confidence_set_p_values(seed) >= SIGNIFICANT).tolist()
            ratios, p = ratio(losses.means[:, None], losses.means), losses.p_values
            records += [
                (name, measure, models[own], models[other], metric, ratios[own, other], p[own, other], kept[own])
                for own, other in permutations(range(len(models)), 2)
            ]
    table = pd.DataFrame(records, columns=["scenario", "measure", *_COMPARISON_COLUMNS])
    table = table.astype({"ratio": float, "p_value": float})
    return table[["scenario", *measure_column(results), *_COMPARISON_COLUMNS]]


def in_common(of_models: list[Rows]) -> list[Rows]:
    """The rows that every model predicted. Each model's are in one order."""
    parts = ("fold", "series", "step")
    shape = [max(rows[part].max(initial=0) for rows in of_models) + 1 for part in parts]
    cells = [np.ravel_multi_index([rows[part] for part in parts], shape) for rows in of_models]
    if all(np.array_equal(own, cells[0]) for own in cells):
        return of_models
    shared = np.bincount(np.concatenate(cells)) == len(cells)
    return [
        {name: each[shared[own]] for name, each in rows.items()} for rows, own in zip(of_models, cells, strict=True)
    ]


def _losses(of_models: list[Rows], overlap: int) -> Iterator[tuple[str, Losses]]:
    first = of_models[0]
    if not first["actual"].size:
        return
    errors, even = np.array([absolute_error(rows) for rows in of_models]), np.ones(first["actual"].size)
    by_series = mase_weights(first["series"], first["scale"])
    losses = {"mase": (np.nan_to_num(errors / first["scale"]), by_series)} if by_series.any() else {}
    losses |= {"mae": (errors, even), "mse": (np.square(errors), even)}
    if "crps" in first:
        losses["crps"] = np.array([rows["crps"] for rows in of_models]), even
    for metric, (values, weights) in losses.items():
        yield metric, Losses.of(values, weights, first["fold"], overlap)

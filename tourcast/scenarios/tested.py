"""One model's predictions from one origin, made ready to score."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.pipeline.prediction import Prediction
from tourcast.scenarios.metrics import CRPS_LEVELS, bound_columns, crps


@dataclass(frozen=True)
class Tested:
    columns: Mapping[str, Array]
    """Series × horizon: `forecast` and `fallback`, and with intervals, their bounds and `crps`."""
    fitted: Array | None
    details: Mapping[str, Any]


def put_to_test(
    predictions: Mapping[str, Prediction], panels: Mapping[str, Panel], origin: int, levels: tuple[float, ...]
) -> dict[str, Tested]:
    """By measure, each after the one that it was forecast as a ratio to."""
    whole: dict[str, Prediction] = {}
    tested: dict[str, Tested] = {}
    for name, panel in panels.items():
        made = predictions[name]
        stood_in = {label for notice in made.notices if notice.kind == "fallback" for label in notice.series}
        fallback = np.array([label in stood_in for label in panel.labels])[:, None]
        if made.spread:
            made = replace(made, bounds=[*made.bounds, *(made.spread.bounds(made.points, x) for x in CRPS_LEVELS)])
        if per := panel.measure.per:
            made, fallback = made.times(whole[per]), fallback | tested[per].columns["fallback"]
        whole[name] = made
        columns = {"forecast": made.points, "fallback": np.broadcast_to(fallback, made.points.shape)}
        for level, bounds in zip(levels, made.bounds, strict=False):
            columns |= dict(zip(bound_columns(level), bounds, strict=True))
        if made.spread:
            actual = panel.values[:, origin - panel.start :][:, : made.points.shape[1]]
            columns["crps"] = crps(actual, made.bounds[len(levels) :])
        tested[name] = Tested(columns, made.fitted, made.details)
    return tested

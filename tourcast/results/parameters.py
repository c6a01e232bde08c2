"""parameters.csv: what each model fitted, a row for each series and parameter."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tourcast.core.arrays import Array
from tourcast.core.panel import TOTAL
from tourcast.pipeline.prediction import Prediction
from tourcast.results.days import day_parameters
from tourcast.results.tables import fitted_figures, key_columns, measure_column

if TYPE_CHECKING:
    from tourcast.results.results import Results


def parameters(results: "Results") -> pd.DataFrame:
    panel, frames = results.panel, []
    label = "fitted_parameter" if "parameter" in panel.key_names else "parameter"
    for model, made in results.models.items():
        for figure, prediction in fitted_figures(results, made).items():
            for name, values in [*_of_details(prediction.details), *_of_shocks(results, prediction)]:
                rows = np.flatnonzero(~np.isnan(values))
                place = key_columns(results, figure, panel.keys, rows)
                frames.append(pd.DataFrame({"model": model, **place, label: name, "value": values[rows]}))
            if shared := _of_all_series(prediction.details):
                place = key_columns(
                    results, figure, [(TOTAL,) * len(panel.key_names)], np.zeros(len(shared), dtype=int)
                )
                frames.append(pd.DataFrame({"model": model, **place, label: list(shared), "value": shared.values()}))
    return (
        pd.concat(frames, ignore_index=True)
        if frames
        else pd.DataFrame(columns=["model", *panel.key_names, *measure_column(results), label, "value"])
    )


def _of_details(details: Mapping[str, Any]) -> Iterator[tuple[str, Array]]:
    for each in details.get("elasticities", ()):
        yield f"elasticity.{each['driver']}", np.where(each["series"], each["value"], np.nan)
        yield f"elasticity_spread.{each['driver']}", np.where(each["series"], each["spread"], np.nan)
    for key, prefix in (("coefficients", "coefficient"), ("calendar_effects", "holiday")):
        yield from ((f"{prefix}.{name}", values) for name, values in details.get(key, {}).items())
    yield from day_parameters(details)
    if "long_run_growth" in details:
        yield "long_run_growth", details["long_run_growth"]
    if "powers" in details:
        yield from (
            (f"weight.{power:g}", values) for power, values in zip(details["powers"], details["weights"].T, strict=True)
        )
        yield "eta", details["eta"]


def _of_all_series(details: Mapping[str, Any]) -> dict[str, float]:
    """A learner is one fit to them all."""
    chosen = details["tuned"]["ranked"][0]["params"] if "tuned" in details else {}
    tuned = {f"tuned.{name}": float(value) for name, value in chosen.items() if isinstance(value, int | float)}
    return {f"importance.{name}": value for name, value in details.get("importances", {}).items()} | tuned


def _of_shocks(results: "Results", prediction: Prediction) -> Iterator[tuple[str, Array]]:
    for name, shock in zip(results.shock_names(prediction), prediction.shocks, strict=True):
        yield f"recovery_ceiling.{name}", shock.ceiling
        yield f"recovery_half_life.{name}", shock.half_life

"""The pipeline as steps of a plan."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tourcast.aggregate.adjustments import Adjustment, combined_factor
from tourcast.aggregate.projection import project
from tourcast.aggregate.targets import Target
from tourcast.aggregate.totals import Hierarchy
from tourcast.core.fingerprint import fingerprint
from tourcast.core.panel import Panel
from tourcast.core.steps import Output, Step
from tourcast.effects.shocks.settings import Shock
from tourcast.models.base import Model
from tourcast.pipeline.predict import predict
from tourcast.pipeline.prediction import Prediction
from tourcast.pipeline.setup import Setup


def prediction_step(
    label: str,
    past: Panel,
    model: Model,
    horizon: int,
    setup: Setup,
    *,
    intervals: bool = True,
    fitted: bool = True,
    levels: tuple[float, ...] = (),
) -> Step:
    """Its output is read with `Prediction.from_output`."""
    setup = setup.narrowed(model, past)
    fitters = [model, *setup.driver_models.values()]
    rounds = 1 + (model.refits if intervals else 0)
    shares_fits = any(part.is_learner for part in model.walk()) or bool(setup.driver_models)
    return Step(
        label,
        _run_prediction,
        {
            "past": past,
            "model": model,
            "horizon": horizon,
            "setup": setup,
            "intervals": intervals,
            "fitted": fitted,
            "levels": levels,
        },
        fits=rounds * sum(fitter.fits(past) for fitter in fitters),
        seconds=rounds * sum(fitter.seconds(past) for fitter in fitters),
        group=fingerprint([past, model.drivers_used(past)]) if shares_fits else None,
        local=any(fitter.is_users_code for fitter in fitters),
    )


def _run_prediction(fitted: bool, levels: tuple[float, ...], **arguments: Any) -> Output:
    prediction = predict(**arguments)
    bounds = [prediction.spread.bounds(prediction.points, level) for level in levels if prediction.spread]
    return vars(replace(prediction, fitted=prediction.fitted if fitted else None, bounds=bounds))


def projection_step(
    label: str,
    prediction: Step,
    setup: Setup,
    levels: tuple[float, ...],
    adjustments: tuple[Adjustment, ...],
    targets: tuple[Target, ...],
) -> Step:
    """Its output is read with `Projection.from_output`."""
    panel: Panel = prediction.arguments["past"]
    return Step(
        label,
        _run_projection,
        {
            "panel": panel,
            "total_levels": setup.total_levels,
            "coming": tuple(shock for shock in setup.shocks if not shock.has_begun(panel)),
            "adjustments": adjustments,
            "levels": levels,
            "targets": targets,
            "seed": setup.seed,
        },
        needs={"prediction": prediction},
        seconds=1e-5 * panel.n_series * prediction.arguments["horizon"],
        local=prediction.local,
    )


def _run_projection(
    panel: Panel,
    prediction: Mapping[str, Any],
    total_levels: tuple[tuple[str, ...], ...],
    coming: tuple[Shock, ...],
    adjustments: tuple[Adjustment, ...],
    levels: tuple[float, ...],
    targets: tuple[Target, ...],
    seed: int,
) -> Output:
    predicted = Prediction.from_output(prediction)
    horizon = predicted.points.shape[1]
    factor = combined_factor(adjustments, panel, horizon, driver=None)
    for shock in coming:
        factor *= shock.coming_factor(panel, horizon)
    assert predicted.spread is not None
    hierarchy = Hierarchy.of(panel, total_levels)
    return vars(project(panel, predicted.points, predicted.spread, factor, hierarchy, levels, targets, seed))

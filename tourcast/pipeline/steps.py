"""The pipeline as steps of a plan."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tourcast.core.fingerprint import fingerprint
from tourcast.core.panel import Panel
from tourcast.core.steps import Labour, Output, Step
from tourcast.models.base import Model
from tourcast.pipeline.measures import FurtherMeasure
from tourcast.pipeline.predict import predict
from tourcast.pipeline.setup import Setup

_MANY_SERIES, _LARGE = 32, 200_000
_QUICK = 0.3  # seconds, below which a step gains more from sharing fits than from a process of its own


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
    shares_fits = (
        any(part.is_learner for part in model.walk())
        or bool(setup.driver_models.keys() - past.future_drivers.keys())
        or (model.takes_elasticities and bool(model.drivers_used(past)))  # a what-if on a driver reuses the fit
    )
    seconds = rounds * sum(fitter.seconds(past) for fitter in fitters)
    group = fingerprint([past, model.drivers_used(past)]) if shares_fits else None
    if group is None and rounds > 1 and seconds < _QUICK:
        group = fingerprint(model)  # one fold's replays start where the earlier folds did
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
        seconds=seconds,
        group=group,
        local=any(fitter.is_users_code for fitter in fitters),
        labour=_labour([part for fitter in fitters for part, _ in fitter.shares()], past),
    )


def _labour(parts: Sequence[Model], past: Panel) -> Labour:
    """That of the slowest kind among them. A small panel's time goes to Python, whatever the model."""
    kinds = {part.labour for part in parts}
    if "python" in kinds or past.timeline.counts_days:
        return "python"
    if "series" in kinds:
        return "series" if past.n_series >= _MANY_SERIES else "python"
    return "arrays" if past.values.size >= _LARGE else "python"


def _run_prediction(fitted: bool, levels: tuple[float, ...], **arguments: Any) -> Output:
    prediction = predict(**arguments)
    bounds = [prediction.spread.bounds(prediction.points, level) for level in levels if prediction.spread]
    return vars(replace(prediction, fitted=prediction.fitted if fitted else None, bounds=bounds))


def measure_steps(
    label: str,
    past: Panel,
    model: Model,
    horizon: int,
    setup: Setup,
    measures: Sequence[FurtherMeasure],
    **options: Any,
) -> dict[str, Step]:
    """The prediction of each further measure, or of its ratio."""
    steps = {}
    for measure in measures:
        panel, own_model, own_setup = measure.to_forecast(past, model, setup)
        steps[measure.name] = prediction_step(
            f"{label}, {measure.name}", panel, own_model, horizon, own_setup, **options
        )
    return steps

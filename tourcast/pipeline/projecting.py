"""The step that turns the predictions of all measures into what is published."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from tourcast.aggregate.adjustments import Adjustment, combined_factor
from tourcast.aggregate.chain import Quantity
from tourcast.aggregate.limits import Limit
from tourcast.aggregate.projection import Projection, project
from tourcast.aggregate.targets import Target
from tourcast.aggregate.totals import Hierarchy
from tourcast.core.arrays import carry_forward
from tourcast.core.fingerprint import derive_seed
from tourcast.core.panel import Panel
from tourcast.core.steps import Output, Step
from tourcast.effects.roster import Roster
from tourcast.effects.shocks.settings import Shock
from tourcast.pipeline.measures import FurtherMeasure, rosters_of
from tourcast.pipeline.prediction import Prediction
from tourcast.pipeline.setup import Setup


@dataclass(frozen=True)
class Aims:
    """What the analyst lays over the models' forecasts. A measure of None is the value."""

    adjustments: tuple[Adjustment, ...]
    limits: tuple[Limit, ...]
    targets: tuple[Target, ...]
    levels: tuple[float, ...]


def projection_step(
    label: str,
    prediction: Step,
    further: Mapping[str, Step],
    measures: tuple[FurtherMeasure, ...],
    setup: Setup,
    aims: Aims,
    baseline: Step | None = None,
) -> Step:
    """Its output is read with `Projection.from_output`. `baseline` is the projection whose overrides it inherits."""
    panel: Panel = prediction.arguments["past"]
    needs = {"prediction": prediction, **{measure_need(name): step for name, step in further.items()}}
    return Step(
        label,
        _run,
        {
            "panel": panel,
            "measures": measures,
            "forecast_panels": {name: step.arguments["past"] for name, step in further.items()},
            "total_levels": setup.total_levels,
            "coming": tuple(shock for shock in setup.shocks if not shock.has_begun(panel)),
            "aims": aims,
            "seed": setup.seed,
        },
        needs=needs | ({"baseline": baseline} if baseline else {}),
        seconds=1e-5 * panel.n_series * prediction.arguments["horizon"] * len(needs),
        local=prediction.local,
        labour="arrays" if prediction.labour == "arrays" else "python",
    )


def measure_need(name: str) -> str:
    return f"measure {name}"


def _run(
    panel: Panel,
    measures: tuple[FurtherMeasure, ...],
    forecast_panels: Mapping[str, Panel],
    total_levels: tuple[tuple[str, ...], ...],
    coming: tuple[Shock, ...],
    aims: Aims,
    seed: int,
    **outputs: Output,
) -> Output:
    rosters, value = rosters_of(panel, measures), panel.measure.name
    inherited = Projection.from_output(outputs["baseline"]).overridden if "baseline" in outputs else {}

    def quantity(name: str, predicted: Prediction, seed: int) -> Quantity:
        assert predicted.spread is not None
        roster, horizon = rosters[name], predicted.points.shape[1]
        adjustments = tuple(each for each in aims.adjustments if (each.measure or value) == name)
        factor = combined_factor(adjustments, panel, horizon, driver=None)
        for shock in coming if name == value else ():
            factor *= shock.coming_factor(panel, horizon)
        return Quantity(
            roster,
            predicted.points,
            predicted.spread,
            factor,
            seed,
            inherited=inherited.get(name),
            overrides=[each.amount(roster) for each in adjustments if each.set_ is not None],
            limits=[each.amounts(roster, horizon) for each in aims.limits if (each.measure or value) == name],
        )

    quantities = {value: quantity(value, Prediction.from_output(outputs["prediction"]), seed)}
    for position, measure in enumerate(measures):
        predicted = Prediction.from_output(outputs[measure_need(measure.name)])
        quantities[measure.name] = replace(
            quantity(measure.name, predicted, derive_seed(seed, "measure", position)),
            past_ratio=carry_forward(Roster.of(forecast_panels[measure.name]).completed) if measure.per else None,
            deflator=measure.deflator(panel, predicted) if measure.prices else None,
        )
    return vars(project(quantities, Hierarchy.of(panel, total_levels), aims.levels, aims.targets))

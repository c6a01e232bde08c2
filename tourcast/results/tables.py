"""The output tables, from the arrays of `Results`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tourcast.aggregate.projection import Bands, Projection
from tourcast.core.arrays import Array, first_to_last
from tourcast.core.figures import MEASURE, ratio_name
from tourcast.core.timeline import YEARLY, Timeline
from tourcast.pipeline.prediction import Prediction
from tourcast.results.parts import ModelResult
from tourcast.scenarios.base import ScenarioResult
from tourcast.scenarios.metrics import bound_columns
from tourcast.scenarios.scored import METRIC_COLUMNS
from tourcast.spec.checks import BASELINE

if TYPE_CHECKING:
    from tourcast.results.results import Results

NAMES = (
    "forecast",
    "forecast_monthly",
    "forecast_yearly",
    "history",
    "metrics",
    "scores",
    "comparisons",
    "predictions",
    "what_if",
    "what_if_yearly",
    "targets",
    "shocks",
    "changes",
    "parameters",
    "growth",
    "search",
    "convergence",
    "sweep",
    "sweep_forecast",
)

_TARGET_COLUMNS = [
    "scenario",
    "model",
    "period",
    "at_least",
    "at_most",
    "expected",
    "chance",
    "status",
    "base_period",
    "base",
    "growth_needed",
]


def forecast(results: "Results", yearly: bool) -> pd.DataFrame:
    frames = []
    for (name, made), figure in product(results.models.items(), results.figures):
        columns = {"model": name, **_band_columns(results, _bands(made.projection.of(figure), yearly))}
        if results.unadjusted:
            unadjusted = results.unadjusted if name == results.headline else made.projection
            columns["unadjusted"] = _bands(unadjusted.of(figure), yearly).point
        frames.append(_over_future(results, figure, yearly, columns))
    return pd.concat(frames, ignore_index=True)


def forecast_monthly(results: "Results") -> pd.DataFrame:
    frames = []
    for (name, made), figure in product(results.models.items(), results.figures):
        if bands := made.projection.of(figure).months:
            columns = {"model": name, **_band_columns(results, bands)}
            unadjusted = results.unadjusted if name == results.headline else results.unadjusted and made.projection
            if plain := unadjusted and unadjusted.of(figure).months:
                columns["unadjusted"] = plain.point
            frames.append(_over_future(results, figure, True, columns, results.months))
    return pd.concat(frames, ignore_index=True) if frames else results.forecast_yearly[:0]


def history(results: "Results", coded: bool = False) -> pd.DataFrame:
    """From each series' first value to its last. A gap between them is an empty value. With its labels `coded` as
    categories, it takes a fifth of the memory."""
    panel, frames = results.panel, []
    for name, values in series_history(results).items():
        seen = ~np.isnan(values)
        series, position = first_to_last(seen).nonzero()
        columns = {"value": values[series, position]}
        frames.append(_located(results, name, panel.keys, series, panel.periods, position, columns, coded))
    return pd.concat(frames, ignore_index=True)


def series_history(results: "Results") -> dict[str, Array]:
    """Series × past, for each figure."""
    return {
        name: figure.read(lambda part: results.past_of[part][-results.panel.n_series :])
        for name, figure in results.figures.items()
    }


def metrics(results: "Results") -> pd.DataFrame:
    frames = (result.metrics.assign(scenario=name, measure=measure) for name, measure, result in scored(results))
    return stacked(frames, ["scenario", *measure_column(results), *METRIC_COLUMNS])


def predictions(results: "Results") -> pd.DataFrame:
    """With a column `fallback` if seasonal naive stood in anywhere."""
    panel, frames = results.panel, []
    flag = "is_fallback" if "fallback" in panel.key_names else "fallback"
    for name, measure, result in scored(results):
        if len(rows := result.predictions.rename(columns={"fallback": flag})):
            columns = {"scenario": name, **{str(key): rows[key] for key in rows if key not in ("series", "ordinal")}}
            position = rows["ordinal"].to_numpy() - panel.start
            frames.append(
                _located(results, measure, panel.keys, rows["series"].to_numpy(), panel.periods, position, columns)
            )
    bounds = [column for level in results.levels for column in bound_columns(level)]
    names = ["scenario", "model", "fold", *_place(results), "step", "actual", "forecast", *bounds, "in_shock"]
    if not any(frame[flag].any() for frame in frames if flag in frame):
        return stacked(frames, names)
    return stacked(frames, [*names, flag]).fillna({flag: False}).astype({flag: bool})


def scored(results: "Results") -> Iterator[tuple[str, str, ScenarioResult]]:
    for name, (_, result) in results.scenarios.items():
        yield from ((name, *each) for each in {results.panel.measure.name: result, **result.further}.items())


def what_if(results: "Results") -> pd.DataFrame:
    frames = (
        _over_future(
            results,
            figure,
            False,
            {"model": made.model, **_band_columns(results, made.projection.of(figure).periods), "scenario": name},
        )
        for (name, made), figure in product(results.what_ifs.items(), results.figures)
    )
    return stacked(frames, [*results.forecast.columns.drop("unadjusted", errors="ignore"), "scenario"])


def what_if_yearly(results: "Results") -> pd.DataFrame:
    """Each what-if against its baseline, by year."""
    yearly, frames = results.panel.timeline.frequency != YEARLY, []
    for (name, made), figure in product(results.what_ifs.items(), results.figures):
        own, baseline = _bands(made.projection.of(figure), yearly), _bands(made.baseline.of(figure), yearly)
        difference = {"baseline": baseline.point, "difference": own.point - baseline.point}
        columns = {"model": made.model, **_band_columns(results, own), "scenario": name, **difference}
        frames.append(_over_future(results, figure, yearly, columns))
    return stacked(frames, [*results.what_if.columns, "baseline", "difference"])


def growth(results: "Results") -> pd.DataFrame:
    """Each year's growth of the value, split into parts that add up to it."""
    yearly, value = results.panel.timeline.frequency != YEARLY, results.panel.measure.name
    frames = (
        _over_future(results, value, yearly, {"growth_from": name, "value": part})
        for name, part in results.growth_parts.items()
    )
    return stacked(frames, [*_place(results), "growth_from", "value"])


def targets(results: "Results") -> pd.DataFrame:
    futures = [(BASELINE, results.headline, results.models[results.headline].projection)]
    # A what-if on another model is to be read against that model's own baseline.
    others = {made.model: made.baseline for made in results.what_ifs.values() if made.model != results.headline}
    futures += [(BASELINE, model, baseline) for model, baseline in others.items()]
    futures += [(name, made.model, made.projection) for name, made in results.what_ifs.items()]
    rows = [
        {"target": name, "scenario": scenario, "model": model, "period": str(target.period)}
        | {MEASURE: target.measure or results.panel.measure.name}
        | {"at_least": target.at_least, "at_most": target.at_most, **projection.targets[position]}
        for position, (name, target) in enumerate(results.spec.targets.items())
        for scenario, model, projection in futures
    ]
    return pd.DataFrame(rows, columns=["target", *measure_column(results), *_TARGET_COLUMNS]).astype(
        {"at_least": float, "at_most": float}
    )


def shocks(results: "Results") -> pd.DataFrame:
    """The path without each shock, beside the actuals and then the forecast."""
    panel, frames = results.panel, []
    for shock in results.past_shocks:
        node, position = cells = (~np.isnan(shock.without)).nonzero()
        columns = {
            "shock": shock.name,
            "without_shock": shock.without[cells],
            "value": shock.values[cells],
            "lost": (shock.without - shock.values)[cells],
            "basis": np.where(shock.first + position < panel.stop, "actual", "forecast"),
            "in_shock": shock.first + position <= shock.last,
        }
        periods = panel.timeline.between(shock.first, shock.first + shock.without.shape[1]).names
        frames.append(_located(results, panel.measure.name, results.nodes, node, periods, position, columns))
    return stacked(frames, ["shock", *_place(results), "without_shock", "value", "lost", "basis", "in_shock"])


def changes(results: "Results") -> pd.DataFrame:
    """Each value that a model's fit did not take as given."""
    panel, frames = results.panel, []
    used, reason = (f"change_{name}" if name in panel.key_names else name for name in ("used", "reason"))
    past = series_history(results) if results.measures else {panel.measure.name: panel.values}
    for name, made in results.models.items():
        for figure, prediction in fitted_figures(results, made).items():
            for each in prediction.replaced:
                columns = {
                    "model": name,
                    "value": past[figure][each.series, each.position],
                    used: each.used,
                    reason: each.reason,
                }
                frames.append(_located(results, figure, panel.keys, each.series, panel.periods, each.position, columns))
    table = stacked(frames, [*_place(results), "model", "value", used, reason])
    return table.drop_duplicates(ignore_index=True)  # the members of a vote often change the same values


def _bands(projection: Projection, yearly: bool) -> Bands:
    return projection.years if yearly else projection.periods


def _band_columns(results: "Results", bands: Bands) -> dict[str, Any]:
    columns = {"forecast": bands.point}
    for level, lower, upper in zip(results.levels, bands.lower, bands.upper, strict=True):
        columns |= dict(zip(bound_columns(level), (lower, upper), strict=True))
    return columns


def _over_future(
    results: "Results", figure: str, yearly: bool, columns: Mapping[str, Any], months: Timeline | None = None
) -> pd.DataFrame:
    """A row for each node and forecast period, or year, or each of `months`, from node × period arrays."""
    measure = results.figures[figure].measure
    sums = results.years if months is None else months
    periods = (sums if yearly else results.panel.timeline.following(results.horizon)).names
    running = ~results.hierarchy.wholly_in(results.rosters[measure].ended)
    node, position = cells = np.broadcast_to(running[:, None], (len(running), len(periods))).nonzero()
    flat = {name: values if isinstance(values, str) else values[cells] for name, values in columns.items()}
    if yearly:
        flat["basis"] = results.yearly_basis(measure, months)[cells]
    return _located(results, figure, results.nodes, node, periods, position, flat)


def _located(
    results: "Results",
    figure: str,
    keys: Sequence[tuple[str, ...]],
    row: Array,
    periods: list[str],
    position: Array,
    columns: Mapping[str, Any],
    coded: bool = False,
) -> pd.DataFrame:
    """The columns of `_place`, then `columns`."""
    place = key_columns(results, figure, keys, row, coded) | {"period": _taken(periods, position, coded)}
    return pd.DataFrame({**place, **columns}, copy=False)


def key_columns(
    results: "Results", figure: str, keys: Sequence[tuple[str, ...]], row: Array, coded: bool = False
) -> dict[str, Any]:
    names = {
        name: _taken([key[index] for key in keys], row, coded) for index, name in enumerate(results.panel.key_names)
    }
    return names | dict.fromkeys(measure_column(results), figure)


def _taken(labels: list[str], rows: Array, coded: bool) -> Any:
    return (pd.CategoricalIndex(labels) if coded else pd.Index(labels)).take(rows)


def measure_column(results: "Results") -> list[str]:
    return [MEASURE] * bool(results.measures)


def _place(results: "Results") -> list[str]:
    return [*results.panel.key_names, *measure_column(results), "period"]


def fitted_figures(results: "Results", made: ModelResult) -> dict[str, Prediction]:
    """The predictions, by the figure that each was fitted to."""
    further = {
        ratio_name(each.name, each.per) if each.per else each.name: made.further[each.name] for each in results.measures
    }
    return {results.panel.measure.name: made.prediction, **further}


def stacked(frames: Iterable[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    filled = [frame for frame in frames if len(frame)]
    return (pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()).reindex(columns=columns)

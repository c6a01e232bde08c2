"""The output tables, from the arrays of `Results`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tourcast.aggregate.projection import Bands, Projection
from tourcast.core.arrays import Array, latest_seen
from tourcast.core.panel import Panel
from tourcast.core.timeline import YEARLY
from tourcast.scenarios.metrics import bound_columns
from tourcast.scenarios.scored import METRIC_COLUMNS
from tourcast.spec.checks import BASELINE

if TYPE_CHECKING:
    from tourcast.results.results import Results

NAMES = (
    "forecast",
    "forecast_yearly",
    "history",
    "metrics",
    "predictions",
    "what_if",
    "what_if_yearly",
    "targets",
    "shocks",
    "changes",
)

_TARGET_COLUMNS = [
    "target",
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
    for name, made in results.models.items():
        columns = {"model": name, **_band_columns(results, _bands(made.projection, yearly))}
        if results.unadjusted:
            columns["unadjusted"] = _bands(
                results.unadjusted if name == results.headline else made.projection, yearly
            ).point
        frames.append(_over_future(results, yearly, columns))
    return pd.concat(frames, ignore_index=True)


def history(panel: Panel) -> pd.DataFrame:
    """From each series' first value to its last. A gap between them is an empty value."""
    seen = ~np.isnan(panel.values)
    series, position = ((latest_seen(seen) >= 0) & (latest_seen(seen[:, ::-1]) >= 0)[:, ::-1]).nonzero()
    return _located(panel, panel.keys, series, panel.periods, position, {"value": panel.values[series, position]})


def metrics(results: "Results") -> pd.DataFrame:
    frames = (result.metrics.assign(scenario=name) for name, (_, result) in results.scenarios.items())
    return _stacked(frames, ["scenario", *METRIC_COLUMNS])


def predictions(results: "Results") -> pd.DataFrame:
    panel, frames = results.panel, []
    for name, (_, result) in results.scenarios.items():
        if len(rows := result.predictions):
            columns = {
                "scenario": name,
                **{str(key): rows[key] for key in rows if key not in ("series", "ordinal")},
            }
            position = rows["ordinal"].to_numpy() - panel.start
            frames.append(_located(panel, panel.keys, rows["series"].to_numpy(), panel.periods, position, columns))
    bounds = [column for level in results.levels for column in bound_columns(level)]
    return _stacked(
        frames,
        [
            "scenario",
            "model",
            "fold",
            *panel.key_names,
            "period",
            "step",
            "actual",
            "forecast",
            *bounds,
            "in_shock",
        ],
    )


def what_if(results: "Results") -> pd.DataFrame:
    frames = (
        _over_future(
            results,
            False,
            {"model": made.model, **_band_columns(results, made.projection.periods), "scenario": name},
        )
        for name, made in results.what_ifs.items()
    )
    return _stacked(frames, [*results.forecast.columns.drop("unadjusted", errors="ignore"), "scenario"])


def what_if_yearly(results: "Results") -> pd.DataFrame:
    """Each what-if against its baseline, by year."""
    yearly, frames = results.panel.timeline.frequency != YEARLY, []
    for name, made in results.what_ifs.items():
        own, baseline = _bands(made.projection, yearly), _bands(made.baseline, yearly)
        difference = {"baseline": baseline.point, "difference": own.point - baseline.point}
        frames.append(
            _over_future(
                results,
                yearly,
                {"model": made.model, **_band_columns(results, own), "scenario": name, **difference},
            )
        )
    return _stacked(frames, [*results.what_if.columns, "baseline", "difference"])


def targets(results: "Results") -> pd.DataFrame:
    futures = [(BASELINE, results.headline, results.models[results.headline].projection)]
    # A what-if on another model is to be read against that model's own baseline.
    others = {made.model: made.baseline for made in results.what_ifs.values() if made.model != results.headline}
    futures += [(BASELINE, model, baseline) for model, baseline in others.items()]
    futures += [(name, made.model, made.projection) for name, made in results.what_ifs.items()]
    rows = [
        {"target": name, "scenario": scenario, "model": model, "period": str(target.period)}
        | {"at_least": target.at_least, "at_most": target.at_most, **projection.targets[position]}
        for position, (name, target) in enumerate(results.spec.targets.items())
        for scenario, model, projection in futures
    ]
    return pd.DataFrame(rows, columns=_TARGET_COLUMNS).astype({"at_least": float, "at_most": float})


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
        frames.append(_located(panel, results.nodes, node, periods, position, columns))
    return _stacked(
        frames, ["shock", *panel.key_names, "period", "without_shock", "value", "lost", "basis", "in_shock"]
    )


def changes(results: "Results") -> pd.DataFrame:
    """Each value that a model's fit did not take as given."""
    panel, frames = results.panel, []
    used, reason = (f"change_{name}" if name in panel.key_names else name for name in ("used", "reason"))
    for name, made in results.models.items():
        for each in made.prediction.replaced:
            value = panel.values[each.series, each.position]
            columns = {"model": name, "value": value, used: each.used, reason: each.reason}
            frames.append(_located(panel, panel.keys, each.series, panel.periods, each.position, columns))
    table = _stacked(frames, [*panel.key_names, "period", "model", "value", used, reason])
    return table.drop_duplicates(ignore_index=True)  # the members of a vote often change the same values


def _bands(projection: Projection, yearly: bool) -> Bands:
    return projection.years if yearly else projection.periods


def _band_columns(results: "Results", bands: Bands) -> dict[str, Any]:
    columns = {"forecast": bands.point}
    for level, lower, upper in zip(results.levels, bands.lower, bands.upper, strict=True):
        columns |= dict(zip(bound_columns(level), (lower, upper), strict=True))
    return columns


def _over_future(results: "Results", yearly: bool, columns: Mapping[str, Any]) -> pd.DataFrame:
    """A row for each node and forecast period, or year, from node × period arrays."""
    panel = results.panel
    periods = (results.years if yearly else panel.timeline.following(results.horizon)).names
    running = ~results.hierarchy.wholly_in(results.roster.ended)
    node, position = cells = np.broadcast_to(running[:, None], (len(running), len(periods))).nonzero()
    flat = {name: values if isinstance(values, str) else values[cells] for name, values in columns.items()}
    if yearly:
        flat["basis"] = results.yearly_basis[cells]
    return _located(panel, results.nodes, node, periods, position, flat)


def _located(
    panel: Panel,
    keys: Sequence[tuple[str, ...]],
    row: Array,
    periods: list[str],
    position: Array,
    columns: Mapping[str, Any],
) -> pd.DataFrame:
    """The key columns and `period`, then `columns`."""
    names = {name: pd.Index([key[index] for key in keys]).take(row) for index, name in enumerate(panel.key_names)}
    return pd.DataFrame({**names, "period": pd.Index(periods).take(position), **columns}, copy=False)


def _stacked(frames: Iterable[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    filled = [frame for frame in frames if len(frame)]
    return (pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()).reindex(columns=columns)

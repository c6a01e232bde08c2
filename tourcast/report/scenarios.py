"""What the page shows of each scenario, whatever its kind."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from tourcast.report.outlook import Outlook
from tourcast.report.significance import significance_view
from tourcast.results.results import Results
from tourcast.scenarios.base import Scenario, ScenarioResult

View = dict[str, Any]

_POINTS_IN_SCATTER = 600
_FOLDS_DRAWN = 12


def caveats(results: Results, scenario: Scenario, result: ScenarioResult) -> list[str]:
    """Why the scores are not forecast accuracy. Only scenarios that cut in time have a `reach`."""
    if result.predictions.empty:
        return []
    has_drivers = set(results.panel.drivers) - set(getattr(scenario, "without", ()))
    actual = bool(has_drivers) and bool((result.metrics["drivers"] == "actual").any())
    return ["random split"] * ("reach" not in result.details) + ["actual drivers"] * actual


def scenario_views(results: Results, outlook: Outlook) -> list[View]:
    views = []
    for name, (scenario, result) in results.scenarios.items():
        by_model = _by_model(result.predictions)
        views.append(
            {
                "name": name,
                "kind": scenario.kind,
                "description": outlook.words.term(scenario.describe()),
                "settings": scenario,
                "caveats": caveats(results, scenario, result),
                "scores": _scores(result.metrics),
                "measure_scores": [
                    {"measure": measure, "scores": _scores(own.metrics)} for measure, own in result.further.items()
                ],
                "details": result.details,
                "significance": significance_view(results, name),
                "points": [{"model": model, **_sample(rows)} for model, rows in by_model.items()],
                "timeline": _timeline(results, outlook, by_model) if "reach" in result.details else None,
            }
        )
    return views


def driver_pairs(views: list[View]) -> list[View]:
    """Scenarios that differ in whether the drivers were known, with the models that both scored."""
    in_time = [view for view in views if view["details"].get("folds") and "random split" not in view["caveats"]]
    pairs = []
    for known, unknown in product(in_time, in_time):
        alike = known["details"]["folds"] == unknown["details"]["folds"] and all(
            getattr(known["settings"], key, None) == getattr(unknown["settings"], key, None)
            for key in ("without", "augment")
        )
        if alike and known["caveats"] and not unknown["caveats"]:
            others = {row["model"]: row["test"] for row in unknown["scores"]}
            rows = [
                {"model": row["model"], "actual": row["test"], "forecast": others[row["model"]]}
                for row in known["scores"]
                if row["test"] and others.get(row["model"])
            ]
            pairs += [{"actual": known["name"], "forecast": unknown["name"], "rows": rows}] * bool(rows)
    return pairs


def _scores(metrics: pd.DataFrame) -> list[View]:
    rows: dict[str, View] = {}
    columns = [metrics[name].tolist() for name in ("model", "split", "metric", "value", "n") if name in metrics]
    for model, split, metric, value, count in zip(*columns, strict=True):
        row = rows.setdefault(model, {"model": model, "train": {}, "test": {}})
        row[split].setdefault("n", count)
        row[split][metric] = value
    return list(rows.values())


def _by_model(predictions: pd.DataFrame) -> dict[str, dict[str, Any]]:
    if predictions.empty:
        return {}
    codes, models = pd.factorize(predictions["model"])
    wanted = ("fold", "series", "ordinal", "actual", "forecast")
    columns = {name: predictions[name].to_numpy() for name in wanted if name in predictions}
    return {
        model: {name: values[codes == code] for name, values in columns.items()} for code, model in enumerate(models)
    }


def _sample(rows: dict[str, Any]) -> View:
    """Evenly through the actual values, so that the smallest and the largest are both there."""
    count = len(rows["actual"])
    chosen = np.argsort(rows["actual"])[np.linspace(0, count - 1, min(count, _POINTS_IN_SCATTER)).astype(int)]
    actual, forecast = rows["actual"][chosen], rows["forecast"][chosen]
    return {"actual": actual, "forecast": forecast, "of": count, "smallest": np.minimum(actual, forecast).min()}


def _timeline(results: Results, outlook: Outlook, by_model: dict[str, dict[str, Any]]) -> View | None:
    """The lead series' actuals, and each model's forecast of it from each of the latest origins."""
    panel, paths, first = results.panel, [], results.panel.stop
    for model, rows in by_model.items():
        for fold in np.unique(rows["fold"])[-_FOLDS_DRAWN:]:
            own = rows["fold"] == fold
            start, stop = int(rows["ordinal"][own].min()), int(rows["ordinal"][own].max()) + 1
            grid = np.full((panel.n_series, stop - start), np.nan)
            grid[rows["series"][own], rows["ordinal"][own] - start] = rows["forecast"][own]
            line = results.over_nodes(grid, start)[outlook.lead]
            if not np.isnan(line).all():
                paths.append({"model": model, "x": panel.timeline.between(start, stop).names, "y": line})
                first = min(first, start)
    shown = slice(max(first - panel.start - max(2 * panel.per_year, 6), 0), None)
    return {"x": panel.periods[shown], "y": results.actuals[outlook.lead, shown], "paths": paths} if paths else None

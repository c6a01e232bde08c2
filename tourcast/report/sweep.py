"""How far the forecast and the scores move over a sweep."""

from typing import Any

import numpy as np
import pandas as pd

from tourcast.report.outlook import Outlook
from tourcast.report.scenarios import caveats
from tourcast.report.significance import of_value
from tourcast.results.results import Results
from tourcast.results.sweep import swept_columns

View = dict[str, Any]

_SCORES = ("mae", "accuracy")
_SERIES_LISTED = 10


def sweep_view(outlook: Outlook) -> View | None:
    results = outlook.results
    if not results.variants:
        return None
    period, ends = _last_forecasts(results)
    lead = results.nodes[outlook.lead]
    models = list(dict.fromkeys(model for own in ends for model, key in own if key == lead))
    flawed = {name for each in results.variants for name, own in each.scenarios.items() if caveats(each, *own)}
    columns = swept_columns(results)
    return {
        "count": len(ends),
        "settings": list(columns),
        "period": period,
        "name": outlook.names[outlook.lead],
        "models": [{"name": model, **_span([own.get((model, lead)) for own in ends])} for model in models],
        "variants": [
            [*("null" if pd.isna(column[at]) else str(column[at]) for column in columns.values())]
            + [own.get((model, lead)) for model in models]
            for at, own in enumerate(ends)
        ],
        "series": _most_moved(outlook, ends),
        "scores": _scores(results, flawed),
        "has_caveats": bool(flawed),
    }


def _last_forecasts(results: Results) -> tuple[str | None, list[dict[tuple[str, tuple[str, ...]], float]]]:
    """The last period that every variant reaches, and each variant's forecasts of it by model and keys."""
    tables = [of_value(each, each.forecast_yearly if results.years else each.forecast) for each in results.variants]
    period = max(set.intersection(*(set(table["period"].unique()) for table in tables)), default=None)
    ends = []
    for variant, table in zip(results.variants, tables, strict=True):
        rows = table.loc[table["period"] == period, ["model", "forecast", *variant.panel.key_names]].dropna()
        ends.append({(model, tuple(key)): value for model, value, *key in rows.itertuples(index=False)})
    return period, ends


def _span(values: list[float | None]) -> dict[str, float]:
    known = [value for value in values if value is not None]
    return {"lowest": min(known), "median": float(np.median(known)), "highest": max(known)}


def _most_moved(outlook: Outlook, ends: list[dict[tuple[str, tuple[str, ...]], float]]) -> list[list[Any]]:
    names, rows = dict(zip(outlook.results.nodes, outlook.names, strict=True)), list[list[Any]]()
    for model, key in dict.fromkeys(each for own in ends for each in own):
        span = _span([own.get((model, key)) for own in ends])
        if key in names and len(names) > 1 and span["highest"] > span["lowest"]:
            rows.append([names[key], model, *span.values()])
    return sorted(rows, key=lambda row: row[2] / row[4])[:_SERIES_LISTED]


def _scores(results: Results, flawed: set[str]) -> list[list[Any]]:
    """For each scenario and model: its score's range, and in how many variants it was the best."""
    tables = [of_value(each, each.metrics).assign(variant=at) for at, each in enumerate(results.variants)]
    table = pd.concat([each for each in tables if len(each)] or tables, ignore_index=True)
    table = table[(table["split"] == "test") & table["metric"].isin(_SCORES)]
    loss = table["value"] * np.where(table["metric"] == "accuracy", -1, 1)
    table = table.assign(won=loss == loss.groupby([table["variant"], table["scenario"]]).transform("min"))
    return [
        [
            f"{scenario}*" if scenario in flawed else scenario,
            model,
            *_span(own["value"].tolist()).values(),
            int(own["won"].sum()),
        ]
        for (scenario, model), own in table.groupby(["scenario", "model"], sort=False)
    ]

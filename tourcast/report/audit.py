"""What an analyst checks: the models, the data's quality, the notices, the spec and the provenance."""

import re
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import yaml

from tourcast.core.arrays import Array
from tourcast.models.days.model import on_its_data
from tourcast.report.outlook import Outlook
from tourcast.results.quality import describe
from tourcast.results.results import Results

View = dict[str, Any]

_SERIES_DETAILED = 15
_QUALITY_ROWS = 100
_SERIES_NAMED = 40
_ALERTS = (
    "shock_undeclared",
    "possible_total",
    "sharp_move",
    "step_found",
    "late_series",
    "ended_early",
    "renamed",
    "market_closed",
    "elasticity_sign",
    "driver_lacks_series",
    "measure_lacks_series",
)


def model_views(outlook: Outlook, shown: Array) -> list[View]:
    """Every model that forecasts or is scored. Only the former have details, cut down to the largest series."""
    results = outlook.results
    nodes = np.flatnonzero(~outlook.is_sum[shown])[:_SERIES_DETAILED]
    rows = shown[nodes] - outlook.n_totals
    models, views = results.plan.context.models, []
    scored = [
        name for _, result in results.scenarios.values() for name in dict.fromkeys(result.metrics.get("model", ()))
    ]
    for name in dict.fromkeys([*results.models, *(made.model for made in results.what_ifs.values()), *scored]):
        if name not in models:  # a scenario's own label for a variant
            continue
        made = results.models.get(name)
        views.append(
            {
                "name": name,
                "kind": models[name].kind,
                "description": outlook.words.term(on_its_data(models[name], results.panel).describe()),
                "settings": results.run["spec"]["models"].get(name, {}),
                "ignores_shocks": models[name].ignore_shocks,
                "position": list(results.models).index(name) if made else None,
                "details": made.prediction.details if made else {},
                "largest": [
                    {"name": outlook.names[shown[node]], "node": node, "row": row}
                    for node, row in zip(nodes, rows, strict=True)
                ],
            }
        )
    return views


def quality_view(results: Results) -> View:
    """Counts over all series, and the rows of those that most need a look."""
    table, periods = (
        describe(results.panel, results.models[results.headline].prediction.replaced),
        results.panel.periods,
    )
    flags = {name: table[name].to_numpy() for name in ("gaps", "zeros", "outliers")}
    flags["ends_early"] = (table["last"] != periods[-1]).to_numpy()
    worst = np.argsort(-sum(flags.values(), np.zeros(len(table))), kind="stable")[:_QUALITY_ROWS]
    return {
        "counts": {name: np.count_nonzero(found) for name, found in flags.items()}
        | {"starts_late": (table["first"] != periods[0]).sum()},
        "columns": {name: table[name].to_numpy()[worst] for name in table},
    }


def notice_views(outlook: Outlook) -> list[View]:
    results = outlook.results
    return [
        notice.in_words()
        | {"message": _without_folders(outlook.words(notice.content), results), "series": notice.series[:_SERIES_NAMED]}
        | {"more": max(len(notice.series) - _SERIES_NAMED, 0)}
        for notice in results.notices
    ]


def alert_views(outlook: Outlook) -> list[View]:
    """The notices that change how the headline should be read, for the summary."""
    results = outlook.results
    return [
        view | {"all_series": notice.series}
        for notice, view in zip(results.notices, notice_views(outlook), strict=True)
        if notice.kind in _ALERTS and (not notice.source or results.headline in notice.source.split(", "))
    ]


def mailable_spec(results: Results) -> dict[str, Any]:
    """The resolved spec. A path that starts at the root of the analyst's disk is cut to its last part."""
    spec = _with_short_paths(results.run["spec"])
    return spec | {"report": spec["report"] | {key: _mailable(spec["report"][key]) for key in ("logo", "templates")}}


def _with_short_paths(settings: Any) -> Any:
    if isinstance(settings, list):
        return list(map(_with_short_paths, settings))
    if not isinstance(settings, dict):
        return settings
    return {
        key: _mailable(value) if key == "path" and isinstance(value, str) else _with_short_paths(value)
        for key, value in settings.items()
    }


def as_yaml(spec: dict[str, Any]) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return yaml.dump(_stated(spec), Dumper=dumper, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _stated(settings: Any) -> Any:
    """Without the keys that hold nothing."""
    if isinstance(settings, list):
        return [_stated(item) for item in settings]
    if not isinstance(settings, dict):
        return settings
    kept = {key: _stated(value) for key, value in settings.items()}
    return {key: value for key, value in kept.items() if value not in (None, "", [], {})}


def _mailable(path: str | None) -> str | None:
    either_system = PureWindowsPath(path or "")
    return either_system.name if either_system.anchor or str(path).startswith("~") else path


def _without_folders(text: str, results: Results) -> str:
    for folder in (results.spec.origin.folder.absolute(), Path.cwd()):
        if folder.name:
            text = re.sub(re.escape(str(folder)) + r"[\\/]", "", text)
    return text

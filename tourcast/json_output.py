"""What a command says to another program: one JSON object, whether it succeeds or fails."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from tourcast.core.problems import Problem

if TYPE_CHECKING:
    from tourcast.engine.cache import Cache
    from tourcast.planning import Plan
    from tourcast.results.results import Results

Fields = Mapping[str, Any]


def as_json(fields: Fields, problems: Iterable[Problem] = ()) -> str:
    """Strict JSON in ASCII, which every console and parser takes."""
    faults = [_problem_fields(problem) for problem in problems]
    return json.dumps(_strict({"ok": not faults, "problems": faults, "notices": [], **fields}), indent=1, default=str)


def valid_fields(plan: "Plan") -> Fields:
    panel = plan.panel
    return {
        "notices": [notice.in_words() for notice in plan.notices],
        "data": {
            "series": panel.n_series,
            "keys": panel.key_names,
            "value": panel.measure.name,
            "frequency": panel.timeline.frequency.name,
            "first_period": panel.period(panel.start),
            "last_period": panel.period(panel.stop - 1),
        },
        "headline": plan.spec.headline,
        "horizon": plan.context.horizon,
    }


def plan_fields(plan: "Plan", cache: "Cache") -> Fields:
    steps = [{"step": step.label, "fits": step.fits, "cached": cache.get(step) is not None} for step in plan.steps]
    return {**valid_fields(plan), "steps": steps}


def result_fields(results: "Results") -> Fields:
    return {
        **valid_fields(results.plan),
        "notices": [notice.in_words() for notice in results.notices],
        "folder": results.folder,
        "report": results.folder and results.folder / "report.html",
        "tables": [f"{name}.csv" for name in results.table_names],
        **results.run["timings"],
        "metrics": results.metrics.to_dict("records"),
    }


def _problem_fields(problem: Problem) -> Fields:
    place = problem.place
    return {
        "kind": problem.fault.kind.split(".")[1],
        "message": problem.message,
        "fix": problem.fix,
        "path": ".".join(map(str, problem.path)) or None,
        **{name: place and getattr(place, name) for name in ("file", "line", "column")},
    }


def _strict(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, Mapping):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value

"""A run's provenance: the content of run.json."""

import datetime
from collections.abc import Mapping
from typing import Any

import numpy as np

from tourcast.core.fingerprint import fingerprint
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.engine.runner import Outcome
from tourcast.engine.versions import library_versions
from tourcast.planning import Plan

FORMAT_VERSION = 1


def run_record(plan: Plan, outcome: Outcome, notices: tuple[Notice, ...], seconds: float) -> dict[str, Any]:
    panel = plan.panel
    details = {name: outcome.outputs[step.needs["prediction"].key]["details"] for name, step in plan.forecasts.items()}
    return {
        "format_version": FORMAT_VERSION,
        "created": datetime.datetime.now(datetime.UTC).isoformat(),
        "name": plan.spec.origin.name,
        "spec": plan.spec.model_dump(mode="json", by_alias=True),
        "headline": plan.spec.headline,
        "keys": list(panel.key_names),
        "frequency": panel.timeline.frequency.name,
        "first_period": panel.period(panel.start),
        "last_period": panel.period(panel.stop - 1),
        "synthetic": plan.spec.data.synthetic,
        "data_hash": data_hash(panel),
        "weights": {name: _weights(found, panel.labels) for name, found in details.items() if "powers" in found},
        "versions": library_versions(),
        "timings": {
            "seconds": round(seconds, 3),
            "steps": [
                {
                    "step": step.label,
                    "cached": step.key not in outcome.seconds,
                    "seconds": round(outcome.seconds.get(step.key, 0), 3),
                }
                for step in plan.steps
            ],
        },
        "notices": [notice.in_words() for notice in notices],
    }


def data_hash(panel: Panel) -> str:
    """Tells one version of the data from another. The names and order below are part of the run folder's format."""
    measure = panel.measure
    return fingerprint(
        {"values": panel.values, "start": panel.start, "per_year": panel.per_year, "key_names": panel.key_names}
        | {"keys": repr(panel.keys), "drivers": panel.drivers, "ahead": panel.future_drivers}
        | {"is_rate": measure.is_rate, "maximum": measure.maximum, "weights": panel.weights, "name": measure.name}
    )


def _weights(details: Mapping[str, Any], labels: tuple[str, ...]) -> dict[str, Any]:
    """A polynomial's fitted weights, kept so that `diff` can show how they moved."""
    return {
        "powers": details["powers"],
        "series": dict(zip(labels, np.nan_to_num(details["weights"]).tolist(), strict=True)),
    }

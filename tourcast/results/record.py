"""A run's provenance: the content of run.json."""

import datetime
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from tourcast.core.fingerprint import fingerprint
from tourcast.core.notices import Notice
from tourcast.core.periods import FREQUENCY_NAMES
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
        "frequency": FREQUENCY_NAMES[panel.per_year],
        "first_period": panel.period(panel.start),
        "last_period": panel.period(panel.stop - 1),
        "synthetic": plan.spec.data.synthetic,
        "data_hash": fingerprint(panel),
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
        "notices": [asdict(notice) for notice in notices],
    }


def _weights(details: Mapping[str, Any], labels: tuple[str, ...]) -> dict[str, Any]:
    """A polynomial's fitted weights, kept so that `diff` can show how they moved."""
    return {
        "powers": details["powers"],
        "series": dict(zip(labels, np.nan_to_num(details["weights"]).tolist(), strict=True)),
    }

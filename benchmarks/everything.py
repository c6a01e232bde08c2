"""Every command, model kind and scenario kind, from the command line and from Python, on synthetic panels."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from harness import ROOT, TOURCAST, run, seconds, synthetic_table

import tourcast
from tourcast.models.extras import is_available
from tourcast.models.registry import MODEL_KINDS, built_in

SIZES = {"small": (5, 5), "large": (100, 10)}
"""Series and years."""
ENSEMBLES = {
    "vote": {"kind": "vote", "of": ["linear", "gb"]},
    "stack": {"kind": "stack", "of": ["linear", "dt"], "meta": "linear"},
}
SCENARIOS = {
    "backtest": {"folds": 6, "models": "auto"},
    "holdout": {"test_from": 2019, "models": "auto"},
    "time_series_cv": {"folds": 5, "models": "hgb"},
    "random_split": {"models": "hgb", "augment": {"kind": "smogn"}},
    "classify": {"models": "dt"},
    "explain": {"model": "hgb"},
}


def spec_for(data: Path, **sections: Any) -> dict[str, Any]:
    series = {"period": "period", "keys": ["place"], "value": "visitors", "drivers": {"spending": {}}}
    # A cheap scenario stands in for the default backtest, so that one thing is timed.
    quick = {
        "forecast": {"models": "naive"},
        "scenarios": {"test": {"kind": "holdout", "test_from": 2019, "models": "naive"}},
    }
    return {"data": {"path": str(data), "synthetic": True}, "series": series} | quick | sections


def cases() -> dict[str, dict[str, Any]]:
    models = {
        f"model {kind}": {"forecast": {"models": kind}}
        if built_in(kind)
        else {"models": {"mine": ENSEMBLES[kind]}, "forecast": {"models": "mine"}}
        for kind in filter(is_available, MODEL_KINDS)
    }
    return models | {
        f"scenario {kind}": {"scenarios": {"test": {"kind": kind, **rest}}} for kind, rest in SCENARIOS.items()
    }


def both_ways(spec: dict[str, Any], folder: Path) -> list[float]:
    (folder / "spec.yaml").write_text(yaml.safe_dump(spec))
    command = partial(run, TOURCAST, "apply", folder / "spec.yaml", "--out", folder / "out", "--no-cache")
    return [seconds(command), seconds(lambda: tourcast.apply(spec).tables)]


def commands(data: Path, folder: Path) -> dict[str, float]:
    spec, out, earlier = folder / "made.yaml", folder / f"{data.stem} runs", folder / "earlier.csv"
    spec.unlink(missing_ok=True)
    earlier.write_text("".join(line for line in data.read_text().splitlines(keepends=True) if ",2019-" not in line))
    times = {"init": seconds(partial(run, TOURCAST, "init", data, "-o", spec))}
    run(TOURCAST, "apply", spec, "--data", earlier, "--out", out)
    for name, arguments in {
        "--help": ["--help"],
        "schema": ["schema"],
        "validate": ["validate", spec],
        "plan": ["plan", spec],
        "apply --no-cache": ["apply", spec, "--out", out, "--no-cache"],
        "apply, cached": ["apply", spec, "--out", out],
        "diff": ["diff", out],
    }.items():
        times[name] = seconds(partial(run, TOURCAST, *arguments), 3)
    return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        main_job = partial(run, TOURCAST, "apply", ROOT / "specs" / "turkiye_reasons.yaml", "--out", folder / "main")
        print(
            f"The main job: {seconds(partial(main_job, '--no-cache'), 5):.2f} s, or {seconds(main_job, 5):.2f} s cached"
        )
        files = [folder / f"{size}.csv" for size in SIZES]
        for file, shape in zip(files, SIZES.values(), strict=True):
            synthetic_table(*shape).drop(columns="region").to_csv(file, index=False)
        print("| seconds | small | large |\n|---|---|---|")
        timed = [commands(file, folder) for file in files]
        for name in timed[0]:
            print(f"| `{name}` | " + " | ".join(f"{times[name]:.2f}" for times in timed) + " |", flush=True)
        print("\n| seconds | small, command | small, Python | large, command | large, Python |\n|---|---|---|---|---|")
        for name, sections in cases().items():
            times = [time for file in files for time in both_ways(spec_for(file, **sections), folder)]
            print(f"| {name} | " + " | ".join(f"{time:.2f}" for time in times) + " |", flush=True)

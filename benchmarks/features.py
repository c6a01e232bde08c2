"""What each feature adds to a plain run, from the command line and from Python, and the time of each real spec.

The panels are synthetic, and run through the pandemic. Give the names of some rows to time only those.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from harness import SHARED, TOURCAST, run, seconds, synthetic_table

import tourcast

SIZES = {"small": 6, "large": 500}
YEARS = 12
MEASURES = {"nights": {"per": "visitors"}, "spending": {"per": "nights"}}
GDP = {"gdp": {"data": {"path": "gdp.csv"}, "period": "year", "elasticity": {"about": 1.3}}}
FEATURES: dict[str, dict[str, Any]] = {
    "plain": {},
    "ten years": {"forecast": {"horizon": 120}},
    "fiscal years": {"series": {"year_starts": 7}},
    "from a workbook": {"data": {"path": "data.xlsx"}},
    "two more measures": {"measures": MEASURES},
    "a driver and a what-if": {
        "series": {"drivers": GDP},
        "what_ifs": {"slump": {"adjust": [{"driver": "gdp", "from": 2026, "step": "-5%"}]}},
    },
    "a set figure, a limit, a target": {
        "forecast": {"adjust": [{"period": 2025, "set": 1e6, "reason": "An example."}]},
        "limits": {"beds": {"per": "year", "at_most": 1e6, "from": 2026}},
        "targets": {"aim": {"period": 2026, "at_least": 9e5}},
    },
    "Arabic, with slides": {"report": {"language": "ar", "slides": True}},
    "three models at twelve origins": {
        "scenarios": {"test": {"kind": "backtest", "folds": 12, "models": ["auto", "ets", "seasonal_naive"]}}
    },
    "a sweep of four": {"sweep": {"forecast.long_run_growth": ["1%", "2%", "3%", "4%"]}},
}


def write_inputs(count: int, folder: Path) -> None:
    table = synthetic_table(count, YEARS)
    table["period"] = (table["period"].str[:4].astype(int) + 5).astype(str) + table["period"].str[4:]
    shut = table["period"].between("2020-03", "2021-12")
    table[["visitors", "spending"]] = table[["visitors", "spending"]].mul(np.where(shut, 0.15, 1), axis=0).round()
    random = np.random.default_rng(count)
    table["nights"] = (table["visitors"] * random.lognormal(1.5, 0.05, len(table))).round()
    table.to_csv(folder / "data.csv", index=False)
    table.to_excel(folder / "data.xlsx", index=False)
    years = range(2025 - YEARS, 2036)
    gdp = 100 * np.exp(random.normal(0.02, 0.015, len(years)).cumsum())
    pd.DataFrame({"year": years, "gdp": gdp}).to_csv(folder / "gdp.csv", index=False)


def spec_with(sections: dict[str, Any], folder: Path) -> Path:
    spec: dict[str, Any] = {
        "data": {"path": "data.csv", "synthetic": True},
        "series": {"period": "period", "keys": ["region", "place"], "value": "visitors", "totals": [[], ["region"]]},
        "forecast": {"horizon": 24},
    }
    spec |= {name: spec.get(name, {}) | own for name, own in sections.items()}
    (folder / "spec.yaml").write_text(yaml.safe_dump(spec))
    return folder / "spec.yaml"


def both_ways(spec: Path, out: Path) -> list[float]:
    """Python writes no files, and has its libraries loaded."""
    command = partial(run, TOURCAST, "apply", spec, "--out", out, "--no-cache")
    return [seconds(command), seconds(lambda: tourcast.apply(spec).tables)]


def row(name: str, times: list[float]) -> None:
    print(f"| {name} | " + " | ".join(f"{time:.1f}" for time in times) + " |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, size) for size in SIZES]
        for folder, count in zip(folders, SIZES.values(), strict=True):
            folder.mkdir()
            write_inputs(count, folder)
        tourcast.apply(spec_with({}, folders[0]))
        print("| seconds | small, command | small, Python | large, command | large, Python |\n|---|---|---|---|---|")
        for name in [name for name in FEATURES if name in (sys.argv[1:] or FEATURES)]:
            specs = [spec_with(FEATURES[name], folder) for folder in folders]
            row(name, [time for spec in specs for time in both_ways(spec, spec.parent / name)])
        print("\n| seconds | command | Python |\n|---|---|---|")
        for spec in sorted((SHARED / "specs").glob("*.yaml")):
            if spec.stem in (sys.argv[1:] or [spec.stem]):
                row(spec.stem, both_ways(spec, Path(scratch, spec.stem)))

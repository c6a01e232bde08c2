"""The whole Saudi study from the command line, on the real data: its time, and the figures of docs/saudi-study.md.

python benchmarks/saudi_study.py            # every core, cold and then warm; and the Thai spec
python benchmarks/saudi_study.py --jobs 1
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
import yaml
from harness import ROOT, SHARED, TOURCAST, run, seconds
from study_data import SAUDI_DATA, SAUDI_SPEC

import tourcast

THAI_SPEC = ROOT / "specs" / "thailand_provinces.yaml"
THAI_DATA = SHARED / "data" / "raw" / "thailand_domestic_tourism_2019_2023.csv"
SEEDS = range(1, 11)


def apply(spec: Path, data: Path, out: Path, options: list[str]) -> float:
    """Wall seconds, start-up and report included."""
    return seconds(lambda: run(TOURCAST, "apply", spec, "--data", data, "--out", out, *options))


def show_scores(out: Path, *names: str) -> None:
    metrics = pd.read_csv(out / "metrics.csv").query("split == 'test'")
    for name in names:
        table = metrics[metrics["metric"] == name].pivot(index="model", columns="scenario", values="value")
        print(f"\n{name}\n{table.round(0 if name == 'mae' else 4).to_string(na_rep='')}")


def show_projection(out: Path) -> None:
    years = pd.concat([pd.read_csv(out / "forecast_yearly.csv"), pd.read_csv(out / "what_if_yearly.csv")])
    years = years[(years["province"] == "Total") & years["period"].isin([2024, 2030, 2034])]
    table = years.assign(model=years["scenario"].fillna(years["model"])).pivot(
        index="model", columns="period", values="forecast"
    )
    print(f"\nMillions of tourists\n{(table / 1e6).round(1).to_string()}")


def show_other_seeds() -> None:
    """A random split's score rests on 94 rows, so it moves with the seed."""
    spec = yaml.safe_load(SAUDI_SPEC.read_text(encoding="utf-8")) | {"forecast": {"models": ["naive"]}, "what_ifs": {}}
    spec["scenarios"] = {name: spec["scenarios"][name] | {"models": ["voting2"]} for name in "ADF"}
    metrics = pd.concat(tourcast.apply(spec | {"seed": seed}, data=SAUDI_DATA, jobs=1).metrics for seed in SEEDS)
    scores = metrics.query("split == 'test' and metric in ['r2', 'accuracy']").groupby(["scenario", "metric"])["value"]
    print(f"\nvoting2 over {len(SEEDS)} seeds\n{scores.agg(['mean', 'min', 'max']).round(3).to_string()}")


def show_importances() -> None:
    """The study ranks the features by the importances of `rf` and `gb` in each fold of C."""
    others = {"forecast": {"models": ["naive"]}, "what_ifs": None, "scenarios": None}
    scenario = {"kind": "time_series_cv", "folds": 10, "drivers": "actual", "models": ["rf", "gb"]}
    results = tourcast.apply(SAUDI_SPEC, data=SAUDI_DATA, overrides=others | {"scenarios.C": scenario}, jobs=1)
    for model, folds in results.scenarios["C"][1].details["by_fold"].items():
        table = pd.DataFrame([fold["importances"] for fold in folds["details"]])
        orders = table.apply(lambda row: ", ".join(row.sort_values(ascending=False).index), axis=1).value_counts()
        print(f"\nImportances of {model} in C\n{table.mean().round(3).to_string()}\n{orders.to_string()}")


def show_linear_rise() -> None:
    years = tourcast.apply(ROOT / "specs" / "saudi_linear_rise.yaml", data=SAUDI_DATA, jobs=1).what_if_yearly
    table = years[years["province"] == "Total"].pivot(index="model", columns="period", values="forecast")
    print(f"\nFigures 7 and 8, in millions of tourists\n{(table / 1e6).round(1).to_string()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--jobs", help="passed to tourcast apply")
    jobs = parser.parse_args().jobs
    options = ["--jobs", jobs] if jobs else []
    if not (SAUDI_DATA.is_file() and THAI_DATA.is_file()):
        print("Skipped: ../shared/data is absent, and the real data is not part of the project.")
        return
    with tempfile.TemporaryDirectory() as folder:
        saudi, thai = Path(folder, "saudi"), Path(folder, "thai")
        cold, warm = (apply(SAUDI_SPEC, SAUDI_DATA, saudi, options) for _ in range(2))
        print(f"Saudi spec: {cold:.1f} s cold, {warm:.1f} s warm")
        show_scores(saudi, "r2", "r2_sd", "mae", "scaled_mae", "scaled_mse", "accuracy")
        shap = pd.read_csv(saudi / "metrics.csv").query("scenario == 'G'")
        print(f"\nMean size of the SHAP values\n{shap[['metric', 'value']].round().to_string(index=False)}")
        show_projection(saudi)
        show_linear_rise()
        show_importances()
        show_other_seeds()
        print(f"\nThai spec: {apply(THAI_SPEC, THAI_DATA, thai, options):.1f} s cold")
        show_scores(thai, "r2", "r2_sd", "mae")


if __name__ == "__main__":
    main()

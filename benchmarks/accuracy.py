"""`auto` beside statsforecast's AutoETS: the 2011 competition. Then what the Hijri calendar is worth."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from harness import PEERS, ROOT, SHARED, TOURCAST, peer_python, run, seconds

import tourcast
from tourcast.core.timeline import FREQUENCIES

sys.path.append(str(ROOT / "examples"))
from competition_data import competition

FORECAST_ALONE = """
import sys, tourcast
tourcast.apply(sys.argv[1], data=sys.argv[2]).forecast.to_csv(sys.argv[3], index=False)
"""
SERIES = {"period": "period", "keys": ["series"], "value": "value"}


def scored(made: pd.DataFrame, test: pd.DataFrame, scaled_on: pd.DataFrame, per_year: int) -> pd.DataFrame:
    """A row for each test point. `made` and `test` are matched by series and step."""
    made, test = (table.assign(step=table.groupby("series").cumcount()) for table in (made, test))
    rows = test.merge(made, on=["series", "step"], validate="1:1")
    scale = scaled_on.groupby("series").value.apply(lambda values: values.diff(per_year).abs().mean())
    error = (rows.value - rows.forecast).abs()
    covered = {f"cover {level}": rows.value.between(rows[f"lo_{level}"], rows[f"hi_{level}"]) for level in (80, 95)}
    return pd.DataFrame({"MASE": error / rows.series.map(scale), "MAPE": 100 * error / rows.value, **covered})


def show(name: str, rows: pd.DataFrame, more: str = "") -> None:
    print(f"  {name:34}" + "  ".join(f"{key} {value:.3f}" for key, value in rows.mean().items()), more, flush=True)


def auto_ets(
    peer: str, training: pd.DataFrame, per_year: int, horizon: int, folder: Path
) -> tuple[pd.DataFrame, float]:
    training.to_csv(folder / "peer.csv", index=False)
    took = seconds(
        partial(run, peer, PEERS / "auto_ets.py", folder / "peer.csv", folder / "ets.csv", per_year, horizon)
    )
    return pd.read_csv(folder / "ets.csv"), took


def on_the_competition(peer: str, folder: Path) -> None:
    everything: dict[str, list[tuple[pd.DataFrame, float]]] = {"auto": [], "AutoETS": []}
    alone = []
    for frequency in ("yearly", "quarterly", "monthly"):
        per_year = FREQUENCIES[frequency].per_year
        training, test = competition(frequency)
        training.to_csv(folder / "data.csv", index=False)
        spec = ROOT / "specs" / f"tourism_competition_{frequency}.yaml"
        took = seconds(
            partial(
                run, TOURCAST, "apply", spec, "--data", folder / "data.csv", "--out", folder / frequency, "--no-cache"
            ),
            3,
        )
        ours = pd.read_csv(folder / frequency / "forecast.csv"), took
        print(f"Competition, {frequency}")
        alone.append(
            seconds(
                partial(run, sys.executable, "-c", FORECAST_ALONE, spec, folder / "data.csv", folder / "ours.csv"), 3
            )
        )
        for name, (made, time) in (
            ("auto", ours),
            ("AutoETS", auto_ets(peer, training, per_year, test.period.nunique(), folder)),
        ):
            everything[name].append((scored(made, test, training, per_year), time))
            show(name, everything[name][-1][0], f"{time:.2f} s")
    totals = {name: sum(time for _, time in runs) for name, runs in everything.items()}
    print(f"All three: {totals['AutoETS'] / totals['auto']:.1f} times faster, whole processes")
    print(f"From CSV to CSV, as the peer is run: {totals['AutoETS'] / sum(alone):.1f} times faster, {sum(alone):.2f} s")
    for name, runs in everything.items():
        show(name, pd.concat(rows for rows, _ in runs)[["MAPE"]], f"{totals[name]:.2f} s")


def inside_the_training_parts() -> None:
    print("Competition, four origins inside the training parts")
    for frequency in ("yearly", "quarterly", "monthly"):
        per_year = FREQUENCIES[frequency].per_year
        training, test = competition(frequency)
        backtest = {"kind": "backtest", "horizon": test.period.nunique(), "folds": 4, "step": per_year + 1}
        metrics = tourcast.apply({"series": SERIES, "scenarios": {"inside": backtest}}, data=training).metrics
        show(frequency, metrics.pivot(index="model", columns="metric", values="value")[["coverage_80", "coverage_95"]])


def with_the_calendar(purposes: pd.DataFrame) -> None:
    spec = tourcast.load(ROOT / "specs" / "saudi_purposes.yaml")
    rows = tourcast.apply(spec, data=purposes).predictions.query("model == 'auto' and not in_shock")
    rows = rows[rows.series.str.contains("Religious")].assign(error=lambda rows: (rows.actual - rows.forecast).abs())
    print("Saudi religious trips, backtest MAE in thousands")
    print(rows.pivot_table("error", "scenario", "series", margins=True).round(1).to_string())


if __name__ == "__main__":
    python = peer_python(__doc__, "statsforecast")
    with tempfile.TemporaryDirectory() as scratch:
        on_the_competition(python, Path(scratch))
        inside_the_training_parts()
        if not (tidy := SHARED / "data" / "tidy").is_dir():
            sys.exit("The rest is skipped: ../shared/data is absent.")
        with_the_calendar(pd.read_csv(tidy / "saudi_purposes.csv"))

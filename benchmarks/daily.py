"""`auto` on daily data beside Prophet and Chronos-2: errors and ranges 28 days ahead, and speed.

Errors need ../shared/data. An error is the sum of absolute errors over the sum of actuals, over all origins, as a
geometric mean over series.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from daily_cuts import Cut, cuts, places
from daily_peers import as_text, by_chronos, by_prophet
from harness import PEERS, ROOT, SHARED, run, seconds

import tourcast

sys.path.append(str(ROOT / "examples"))
from make_daily_stand_in import synthetic_days

BOUNDS = ["lo_80", "forecast", "hi_80"]
NO_BACKTEST = {"quick": {"kind": "backtest", "models": ["naive"], "folds": 1, "horizon": 1}}
"""A scenario that costs next to nothing takes the place of the default one."""


def forecast_of(cut: Cut, horizon: int, frequency: str = "daily") -> tourcast.Results:
    table = cut.past.rename_axis(index="period", columns="series").reset_index().melt("period")
    spec = {"series": {"keys": ["series"], "frequency": frequency}, "features": {"holidays": [cut.place.country]}}
    spec |= {"forecast": {"horizon": horizon}, "scenarios": NO_BACKTEST}
    return tourcast.apply(spec, data=table, jobs=1)


def by_auto(cut: Cut) -> tuple[np.ndarray, list[bool]]:
    """The days' bounds and forecasts; and for the first month that is all forecast, whether each range held."""
    results, after = forecast_of(cut, 62), places()[cut.name].table.loc[cut.outcome.index[0] :]
    days = results.forecast.pivot(index="series", columns="period").loc[cut.past.columns]
    months = results.forecast_monthly.query("basis == 'forecast'")
    month = months[months["period"] == months["period"].min()].set_index("series")
    period = pd.Period(month["period"].iloc[0])
    sums = after[after.index.to_period("M") == period].sum(min_count=period.days_in_month).dropna()
    held = [month.loc[name, "lo_80"] <= total <= month.loc[name, "hi_80"] for name, total in sums.items()]
    return np.array([days[name].to_numpy(float)[:, : len(cut.outcome)] for name in BOUNDS]), held


def by_last_year(cut: Cut) -> np.ndarray:
    return cut.past.to_numpy().T[:, -364:][:, : len(cut.outcome)] * np.array([np.nan, 1, np.nan])[:, None, None]


def by_series(all_cuts: list[Cut], made: list[np.ndarray]) -> pd.DataFrame:
    rows = []
    for cut, (lower, point, upper) in zip(all_cuts, made, strict=True):
        actual = cut.outcome.to_numpy().T
        held = np.where(np.isnan(lower), np.nan, (lower <= actual) & (actual <= upper)).mean(axis=1)
        columns = {"missed": np.abs(point - actual).sum(axis=1), "actual": actual.sum(axis=1), "held": held}
        rows.append(pd.DataFrame(columns).assign(place=cut.name, series=cut.past.columns))
    means = pd.concat(rows).groupby(["place", "series"], sort=False).mean()
    return pd.DataFrame({"log error": np.log(means["missed"] / means["actual"]), "80% holds": means["held"]})


def accuracy(peer_python: str | None) -> None:
    all_cuts = list(cuts())
    own, months = zip(*map(by_auto, all_cuts), strict=True)
    made = {"auto": list(own), "last year": list(map(by_last_year, all_cuts)), "Prophet": by_prophet(all_cuts)}
    made |= {"Chronos-2": by_chronos(peer_python, all_cuts)} if peer_python else {}
    table = pd.concat({name: by_series(all_cuts, each) for name, each in made.items()}, axis=1).swaplevel(axis=1)
    table = pd.concat([table.groupby("place", sort=False).mean(), table.mean().to_frame("all series").T])
    errors = np.exp(table["log error"])
    ratios = errors.rdiv(errors["auto"], axis=0).drop(columns="auto")
    shown = pd.concat({"error": errors, "auto over": ratios, "80% holds": table["80% holds"].dropna(axis=1)}, axis=1)
    print(shown.to_string(float_format="{:.3f}".format))
    print(f"The 80% range of a month's sum holds {np.mean(np.concatenate(months)):.3f}.")


def timed(*command: object) -> tuple[float, float, int]:
    """Wall seconds, processor seconds and peak bytes."""
    before, peaks = os.times(), []
    wall = seconds(lambda: peaks.append(run(*command)))
    after = os.times()
    return wall, after.children_user + after.children_system - before.children_user - before.children_system, peaks[0]


def speed(folder: Path, with_prophet: bool) -> None:
    def report(name: str, *command: object) -> float:
        wall, processor, peak = timed(*command)
        print(f"{name}: {wall:.1f} s, {processor:.1f} s of processor time, {peak / 1e9:.2f} GB", flush=True)
        return processor

    apply = (sys.executable, "-m", "tourcast", "apply")
    if (spec := SHARED / "specs" / "hong_kong_daily.yaml").exists():
        report("Hong Kong's spec", *apply, spec, "--out", folder / "hong_kong")
    for count in (1000, 100):
        table = synthetic_days(count, "2021-01-01", "2025-12-31", np.random.default_rng(count))
        table.rename_axis(columns="series").melt(ignore_index=False).reset_index().to_csv(
            folder / f"{count}.csv", index=False
        )
        spec = {"data": {"path": f"{count}.csv", "synthetic": True}, "series": {"period": "date", "keys": ["series"]}}
        spec |= {"features": {"holidays": ["GB"]}, "forecast": {"horizon": 28}}
        (folder / f"{count}.yaml").write_text(yaml.safe_dump(spec))
        own = report(f"{count} series of five years", *apply, folder / f"{count}.yaml", "--out", folder / str(count))
    tourcast.plan(folder / "100.yaml")  # so that start-up is left out
    started = time.process_time()
    tourcast.apply(folder / "100.yaml", jobs=1)
    inside = time.process_time() - started
    print(f"The 100 from Python, with no files written: {inside:.1f} s of processor time")
    if with_prophet:
        (folder / "cuts.json").write_text(as_text([(table, "GB", 28)]))
        peer = report(
            "Prophet, 100 series", sys.executable, PEERS / "prophet_days.py", folder / "cuts.json", folder / "out"
        )
        print(f"Prophet takes {peer / inside:.1f} times the run from Python, and {peer / own:.1f} times the command.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "speed"])
    parser.add_argument("--peer-python", help="the Python of an environment with chronos-forecasting")
    parser.add_argument("--without-prophet", action="store_true", help="for speed: time only tourcast")
    options = parser.parse_args()
    if options.what == "speed":
        with tempfile.TemporaryDirectory() as temporary:
            speed(Path(temporary), not options.without_prophet)
    elif not (SHARED / "data").is_dir():
        sys.exit("Skipped: ../shared/data is absent.")
    else:
        accuracy(options.peer_python)

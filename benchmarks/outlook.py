"""What drivers and ratios do for accuracy, on real data that does not ship with the project.

python benchmarks/outlook.py
"""

from itertools import pairwise

import numpy as np
import pandas as pd
from harness import SHARED

import tourcast

TIDY = SHARED / "data" / "tidy"
PRIORS = {"gdp": 1.3, "price": -0.6}
BACKTESTS = {
    "default": {},
    "a year ahead, every quarter": {"b": {"kind": "backtest", "horizon": 12, "folds": 25, "step": 3}},
    "two years ahead, every half year": {"b": {"kind": "backtest", "horizon": 24, "folds": 11, "step": 6}},
}


def with_drivers(years: int, origins: int) -> pd.DataFrame:
    """Australia's arrivals before 2020: errors against those of `auto` without drivers."""
    file = {"data": {"path": str(TIDY / "australia_economy.csv")}, "period": "year"}
    drivers = {name: file | {"elasticity": {"about": prior}} for name, prior in PRIORS.items()}
    backtest = {"kind": "backtest", "horizon": 12 * years, "folds": origins, "step": 12}
    scenarios = {"actual": {"drivers": "actual"}, "forecast": {}, "without": {"without": list(PRIORS)}}
    results = tourcast.apply(
        {
            "series": {"keys": ["series"], "to": "2019-12", "drivers": drivers},
            "scenarios": {name: backtest | own for name, own in scenarios.items()},
        },
        data=TIDY / "australia_arrivals.csv",
    )
    rows = results.predictions.assign(year=lambda rows: (rows["step"] + 11) // 12)
    sums = (
        rows.groupby(["scenario", "year", "fold", "series"])[["actual", "forecast"]]
        .sum()
        .query("actual * forecast > 0")
    )
    errors = np.log(sums["forecast"] / sums["actual"]).abs()
    table = results.metrics.pivot(index="scenario", columns="metric", values="value")[["mase", "mae"]]
    table["every year"] = errors.groupby("scenario").mean()
    table["last year"] = errors.xs(years, level="year").groupby("scenario").mean()
    return table / table.loc["without"] - 1


def as_ratios(file: str, keys: list[str], chain: list[str]) -> dict[str, float]:
    """The MAE of the last column of `chain` through its ratios, against that of forecasting it alone."""
    measures = {name: {"per": per} for per, name in pairwise(chain)}
    found = {}
    for name, scenarios in BACKTESTS.items():
        joint, alone = (
            tourcast.apply(spec | {"scenarios": scenarios}, data=TIDY / file).metrics.query(
                "model == 'auto' and metric == 'mae'"
            )
            for spec in (
                {"series": {"keys": keys, "value": chain[0]}, "measures": measures},
                {"series": {"keys": keys, "value": chain[-1]}},
            )
        )
        found[name] = joint.set_index("measure")["value"][chain[-1]] / alone["value"].item() - 1
    return found


if __name__ == "__main__":
    for years, origins in (5, 11), (10, 8):
        print(f"Australia, {years} years\n{with_drivers(years, origins).map('{:+.1%}'.format)}\n")
    spending = {
        "Türkiye": as_ratios("turkiye_income.csv", [], ["visitors", "income_usd"]),
        "Saudi Arabia": as_ratios("saudi_measures.csv", ["type"], ["tourists", "nights", "spending_sar"]),
    }
    print(pd.DataFrame(spending).map("{:+.1%}".format))

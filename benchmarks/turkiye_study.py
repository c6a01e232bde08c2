"""The figures of docs/turkiye-study.md: the study's claims over seeds, blend rates and solvers.

python benchmarks/turkiye_study.py
"""

import pandas as pd
from harness import ROOT

import tourcast

SOLVER = "models.paper.solver"
LEVEL = 0.01
"""A reason has levelled off if it moves by less than this in the last year."""


def claims(last_year: pd.DataFrame) -> pd.Series:
    """Of one variant, from its rows by reason."""
    change, moves = last_year["change"], last_year["move"].abs()
    return pd.Series(
        {
            "reasons that rise": (change > 0).sum(),
            "every reason rises": (change > 0).all(),
            "health rises": change["health"] > 0,
            "transit's rank": change.rank(ascending=False)["transit"],
            "religion's rank": change.rank(ascending=False)["religion"],
            "reasons that level off": (moves < LEVEL).sum(),
            "transit keeps rising": last_year["move"]["transit"] >= LEVEL,
        }
    )


def main() -> None:
    results = tourcast.apply(ROOT / "specs" / "turkiye_sweep.yaml")
    base = results.history.query("period == '2021'").set_index("reason")["value"]
    paths = results.sweep_forecast.query("model == 'paper' and reason != 'Total'")
    years = paths.pivot(index=[SOLVER, "seed", "reason"], columns="period", values="forecast")
    ends = pd.DataFrame({"2031": years["2031"], "move": years["2031"] / years["2030"] - 1})
    ends["change"] = ends["2031"].div(base, level="reason") - 1
    own = results.forecast.query("model == 'paper' and period == '2031'").set_index("reason")["forecast"]
    table = pd.DataFrame({"2021": base, "2031": own, "change": 100 * (own / base - 1)})
    print(table.join(ends.groupby("reason")["2031"].agg(["min", "max"])).sort_values("change").round().to_string())
    print(ends.xs("other", level="reason").groupby(SOLVER)["2031"].agg(["min", "max"]).round().to_string())
    found = ends.groupby([SOLVER, "seed"]).apply(lambda rows: claims(rows.droplevel([0, 1]))).astype(int)
    print(found.groupby(SOLVER).agg(["min", "max"]).T.to_string(), found.sum().to_string(), sep="\n")
    totals = results.sweep_forecast.query("model == 'paper' and reason == 'Total' and period == '2031'")["forecast"]
    print(f"The total in 2031: {totals.min():,.0f} to {totals.max():,.0f}")
    last = results.convergence.groupby("reason").last()
    print("Distance from the optimum", (last["squared_error"] / last["least_squared_error"] - 1).round(3), sep="\n")
    print(results.metrics.query("metric == 'mase'").to_string(index=False))
    print(results.sweep.query("metric == 'mase'").groupby("model")["value"].agg(["min", "max"]).to_string())
    totals = results.forecast.query("reason == 'Total' and period <= '2025'")
    print((totals.pivot(index="model", columns="period", values="forecast") / 1e6).round(1).to_string())


if __name__ == "__main__":
    main()

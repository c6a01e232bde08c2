"""A forecaster of one's own, backtested beside tourcast's. It gets ranges, totals and a report like any other.

python examples/own_model.py [FOLDER]
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import tourcast


@dataclass(frozen=True)
class RecentMean:
    """Each quarter or month is the mean of the same one in the last few years."""

    years: int = 3

    def forecast(self, past: tourcast.Panel, future: tourcast.Future, *, seed: int) -> tourcast.Forecast:
        # `past.values` is series × period, with NaN for missing. It never holds a period that is being tested.
        recent = pd.DataFrame(past.values.T, index=past.ordinals).tail(self.years * past.per_year)
        by_season = recent.groupby(recent.index % past.per_year).mean()
        seasons = np.arange(past.stop, past.stop + future.horizon) % past.per_year
        # A series left as NaN falls back to seasonal naive, with a notice.
        return tourcast.Forecast(by_season.reindex(seasons).to_numpy().T)


SPEC = {
    "title": "Foreign visitors to Türkiye by quarter",
    "data": {
        "path": Path(__file__).parents[1] / "specs" / "data" / "turkiye_reasons_quarterly.csv",
        "source": "TurkStat, Departing Visitors Survey",
    },
    "series": {"period": ["year", "quarter"], "keys": ["reason"], "value": "visitors", "totals": True, "to": 2019},
    "forecast": {"horizon": 8, "models": ["recent_mean", "auto"]},
    "scenarios": {"test": {"kind": "backtest", "models": ["recent_mean", "auto", "seasonal_naive"], "step": 4}},
}

if __name__ == "__main__":
    results = tourcast.apply(SPEC, models={"recent_mean": RecentMean()}, out=sys.argv[1] if sys.argv[1:] else None)

    scores = results.metrics.pivot(index="model", columns="metric", values="value")
    print(scores[["mase", "coverage_80"]].sort_values("mase").round(2))

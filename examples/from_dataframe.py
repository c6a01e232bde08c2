"""Forecast a DataFrame from Python, and read the results as DataFrames.

    python examples/from_dataframe.py [FOLDER]

With a folder, the report and the tables are written there too.
"""

import sys
from pathlib import Path

import pandas as pd

import tourcast

SPEC = {
    "title": "Foreign visitors to Türkiye by reason",
    "data": {"source": "TurkStat, Departing Visitors Survey"},
    "series": {"period": "year", "keys": ["reason"], "value": "visitors", "unit": "visitors", "totals": True},
    "shocks": {"covid": {"from": 2020, "to": 2021}},
    "forecast": {"until": 2026},
    "targets": {"fifty_million": {"period": 2026, "at_least": 50_000_000}},
}

if __name__ == "__main__":
    visitors = pd.read_csv(Path(__file__).parents[1] / "specs" / "data" / "turkiye_reasons.csv")
    results = tourcast.apply(SPEC, data=visitors, out=sys.argv[1] if sys.argv[1:] else None)

    total = results.forecast[results.forecast["reason"] == "Total"]
    print(total[["period", "forecast", "lo_80", "hi_80"]].to_string(index=False, float_format="{:,.0f}".format))
    print(f"Chance of fifty million in 2026: {results.targets['chance'].iloc[0]:.0%}")

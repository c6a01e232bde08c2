"""Synthetic days, and short ways to run a spec on them."""

import numpy as np
import pandas as pd
from support import CHEAP

import tourcast


def days(first="2023-01-01", last="2025-06-17", count=2, noise=0.04, seed=0):
    """Day by series, with a season and busy weekends; and the same without its noise, for 800 days longer."""
    dates = pd.date_range(first, pd.Timestamp(last) + pd.Timedelta(days=800), name="period")
    logs = 0.3 * np.sin(2 * np.pi * dates.day_of_year / 365.25) + 0.35 * (dates.day_of_week >= 5)
    truth = pd.DataFrame({f"s{row}": 1000 * (row + 1) * np.exp(logs) for row in range(count)}, dates)
    seen = truth.loc[:last]
    return seen * np.random.default_rng(seed).lognormal(0, noise, seen.shape), truth


def rows(table):
    return table.rename_axis(columns="series").reset_index().melt("period").dropna()


def run(table, series=None, **sections):
    spec = {"series": {"keys": ["series"], **(series or {})}, "forecast": {"horizon": 28}, "scenarios": CHEAP}
    return tourcast.apply(spec | sections, data=table if "series" in table else rows(table), jobs=1)


def ahead(results, column="forecast"):
    table = results.forecast.pivot(index="period", columns="series", values=column)
    return table.set_axis(pd.to_datetime(table.index))

"""Write the generated data that specs run on out of the box, where their real data is not ours to ship.

The files have the real ones' columns, and nothing else of them: every name and figure is made up here.

    python examples/make_stand_ins.py [FOLDER]
"""

import sys
from pathlib import Path
from string import ascii_uppercase

import numpy as np
import pandas as pd

from tourcast.core.calendars import days_per_period
from tourcast.core.timeline import MONTHLY, Period, Timeline

SEED = 2030


def provinces(count: int, first: str, months: int, random: np.random.Generator) -> pd.DataFrame:
    """Visitors with a size, a trend and a season of their own, and spending that follows them."""
    years = np.arange(months) / 12
    size = 600_000 / (1 + random.permutation(count)[:, None])  # a few large and many small, by Zipf's law
    growth = random.normal(0.06, 0.03, (count, 1)) * years
    season = random.uniform(0.1, 0.4, (count, 1)) * np.cos(2 * np.pi * (years - random.random((count, 1))))
    tourists = size * np.exp(growth + season + random.normal(0, 0.08, (count, months)))
    price = 500 * np.exp(random.normal(0, 0.2, (count, 1)) + 0.02 * years + random.normal(0, 0.06, (count, months)))
    return pd.DataFrame(
        {
            "province": np.repeat([f"Province {letter}" for letter in ascii_uppercase[:count]], months),
            "period": np.tile(pd.period_range(first, periods=months, freq="M").astype(str), count),
            "tourists": tourists.round().astype(int).ravel(),
            "spending": (tourists * price).round(-3).astype(int).ravel(),
        }
    )


def labelled(made: pd.DataFrame, noun: str) -> pd.DataFrame:
    names = made["province"].str.replace("Province", noun)
    return pd.DataFrame({"series": names, "period": made["period"], "value": made["tourists"]})


def pilgrimage_and_pandemic(periods: pd.Series) -> np.ndarray:
    """A rise in Ramadan, and a collapse from March 2020 that halves every five months after that year."""
    months = np.array([Period.parse(period).ordinal for period in periods])
    ramadan = days_per_period("ramadan", Timeline(MONTHLY, months.min(), months.max() + 1))[months - months.min()]
    collapse = np.where(months < 2020 * 12 + 2, 0, 0.9 * 0.5 ** (np.maximum(months - 2021 * 12, 0) / 5))
    return 1.01**ramadan * (1 - collapse)


def outlook(random: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Visitors who follow income with an elasticity of 1.5, their nights and spending, and the economy's files."""
    markets, years = [f"Market {letter}" for letter in "ABCDE"], np.arange(2009, 2031)
    growth = random.uniform(1, 4, (5, 1)) + random.normal(0, 1.5, (5, len(years))) * (years < 2026)
    prices = 100 * np.cumprod(1.025 + random.normal(0, 0.008, len(years)) * (years < 2026))
    periods = pd.period_range("2010-01", "2025-09", freq="M").astype(str)
    time = 2010 + (np.arange(len(periods)) + 0.5) / 12
    income = np.array([np.interp(time, years + 0.5, np.cumsum(np.log1p(row / 100))) for row in growth])

    def noise(size: float) -> np.ndarray:
        return np.exp(random.normal(0, size, income.shape))

    season = 0.25 * np.cos(2 * np.pi * (time - random.random((5, 1))))
    visitors = 90_000 / np.arange(1, 6)[:, None] * np.exp(1.5 * income + season) * noise(0.05)
    visitors *= pilgrimage_and_pandemic(pd.Series(periods))
    nights = visitors * random.uniform(4, 14, (5, 1)) * noise(0.04)
    spending = nights * random.uniform(0.8, 1.6, (5, 1)) * np.interp(time, years + 0.5, prices) * noise(0.04)
    columns = {"visitors": visitors, "nights": nights, "spending": spending}
    data = {"market": np.repeat(markets, len(periods)), "period": np.tile(periods, 5)}
    economy = {"market": np.repeat(markets, len(years)), "year": np.tile(years, 5), "gdp": growth.round(1).ravel()}
    return (
        pd.DataFrame(data | {name: values.round().astype(int).ravel() for name, values in columns.items()}),
        pd.DataFrame(economy),
        pd.DataFrame({"year": years, "cpi": prices.round(1)}),
    )


def write_stand_ins(folder: Path) -> None:
    random = np.random.default_rng(SEED)
    saudi = provinces(13, "2021-01", 36, random).rename(columns={"spending": "spending_sar"})
    saudi.to_csv(folder / "saudi_provinces_synthetic.csv", index=False, lineterminator="\n")

    made = provinces(6, "2019-01", 50, random)
    thai = pd.DataFrame(
        {
            "date": made["period"] + "-01",
            "province_eng": made["province"],
            "no_tourist_all": made["tourists"],
            "net_profit_all": (made["spending"] / 1e6).round(2),
        }
    ).melt(["date", "province_eng"])
    thai.to_csv(folder / "thailand_provinces_synthetic.csv", index=False, lineterminator="\n", float_format="%.10g")

    arrivals = labelled(provinces(4, "2010-01", 120, random), "Market")
    arrivals.to_csv(folder / "arrivals_synthetic.csv", index=False, lineterminator="\n")

    purposes = labelled(provinces(3, "2015-01", 120, random), "Purpose")
    purposes["value"] = (purposes["value"] * pilgrimage_and_pandemic(purposes["period"]) / 250).round().astype(int)
    purposes.to_csv(folder / "saudi_purposes_synthetic.csv", index=False, lineterminator="\n")

    data, economy, prices = outlook(random)
    downside = economy.assign(gdp=(economy["gdp"] - 3 * economy["year"].isin([2026, 2027])).round(1))
    for name, table in {"outlook": data, "gdp": economy, "gdp_downside": downside, "cpi": prices}.items():
        table.to_csv(folder / f"{name}_synthetic.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    write_stand_ins(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "specs" / "data")

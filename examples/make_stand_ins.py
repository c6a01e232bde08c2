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


if __name__ == "__main__":
    write_stand_ins(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "specs" / "data")

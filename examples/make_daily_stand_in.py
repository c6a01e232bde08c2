"""Write the generated days that specs/attractions_daily.yaml runs on. Every name and figure is made up here.

python examples/make_daily_stand_in.py [FOLDER]
"""

import sys
from pathlib import Path

import holidays
import numpy as np
import pandas as pd

SEED = 2031


def synthetic_days(count: int, first: str, last: str, random: np.random.Generator) -> pd.DataFrame:
    """Day by series: visitors with a trend, a summer, busy weekends and British holidays, and spells of weather."""
    dates = pd.date_range(first, last, name="date")
    years = (dates - dates[0]).days.to_numpy()[:, None] / 365.25
    is_holiday = dates.isin(pd.to_datetime(list(holidays.country_holidays("GB", years=set(dates.year)))))[:, None]
    weekday = np.array([-0.5, -0.6, -0.5, -0.3, 0.2, 1, 0.7])[dates.day_of_week, None]
    summer = np.cos(2 * np.pi * (dates.day_of_year.to_numpy()[:, None] - 205) / 365.25)

    def sizes(low: float, high: float) -> np.ndarray:
        return random.uniform(low, high, count)

    shocks = random.standard_normal((len(dates), count)) + 0.7 * random.standard_normal((len(dates), 1))
    weather = pd.DataFrame(shocks).ewm(alpha=0.6).mean().to_numpy()
    logs = sizes(6, 8.5) + sizes(0, 0.07) * years + sizes(0.15, 0.6) * summer + sizes(0.05, 0.14) * weather
    logs += sizes(0.1, 0.35) * np.where(is_holiday, 1.6, weekday) + random.normal(0, 0.003, logs.shape).cumsum(axis=0)
    return pd.DataFrame(np.exp(logs).round().astype(int), dates, [f"Synthetic {row}" for row in range(count)])


def attractions(random: np.random.Generator) -> pd.DataFrame:
    """The museum is shut on Mondays and the garden in winter. All are shut on Christmas Day, and a flood in May 2024
    keeps most visitors away."""
    table = synthetic_days(3, "2022-01-01", "2025-09-23", random).set_axis(["Castle", "Museum", "Garden"], axis=1)
    dates = table.index
    table.loc[dates.day_of_week == 0, "Museum"] = 0
    table.loc[dates.month.isin([12, 1, 2]), "Garden"] = 0
    table.loc[(dates.month == 12) & (dates.day == 25)] = 0
    table.loc["2024-05-10":"2024-05-30"] //= 4
    rows = table.rename_axis(columns="site").melt(value_name="visitors", ignore_index=False).reset_index()
    spent = rows["site"].map({"Castle": 21, "Museum": 14, "Garden": 11}) * random.lognormal(0, 0.05, len(rows))
    return rows.assign(spending=(rows["visitors"] * spent).round().astype(int))


def write_stand_ins(folder: Path) -> None:
    attractions(np.random.default_rng(SEED)).to_csv(
        folder / "attractions_daily_synthetic.csv", index=False, lineterminator="\n"
    )


if __name__ == "__main__":
    write_stand_ins(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "specs" / "data")

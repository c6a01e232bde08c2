"""The real panels in ../shared/data, as tables of series by period, with no totals among them."""

from functools import cache

import pandas as pd
import yaml
from harness import ROOT, SHARED

import tourcast

_LARGEST = 60
_REGIONS = (
    r"World|income|dividend|IBRD|IDA|OECD|small states|Euro|Asia|Sub-Saharan|North A|Latin America|countries|Fragile"
)


def _wide(table: pd.DataFrame, series: str = "series", value: str = "value") -> pd.DataFrame:
    wide = table.pivot_table(value, series, "period", aggfunc="sum")
    months = pd.period_range(wide.columns[0], wide.columns[-1], freq="M").astype(str)
    return wide.reindex(columns=months).astype(float)


def _tidy(name: str) -> pd.DataFrame:
    return pd.read_csv(SHARED / "data" / "tidy" / f"{name}.csv")


def _raw(name: str) -> pd.DataFrame:
    spec = yaml.safe_load((ROOT / "tests" / "reading" / "specs" / f"{name}.yaml").read_text(encoding="utf-8"))
    panel = tourcast.plan(spec, data=SHARED / "data" / "raw" / spec["data"]["path"]).panel
    return pd.DataFrame(panel.values, panel.labels, panel.periods)


def _without(table: pd.DataFrame, pattern: str) -> pd.DataFrame:
    return table[~table.index.str.contains(pattern)]


def _hong_kong() -> pd.DataFrame:
    days = pd.read_csv(SHARED / "data" / "raw" / "hong_kong_daily.csv")
    days = days[days["Arrival / Departure"] == "Arrival"].assign(period=days.Date.str[6:] + "-" + days.Date.str[3:5])
    days = days[days.period < "2026"].melt(["Control Point", "period"], ["Mainland Visitors", "Other Visitors"])
    table = _wide(days.assign(series=days["Control Point"] + " / " + days.variable))
    return table[table.loc[:, "2023-03":].min(axis=1) > 1000]


@cache
def monthly_panels() -> dict[str, pd.DataFrame]:
    """Of a large panel, the largest series."""
    border = _tidy("turkiye_border_arrivals")
    border = border.assign(series="all", period=border.year.astype(str) + border.month.map("-{:02d}".format))
    panels = {
        "Australia": _without(_wide(_tidy("australia_arrivals")), "^Total"),
        "Philippines": _wide(_tidy("philippines_arrivals")),
        "Indonesia": _wide(_tidy("indonesia_gates")),
        "Saudi purposes": _wide(_tidy("saudi_purposes")),
        "Saudi provinces": _wide(_tidy("saudi_provinces_2016_2023"), "province", "tourists"),
        "Türkiye": _wide(border, value="arrivals"),
        "US parks": _wide(_tidy("us_parks")),
        "Canada": _wide(_tidy("canada_arrivals")),
        "Spain, rural": _raw("ine"),
        "Balearics": _without(_raw("ibestat"), "Illes|Total"),
        "New Zealand": _without(_raw("statsnz").filter(like="/ TOTAL", axis=0), "^TOTAL"),
        "Hong Kong": _hong_kong(),
    }
    return {name: largest(table, _LARGEST) for name, table in panels.items()}


@cache
def long_panels() -> dict[str, pd.DataFrame]:
    long = {name: monthly_panels()[name] for name in ("Australia", "Canada", "US parks")}
    return {"World Bank": _without(_raw("worldbank"), _REGIONS), **long}


def largest(table: pd.DataFrame, count: int) -> pd.DataFrame:
    return table.loc[table.mean(axis=1).nlargest(count).index].sort_index()


def by_year(table: pd.DataFrame) -> pd.DataFrame:
    """Whole years only."""
    return table.T.groupby(table.columns.str[:4]).sum(min_count=12).T.dropna(axis=1, how="all")

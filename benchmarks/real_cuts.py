"""The protocols: where each real panel is cut, and what followed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from real_panels import by_year, largest, long_panels, monthly_panels

STARTS = ("2015-01", "2018-01", "2019-01", "2019-10", "2020-01", "2020-07", "2021-01", "2022-01")
ENDS = ("2023-06", "2023-12", "2024-06", "2024-12")
BEFORE = ("2016-12", "2017-06", "2017-12", "2018-06", "2018-12")
AFTER = ("2022-12", *ENDS)


@dataclass(frozen=True, eq=False)
class Cut:
    panel: str
    past: pd.DataFrame
    """Series by period."""
    outcome: pd.DataFrame

    @property
    def per_year(self) -> int:
        return 12 if "-" in self.past.columns[0] else 1

    @property
    def horizon(self) -> int:
        return self.outcome.shape[1]


def cut(name: str, table: pd.DataFrame, first: str, last: str, horizon: int, least: int) -> Iterator[Cut]:
    """The series that have `least` values, the last of the past among them, and the whole outcome."""
    past, outcome = table.loc[:, first:last], table.loc[:, table.columns > last].iloc[:, :horizon]
    if past.shape[1] >= least and outcome.shape[1] == horizon:
        usable = (past.count(axis=1) >= least) & past.iloc[:, -1].notna() & outcome.notna().all(axis=1)
        if usable.any():
            yield Cut(name, past[usable].loc[:, past[usable].notna().any().cummax()], outcome[usable])


def downloads() -> Iterator[Cut]:
    """The last few years of the 20 largest series, and of their sum alone."""
    for name, table in monthly_panels().items():
        for first in (start for start in STARTS if start >= table.columns[0]):
            for last in ENDS:
                for parts in cut(name, largest(table, 20), first, last, 12, 18):
                    yield parts
                    if len(parts.past) > 1:
                        sums = (side.sum(min_count=1).to_frame("sum").T for side in (parts.past, parts.outcome))
                        yield Cut(name, *sums)


def long_histories(origins: tuple[str, ...]) -> Iterator[Cut]:
    """All of the history, where it has three years before the pandemic."""
    for name, table in monthly_panels().items():
        table = table[table.loc[:, :"2019-12"].count(axis=1) >= 36]
        for last in origins:
            yield from cut(name, table, table.columns[0], last, 12, 36)


def decades(yearly: bool) -> Iterator[Cut]:
    """Ten years ahead, where the tenth is before the pandemic: from yearly sums, or from the data as published."""
    for name, table in long_panels().items():
        is_monthly = "-" in table.columns[0]
        years = by_year(table) if is_monthly else table
        for last in range(1989, 2010, 2):
            for each in cut(name, years.where(years > 0), years.columns[0], str(last), 10, 8):
                if yearly or not is_monthly:
                    yield each
                else:
                    yield from cut(name, table.loc[each.past.index], table.columns[0], f"{last}-12", 120, 96)


def mase_scale(cut: Cut) -> np.ndarray:
    """The mean change from a year before, in the years before the pandemic."""
    return cut.past.loc[:, :"2019-12"].T.diff(12).abs().mean().to_numpy()


PROTOCOLS = {
    "downloads": downloads,
    "before 2020": lambda: long_histories(BEFORE),
    "after 2022": lambda: long_histories(AFTER),
    "ten years": lambda: decades(yearly=False),
    "ten years, yearly": lambda: decades(yearly=True),
}

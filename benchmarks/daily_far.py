"""`auto` on real daily data, from the seventh to the eighteenth month ahead. Needs ../shared/data.

An error is the sum of the absolute errors of months over the sum of their actuals, as a geometric mean over series.
With `--settings`, each setting that shapes the long range is chosen again without the source that scores it.
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import pandas as pd
from daily import forecast_of
from daily_cuts import Cut, places
from harness import SHARED

_NEAR, _FAR, _DAYS, _LEAST_DAYS = slice(6), slice(6, 18), 550, 215
_ORIGINS = {"US": ("2020-06", 2), "HK": ("2023-04", 4), "Chicago": ("2003-03", 11), "bicycles": ("2012-06", 5)}
"""For each source, the first month that the data is cut after, and the months between cuts."""
_ERAS = {"US": {2020: "2020", 2022: "2021-22", 9999: "from 2023"}, "HK": {2023: "2023", 9999: "from 2024"}}
_SETTINGS = {
    "tourcast.effects.days.step_search._COST": (20, 45),
    "tourcast.effects.days.recovery._MONTHS_TO_HAND_OVER": ((6, 12), (24, 36)),
    "tourcast.models.days.trend._EVIDENCE": (0.25, 1),
}
_WORTH_A_CHANGE = 0.005


def far_cuts() -> Iterator[Cut]:
    """Each is named for its source and for the years of its origins."""
    for name, place in places().items():
        source, table = name.split()[0], place.table
        first, apart = _ORIGINS[source]
        for origin in pd.date_range(first, table.index[-_LEAST_DAYS], freq=f"{apart}ME"):
            era = next((era for last, era in _ERAS.get(source, {}).items() if origin.year <= last), "")
            yield Cut(f"{source} {era}".strip(), place, table[:origin].tail(7 * 365), table[origin:][1 : _DAYS + 1])


def months_of(cut: Cut, with_monthly: bool, months: slice) -> pd.DataFrame:
    """A row for each series and month that is scored."""
    by_month = cut.outcome.groupby(cut.outcome.index.to_period("M"))
    sums = by_month.sum().where(by_month.count().eq(by_month.size().index.days_in_month, axis=0))
    actual = sums[months].rename(index=str).unstack().dropna()
    made = forecast_of(cut, _DAYS).forecast_monthly.set_index(["series", "period"]).reindex(actual.index)
    rows = pd.DataFrame(
        {"actual": actual, "auto": made["forecast"], "held": actual.between(made["lo_80"], made["hi_80"])}
    )
    if with_monthly:
        rows["monthly auto"] = forecast_of(cut, 18, "monthly").forecast.set_index(["series", "period"])["forecast"]
    rows = rows.rename_axis(["series", "period"]).reset_index()
    return rows.assign(origins=cut.name, series=f"{id(cut.place)} " + rows["series"])


def scores(with_monthly: bool = False, months: slice = _FAR) -> pd.DataFrame:
    rows = pd.concat(months_of(cut, with_monthly, months) for cut in far_cuts()).set_index(["origins", "series"])

    def against_actuals(values: pd.Series) -> pd.Series:
        sums = [each.groupby(["origins", "series"], sort=False).sum() for each in (values, rows["actual"])]
        return np.exp(np.log(sums[0] / sums[1]).groupby("origins", sort=False).mean())

    models = ["auto", *["monthly auto"] * with_monthly]
    table = pd.DataFrame({name: against_actuals((rows[name] - rows["actual"]).abs()) for name in models})
    return table.assign(bias=against_actuals(rows["auto"]) - 1, held=rows["held"].groupby("origins").mean())


def log_errors(settings: dict[str, object]) -> pd.Series:
    """For each source."""
    with ExitStack() as stack:
        for name, value in settings.items():
            stack.enter_context(patch(name, value))
        return np.log(scores()["auto"]).groupby(lambda name: name.split()[0]).mean()


def without_each_source() -> None:
    shipped = log_errors({})
    changes = {
        name: pd.concat([log_errors({name: value}) - shipped for value in values], axis=1, ignore_index=True)
        for name, values in _SETTINGS.items()
    }
    for source in shipped.index:
        elsewhere = {name: change.drop(source).mean() for name, change in changes.items()}
        chosen = {
            name: _SETTINGS[name][each.idxmin()] for name, each in elsewhere.items() if each.min() < -_WORTH_A_CHANGE
        }
        change = log_errors(chosen)[source] - shipped[source] if chosen else 0
        print(f"{source}, with settings chosen without it: {change:+.1%}", chosen, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--settings", action="store_true")
    parser.add_argument("--near", action="store_true", help="score the first six months instead")
    options = parser.parse_args()
    if not (SHARED / "data").is_dir():
        sys.exit("Skipped: ../shared/data is absent.")
    if options.settings:
        without_each_source()
    else:
        print(scores(True, _NEAR if options.near else _FAR).to_string(float_format="{:.1%}".format))

"""Holidays that a table does not date, and feasts that the spec does not name."""

import holidays
import numpy as np
import pandas as pd
import pytest
from day_support import ahead, days, run
from hijridate import Gregorian

from tourcast.core.public_holidays import all_days, continued, named_days
from tourcast.core.timeline import date_of, day_of


@pytest.mark.parametrize(
    ("country", "last", "slack"), [("US", 2024, 0), ("DE", 2024, 0), ("TR", 2024, 1), ("LK", 2019, 1)]
)
def test_the_rules_of_earlier_years_give_the_dates_that_the_table_has_for_later_ones(country, last, slack):
    known = [
        [day for year in range(last - 18, last + 1) for day in named_days(country, year).get(name, ())]
        for name in named_days(country, last)
    ]
    years = range(last + 1, last + 7)
    made = np.array([day for year in years for each in known for day in continued(each, year)])
    true = np.array([day_of(date) for date in holidays.country_holidays(country, years=years, observed=False)])
    apart = np.abs(made[:, None] - true)
    assert (apart.min(axis=0) <= slack).mean() > 0.9 and (apart.min(axis=1) <= slack).mean() > 0.9


def test_a_table_that_goes_on_is_given_only_the_feasts_that_it_has_run_out_of():
    assert all_days("US", 2040) == sorted(map(day_of, holidays.US(years=2040)))
    (diwali,) = (date_of(days[0]) for name, days in named_days("FJ", 2040).items() if name == "Diwali")
    # The new moon is on 4 November.
    assert diwali.month == 11 and 3 <= diwali.day <= 5


def test_holidays_past_the_end_of_their_table_keep_their_effect():
    last = max(year for year in range(2020, 2060) if holidays.LK(years=year))
    table, truth = days(f"{last - 2}-01-01", f"{last}-12-31", count=1)
    table.loc[table.index.isin(pd.to_datetime(list(holidays.LK(years=range(last - 2, last + 1)))))] *= 2
    share = (ahead(run(table, features={"holidays": ["LK"]}, forecast={"horizon": 365})) / truth)["s0"].dropna()
    assert 14 <= (share[share.index.day_of_week < 5] > 1.4).sum() <= 22  # of some 25, of which 18 fall on weekdays
    assert share[[f"{last + 1}-02-04", f"{last + 1}-05-01"]].min() > 1.6


def test_a_feast_that_the_data_shows_has_its_full_effect_without_being_named():
    table, truth = days("2022-07-04", "2025-02-09")
    in_ramadan = pd.Series([Gregorian.fromdate(date).to_hijri().month == 9 for date in truth.index], truth.index)
    table.loc[in_ramadan] *= 0.4
    truth.loc[in_ramadan] *= 0.4
    results = run(table, forecast={"horizon": 63})
    made = ahead(results)
    assert made.resample("W").sum().to_numpy() == pytest.approx(truth.loc[made.index].resample("W").sum(), rel=0.2)
    assert results.parameters.set_index("parameter").loc["holiday.ramadan", "value"].max() < -0.4

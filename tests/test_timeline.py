"""Date arithmetic for days and weeks, against the standard library and pandas."""

import datetime

import numpy as np
import pandas as pd
import pytest

from tourcast.core.problems import Invalid
from tourcast.core.timeline import DAILY, MONTHLY, WEEKLY, YEARLY, Period, Timeline, day_of


def days(first, last, year_starts=1):
    return Timeline(DAILY, Period.parse(first).ordinal, Period.parse(last).ordinal + 1, year_starts)


def test_names_are_those_of_the_calendar():
    timeline, dates = days("2019-12-23", "2027-01-10"), pd.date_range("2019-12-23", "2027-01-10")
    assert timeline.names == list(dates.strftime("%Y-%m-%d"))
    assert timeline.touched(WEEKLY).names == list(dict.fromkeys(dates.strftime("%G-W%V")))
    for name in (*timeline.names[::37], *timeline.touched(WEEKLY).names):
        assert str(Period.parse(name)) == name


@pytest.mark.parametrize("text", ["2025-02-29", "2025-W53", "2025-W00", "2025-04-31"])
def test_a_period_that_does_not_exist_is_refused(text):
    with pytest.raises(Invalid):
        Period.parse(text)


def test_a_week_belongs_to_the_year_of_its_thursday():
    weeks = days("2019-12-30", "2027-01-03").touched(WEEKLY)
    assert weeks.years.names == weeks.whole_years.names == [str(year) for year in range(2020, 2027)]
    assert [span.stop - span.start for span in weeks.spans(weeks.years)] == [53, 52, 52, 52, 52, 52, 53]
    assert weeks.calendar_years == range(2019, 2028)


@pytest.mark.parametrize(("frequency", "rule"), [(WEEKLY, "W-SUN"), (MONTHLY, "M"), (YEARLY, "Y-JUN")])
def test_sums_leave_out_what_is_not_whole(frequency, rule):
    timeline, dates = days("2023-03-15", "2026-04-23", year_starts=7), pd.date_range("2023-03-15", "2026-04-23")
    values = np.random.default_rng(0).random(len(dates))
    expected = pd.Series(values).groupby(dates.to_period(rule)).sum().to_numpy()
    sums = timeline.grouped(values[None], frequency).sum(axis=-1)[0]
    assert np.isnan(sums[[0, -1]]).all()
    assert sums[1:-1] == pytest.approx(expected[1:-1])
    assert timeline.whole(frequency).names == timeline.touched(frequency).names[1:-1]


def test_a_forecast_completes_only_whole_months():
    timeline = days("2024-01-01", "2024-02-10")
    assert timeline.completed(MONTHLY, 18).names == []
    assert timeline.completed(MONTHLY, 19).names == ["2024-02"]
    assert timeline.completed(MONTHLY, 50).names == ["2024-02", "2024-03"]


def test_a_year_before_a_leap_day_is_the_last_of_february():
    timeline = days("2023-02-27", "2024-03-01")
    assert [timeline.names[at] for at in timeline.year_before[-4:-1]] == ["2023-02-28", "2023-02-28", "2023-03-01"]
    assert Period.parse("2024-03-01").years_before(1).ordinal == day_of(datetime.date(2023, 3, 3))  # both Fridays


def test_a_date_stands_for_its_period_on_coarser_data():
    date = Period.parse("2025-07-14")
    assert [str(date.on(each)) for each in (DAILY, WEEKLY, MONTHLY)] == ["2025-07-14", "2025-W29", "2025-07"]
    assert date.first(YEARLY) == date.last(YEARLY) == 2025

"""Days and weeks in the ways that files write them, and their sums."""

import numpy as np
import pandas as pd
import pytest
import yaml

import tourcast
from tourcast.init.command import init_spec

DATES = pd.date_range("2023-12-20", "2025-04-23")
VALUES = np.random.default_rng(0).integers(100, 900, len(DATES))
DAYS = pd.Series(VALUES, DATES)
WEEKS = pd.date_range("2019-12-30", "2021-03-01", freq="7D")


@pytest.fixture
def plan(tmp_path):
    def planned(columns, series=None, **sections):
        pd.DataFrame(columns).to_csv(tmp_path / "data.csv", index=False)
        return tourcast.plan({"series": series or {}, **sections}, data=tmp_path / "data.csv")

    return planned


def by_name(plan):
    return pd.Series(plan.panel.values[0], plan.panel.periods)


def kinds(plan):
    return {notice.kind for notice in plan.notices}


@pytest.mark.parametrize(
    "written", ["%Y-%m-%d", "%d-%m-%Y", "%m/%d/%Y", "%d/%m/%y", "%y.%m.%d", "%d %b %Y", "%Y%m%d", "%A, %B %d, %Y"]
)
def test_dates_are_days_and_the_leap_day_is_one(plan, written):
    read = by_name(plan({"period": DATES.strftime(written), "value": VALUES}))
    assert list(read.index) == list(DATES.strftime("%Y-%m-%d"))
    assert (read.to_numpy() == VALUES).all()
    assert read["2024-02-29"] == DAYS["2024-02-29"]


@pytest.mark.parametrize("zone", ["Europe/London", "Europe/Madrid", "America/New_York", "Australia/Sydney"])
@pytest.mark.parametrize("in_utc", [False, True])
def test_summer_time_neither_drops_a_day_nor_doubles_one(plan, zone, in_utc):
    midnights = DATES.tz_localize(zone)
    stamps = [each.isoformat() for each in (midnights.tz_convert("UTC") if in_utc else midnights)]
    read = by_name(plan({"period": stamps, "value": VALUES}))
    assert read.to_dict() == dict(zip(DATES.strftime("%Y-%m-%d"), VALUES, strict=True))


def test_times_that_move_with_summer_time_but_name_no_zone_need_one(plan):
    columns = {"period": DATES.tz_localize("Europe/Madrid").tz_convert(None).astype(str), "value": VALUES}
    with pytest.raises(tourcast.InputError, match="time_zone"):
        plan(columns)
    assert by_name(plan(columns, data={"time_zone": "Europe/Madrid"}))["2024-10-27"] == DAYS["2024-10-27"]


@pytest.mark.parametrize(
    "columns",
    [
        {"period": WEEKS.strftime("%G-W%V")},
        {"period": WEEKS.strftime("Week %V %G")},
        {"period": WEEKS.strftime("%Y-%m-%d")},
        {"period": (WEEKS + pd.Timedelta(days=6)).strftime("%d/%m/%Y")},
        {"period": WEEKS.to_period("W-SAT").astype(str)},
        {"week": WEEKS.strftime("%G%V")},
        {"year": WEEKS.isocalendar()["year"].to_numpy(), "week": WEEKS.isocalendar()["week"].to_numpy()},
    ],
)
def test_weeks_include_the_fifty_third(plan, columns):
    read = by_name(plan(columns | {"value": VALUES[: len(WEEKS)]}, {"period": list(columns)}))
    assert list(read.index) == list(WEEKS.strftime("%G-W%V"))
    assert read["2020-W53"] == VALUES[52]


@pytest.mark.parametrize(
    "columns", [{"period": ["2021-W51", "2021-W52", "2021-W53"]}, {"year": 2023, "month": 2, "day": [27, 28, 29]}]
)
def test_a_week_or_a_day_that_the_year_lacks_is_a_fault_at_its_row(plan, columns):
    with pytest.raises(tourcast.InputError) as error:
        plan(columns | {"value": [1, 2, 3]}, {"period": list(columns)})
    assert error.value.problems[0].place.line == 4


@pytest.mark.parametrize(
    ("frequency", "rule"), [("weekly", "W-SUN"), ("monthly", "M"), ("quarterly", "Q"), ("yearly", "Y")]
)
def test_sums_leave_out_the_unfinished_periods(plan, frequency, rule):
    planned = plan({"period": DATES, "value": VALUES}, {"frequency": frequency})
    assert list(by_name(planned)) == list(DAYS.groupby(DATES.to_period(rule)).sum()[1:-1])
    assert "partial_periods" in kinds(planned)


def test_a_month_that_lacks_a_day_has_no_sum(plan):
    kept = DATES != "2024-06-11"
    read = by_name(plan({"period": DATES[kept], "value": VALUES[kept]}, {"frequency": "monthly"}))
    assert list(read.index[read.isna()]) == ["2024-06"]


def test_a_date_cuts_the_days_before_they_are_summed(plan):
    read = by_name(plan({"period": DATES, "value": VALUES}, {"frequency": "monthly", "to": "2025-02-27"}))
    assert read.index[-1] == "2025-01"


def test_a_weekday_that_is_never_listed_is_closed_and_not_missing(plan):
    kept = DATES.day_of_week != 0
    planned = plan({"period": DATES[kept], "value": VALUES[kept]}, {"frequency": "monthly"})
    assert by_name(planned)["2024-07"] == DAYS[kept]["2024-07"].sum()
    assert "blank_days" in kinds(planned)


def test_a_rate_is_averaged_by_its_weight(plan):
    rooms = 100 + 50 * (DATES.day_of_week >= 5)
    series = {"frequency": "monthly", "kind": "rate", "weight": "rooms"}
    read = by_name(plan({"period": DATES, "value": VALUES / 10, "rooms": rooms}, series))
    february = DATES.to_period("M") == "2024-02"
    assert read["2024-02"] == pytest.approx(np.average(VALUES[february] / 10, weights=rooms[february]))


def test_weeks_are_shared_between_months_by_their_days(plan):
    read = by_name(plan({"period": WEEKS, "value": 70}, {"frequency": "monthly"}))
    assert read[["2020-01", "2020-02", "2021-02"]].tolist() == [310, 290, 280]


def test_monthly_series_may_each_be_dated_on_a_day_of_their_own(plan):
    dates = [f"2020-{month:02}-{day:02}" for day in range(1, 29) for month in range(1, 13)]
    columns = {"period": dates, "site": [date[-2:] for date in dates], "value": VALUES[: len(dates)]}
    assert plan(columns, {"keys": ["site"]}).panel.timeline.frequency.name == "monthly"


def test_hours_are_refused(plan):
    with pytest.raises(tourcast.InputError, match="by day, week, month"):
        plan({"period": pd.date_range("2024-01-01 08:00", periods=200, freq="3h"), "value": VALUES[:200]})


@pytest.mark.parametrize(
    ("columns", "last"),
    [
        ({"Date": DATES.strftime("%d/%m/%Y"), "Day": DATES.day_name(), "Week": DATES.strftime("%V")}, "2025-04-23"),
        ({"Year": DATES.year, "Month": DATES.month, "Day": DATES.day}, "2025-04-23"),
        ({"Year": WEEKS.strftime("%G"), "Week": WEEKS.strftime("%V")}, "2021-W09"),
        ({"Week": WEEKS.strftime("%G-W%V")}, "2021-W09"),
    ],
)
def test_init_writes_a_spec_that_reads_them(tmp_path, columns, last):
    table = pd.DataFrame(columns)
    table.assign(Visitors=VALUES[: len(table)]).to_csv(tmp_path / "gate.csv", index=False)
    read = by_name(tourcast.plan(init_spec(tmp_path / "gate.csv", tmp_path / "gate.yaml").spec_file))
    assert (read.index[-1], list(read)) == (last, list(VALUES[: len(table)]))


@pytest.mark.parametrize(("file", "count"), [("raw/hong_kong_daily.csv", 1893), ("tidy/us_airports_daily.csv", 2670)])
def test_init_reads_real_days(shared, tmp_path, file, count):
    spec = init_spec(shared / "data" / file, tmp_path / "days.yaml").spec_file
    assert yaml.safe_load(spec.read_text())["series"]["frequency"] == "daily"
    assert tourcast.plan(spec).panel.n_periods == count


@pytest.mark.parametrize(
    "shut",
    [
        (DATES.day_of_week < 5) & DATES.month.isin([1, 2, 3]),
        (DATES.day_of_week == 0) & (DATES > "2025-01-01") & (DATES < "2025-04-22"),
        ~DATES.day_of_week.isin([0, 2, 4]),
    ],
    ids=["weekdays in winter", "Mondays of late", "all but three weekdays"],
)
def test_a_weekday_that_is_blank_week_after_week_is_closed(plan, shut):
    read = by_name(plan({"period": DATES[~shut], "value": VALUES[~shut]}))
    assert (read.to_numpy() == np.where(shut, 0, VALUES)).all()


def test_a_month_that_lacks_a_day_every_year_is_missing_and_not_closed(plan):
    dates = pd.date_range("2021-01-01", "2024-12-31").drop(["2021-07-03", "2022-07-19", "2023-07-08", "2024-07-30"])
    read = by_name(plan({"period": dates, "value": 100}, {"frequency": "monthly"}))
    assert list(read.index[read.isna()]) == [f"{year}-07" for year in range(2021, 2025)]


@pytest.mark.parametrize(
    ("first", "last", "zeros"), [("2023-04-01", "2024-10-31", 152), ("2023-07-01", "2024-06-30", 0)]
)
def test_one_blank_winter_is_closed_only_between_two_whole_summers(plan, first, last, zeros):
    dates = pd.date_range(first, last)
    assert (by_name(plan({"period": dates[dates.month.isin(range(4, 11))], "value": 100})) == 0).sum() == zeros


@pytest.mark.parametrize("spacing", ["MS", "W"])
def test_sums_under_single_dates_are_not_taken_for_days(plan, spacing):
    early, late = DAYS[:"2024-08-31"].resample(spacing), DAYS["2024-09-08":]
    sums, single_days = (pd.concat([each, late]) for each in (early.sum(), early.first()))
    with pytest.raises(tourcast.InputError, match="look like sums"):
        plan({"period": sums.index, "value": sums.to_numpy()})
    assert by_name(plan({"period": single_days.index, "value": single_days.to_numpy()})).max() < 900

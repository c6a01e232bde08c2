"""Periods that need more than their own text: time zones, fiscal years, other eras, and a year in the title."""

import pandas as pd
import pytest
from support import workbook

MONTHS = pd.date_range("2019-01-01", periods=12, freq="MS")
MEANT = MONTHS.strftime("%Y-%m").tolist()
FROM_APRIL = MONTHS.strftime("%b").tolist()[3:] + MONTHS.strftime("%b").tolist()[:3]


def in_utc(zone, shift="0s"):
    return pd.DataFrame({"period": (MONTHS + pd.Timedelta(shift)).tz_localize(zone).tz_convert("UTC"), "value": 1})


def quarters(form, header="period"):
    rows = (
        form.format(y=year, next=year + 1, yy=year % 100, nn=year % 100 + 1, q=q) + f",{q}00\n"
        for year in (2011, 2012)
        for q in (1, 2, 3, 4)
    )
    return f"{header},value\n" + "".join(rows)


@pytest.mark.parametrize(
    "zone",
    ["Pacific/Auckland", "Pacific/Chatham", "Australia/Sydney", "Asia/Kathmandu", "Europe/London", "Pacific/Honolulu"],
)
def test_local_midnight_in_utc_keeps_its_month(read, zone):
    assert read(in_utc(zone)).panel.periods == read(in_utc(zone).to_csv(index=False)).panel.periods == MEANT


@pytest.mark.parametrize("zone", ["America/New_York", "Europe/Berlin", "Pacific/Auckland"])
def test_the_last_second_of_a_month_in_utc_keeps_its_month(read, zone):
    assert read(in_utc(zone, "-1s")).panel.periods == ["2018-12", *MEANT[:-1]]


@pytest.mark.parametrize(
    ("zone", "says_utc"), [("Pacific/Tongatapu", True), ("Pacific/Tarawa", True), ("Asia/Riyadh", False)]
)
def test_a_time_that_fits_two_months_needs_its_zone(read, problems, zone, says_utc):
    frame = in_utc(zone) if says_utc else in_utc(zone).assign(period=lambda frame: frame["period"].dt.tz_localize(None))
    assert problems(frame)[0].path == problems(frame, time_zone="Pacific/Tonga")[0].path == ("data", "time_zone")
    assert read(frame, time_zone=zone).panel.periods == MEANT
    assert read(frame, time_zone="UTC").panel.periods[0] == "2018-12"


@pytest.mark.parametrize(
    ("form", "header"),
    [
        *(
            (form, "period")
            for form in ("{y}/{nn} Q{q}", "Q{q} {y}-{nn}", "{y}/{next}-Q{q}", "FY{y} Q{q}", "{q}QFY{yy}")
        ),
        *((form, "period") for form in ("Q{q} FY{yy}/{nn}", "{y}年度 第{q}四半期")),
        *((form, "year,quarter") for form in ("{y}/{nn},Q{q}", "{y}-{nn},{q}", "FY{y},Q{q}", "FY {y}-{nn},Q{q}")),
        ("{y},Q{q}", "Fiscal year,quarter"),
    ],
)
def test_fiscal_quarters_move_to_the_calendar(read, problems, form, header):
    text, period = quarters(form, header), header.split(",")
    assert problems(text, period=period)[0].path == ("data", "year_starts")
    panel = read(text, period=period, year_starts=4).panel
    assert (panel.periods[0], panel.periods[-1], panel.values[0, :2].tolist()) == ("2011-Q2", "2013-Q1", [100, 200])


def test_a_fiscal_year_with_one_number_may_start_or_end_in_it(read, notices, problems):
    text = quarters("FY{y} Q{q}")
    assert "start in 2011-04" in notices(text, year_starts=4)["fiscal_year_named"].message
    assert problems(text, year_starts=10)[0].path == ("data", "year_named_by")
    assert read(text, year_starts=10, year_named_by="end").panel.periods[0] == "2010-Q4"
    assert read(quarters("{y}Q{q}"), year_starts=7, year_named_by="start").panel.periods[0] == "2011-Q3"
    assert "not calendar quarters" in problems(text, year_starts=2)[0].message


def test_whole_fiscal_years_keep_their_names(read):
    assert read("period,value\nFY2019,1\nFY2020,2\n").panel.periods == ["2019", "2020"]
    assert read("period,value\n2019/20,1\n2020/21,2\n", year_starts=4).panel.periods == ["2019", "2020"]


def test_the_sum_of_a_fiscal_year_is_not_that_of_a_calendar_year(values):
    text = quarters("{y}/{nn},Q{q}", "year,quarter") + "2011/12,Total,999\n2012/13,Total,999\n"
    assert values(text, period=["year", "quarter"], year_starts=4, frequency="yearly") == {"value": [1000]}


def test_months_that_run_past_december_show_a_fiscal_year(read, problems):
    text = f"year,{','.join(FROM_APRIL)}\n" + "".join(f"{year}{',5' * 12}\n" for year in (2018, 2019))
    settings = {"period": ["year", "month"], "across": "month"}
    assert problems(text, **settings)[0].path == ("data", "year_starts")
    assert read(text, **settings, year_starts=4).panel.periods[::23] == ["2018-04", "2020-03"]
    assert read(text, **settings, year_starts=1).panel.periods[::23] == ["2018-01", "2019-12"]


@pytest.mark.parametrize(
    "text", ["period,value\n2019-01,1\n2019-02,2\n", quarters("{y}Q{q}"), "period,value\n2019,1\n"]
)
def test_year_starts_on_calendar_periods_points_to_the_other_setting(problems, text):
    (problem,) = problems(text, year_starts=4)
    assert (problem.path, "series.year_starts" in problem.fix) == (("data", "year_starts"), True)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["2564", "2565"], ["2021", "2022"]),
        (["พ.ศ. 2564", "ปี 2565 (2022)"], ["2021", "2022"]),
        (["ธ.ค. 64", "ม.ค.-65"], ["2021-12", "2022-01"]),
        (["ธันวาคม 2564", "2565-01"], ["2021-12", "2022-01"]),
        (["31/01/2563", "29/02/2563"], ["2020-01", "2020-02"]),
        (["256412", "256501"], ["2021-12", "2022-01"]),
        (["ไตรมาส 4/2564", "Q1 2565"], ["2021-Q4", "2022-Q1"]),
    ],
)
def test_buddhist_years(read, written, meant):
    reading = read("period,value\n" + "".join(f"{period},1\n" for period in written))
    assert (reading.panel.periods, reading.notices[0].kind) == (meant, "buddhist_years")


def test_a_slip_is_no_buddhist_year(problems):
    assert problems("period,value\n2018,1\n2519,2\n2020,3\n")[0].place.line == 3


@pytest.mark.parametrize(
    "title", ["Arrivals, January to December 2024", "Index 2024 (2019=100)\nUpdated 3 March 2025", "2567"]
)
def test_the_year_may_be_in_the_title(read, problems, title):
    text, settings = f"{title}\nmarket;Jan;Feb;Mar\nA;1;2;3\n", {"keys": "market", "across": "period"}
    assert ("data.year " in (fix := problems(text, **settings)[0].fix), "drop" in fix) == (True, False)
    assert read(text, **settings, year="title").panel.periods == ["2024-01", "2024-02", "2024-03"]
    assert read(text, **settings, year=2020).panel.periods[0] == "2020-01"


@pytest.mark.parametrize("title", ["Arrivals", "2024 against 2023", "Arrivals 2019-2024", "Source: survey of 2020"])
def test_a_title_with_no_single_year_settles_nothing(problems, title):
    assert problems(f"{title}\nperiod,value\nJan,1\nFeb,2\n", year="title")[0].path == ("data", "year")


def test_each_sheet_has_its_own_title(read, tmp_path):
    sheets = {
        name: [[f"Arrivals {year}"], ["period", "value"], ["Dec", 1], ["Jan", 2]]
        for name, year in (("A", "2011-12"), ("B", "2012/13"))
    }
    periods = read(workbook(tmp_path / "a.xlsx", **sheets), sheet="*", year="title", year_starts=4).panel.periods
    assert (periods[0], periods[-1]) == ("2011-12", "2013-01")


def monthly(first, last, **columns):
    return pd.DataFrame({"period": pd.period_range(first, last, freq="M").astype(str), "value": 1, **columns})


def test_months_sum_to_fiscal_years_and_a_market_without_a_whole_one_is_left_out(read):
    frame = pd.concat([monthly("2019-01", "2022-08", market="old"), monthly("2022-01", "2022-08", market="new")])
    calendar_sum = pd.DataFrame({"period": ["2020"], "value": 500, "market": "old"})
    reading = read(pd.concat([frame, calendar_sum]), keys="market", frequency="yearly", year_starts_=7)
    assert (reading.panel.periods, reading.panel.values.tolist()) == (["2019/20", "2020/21", "2021/22"], [[12] * 3])
    assert [notice.series for notice in reading.notices if notice.kind == "empty_series"] == [("new",)]


@pytest.mark.parametrize(
    ("years", "settings"),
    [
        (("2019/20", "2020/21"), {}),
        (("2019-07-01", "2020-07-01"), {}),
        (("2020-06-30", "2021-06-30"), {}),
        (("FY2020", "FY2021"), {"year_named_by": "end"}),
        (("2020", "2021"), {"year_named_by": "end"}),
        (("2019", "2020"), {"year_starts": 7}),
    ],
)
def test_whole_fiscal_years_are_named_by_both_their_years(read, years, settings):
    panel = read(pd.DataFrame({"period": years, "value": 1}), year_starts_=7, **settings).panel
    assert panel.periods == ["2019/20", "2020/21"]


@pytest.mark.parametrize(
    ("years", "settings", "kind"),
    [
        (("2019", "2020"), {}, "calendar_years"),
        (("2019-01-01", "2020-01-01"), {}, "calendar_years"),
        (("FY2019", "FY2020"), {}, "fiscal_year_name"),
        (("2019/20", "2020/21"), {"year_starts": 4}, "other_fiscal_years"),
    ],
)
def test_other_years_are_not_relabelled_as_fiscal(problems, years, settings, kind):
    (problem,) = problems(pd.DataFrame({"period": years, "value": 1}), year_starts_=7, **settings)
    assert problem.fault.kind == f"problems.{kind}.fault"

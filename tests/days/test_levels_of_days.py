"""Where the level of days and weeks is headed: growth, steps and recoveries, against what the data was made from."""

import numpy as np
import pandas as pd
import pytest
from day_support import ahead, days, run
from support import notice_kinds

YEAR = {"horizon": 364}


def scaled(course, first="2022-07-04", last="2025-06-29", **options):
    """As `days`, times a function of the dates."""
    table, truth = days(first, last, **options)
    factor = pd.Series(course(truth.index), truth.index, dtype=float)
    return table.mul(factor[table.index], axis=0), truth.mul(factor, axis=0)


def misses(results, truth, by="QS"):
    """Of each quarter's sum, or each week's, as shares."""
    made = ahead(results)
    return (made.resample(by).sum() / truth.loc[made.index].resample(by).sum() - 1).abs().to_numpy()


def step(first, factor):
    return lambda dates: np.where(dates >= first, factor, 1)


def recovery(dates):
    return np.where(
        dates < "2020-03-15", 1, 1 - 0.9 * 0.5 ** ((dates - pd.Timestamp("2021-03-01")).days.to_numpy().clip(0) / 120)
    )


@pytest.mark.parametrize("rate", [0.1, -0.08])
def test_steady_growth_goes_on(rate):
    table, truth = scaled(lambda dates: (1 + rate) ** (np.arange(len(dates)) / 365.25), "2021-07-01", "2025-06-30")
    assert misses(run(table, forecast={"horizon": 549}), truth).max() < 0.03


@pytest.mark.parametrize(
    ("begins", "first", "factor"),
    [("2022-07-04", "2024-07-10", 0.5), ("2022-07-04", "2025-04-17", 1.5), ("2024-01-01", "2024-10-02", 0.5)],
)
def test_an_undeclared_step_lasts_and_does_not_come_again(begins, first, factor):
    table, truth = scaled(step(first, factor), begins)
    results = run(table, forecast=YEAR)
    assert misses(results, truth).max() < 0.05
    true = truth.loc[ahead(results).index]
    assert ((ahead(results, "lo_80") < true) & (true < ahead(results, "hi_80"))).to_numpy().mean() > 0.9
    found = [notice.parameters for notice in results.notices if notice.kind == "step_found"]
    assert {each["period"] for each in found} == {first}
    assert [each["change"] for each in found] == pytest.approx([factor - 1] * len(found), abs=0.06)


def test_a_fall_that_took_ten_weeks_lasts_too():
    table, truth = scaled(lambda dates: np.interp((dates - pd.Timestamp("2024-08-01")).days, (0, 70), (1, 0.5)))
    assert misses(run(table, forecast=YEAR), truth).max() < 0.05


def test_a_step_is_not_looked_for_if_the_data_is_to_be_fitted_as_it_is():
    table, _ = scaled(step("2024-10-02", 0.5), "2024-01-01")
    assert "step_found" not in notice_kinds(run(table, detect_shocks=False))


def test_a_week_old_step_is_followed_and_its_range_allows_that_it_is_undone():
    table, truth = scaled(step("2025-06-22", 0.5), "2023-07-03")
    results = run(table, forecast={"horizon": 91})
    assert misses(results, truth, "W").max() < 0.1
    assert (ahead(results, "hi_80").iloc[-1] > 1.8 * truth.loc["2025-09-28"]).all()


def test_one_low_week_of_weekly_data_is_not_followed_but_its_range_allows_that_it_lasts():
    table, _ = scaled(step("2025-06-23", 0.5))
    first = run(table, {"frequency": "weekly"}).forecast.groupby("series").first()
    usual = table.loc["2025-06-16":"2025-06-22"].sum()
    assert (first["forecast"] > 0.85 * usual).all() and (first["lo_80"] < 0.5 * usual).all()


def test_an_undeclared_flood_is_not_taken_for_the_season():
    table, truth = days("2023-07-03", "2025-06-29")
    table.loc["2024-08-07":"2024-08-27"] *= 0.3
    results = run(table, forecast={"horizon": 91})
    assert misses(results, truth, "W").max() < 0.06
    left_out = results.changes.query("series == 's0' and reason == 'stray'")["period"]
    assert list(left_out) == list(pd.date_range("2024-08-07", "2024-08-27").strftime("%Y-%m-%d"))


@pytest.mark.parametrize(("first", "last"), [("2024-07-01", "2025-07-27"), ("2023-07-03", "2025-06-29")])
def test_a_summer_that_starts_overnight_is_no_step(first, last):
    table, _ = scaled(lambda dates: np.where(dates.month.isin([7, 8]), 3, 1), first, last, count=6)
    assert "step_found" not in notice_kinds(run(table))


@pytest.mark.parametrize("shocks", [{}, {"covid": {"from": "2020-03-15", "to": "2021-08"}}])
def test_a_recovery_that_the_data_ends_in_goes_on(shocks):
    table, truth = scaled(recovery, "2018-01-01", "2021-12-31")
    assert misses(run(table, forecast=YEAR, shocks=shocks), truth).max() < 0.08


def test_weeks_recover_and_step_as_days_do():
    for course, span in ((recovery, ("2018-01-01", "2022-01-02")), (step("2024-07-10", 0.5), ())):
        table, truth = scaled(course, *span)
        made = (
            run(table, {"frequency": "weekly"}, forecast={"horizon": 52}).forecast.groupby("series")["forecast"].sum()
        )
        assert list(made) == pytest.approx(list(truth[len(table) :][:364].sum()), rel=0.06)


def test_a_climb_that_began_before_the_data_is_not_taken_for_the_season():
    table, truth = scaled(recovery, "2021-01-01", "2021-12-31")
    assert misses(run(table), truth).max() < 0.2


def test_a_closed_winter_is_remembered_across_the_pandemic():
    table, _ = scaled(lambda dates: recovery(dates) * (dates.month % 12 > 2), "2018-01-01", "2021-11-28")
    made = ahead(run(table))
    assert (made.loc["2021-11"] > 0).all(axis=None) and (made.loc["2021-12"] == 0).all(axis=None)


def test_a_stated_recovery_from_a_long_shock_is_followed_from_the_latest_level():
    table, _ = scaled(recovery, "2018-01-01", "2021-05-31")
    usual = days("2018-01-01", "2021-05-31")[1]
    shock = {"from": "2020-03-15", "to": "2021-06-30", "recovery": {"half_life": 30, "ceiling": "80%"}}
    share = (ahead(run(table, shocks={"covid": shock}, forecast=YEAR)) / usual)["s0"]
    assert list(share[["2021-06-01", "2021-06-30", "2022-05-01"]]) == pytest.approx([0.45, 0.625, 0.8], rel=0.08)


@pytest.mark.parametrize(("last", "climbs"), [("2020-12-31", False), ("2021-05-31", True)])
def test_days_and_months_agree_on_what_happens_until_a_long_shock_s_declared_end(last, climbs):
    table, _ = scaled(recovery, "2018-01-01", last, count=1)
    usual = days("2018-01-01", last)[1]["s0"].resample("MS").sum()
    spec = {"shocks": {"covid": {"from": "2020-03-15", "to": "2021-12-31"}}, "forecast": {"until": 2023}}
    of_days = ahead(run(table, **spec))["s0"].resample("MS").sum() / usual
    of_months = ahead(run(table, {"frequency": "monthly"}, **spec))["s0"] / usual
    assert (of_days["2021-12-01"] > 1.2 * of_days.dropna().iloc[0]) == climbs
    for month in ("2021-12-01", "2022-12-01"):
        assert of_days[month] == pytest.approx(of_months[month], rel=0.2)


def test_a_quick_climb_with_no_calm_year_before_it_does_not_inflate_the_season():
    def reopening(dates):
        return 1 - 0.5 ** ((dates - pd.Timestamp("2023-01-08")).days.to_numpy().clip(0) / 15)

    table, truth = scaled(reopening, "2021-01-01", "2024-01-31")
    made = ahead(run(table, forecast={"horizon": 182}))
    assert list(made.sum()) == pytest.approx(list(truth.loc[made.index].sum()), rel=0.2)


@pytest.mark.parametrize(
    ("begins", "first", "last", "left", "is_declared"),
    [("2019-01-01", "2020-03-15", "2021-06-07", 0.7, False), ("2019-10-01", "2020-10-01", "2021-02-28", 0.4, True)],
)
def test_what_a_shock_left_behind_is_no_news_but_a_later_step_is(begins, first, last, left, is_declared):
    table, _ = scaled(step(first, left), begins, "2023-09-30")
    table.loc[first:last] *= 0.2
    table.loc["2023-07-20":, "s1"] *= 0.5
    results = run(table, shocks={"closure": {"from": first, "to": last}} if is_declared else {})
    assert [each.parameters["period"] for each in results.notices if each.kind == "step_found"] == ["2023-07-20"]


@pytest.mark.parametrize("recovery", [{"ceiling": "100%"}, {"half_life": 10}])
def test_a_stated_recovery_that_is_long_over_leaves_the_forecast_alone(recovery):
    table, _ = scaled(step("2024-07-10", 0.7 if "half_life" in recovery else 1.4), "2023-01-02", count=1)
    shock = {"from": "2023-09-01", "to": "2023-09-09"}
    plain, stated = (ahead(run(table, shocks={"storm": shock | more})) for more in ({}, {"recovery": recovery}))
    assert stated.to_numpy() == pytest.approx(plain.to_numpy())


@pytest.mark.parametrize("last", ["2020-12-31", "2021-03-17"])
def test_the_pandemic_is_found_from_a_few_calm_weeks_before_it(last):
    def course(dates):
        return np.interp((dates - pd.Timestamp("2020-03-15")).days, (-1, 0, 60, 120, 365), (1, 0.05, 0.05, 0.4, 0.5))

    results = run(scaled(course, "2020-01-01", last)[0])
    assert "step_found" not in notice_kinds(results)
    assert "2020-03-01" < results.changes.query("reason == 'shock'")["period"].min() < "2020-03-22"


def test_a_winter_resort_that_was_back_a_year_later_had_no_pandemic():
    table, _ = scaled(lambda dates: np.where(dates.month.isin([12, 1, 2, 3]), 1, 0.2), "2020-01-01", "2021-03-17")
    assert "shock_detected" not in notice_kinds(run(table))

"""`auto` on days and weeks, against what the data was made from."""

import holidays
import numpy as np
import pandas as pd
import pytest
from dateutil.easter import easter
from day_support import ahead, days, rows, run
from support import ROOT, metric, notice_kinds

import tourcast
from tourcast.models.days.process import Conditioned, factorised


def worst(results, truth):
    made = ahead(results)[truth.columns]
    return np.abs((made / truth.loc[made.index]).to_numpy() - 1).max()


def test_conditioning_and_replays_match_the_textbook_formula():
    random = np.random.default_rng(0)
    covariance = np.exp(-np.abs(np.subtract.outer(np.arange(70), np.arange(70))) / 9) + 0.2 * np.eye(70)
    logs = random.standard_normal((60, 3)).astype(np.float32)
    factors = factorised(covariance[None, :60, :60].astype(np.float32))
    process = Conditioned.on(factors, logs, np.full((1, 3), np.inf), block=14, sway=lambda _: np.zeros(len(logs)))

    def expected(origin, stop):
        return (covariance[origin:stop, :origin] @ np.linalg.solve(covariance[:origin, :origin], logs[:origin])).T

    assert process.forecast(covariance[None, 60:, :60], np.zeros((1, 10, 3))) == pytest.approx(
        expected(60, 70), abs=1e-4
    )
    assert process.replay(33, 10) == pytest.approx(expected(33, 43), abs=1e-4)


def test_weekday_and_season_carry_on_over_a_leap_day_despite_missing_and_stray_days():
    table, truth = days("2021-06-01", "2024-02-10")
    table = table.mask(np.random.default_rng(1).random(table.shape) < 0.05)
    table.iloc[-3] = truth.loc[table.index[-3]] * [0.1, 4]
    results = run(table, forecast={"horizon": 90})
    assert pd.Timestamp("2024-02-29") in ahead(results).index
    assert worst(results, truth) < 0.1
    strays = results.changes.query("reason == 'stray'")
    assert list(strays["period"]) == ["2024-02-08"] * 2
    assert strays["used"].to_numpy() == pytest.approx(truth.loc["2024-02-08"].to_numpy(), rel=0.3)


def test_a_holiday_that_moves_is_followed_with_the_days_round_it():
    table, truth = days("2021-01-01", "2025-03-20")
    for year in range(2021, 2026):
        for offset, factor in ((-3, 1.4), (-2, 2), (-1, 1.5), (1, 0.6)):
            day = pd.Timestamp(easter(year)) + pd.Timedelta(days=offset)
            truth.loc[day] *= factor
            table.loc[day:day] *= factor
    results = run(table, features={"holidays": ["ES"]}, forecast={"horizon": 45})
    assert worst(results, truth) < 0.2
    effects = results.parameters.query("series == 's0'").set_index("parameter")["value"]
    assert effects["holiday.Good Friday"] == pytest.approx(1, abs=0.2)
    assert (1 + effects["weekday.saturday"]) / (1 + effects["weekday.tuesday"]) == pytest.approx(np.exp(0.35), rel=0.03)


def test_closures_recur_on_their_weekday_date_holiday_and_season():
    table, truth = days("2022-04-01", "2025-10-15", count=4)
    dates = truth.index
    thanksgiving = pd.to_datetime(holidays.US(years=range(2022, 2028)).get_named("Thanksgiving"))
    shut = [
        dates.day_of_week < 2,
        (dates.month == 11) & (dates.day == 11),
        dates.isin(thanksgiving),
        dates.month % 12 < 3,
    ]
    truth = truth.mask(np.array(shut).T, 0)
    made = ahead(run(table * (truth.loc[table.index] > 0), features={"holidays": ["US"]}, forecast={"horizon": 200}))
    assert made.to_numpy() == pytest.approx(truth.loc[made.index].to_numpy(), rel=0.1)


def test_a_closure_goes_on_unless_it_is_brief_or_last_years_ended():
    table, truth = days("2023-04-01", "2025-01-20", count=3)
    table.iloc[-2:, 0] = table.iloc[-40:, 1] = 0
    table.loc["2024-01-01":"2024-02-29", "s2"] = table.loc["2024-12-15":, "s2"] = 0
    results = run(table, forecast={"horizon": 90})
    made = ahead(results)
    assert made["s0"].to_numpy() == pytest.approx(truth.loc[made.index, "s0"], rel=0.1)
    assert (made["s1"] == 0).all() and (ahead(results, "hi_95")["s1"] > 0).all()
    assert (made.loc[:"2025-02-25", "s2"] == 0).all() and (made.loc["2025-03-03":, "s2"] > 0).all()


def test_rare_visitors_add_up_to_their_mean():
    table, _ = days()
    table[:] = np.random.default_rng(0).poisson(0.4, table.shape)
    assert ahead(run(table, forecast={"horizon": 91})).mean().to_numpy() == pytest.approx([0.4, 0.4], rel=0.3)


@pytest.mark.parametrize("length", [2, 9, 45])
def test_a_short_or_still_past_gives_a_sound_forecast(length):
    table = days(count=3)[0].tail(length).assign(s1=50.0, s2=0.0)
    results = run(table, {"totals": True})
    assert ahead(results)[["s1", "s2"]].to_numpy() == pytest.approx(np.tile([50, 0], (28, 1)), rel=1e-3, abs=1e-6)
    assert (ahead(results, "lo_80")["s0"] < ahead(results)["s0"]).all()


def test_a_series_that_opens_late_is_forecast_as_it_would_be_alone():
    table, _ = days("2021-01-01")
    table.loc[:"2024-02-01", "s1"] = np.nan
    assert ahead(run(table))["s1"].to_numpy() == pytest.approx(ahead(run(table[["s1"]]))["s1"], rel=0.01)


def test_ranges_hold_four_fifths_of_days_and_of_months():
    table, _ = days("2022-01-01", "2025-04-30", count=150, noise=0.08)
    weather = pd.DataFrame(np.random.default_rng(1).normal(0, 0.25, table.shape), table.index, table.columns)
    table *= np.exp(weather.ewm(alpha=0.15).mean())
    results, after = run(table.loc[:"2025-03-31"], forecast={"horizon": 30}), table.loc["2025-04"]
    lower, upper = (ahead(results, name)[table.columns] for name in ("lo_80", "hi_80"))
    assert ((lower <= after) & (after <= upper)).to_numpy().mean() == pytest.approx(0.8, abs=0.04)
    month = results.forecast_monthly.set_index("series").loc[table.columns]
    assert after.sum().between(month["lo_80"], month["hi_80"]).mean() == pytest.approx(0.8, abs=0.1)


def test_months_and_years_are_actuals_plus_forecast_and_an_unfinished_one_is_left_out():
    table, _ = days(last="2025-04-23")
    targets = {"april": {"period": "2025-04", "at_least": 1}, "year": {"period": 2025, "at_least": 1e9}}
    results = run(table, {"totals": True}, forecast={"until": "2026-01-20"}, targets=targets)
    line = pd.concat([table.sum(axis=1), ahead(results)["Total"]])
    months, years = (each.query("series == 'Total'") for each in (results.forecast_monthly, results.forecast_yearly))
    assert list(months["period"]) == [f"2025-{month:02}" for month in range(4, 13)]
    assert list(months["basis"][:2]) == ["actuals + forecast", "forecast"]
    assert list(months["forecast"]) == pytest.approx([line.loc[month].sum() for month in months["period"]])
    assert list(years["forecast"]) == pytest.approx([line.loc["2025"].sum()])
    assert list(results.targets["expected"]) == pytest.approx([line.loc["2025-04"].sum(), line.loc["2025"].sum()])
    assert list(results.targets["base_period"]) == ["2024-04", "2024"]


def test_a_missing_day_of_the_month_under_way_is_estimated():
    table, truth = days(last="2025-04-23")
    whole = run(table).forecast_monthly["forecast"]
    table.loc["2025-04-12", "s0"] = np.nan
    months = run(table).forecast_monthly
    assert list(months["basis"]) == ["actuals + estimates + forecast", "actuals + forecast"]
    assert list(months["forecast"]) == pytest.approx(list(whole), abs=0.2 * truth.loc["2025-04-12", "s0"])


def test_a_year_of_weeks_has_its_fifty_third():
    table, truth = days("2022-01-03", "2026-09-27")
    results = run(table, {"frequency": "weekly"}, forecast={"until": 2026})
    weeks = results.forecast.query("series == 's0'")
    assert list(weeks["period"][-2:]) == ["2026-W52", "2026-W53"]
    assert weeks["forecast"].to_numpy() == pytest.approx(
        truth.loc["2026-09-28":"2027-01-03", "s0"].resample("W").sum(), rel=0.05
    )
    year = table.loc["2025-12-29":, "s0"].sum() + weeks["forecast"].sum()
    assert results.forecast_yearly["forecast"][0] == pytest.approx(year)


@pytest.mark.parametrize("kind", ["count", "rate"])
def test_weeks_are_shared_between_months_by_their_days_in_tables_and_targets(kind):
    table = days("2023-07-03", "2025-06-15", count=1)[0] / 25
    series = {"frequency": "weekly"} | ({"kind": "rate"} if kind == "rate" else {})
    targets = {"june": {"period": "2025-06", "at_least": 1}, "summer": {"period": "2025-Q3", "at_least": 1e9}}
    results = run(table, series, forecast={"horizon": 17}, targets=targets)
    weeks = np.append(results.history["value"], results.forecast["forecast"])
    line = pd.Series(weeks.repeat(7), pd.date_range("2023-07-03", periods=7 * len(weeks)))

    def over(period):
        return line.loc[period].mean() if kind == "rate" else line.loc[period].sum() / 7

    months = results.forecast_monthly
    assert list(months["period"]) == ["2025-06", "2025-07", "2025-08", "2025-09"]
    assert list(months["basis"][:2]) == ["actuals + forecast", "forecast"]
    assert list(months["forecast"]) == pytest.approx(list(map(over, months["period"])))
    assert ((months["lo_80"] < months["forecast"]) & (months["forecast"] < months["hi_80"])).all()
    assert list(results.targets["expected"]) == pytest.approx([over("2025-06"), over(slice("2025-07", "2025-09"))])
    assert list(results.targets["base"]) == pytest.approx([over("2024-06"), over(slice("2024-07", "2024-09"))])
    assert list(results.targets["chance"]) == [1, 0]


def test_stated_growth_takes_over_after_a_year():
    made = ahead(run(days()[0], forecast={"horizon": 3 * 365, "long_run_growth": "7%"}))["s0"].to_numpy()
    sums = made.reshape(3, -1).sum(axis=1)
    assert sums[1:] / sums[:-1] == pytest.approx([1.07, 1.07])


@pytest.mark.parametrize("first", ["2018-06-01", "2020-09-01"])
def test_the_pandemic_is_kept_out_of_the_season(first):
    table, truth = days(first, "2023-02-20")
    table.loc["2020-03-15":"2021-10-31"] *= 0.1
    results = run(table, forecast={"horizon": 300})
    assert "shock_detected" in notice_kinds(results)
    assert worst(results, truth) < 0.12


def test_a_sudden_fall_that_has_lasted_a_week_is_the_new_level():
    table, truth = days()
    table.iloc[-7:] *= 0.3
    assert (ahead(run(table)) / truth).loc["2025-06-18":"2025-07-15"].to_numpy() == pytest.approx(0.3, abs=0.05)


def test_a_declared_shock_is_measured_and_not_repeated():
    table, truth = days()
    table.loc["2024-06-20":"2024-07-20"] *= 0.4
    results = run(table, shocks={"flood": {"from": "2024-06-20", "to": "2024-07-20"}})
    assert worst(results, truth) < 0.06
    lost = results.shocks.query("in_shock and series == 's0'")["lost"].sum()
    assert lost == pytest.approx(0.6 * truth.loc["2024-06-20":"2024-07-20", "s0"].sum(), rel=0.1)


def test_a_shock_under_way_lasts_to_its_end_and_then_recovers_as_stated():
    table, truth = days()
    table.loc["2025-06-05":] *= 0.5
    shock = {"from": "2025-06-05", "to": "2025-06-30", "recovery": {"half_life": 10, "ceiling": "90%"}}
    made = ahead(run(table, shocks={"strike": shock}, forecast={"horizon": 120}))
    share = (made / truth)["s0"]
    assert list(share[["2025-06-29", "2025-07-10", "2025-10-10"]]) == pytest.approx([0.5, 0.7, 0.9], rel=0.07)


def test_breaks_and_events_are_measured():
    table, truth = days()
    for each in (table, truth):
        each.loc["2024-09-02":] *= 1.5
        each.loc["2024-03-04":"2024-03-10", "s0"] *= 2
    truth.loc["2025-07-01":"2025-07-04", "s0"] *= 2
    events = {
        "fair": {"from": "2024-W10", "to": "2024-W10"},
        "next": {"from": "2025-07-01", "to": "2025-07-04", "like": "fair"},
    }
    events = {name: event | {"where": {"series": "s0"}} for name, event in events.items()}
    assert worst(run(table, breaks={"counter": {"from": "2024-09-02"}}, features={"events": events}), truth) < 0.1


def test_a_rate_stays_under_its_bound():
    table, _ = days(noise=0.1)
    results = run((table / 18).clip(upper=100), {"kind": "rate"})
    assert 99 < ahead(results, "hi_95").to_numpy().max() <= 100 and ahead(results)["s1"].min() > 80


def test_a_backtest_sees_nothing_later():
    table, _ = days()
    scenarios = {"past": {"kind": "backtest", "horizon": 28, "folds": 1, "models": ["auto", "seasonal_naive"]}}
    results = run(table, scenarios=scenarios)
    made = results.predictions.query("model == 'auto'")
    alone = run(table[:-28]).forecast
    assert made[["forecast", "lo_80"]].to_numpy() == pytest.approx(alone[["forecast", "lo_80"]].to_numpy())
    assert results.predictions.query("model != 'auto'")["forecast"][:28].to_numpy() == pytest.approx(
        table["s0"][-392:-364]
    )
    assert metric(results, "past", "auto", "mae") < 0.85 * metric(results, "past", "seasonal_naive", "mae")


def test_a_measure_is_its_ratio_times_the_days():
    data = rows(days()[0])
    results = run(data.assign(nights=3 * data["value"]), measures={"nights": {"per": "value"}})
    months = results.forecast_monthly.set_index(["measure", "series", "period"])["forecast"]
    assert months["nights"].to_numpy() == pytest.approx(3 * months["value"].to_numpy(), rel=1e-3)


@pytest.mark.parametrize(
    ("sections", "said"),
    [
        ({"forecast": {"models": ["ets"]}}, "ets cannot forecast daily data"),
        ({"models": {"both": {"kind": "vote", "of": ["auto", "prophet"]}}}, "prophet cannot forecast daily data"),
        ({"series": {"drivers": {"price": {}}}}, "drivers cannot be used with daily data"),
        ({"series": {"frequency": "weekly"}, "forecast": {"adjust": [{"period": "2025-07", "set": 1}]}}, "whole weeks"),
    ],
)
def test_what_does_not_take_days_says_so(sections, said):
    with pytest.raises(tourcast.InputError, match=said):
        run(rows(days()[0]).assign(price=2.0), **sections)


def test_on_real_days_auto_beats_last_year_and_its_ranges_hold(shared):
    spec = {"series": {"period": "date", "value": "passengers"}, "features": {"holidays": ["US"]}}
    spec["scenarios"] = {
        "past": {"kind": "backtest", "horizon": 84, "folds": 3, "step": 91, "models": ["auto", "seasonal_naive"]}
    }
    results = tourcast.apply(spec, data=shared / "data" / "tidy" / "us_airports_daily.csv", jobs=1)
    assert metric(results, "past", "auto", "mae") < metric(results, "past", "seasonal_naive", "mae")
    assert 0.7 < metric(results, "past", "auto", "coverage_80") < 0.9


def test_the_shipped_days_are_labelled_synthetic():
    assert "synthetic_data" in {each.kind for each in tourcast.plan(ROOT / "specs" / "attractions_daily.yaml").notices}


def test_the_part_of_a_week_in_which_a_place_opens_does_not_hold_its_forecast_down():
    table, _ = days("2024-06-03", "2025-04-20", count=1)
    on_sunday, on_monday = (
        run(table.mul(table.index >= first, axis=0), {"frequency": "weekly"}).forecast["forecast"].sum()
        for first in ("2025-02-02", "2025-02-03")
    )
    assert on_sunday == pytest.approx(on_monday, rel=0.02)


def test_a_series_with_hardly_any_errors_to_go_by_has_the_range_of_a_typical_one():
    table, _ = days("2025-01-01", count=9)
    for row, (back, length) in enumerate([(9, 1), (20, 1), (17, 2), (3, 3)]):
        table[f"s{row}"] = table[f"s{row}"][-back:][:length]
    for data in (table, table.iloc[-22:, 4:]):
        results = run(data)
        assert (ahead(results, "hi_80") / ahead(results, "lo_80")).iloc[:, :4].min().min() > 1.5


@pytest.mark.parametrize("until", ["2025-09", "2025-Q3"])
def test_weeks_until_a_month_that_ends_on_a_tuesday_finish_it(until):
    table, targets = days("2024-07-01", "2025-06-15", count=1)[0], {"end": {"period": until, "at_least": 1}}
    results = run(table, {"frequency": "weekly"}, forecast={"until": until}, targets=targets)
    assert results.forecast["period"].iloc[-1] == "2025-W40"
    assert results.forecast_monthly["period"].iloc[-1] == "2025-09"

"""Drivers as people have them: short, late, with zeros, for part of a group, or for one year of a what-if."""

import numpy as np
import pandas as pd
import pytest
from support import CHEAP, frame_of, points, seasonal, spec_of

import tourcast

YEARS = np.arange(1999, 2031)
MONTHS = pd.period_range("2000-01", "2026-12", freq="M")
TIME = np.asarray(MONTHS.year + (MONTHS.month - 1) / 12)
DEMAND = seasonal(3, 25, growth=np.log(1.03), noise=0.02)


@pytest.fixture
def file(tmp_path):
    def write(**columns):
        path = tmp_path / f"driver{len(list(tmp_path.iterdir()))}.csv"
        pd.DataFrame(columns).to_csv(path, index=False)
        return {"data": {"path": str(path)}, "period": "year" if "year" in columns else "period"}

    return write


def run(driver, values=DEMAND, horizon=72, series=None, scenarios=CHEAP, **sections):
    series = {"drivers": {"x": driver} if driver else {}, "totals": True, **(series or {})}
    sections["forecast"] = {"horizon": horizon, **sections.get("forecast", {})}
    return tourcast.apply(spec_of(series, scenarios=scenarios, **sections), data=frame_of(values))


def yearly(results):
    return results.forecast_yearly.query("series == 'Total'")["forecast"].to_numpy()


def moved(results):
    total = results.tables["what_if_yearly"].query("series == 'Total'")
    return (total["difference"] / total["baseline"]).to_numpy()


@pytest.mark.parametrize("first", [2015, 2023, 2025])
def test_a_driver_that_starts_late_adds_no_growth(file, first):
    whole, short = (
        run(file(year=years, x=1.03 ** (years - 1900)) | {"elasticity": 1}) for years in (YEARS, YEARS[first <= YEARS])
    )
    np.testing.assert_allclose(points(short), points(whole), rtol=1e-3)


def test_stated_growth_holds_what_the_drivers_usually_add(file):
    results = run(file(year=YEARS, x=1.03 ** (YEARS - 1900)) | {"elasticity": 1.3}, forecast={"long_run_growth": "2%"})
    assert yearly(results)[-1] / yearly(results)[-2] == pytest.approx(1.02, abs=0.002)
    assert results.parameters.query("parameter == 'long_run_growth'")["value"].to_numpy() == pytest.approx(0.02)


def test_stated_growth_holds_for_each_market_however_fast_its_own_driver_grows(file):
    paths = np.concatenate([rate ** (YEARS - 2000) for rate in (1.0, 1.03, 1.07)])
    driver = file(series=np.repeat(["s000", "s001", "s002"], len(YEARS)), year=np.tile(YEARS, 3), x=paths)
    results = run(driver | {"elasticity": 1.3}, forecast={"long_run_growth": "2%"})
    years = points(results).reshape(3, -1, 12).sum(axis=-1)
    assert years[:, -1] / years[:, -2] == pytest.approx(1.02, abs=0.002)
    assert results.parameters.query("parameter == 'long_run_growth'")["value"].to_numpy() == pytest.approx(0.02)


@pytest.mark.parametrize("year", [2025, 2026, 2030])
@pytest.mark.parametrize("only_that_year", [False, True])
def test_one_bad_year_in_a_what_if_lowers_the_level_by_as_much_for_good(file, year, only_that_year):
    years = YEARS[year == YEARS] if only_that_year else YEARS
    other = {"data": file(year=years, x=np.where(years == year, -5, 3))["data"]}
    driver = file(year=YEARS, x=3) | {"as": "growth", "elasticity": 1}
    change = moved(run(driver, horizon=120, what_ifs={"w": {"drivers": {"x": other}}}))
    assert change[year - 2024 :] == pytest.approx(0.95 / 1.03 - 1, abs=0.004)
    assert change[: max(year - 2026, 0)] == pytest.approx(0, abs=1e-9)


def test_a_what_if_that_cannot_be_joined_to_the_baseline_is_refused(file):
    other = file(year=[2028, 2029], x=1.5) | {"as": "growth"}
    with pytest.raises(tourcast.InputError, match="cannot be joined"):
        run(file(year=YEARS[:-6], x=100) | {"elasticity": 1}, what_ifs={"w": {"drivers": {"x": other}}})


@pytest.mark.parametrize(
    "grouping", [{"groups": {"series": {"Rest": ["s001", "s002"]}}}, {"top": {"series": {"keep": 1}}}]
)
def test_a_group_follows_its_members_drivers(file, grouping):
    names, years = np.repeat(["s000", "s001", "s002"], len(YEARS)), np.tile(YEARS, 3)
    driver = file(series=names, year=years, x=100.0) | {"elasticity": 1}
    other = {"data": file(series=["s002"] * 3, year=[2026, 2027, 2028], x=90.0)["data"]}
    values = DEMAND / DEMAND.mean(axis=1, keepdims=True) * [[5000], [3000], [1000]]
    apart, joined = (
        moved(run(driver, values, series=series, what_ifs={"w": {"drivers": {"x": other}}}))
        for series in ({}, grouping)
    )
    assert apart[-1] == pytest.approx(-0.1 / 9, rel=0.1)
    assert joined == pytest.approx(apart, rel=0.1)


def test_a_first_flight_multiplies_nothing_without_bound(file):
    seats = np.concatenate([np.full(len(TIME), 900), np.full(len(TIME), 500), 700 * (TIME >= 2025)])
    driver = file(series=np.repeat(["s000", "s001", "s002"], len(TIME)), period=np.tile(MONTHS.astype(str), 3), x=seats)
    np.testing.assert_allclose(
        yearly(run(driver | {"elasticity": 0.3}, horizon=24)), yearly(run(None, horizon=24)), 0.01
    )


@pytest.mark.parametrize("lowest", [0.05, 0.01, 0])
def test_seats_that_fell_further_than_demand_bring_back_no_more_than_was_lost(file, lowest):
    knots = [2020.1, 2020.25, 2021.3, 2023]
    values = (DEMAND * np.interp(TIME[:300], knots, [1, 0.03, 0.08, 1]))[:, : 21 * 12 + 6]
    seats = 1e6 * 1.03 ** (TIME - 2000) * np.interp(TIME, knots, [1, lowest, 2 * lowest, 1])
    results = run(file(period=MONTHS.astype(str), x=seats) | {"elasticity": 1}, values, horizon=42)
    assert 0.7 < yearly(results)[-1] / DEMAND[:, -12:].sum() < 1.2


@pytest.mark.parametrize("flag", [MONTHS.month == 7, TIME >= 2025.5])
def test_a_flag_that_the_data_cannot_measure_leaves_the_range_alone(file, flag):
    with_it, without = (run(each, horizon=24) for each in (file(period=MONTHS.astype(str), x=1 * flag), None))
    np.testing.assert_allclose(with_it.forecast["hi_80"], without.forecast["hi_80"], rtol=0.01)
    assert any("Give it an `elasticity`" in str(notice) for notice in with_it.notices)


def test_what_was_guessed_about_a_drivers_file_is_said(file):
    driver = file(year=YEARS, x=["-", *[100] * (len(YEARS) - 1)]) | {"elasticity": 1}
    plan = tourcast.plan(spec_of({"drivers": {"x": driver}}), data=frame_of(DEMAND))
    assert [notice.source for notice in plan.notices if notice.kind == "dashes"] == ["driver0.csv"]


def test_a_score_that_knew_a_files_later_figures_says_so(file):
    driver = file(year=YEARS, x=100) | {"elasticity": 1, "future": "known"}
    assert set(run(driver, scenarios={"h": {"kind": "holdout", "test_from": 2023}}).metrics["drivers"]) == {"actual"}


def test_a_price_index_that_is_late_still_gives_this_years_real_spending(file):
    data = frame_of(DEMAND[:, :-3]).assign(spending=lambda frame: 100 * frame["value"])
    measures = {"spending": {"per": "value", "prices": "x"}}
    on_time, late = (
        tourcast.apply(
            spec_of({"drivers": {"x": file(year=years, x=1.03 ** (years - 1900))}}, measures=measures, scenarios=CHEAP),
            data=data,
        ).forecast_yearly.query("measure == 'spending_real'")["forecast"]
        for years in (YEARS, YEARS[YEARS <= 2023])
    )
    np.testing.assert_allclose(late, on_time, rtol=0.01, equal_nan=False)

"""Drivers in files of their own, and the elasticities of `auto`."""

import numpy as np
import pandas as pd
import pytest
from support import CHEAP, frame_of, metric, points, seasonal, spec_of

import tourcast

YEARS = np.arange(1999, 2031)
TRUTH = {"gdp": 1.6, "price": -0.7}


def economy(count=12, seed=0):
    """Levels by series and year, and monthly demand from 2000 to 2024 that follows them."""
    random = np.random.default_rng(seed)
    steps = {"gdp": (0.025, 0.025), "price": (0, 0.07)}
    logs = {name: np.cumsum(random.normal(*step, (count, len(YEARS))), axis=1) for name, step in steps.items()}
    time = 2000 + (np.arange(300) + 0.5) / 12
    effect = sum(TRUTH[name] * np.array([np.interp(time, YEARS + 0.5, row) for row in logs[name]]) for name in logs)
    table = pd.DataFrame({"series": np.repeat([f"s{row:03}" for row in range(count)], len(YEARS))})
    table = table.assign(year=np.tile(YEARS, count), **{name: 100 * np.exp(own).ravel() for name, own in logs.items()})
    return table, seasonal(count, 25, growth=0, noise=0.05, seed=seed) * np.exp(effect)


@pytest.fixture
def driven(tmp_path):
    def apply(table, values, drivers, call=tourcast.apply, scenarios=CHEAP, **sections):
        file = tmp_path / f"economy{len(list(tmp_path.iterdir()))}.csv"
        table.to_csv(file, index=False)
        own = {name: {"data": {"path": str(file)}, "period": "year", **more} for name, more in drivers.items()}
        return call(spec_of({"drivers": own, "totals": True}, scenarios=scenarios, **sections), data=frame_of(values))

    return apply


def fitted(results, name):
    return results.parameters.query("parameter == @name")["value"].iloc[0]


@pytest.mark.parametrize("shock", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_known_elasticities_come_back_from_a_prior_that_is_off(driven, shock, seed):
    table, values = economy(seed=seed)
    if shock:  # incomes fall with it, which a plain regression would take for a huge elasticity
        values[:, 242:] *= 1 - 0.95 * 0.5 ** (np.maximum(np.arange(58) - 18, 0) / 4)
        table.loc[table["year"].isin([2020, 2021]), "gdp"] *= 0.93
    results = driven(table, values, {"gdp": {"elasticity": {"about": 1}}, "price": {"elasticity": {"about": -0.3}}})
    for name, truth in TRUTH.items():
        spread = fitted(results, f"elasticity_spread.{name}")
        assert abs(fitted(results, f"elasticity.{name}") - truth) < 2.5 * spread < 0.2 * abs(truth)


def test_a_stated_elasticity_is_exact_and_the_parts_of_growth_add_up(driven):
    table, values = economy(3)
    what_ifs = {"poorer": {"adjust": [{"driver": "gdp", "from": 2025, "step": "-30%"}]}}
    results = driven(table, values, {"gdp": {"elasticity": 1.5}}, what_ifs=what_ifs)
    np.testing.assert_allclose(results.what_if["forecast"] / results.forecast["forecast"], 0.7**1.5)
    years = results.forecast_yearly.set_index(["series", "period"])["forecast"]
    parts = results.growth.query("series == 'Total' and period == '2026'").set_index("growth_from")["value"]
    assert parts.sum() == pytest.approx(years["Total", "2026"] / years["Total", "2025"] - 1)
    assert parts["judgement"] == 0 != parts["driver.gdp"]


def test_drivers_replace_the_growth_that_they_explain(driven):
    table = pd.DataFrame({"year": YEARS, "gdp": 1.03 ** (YEARS - 2000)})
    values = seasonal(3, 25, growth=1.5 * np.log(1.03))
    with_it = driven(table, values, {"gdp": {"elasticity": 1.5}}, forecast={"horizon": 120})
    yearly = points(with_it).sum(axis=0).reshape(-1, 12).sum(axis=1)
    np.testing.assert_allclose(yearly[1:] / yearly[:-1], 1.03**1.5, atol=0.005)


def test_beyond_its_projection_a_driver_keeps_the_projections_pace(driven):
    table = pd.DataFrame({"year": YEARS, "gdp": np.cumprod(np.where(YEARS < 2024, 1.1, 1.02))})
    results = driven(table, seasonal(2, 25), {"gdp": {"elasticity": 1}}, forecast={"horizon": 120})
    gdp = results.models["auto"].prediction.drivers["gdp"][0]
    assert gdp[-1] / gdp[-13] == pytest.approx(1.02, abs=0.005)


def test_growth_rates_give_what_levels_give(driven):
    table, values = economy(3)
    rates = table.assign(gdp=100 * table.groupby("series")["gdp"].pct_change())
    prior = {"elasticity": {"about": 1.3}}
    levels, growth = driven(table, values, {"gdp": prior}), driven(rates, values, {"gdp": prior | {"as": "growth"}})
    np.testing.assert_allclose(points(growth), points(levels), rtol=1e-4)


def test_a_backtest_knows_a_drivers_later_values_only_when_it_says_so(driven):
    table, values = economy(4)
    later = table.assign(gdp=table["gdp"] * np.where(table["year"] >= 2020, 2, 1))
    scenarios = {own: {"kind": "holdout", "test_from": 2020, "drivers": own} for own in ("forecast", "actual")}
    plain, changed = (
        driven(each, values, {"gdp": {"elasticity": 1.6}}, scenarios=scenarios) for each in (table, later)
    )
    assert metric(plain, "forecast", "auto", "mae") == pytest.approx(metric(changed, "forecast", "auto", "mae"))
    assert metric(changed, "actual", "auto", "mae") > 3 * metric(plain, "actual", "auto", "mae")


def test_a_sign_against_the_prior_is_said(driven):
    results = driven(*economy(), {"price": {"elasticity": {"about": 0.4}}})
    assert any("against the +0.4" in str(notice) for notice in results.notices)


def test_arimax_gives_its_coefficients_in_the_datas_units():
    random = np.random.default_rng(0)
    seats = random.normal(1000, 100, 96)
    data = frame_of(5000 + 3 * seats + random.normal(0, 20, 96)).assign(seats=seats)
    models = {"m": {"kind": "arimax", "order": [0, 0, 0], "seasonal_order": [0, 0, 0]}}
    spec = spec_of({"drivers": {"seats": {}}}, models=models, forecast={"models": "m"})
    assert fitted(tourcast.apply(spec, data=data), "coefficient.seats") == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize(
    ("change", "settings", "said"),
    [
        (lambda table: table.query("series != 's001'"), {}, ["gdp", "s001"]),
        (lambda table: table.query("series != 's001' or year != 2011"), {}, ["gdp", "2011", "s001"]),
        (lambda table: table.query("year != 2011"), {}, ["gdp", "2011"]),
        (lambda table: table.query("year > 2010"), {}, ["gdp", "starts after the data"]),
        (lambda table: table.query("year < 2020"), {}, ["gdp", "ends before the data"]),
        (lambda table: table.query("year < 2025"), {"elasticity": None}, ["No model uses the driver gdp"]),
    ],
)
def test_what_a_drivers_file_lacks_is_named_by_validate(driven, change, settings, said):
    table, values = economy(3)
    plan = driven(change(table), values, {"gdp": {"elasticity": 1} | settings}, call=tourcast.plan)
    assert any(all(words in str(notice) for words in said) for notice in plan.notices)


@pytest.mark.parametrize(
    ("change", "settings", "said"),
    [
        (lambda table: table.assign(gdp=100 * table["gdp"].pct_change()), {}, "as: growth"),
        (lambda table: table.assign(gdp=np.random.default_rng(0).uniform(1, 6, len(table))), {}, "rate of growth"),
        (lambda table: table.assign(gdp=0.03), {"as": "growth"}, "multiply: 100"),
        (lambda table: table.assign(gdp_growth=6.5), {"value": "gdp_growth"}, "named like a rate of growth"),
        (lambda table: table, {"as": "growth"}, "Remove `as: growth`"),
        (lambda table: table.assign(gdp=2.5).query("year != 2011"), {"as": "growth"}, "s000 in 2011"),
        (lambda table: table.assign(series=table["series"] + "x"), {}, "'s000x' where the data has 's000'"),
        (lambda table: table.drop(columns="gdp"), {}, "series.drivers.gdp"),
    ],
)
def test_a_file_that_would_mislead_is_refused(driven, change, settings, said):
    table, values = economy(3)
    with pytest.raises(tourcast.InputError, match=said):
        driven(change(table), values, {"gdp": {"elasticity": 1} | settings}, call=tourcast.plan)

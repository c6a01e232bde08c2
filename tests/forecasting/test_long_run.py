"""Growth ten years out. All the data is synthetic."""

import numpy as np
import pytest
from support import points, run, seasonal

from tourcast import InputError


def yearly(results):
    return points(results).reshape(results.panel.n_series, -1, results.panel.per_year).sum(axis=2)


@pytest.mark.parametrize("per_year", [1, 4, 12])
@pytest.mark.parametrize("growth", [-0.03, 0.0, 0.05])
def test_steady_growth_does_not_fade(growth, per_year):
    values = seasonal(1, 40, per_year, noise=0.005 * per_year**0.5, growth=growth)
    results = run(values[:, : 30 * per_year], per_year, 1980, forecast={"horizon": 10 * per_year})
    tenth = (results.forecast if per_year == 1 else results.forecast_yearly).iloc[-1]
    truth = values[0, -per_year:].sum()
    assert tenth.forecast == pytest.approx(truth, rel=0.05) and tenth.lo_80 < truth < tenth.hi_80


@pytest.mark.parametrize("rate", [0.3, 0.6])
def test_a_steady_boom_goes_on_next_year_and_slows_later(rate):
    values = seasonal(1, 8, 1, noise=0.02, growth=np.log1p(rate))
    made = points(run(values, 1, 2017, forecast={"horizon": 15}))[0]
    assert made[0] / values[0, -1] == pytest.approx(1 + rate, rel=0.04)
    assert made[-1] / made[-2] < 1.12


def test_unsteady_series_grow_with_their_panel():
    def tenth_year(growth):
        logs = np.random.default_rng(0).normal(growth, 0.08, (30, 25)).cumsum(axis=1)
        return np.median(points(run(np.exp(logs), 1, 1990, forecast={"horizon": 10}))[:, -1] / np.exp(logs[:, -1]))

    assert 0.95 < tenth_year(0.0) < 1.1 and 1.3 < tenth_year(0.04) < 1.5 and tenth_year(0.15) < 2.2


def test_ranges_widen_smoothly_and_are_alike_from_months_and_from_years():
    walk = np.random.default_rng(1).normal(0.003, 0.03, (20, 300)).cumsum(axis=1)
    values = seasonal(20, 25, noise=0.1, growth=0) * np.exp(walk)
    months = run(values, 12, 1990, forecast={"horizon": 120}).forecast_yearly
    years = run(values.reshape(20, -1, 12).sum(axis=2), 1, 1990, forecast={"horizon": 10}).forecast
    of_months, of_years = (np.log(table.hi_80 / table.lo_80).groupby(table.period).mean() for table in (months, years))
    assert of_months.to_numpy() == pytest.approx(of_years.to_numpy(), rel=0.3)
    for widths in of_months, of_years:
        assert (np.diff(widths) > 0).all() and (np.diff(widths, 2) < 0.02).all()


@pytest.mark.parametrize("per_year", [1, 12])
def test_a_stated_growth_holds_from_the_third_year(per_year):
    values = seasonal(3, 12, per_year, noise=0.1)
    horizon = {"horizon": 8 * per_year}
    rates = [{"rate": "1%"}, {"where": {"series": "s001"}, "rate": "-2%"}]
    plain, listed = (
        run(values, per_year, forecast=horizon | {"long_run_growth": each}, scenarios={}) for each in ("7%", rates)
    )
    for results, expected in (plain, [1.07] * 3), (listed, [1.01, 0.98, 1.01]):
        years = yearly(results)
        assert years[:, 2:] / years[:, 1:-1] == pytest.approx(np.outer(expected, np.ones(6)), rel=4e-3)
    assert plain.metrics.equals(run(values, per_year, forecast=horizon, scenarios={}).metrics)


@pytest.mark.parametrize(
    ("forecast", "said"),
    [
        ({"long_run_growth": "3%", "models": "drift"}, "none of the forecast's models"),
        ({"long_run_growth": 3}, "with a % sign"),
        ({"long_run_growth": [{"where": {"series": "s00"}, "rate": "3%"}]}, "Did you mean"),
    ],
)
def test_a_growth_that_cannot_act_is_refused(forecast, said):
    with pytest.raises(InputError, match=said):
        run(seasonal(2), forecast=forecast)


@pytest.mark.parametrize("months_ago", [0, 1, 2])
def test_one_high_month_barely_moves_the_far_future(months_ago):
    values = seasonal(1, 15) * np.exp(np.random.default_rng(0).normal(0, 0.03, 180).cumsum())
    usual = yearly(run(values, forecast={"horizon": 60}))
    values[0, -1 - months_ago] *= 1.5
    assert yearly(run(values, forecast={"horizon": 60}))[0, -1] == pytest.approx(usual[0, -1], rel=0.04)


def test_a_flat_occupancy_stays_flat():
    values = 65 + np.random.default_rng(0).normal(0, 3, (20, 48))
    assert points(run(values, series={"kind": "rate"}, forecast={"horizon": 120}))[:, -12:].mean() == pytest.approx(
        65, abs=1.5
    )

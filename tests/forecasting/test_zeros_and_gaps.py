import numpy as np
import pytest
from support import metric, notice_kinds, points, run, seasonal


@pytest.mark.parametrize("live", [14, 24, 40])
def test_zeros_before_a_series_opened_are_not_growth(live):
    values = seasonal(1, 8)
    values[:, :-live] = 0
    results = run(values, forecast={"horizon": 12})
    assert points(results).sum() == pytest.approx(values[0, -12:].sum(), rel=0.1)
    assert "leading_zeros" in notice_kinds(results) and (results.history.value == 0).sum() == 96 - live


@pytest.mark.parametrize("rate", [0.3, 1, 3])
@pytest.mark.parametrize("totals", [False, True])
def test_small_counts_add_up_to_their_true_mean(rate, totals):
    results = run(np.random.default_rng(1).poisson(rate, (40, 96)), series={"totals": totals}, scenarios={})
    assert points(results).mean() == pytest.approx(rate, rel=0.06)
    assert 0.7 < metric(results, "backtest", "auto", "coverage_80") < 0.97
    assert "shock_detected" not in notice_kinds(results)


@pytest.mark.parametrize("per_year", [1, 12])
def test_small_counts_do_not_inherit_a_multiple_of_their_neighbours_growth(per_year):
    small = np.random.default_rng(0).poisson(1, (30, 20 * per_year))
    results = run(
        np.vstack([small, seasonal(60, 20, per_year, growth=0.08)]), per_year, forecast={"horizon": 4 * per_year}
    )
    assert 0.8 < points(results)[:30, -per_year:].mean() < 1.5  # the neighbours grow by 1.38


def test_a_closed_season_stays_closed():
    values = seasonal(1, 8) * (np.arange(96) % 12 > 3)
    assert points(run(values))[0, :4].max() == 0


@pytest.mark.parametrize("first_year", [2000, 2019, 2020])
@pytest.mark.parametrize("beside_another", [False, True])
def test_the_one_blank_winter_between_two_summers_is_forecast_at_zero(first_year, beside_another):
    values, is_summer = seasonal(1 + beside_another, 2), np.isin(np.arange(24) % 12, range(4, 9))
    values[0, ~is_summer] = np.nan
    results = run(values, first_year=first_year, forecast={"horizon": 12})
    forecast = results.forecast.query("series == 's000'")
    is_open = forecast.period.str[5:].between("05", "09")
    assert "season_never_seen" in notice_kinds(results)
    assert forecast.hi_95[~is_open].max() == 0 and forecast.forecast[is_open].min() > 500


def test_the_same_months_of_two_lockdowns_are_no_closed_season():
    values = seasonal(1, 2)
    values[0, [3, 4, 15, 16]] = 0
    assert points(run(values, first_year=2020)).min() > 0


def test_a_withheld_month_is_forecast_like_any_other():
    values = seasonal(1, 10)
    known = values[:, :108].copy()
    known[0, [10, 11, 30, 53, 79, 91, 92, 103]] = np.nan  # the last three Augusts, among other gaps
    results = run(known, forecast={"horizon": 12})
    assert "season_never_seen" not in notice_kinds(results) and not (results.history.value == 0).any()
    assert points(results)[0, 7] == pytest.approx(values[0, 115], rel=0.1)


def test_a_yearly_stray_zero_is_no_shock():
    values = seasonal(1, 15, 1, noise=0.02)
    clean = points(run(values, 1))
    values[0, -2] = 0
    assert points(run(values, 1)) == pytest.approx(clean, rel=0.05)


def test_series_that_ended_or_lack_a_season_are_named():
    values = seasonal(3, 6)
    values[0, -20:] = np.nan
    values[1, ::12] = np.nan
    named = {notice.kind: notice.series for notice in run(values).notices}
    assert (named["ended_early"], named["season_never_seen"]) == (("s000",), ("s001",))

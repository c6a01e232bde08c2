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

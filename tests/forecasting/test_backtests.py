import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from support import metric, run, seasonal

from tourcast.core.timeline import MONTHLY, Period


def test_scores_match_scikit_learn():
    values = seasonal(3, 6, noise=0.1)
    results = run(values, scenarios={"held": {"kind": "holdout", "test_from": 2005}})
    rows = results.predictions
    pair = rows.actual, rows.forecast
    scale = np.abs(values[:, 12:60] - values[:, :48]).mean(axis=1)
    expected = {
        "mae": metrics.mean_absolute_error(*pair),
        "mse": metrics.mean_squared_error(*pair),
        "rmse": metrics.root_mean_squared_error(*pair),
        "r2": metrics.r2_score(*pair),
        "mape": 100 * metrics.mean_absolute_percentage_error(*pair),
        "mase": ((rows.actual - rows.forecast).abs().groupby(rows.series).mean() / scale).mean(),
        "coverage_80": rows.actual.between(rows.lo_80, rows.hi_80).mean(),
    }
    assert {name: metric(results, "held", "auto", name) for name in expected} == pytest.approx(expected)


def test_folds_count_periods_and_totals_are_not_scored():
    backtest = {"kind": "backtest", "models": "naive", "horizon": 2, "folds": 3, "step": 3}
    rows = run(seasonal(2, 5, 4), 4, series={"totals": True}, scenarios={"b": backtest}).predictions
    assert rows.query("step == 1").period.unique().tolist() == ["2003-Q1", "2003-Q4", "2004-Q3"]
    assert len(rows) == 12


def test_a_spec_with_no_scenarios_is_backtested_against_seasonal_naive():
    results = run(seasonal(3), forecast={"horizon": 60}, scenarios={})
    assert set(results.metrics.model) == {"auto", "seasonal_naive"}
    assert results.tested_horizon == 24
    errors = results.scenarios["backtest"][1].details["by_series"]["mae"]
    assert (errors["auto"] < errors["seasonal_naive"]).all()


def test_a_series_that_starts_after_the_cut_is_not_scored():
    values = seasonal(2, 6)
    values[1, :62] = np.nan
    results = run(values, scenarios={"held": {"kind": "holdout", "test_from": 2005}})
    assert set(results.predictions.series) == {"s000"}


@settings(max_examples=8)
@given(st.integers(30, 90), st.integers(0, 99))
def test_nothing_after_the_cut_moves_a_prediction_or_its_bounds(cut, seed):
    values = seasonal(5, 8, seed=seed)
    values[:, 50:62] *= 0.2
    changed = values.copy()
    changed[:, cut:] *= np.random.default_rng(seed).uniform(0.01, 9, changed[:, cut:].shape)
    sections = {
        "series": {"totals": True},
        "shocks": {"dip": {"from": "2004-03", "to": "2005-02", "where": {"series": ["s000", "s001"]}}},
        "breaks": {"survey": {"from": "2001-07"}},
        "features": {"holidays": "easter"},
        "forecast": {"models": "naive", "horizon": 1},
        "scenarios": {
            "held": {
                "kind": "holdout",
                "test_from": str(Period(24000 + cut, MONTHLY)),
                "models": ["auto", "drift", "fractional_polynomial"],
            }
        },
    }
    first, second = (
        run(data, **sections).predictions.drop(columns=["actual", "in_shock"]) for data in (values, changed)
    )
    assert len(first) == 3 * 5 * (96 - cut) and first.equals(second)

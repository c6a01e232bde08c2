"""scores.csv, comparisons.csv, the scores of ranges, rolling windows and fallbacks."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import frame_of, metric, run, seasonal, spec_of

import tourcast
from tourcast.scenarios.metrics import CRPS_LEVELS, crps, interval_score

BACKTEST = {"kind": "backtest", "models": ["auto", "seasonal_naive", "naive"], "horizon": 6, "folds": 8, "step": 6}


@pytest.fixture(scope="module")
def results():
    values = seasonal(years=12)
    values[1, -4:-1] = np.nan
    return run(values, scenarios={"b": BACKTEST})


def test_crps_is_the_normals_closed_form():
    z = np.random.default_rng(0).standard_normal(4000) * 1.5
    exact = z * (2 * stats.norm.cdf(z) - 1) + 2 * stats.norm.pdf(z) - np.pi**-0.5
    found = crps(z, [stats.norm.interval(level / 100) for level in CRPS_LEVELS])
    assert found == pytest.approx(exact, rel=0.015) and found.mean() == pytest.approx(exact.mean(), rel=0.005)


def test_the_interval_score_of_a_worked_example():
    assert interval_score(np.array([5, 1, 10]), 2, 8, 80) == pytest.approx([6, 6 + 10 * 1, 6 + 10 * 2])


def test_the_published_crps_is_that_of_the_published_ranges():
    levels = list(range(10, 100, 10))
    made = run(seasonal(), forecast={"levels": levels}, scenarios={"b": BACKTEST | {"models": ["auto"], "folds": 2}})
    rows = made.predictions
    quantiles = {0.5: rows["forecast"]}
    quantiles |= {0.5 + sign * x / 200: rows[f"{side}_{x}"] for x in levels for side, sign in (("lo", -1), ("hi", 1))}
    pinball = sum(((rows["actual"] < q) - share) * (q - rows["actual"]) for share, q in quantiles.items())
    assert metric(made, "b", "auto", "crps") == pytest.approx(2 * 0.05 * pinball.mean(), rel=0.02)


@pytest.mark.parametrize("by", ["step", "fold", "series"])
def test_scores_are_those_of_the_predictions_grouped(results, by):
    rows = results.predictions.eval("error = abs(actual - forecast)")
    rows["held"] = rows["actual"].between(rows["lo_80"], rows["hi_80"])
    found = results.scores.dropna(subset=by).set_index(["metric", "model", by]).sort_index()
    for name, column in {"mae": "error", "coverage_80": "held"}.items():
        expected = rows.groupby(["model", by])[column].agg(["mean", "size"])
        assert found.loc[name, ["value", "n"]].to_numpy() == pytest.approx(expected.to_numpy())


def test_comparisons_agree_with_the_metrics_and_find_the_winner(results):
    table = results.comparisons
    assert len(table) == 6 * 4
    for row in table.itertuples():
        assert row.ratio == pytest.approx(
            metric(results, "b", row.model, row.metric) / metric(results, "b", row.against, row.metric)
        )
    assert set(table.loc[table["in_confidence_set"], "model"]) == {"auto"}
    assert (table.query("model == 'auto' and metric == 'mase'")["p_value"] < 0.05).all()


def test_the_report_says_who_wins_and_whether_that_is_significant(tmp_path):
    scenarios = {
        "clear": BACKTEST,
        "twins": BACKTEST | {"models": ["auto", "same"]},
        "once": BACKTEST | {"folds": 1},
    }
    spec = spec_of(models={"same": {"kind": "auto"}}, scenarios=scenarios)
    tourcast.apply(spec, data=frame_of(seasonal(years=12)), out=tmp_path, jobs=1)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    clear, twins, once = re.findall(r'<p class="verdicts">(.*?)</p>', page, re.S)
    assert "By MASE, auto wins, and its lead over every other model is significant" in clear
    assert "its lead over same is not significant" in twins
    assert "significant" not in once and "may be chance" in once


def test_copies_of_a_series_are_no_more_evidence():
    one = seasonal(count=1, growth=0.01)
    scenario = BACKTEST | {"models": ["seasonal_naive", "drift"]}
    alone, copied = (run(values, scenarios={"b": scenario}).comparisons for values in (one, one.repeat(30, axis=0)))
    assert copied.query("metric == 'mae'")["p_value"].iloc[0] == pytest.approx(
        alone.query("metric == 'mae'")["p_value"].iloc[0]
    )


def test_one_origin_gives_ratios_and_no_verdict():
    table = run(
        seasonal(), scenarios={"h": {"kind": "holdout", "test_from": 2009, "models": ["auto", "naive"]}}
    ).comparisons
    assert table["ratio"].notna().all() and table[["p_value", "in_confidence_set"]].isna().all(axis=None)


def test_a_rolling_window_is_a_forecast_from_that_much_data():
    frame = frame_of(seasonal()).assign(nights=lambda rows: rows["value"] * (3 + rows.index % 7 / 10))
    shared = {"measures": {"nights": {"per": "value"}}, "shocks": {"early": {"from": "2001-03", "to": "2001-08"}}}
    scenario = {"kind": "backtest", "horizon": 12, "folds": 2, "step": 12, "window": 48, "until": 2008}
    rows = tourcast.apply(spec_of(scenarios={"b": scenario}, **shared), data=frame).predictions
    assert (rows["period"].min(), rows["period"].max()) == ("2007-01", "2008-12")
    cut = frame.query("'2004' <= period < '2008'")
    direct = tourcast.apply(spec_of(forecast={"horizon": 12}, measures=shared["measures"]), data=cut).forecast
    both = pd.merge(rows.query("fold == 2"), direct, on=["series", "measure", "period"])
    assert len(both) == 2 * 4 * 12 and both["forecast_x"].to_numpy() == pytest.approx(both["forecast_y"].to_numpy())


@pytest.mark.parametrize(("setting", "said"), [({"until": 2030}, "cannot end in 2030"), ({"window": 80}, "needs 80")])
def test_a_window_or_an_end_that_the_data_lacks_is_refused(setting, said):
    with pytest.raises(tourcast.InputError, match=said):
        run(seasonal(), scenarios={"b": BACKTEST | setting})


def test_a_fallback_is_flagged_counted_and_named(results):
    assert "fallback" not in results.predictions
    values = seasonal(count=2, years=12, per_year=1)
    values[1, :9] = np.nan  # one value before the first origin, and so no pair to fit
    scenario = {"kind": "backtest", "models": ["fractional_polynomial", "naive"], "horizon": 1, "folds": 2}
    made = run(values, per_year=1, scenarios={"b": scenario})
    assert made.predictions.query("fallback")[["model", "series", "fold"]].to_numpy().tolist() == [
        ["fractional_polynomial", "s001", 1]
    ]
    assert made.metrics.query("metric == 'fallbacks'")[["model", "value", "n"]].to_numpy().tolist() == [
        ["fractional_polynomial", 1, 4]
    ]
    assert made.scores.query("metric == 'fallbacks'")["value"].tolist() == [1, 1, 1]
    (notice,) = (each for each in made.notices if each.kind == "fallback")
    assert "fractional_polynomial" in notice.message and notice.series == ("s001",)

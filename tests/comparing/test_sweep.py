"""Sweeps, and the tables of what was fitted."""

import shutil

import numpy as np
import pandas as pd
import pytest
from support import ROOT, run, seasonal

import tourcast

MAIN = ROOT / "specs" / "turkiye_reasons.yaml"
ALPHA = "models.paper.solver.alpha"
QUICK = {"models.paper.solver.generations": 8, "scenarios.backtest.folds": 1, "scenarios.backtest.horizon": 4}


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    overrides = QUICK | {"sweep": {"seed": [1, 2], ALPHA: [0.3, 0.5]}}
    return tourcast.apply(MAIN, overrides=overrides, out=tmp_path_factory.mktemp("swept"), jobs=1)


def test_a_variant_is_the_run_with_those_settings_and_shares_its_cache(swept, tmp_path):
    shutil.copytree(swept.folder, tmp_path / "copy")
    table = pd.read_csv(swept.folder / "sweep.csv")
    assert list(table) == ["seed", ALPHA, *swept.metrics]
    overrides = QUICK | {"seed": 2, ALPHA: 0.3, "what_ifs": None}
    alone = tourcast.apply(MAIN, overrides=overrides, out=tmp_path / "copy")
    assert all(step["cached"] for step in alone.run["timings"]["steps"])
    for whole, own in (swept.sweep, alone.metrics), (swept.sweep_forecast, alone.forecast):
        chosen = whole[(whole["seed"] == 2) & (whole[ALPHA] == 0.3)]
        pd.testing.assert_frame_equal(chosen[own.columns].reset_index(drop=True), own)
    assert table.query("model == 'paper' and metric == 'mae'")["value"].nunique() == 4


def test_the_report_gives_the_range_of_the_sweep(swept):
    page = (swept.folder / "report.html").read_text(encoding="utf-8")
    ends = swept.sweep_forecast.query("reason == 'Total' and period == '2031' and model == 'paper'")["forecast"]
    assert f"by paper runs from {ends.min() / 1e6:.1f} M to {ends.max() / 1e6:.1f} M" in page.replace("\xa0", " ")
    assert "by auto stays at" in page


def test_a_model_that_the_sweep_does_not_touch_is_fitted_once():
    plan = tourcast.plan(MAIN, overrides=[f"sweep.{ALPHA}=[0.1, 0.2, 0.3]"])
    labels = [step.label for step in plan.steps]
    assert (labels.count("forecast: auto"), labels.count("forecast: paper")) == (1, 4)


def test_values_of_any_shape_make_one_column():
    sweep = {"forecast.models": [["naive"], "drift"], "detect_shocks": [True, False], "forecast.horizon": [None, 6]}
    table = run(seasonal(2), sweep=sweep, scenarios={}).sweep
    assert set(table["forecast.models"]) == {'["naive"]', "drift"} and table["detect_shocks"].dtype == bool
    assert table["forecast.horizon"].isna().any() and table["forecast.horizon"].max() == 6


@pytest.mark.parametrize(
    ("sweep", "said", "line"),
    [
        (f"seed: [1, 2]\n  {ALPHA}: [0.5, 7]", f"with seed=1, {ALPHA}=7", 4),
        ("models.paper.solvr.alpha: [0.5]", "`solvr` is not a setting", 3),
        (f"seed: {list(range(101))}", "at most 100", 2),
        ("report.locale: [tr]", "would change no forecast", 2),
    ],
)
def test_a_fault_of_a_sweep_is_shown_once_at_its_line(tmp_path, sweep, said, line):
    (tmp_path / "spec.yaml").write_text(f"extends: {MAIN}\nsweep:\n  {sweep}\n", encoding="utf-8")
    with pytest.raises(tourcast.InputError) as raised:
        tourcast.plan(tmp_path / "spec.yaml")
    (problem,) = raised.value.problems
    assert said in problem.message and (problem.place.file, problem.place.line) == (str(tmp_path / "spec.yaml"), line)


def test_the_algorithms_cost_falls_toward_the_optimum_and_ends_at_that_of_the_published_weights(swept):
    table = swept.convergence.query("reason == 'health'")
    assert table["generation"].tolist() == list(range(1, 9)) and table["squared_error"].is_monotonic_decreasing
    assert (table["squared_error"] >= table["least_squared_error"] * (1 - 1e-9)).all()
    weights = swept.parameters.query("model == 'paper' and reason == 'health' and parameter != 'eta'")
    values = swept.history.query("reason == 'health'")["value"].to_numpy()
    powers = weights["parameter"].str.removeprefix("weight.").astype(float).to_numpy()
    errors = values[1:] - values[:-1, None] ** powers @ weights["value"].to_numpy()
    assert table["squared_error"].iloc[-1] == pytest.approx(np.square(errors).sum())


def test_searches_are_ranked_and_candidates_are_written_as_in_a_spec():
    models = {
        "tuned": {"kind": "dt", "tune": {"max_depth": [1, 6]}, "folds": 2},
        "searched": {"kind": "search", "pool": ["linear", "knn"], "vote_size": 2, "stack_size": 1, "folds": 2},
    }
    results = run(seasonal(2), models=models, forecast={"models": list(models)})
    ranked = results.search[results.search["scenario"].isna()].groupby("model")
    assert ranked.size().to_dict() == {"searched": 3 + 4, "tuned": 2}
    assert all(rows["error"].is_monotonic_increasing for _, rows in ranked)
    assert ranked["candidate"].first()["tuned"] == "{max_depth: 6}"
    fitted = results.parameters.query("model == 'tuned'").set_index("parameter")["value"]
    assert fitted["tuned.max_depth"] == 6 and fitted.filter(like="importance.").sum() == pytest.approx(1)
    overrides = [f"models.searched={ranked['candidate'].first()['searched']}"]
    assert tourcast.load(results.spec, overrides=overrides).models["searched"].kind in ("vote", "stack")

"""Learners, Prophet and ARIMAX as forecasters, against known truths."""

import logging

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from support import frame_of, notice_kinds, panel_of, points, run, seasonal, spec_of

import tourcast
from tourcast.core.forecast import Future
from tourcast.models.extras import is_available
from tourcast.models.features import Features
from tourcast.models.learners.catalogue import CATALOGUE
from tourcast.models.learners.encoding import training_table
from tourcast.models.learners.fitting import one_quiet_thread
from tourcast.models.registry import MODEL_KINDS, built_in


def forecast_of(kind, panel, future, **features):
    return built_in(kind).resolved(built_in, Features(**features)).forecast(panel, future, seed=0)


def test_trees_follow_growth_relative_to_level_and_go_flat_on_the_maximum():
    truth = seasonal(3, 12, per_year=4, noise=0.01, growth=0.1)
    past = panel_of(truth[:, :-12], 4)
    level, flat = (forecast_of("gb", past, Future(12), scale=scale) for scale in ("level", "max"))
    assert level.points == pytest.approx(truth[:, -12:], rel=0.05)
    assert flat.points[:, -4:] == pytest.approx(flat.points[:, :4])
    assert [(notice.kind, "year" in notice.message) for notice in flat.notices] == [("outside_training_range", True)]


def test_growth_fades_over_a_long_horizon_unless_a_driver_carries_it():
    truth = seasonal(3, 24, per_year=4, noise=0.001, growth=0.1)
    past = panel_of(truth[:, :48], 4, drivers={"spend": 50 * truth[:, :48]})
    alone, driven = (
        forecast_of("linear", past, Future(48, {"spend": 50 * truth[:, 48:]}), use=use, lags=[4]).points
        for use in ([], ["spend"])
    )
    assert alone[:, :8] == pytest.approx(truth[:, 48:56], rel=0.01)
    assert alone[:, -1] / alone[:, -5] == pytest.approx(1, abs=0.01)
    assert driven == pytest.approx(truth[:, 48:], rel=0.01)


def test_lags_are_fed_by_the_forecasts_themselves():
    values = [5.0, 9.0]
    while len(values) < 40:
        values.append(3 + 1.5 * values[-1] - 0.9 * values[-2])
    made = forecast_of("linear", panel_of(values[:30]), Future(10), use=[], lags=[1, 2], scale="max")
    assert made.points[0] == pytest.approx(values[30:])


def test_a_runaway_forecast_is_held_with_a_notice():
    made = forecast_of("linear", panel_of(2.0 ** np.arange(10), 1), Future(50), use=[], lags=[1], scale="max")
    assert made.points.max() == 100 * 2**9
    assert "diverged" in notice_kinds(made)


@pytest.mark.parametrize(
    ("missing", "expected"), [("mean", [1, 4, 2, 9]), ("median", [1, 2, 2, 9]), ("drop", [1, 2, 9])]
)
def test_a_gap_in_a_driver_is_filled_or_dropped_and_one_in_the_target_is_never_learned(missing, expected):
    panel = panel_of([10, 20, 30, np.nan, 40], drivers={"spend": np.array([[1, np.nan, 2, 100, 9]])})
    table = training_table([Features(use=["spend"], scale="max", missing=missing)], panel)
    assert 9 * table.x[:, 0] == pytest.approx(expected)
    assert table.y.max() == 1


@pytest.mark.parametrize("kind", ["linear", "prophet", "arimax"])
def test_a_driver_and_a_holiday_move_the_forecast_by_their_true_effects(kind):
    random = np.random.default_rng(0)
    driver, days = random.uniform(-5, 5, (1, 44)), random.integers(30, size=(1, 44)).astype(float)
    truth = 500 + 20 * driver + 3 * days
    past = panel_of((truth + random.normal(size=44))[:, :40], 4, drivers={"heat": driver[:, :40]})
    future = Future(4, {"heat": driver[:, 40:]}, {"ramadan": days})
    assert forecast_of(kind, past, future, scale="max", holidays="ramadan").points == pytest.approx(
        truth[:, 40:], rel=0.01
    )


def test_prophet_is_the_librarys_own_quiet_and_repeatable(capfd, caplog):
    values = seasonal(1, 2)
    with caplog.at_level(logging.INFO):
        ours, again = (forecast_of("prophet", panel_of(values), Future(6)).points for _ in range(2))
    assert capfd.readouterr() == ("", "") and not caplog.records
    assert (ours == again).all()

    from prophet import Prophet

    frame = pd.DataFrame({"ds": pd.date_range("2000-01", periods=30, freq="MS")})
    reference = Prophet(uncertainty_samples=0).fit(frame[:24].assign(y=values[0])).predict(frame[24:])
    assert ours[0] == pytest.approx(reference["yhat"].to_numpy(), rel=0.01)


def test_a_what_if_on_a_driver_reaches_the_learner():
    spend = seasonal(2, 6, per_year=4)
    spec = spec_of(
        {"drivers": {"spend": {"future": "seasonal_naive"}}},
        features={"use": ["spend"], "scale": "max"},
        forecast={"models": ["linear"], "horizon": 8},
        what_ifs={"up": {"adjust": [{"driver": "spend", "from": 2006, "extra_growth_per_year": "5%"}]}},
    )
    results = tourcast.apply(spec, data=frame_of(spend / 50, 4).assign(spend=spend.ravel()))
    assert points(results) == pytest.approx(np.tile(spend[:, -4:] / 50, 2))
    assert results.what_ifs["up"].projection.periods.point / points(results) == pytest.approx(
        np.tile(np.repeat([1.05, 1.1025], 4), (2, 1))
    )


def test_one_period_is_too_few_to_stack_and_the_run_says_so():
    models = {"m": {"kind": "stack", "of": ["dt", "knn"]}}
    assert "no_inner_folds" in notice_kinds(run([[5], [7]], models=models, forecast={"models": ["m"]}, scenarios={}))


class Shared:
    """Hands out one and the same estimator, as a hurried user might."""

    only = LinearRegression()

    def estimator(self, task, *, seed):
        return self.only


def test_a_users_learner_works_wherever_a_built_in_one_does(spending):
    def results(name):
        models = {"v": {"kind": "vote", "of": [name, "dt"]}, "s": {"kind": "stack", "of": [name, "dt"], "meta": name}}
        scenarios = {
            "A": {"kind": "random_split", "models": [name, "v", "s"]},
            "G": {"kind": "explain", "model": name, "rows": 5},
        }
        spec = spec_of(models=models, forecast={"models": [name, "v", "s"]}, scenarios=scenarios)
        return tourcast.apply(spec, data=spending, models={"mine": Shared()})

    mine, built = results("mine"), results("linear")
    assert mine.forecast["forecast"].equals(built.forecast["forecast"])
    assert mine.metrics["value"].to_numpy() == pytest.approx(built.metrics["value"].to_numpy())


@pytest.mark.parametrize("kind", list(filter(is_available, CATALOGUE)))
def test_scikit_learn_takes_every_parameter_that_a_spec_may_set(kind):
    x, y = np.random.default_rng(0).normal(size=(12, 2)), np.arange(12) % 2
    few = {name: 2 for name in ("n_estimators", "max_iter") if name in CATALOGUE[kind].parameters}
    for name, allowed in CATALOGUE[kind].parameters.items():
        for value in [*allowed.words, *(allowed.whole or ())[:1], *(allowed.real or ())]:
            model = MODEL_KINDS[kind](kind=kind, params=few | {name: value})
            with one_quiet_thread():
                fitted = [model.estimator(task, seed=0).fit(x, y) for task in ("regress", "classify")]
            taken = [estimator.get_params() for estimator in fitted]
            assert any(
                own.get(name, "unknown") == value or (name == "C" and own.get("alpha") == 1 / value) for own in taken
            )


@pytest.mark.parametrize(("kind", "library"), [("rf", RandomForestRegressor), ("et", ExtraTreesRegressor)])
@pytest.mark.parametrize(
    "params",
    [{}, {"bootstrap": True, "max_features": 1, "ccp_alpha": 0.01}, {"bootstrap": False, "min_samples_leaf": 0.1}],
)
def test_a_forest_is_scikit_learns_to_the_last_digit(kind, library, params):
    table = training_table([Features()], panel_of(seasonal(3, 4, noise=0.2)))
    params = params | {"n_estimators": 7}
    ours = MODEL_KINDS[kind](kind=kind, params=params).resolved(built_in, Features()).fit(table.take(slice(80)), 5)
    theirs = library(**params, random_state=5).fit(table.x[:80], table.y[:80])
    assert ours.predict(table).tolist() == theirs.predict(table.x).tolist()
    assert list(ours.details["importances"].values()) == pytest.approx(theirs.feature_importances_)


@pytest.mark.parametrize("absent", [3, 8])
def test_gaps_in_the_last_years_keep_the_level_and_the_season(absent):
    truth = np.tile([100.0, 200, 900, 300], (2, 9))
    values = truth[:, :-4].copy()
    values[0, -absent:] = np.nan
    assert forecast_of("linear", panel_of(values, 4), Future(4)).points == pytest.approx(truth[:, -4:], rel=0.01)


def test_a_driver_that_is_filled_names_its_series():
    values, ahead = seasonal(3, 5, per_year=4), np.ones((3, 2))
    spend = 50 * values
    spend[0, 10] = ahead[2, 1] = np.nan
    notices = forecast_of("linear", panel_of(values, 4, drivers={"spend": spend}), Future(2, {"spend": ahead})).notices
    assert [notice.series for notice in notices if notice.kind == "driver_filled"] == [("s000", "s002")]

"""LightGBM, Chronos-2, installed kinds, scikit-learn estimators, own quantiles and lagged drivers."""

import sys

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestRegressor, StackingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import CHEAP, frame_of, metric, points, seasonal, spec_of

import tourcast
from tourcast.models.external.installed import installed_kinds
from tourcast.models.learners.learner import BuiltInLearner


def applied(names, values=None, own=None, series=None, **sections):
    forecast = {"models": names, "horizon": 12, **sections.pop("forecast", {})}
    spec = spec_of(series, **{"forecast": forecast, "scenarios": CHEAP, **sections})
    return tourcast.apply(spec, data=frame_of(seasonal(3) if values is None else values), models=own, jobs=1)


def test_estimators_work_as_they_are_and_are_left_unfitted():
    own = {
        "piped": make_pipeline(StandardScaler(), LinearRegression()),
        "forest": RandomForestRegressor(5),
        "stacked": StackingRegressor([("line", LinearRegression())]),
    }
    first, second = (applied(["linear", *own], own=own) for _ in range(2))
    assert points(first, "piped") == pytest.approx(points(first, "linear"))
    assert points(first, "stacked") == pytest.approx(points(first, "linear"), rel=0.05)
    assert first.forecast.equals(second.forecast) and not hasattr(own["forest"], "estimators_")


def test_a_classifier_cannot_forecast():
    with pytest.raises(tourcast.InputError, match="LogisticRegression cannot be used to regress"):
        applied("own", own={"own": LogisticRegression()})


def test_a_parameter_that_the_library_has_lost_is_an_error(monkeypatch):
    monkeypatch.setattr(LogisticRegression, "get_params", lambda self: {"fit_intercept": True})
    with pytest.raises(tourcast.InputError, match="does not take 'C'"):
        BuiltInLearner(kind="linear", params={"C": 2}).estimator("classify", seed=0)


def test_c_is_given_as_its_inverse_to_a_library_that_takes_alpha(monkeypatch):
    """As scikit-learn 1.10 documents it: the loss plus `alpha` times half the squared weights."""

    class Successor(BaseEstimator):
        def __init__(self, alpha=1.0, C="deprecated"):
            self.alpha, self.C = alpha, C

    model = BuiltInLearner(kind="linear", params={"C": 4})
    x = np.random.default_rng(0).normal(size=(30, 2))
    y = x.sum(axis=1) > 0
    fitted = model.estimator("classify", seed=0).set_params(tol=1e-9).fit(x, y)
    monkeypatch.setattr("sklearn.linear_model.LogisticRegression", Successor)
    successor = model.estimator("classify", seed=0)
    assert successor.get_params() == {"alpha": 0.25, "C": "deprecated"}
    # The installed library's weights are where that objective is level.
    slope = x.T @ (fitted.predict_proba(x)[:, 1] - y) + successor.alpha * fitted.coef_[0]
    assert slope == pytest.approx(0, abs=1e-5)


class Ranged:
    def __init__(self, factors):
        self.factors = factors

    def forecast(self, past, future, *, seed):
        line = np.tile(past.values[:, -12:], future.horizon // 12 + 1)[:, : future.horizon]
        return tourcast.Forecast(line, quantiles={share: line * each for share, each in self.factors.items()})


def test_own_quantiles_are_the_ranges_and_carry_to_totals_and_scores():
    own = {"wide": Ranged({0.1: 0.5, 0.9: 1.4}), "narrow": Ranged({0.1: 0.99, 0.9: 1.01})}
    scenarios = {"b": {"kind": "backtest", "folds": 1}}
    results = applied(list(own), own=own, series={"totals": True}, scenarios=scenarios)
    for rows in results.forecast.query("series != 'Total'"), results.predictions:
        rows = rows.query("model == 'wide'")
        assert (rows[["lo_80", "hi_80"]].to_numpy() / rows[["forecast"]].to_numpy()).ravel() == pytest.approx(
            [0.5, 1.4] * len(rows)
        )
        assert ((rows["lo_95"] < rows["lo_80"]) & (rows["hi_80"] < rows["hi_95"])).all()
    widths = results.forecast.query("series == 'Total'").eval("width = (hi_80 - lo_80) / forecast")
    widths = widths.groupby("model")["width"].mean()
    assert 0.4 < widths["wide"] < 1.1 and widths["narrow"] < 0.025
    assert metric(results, "b", "narrow", "crps") == pytest.approx(metric(results, "b", "narrow", "mae"), rel=0.15)
    assert metric(results, "b", "wide", "crps") > 1.5 * metric(results, "b", "narrow", "crps")


@pytest.mark.parametrize("factors", [{10: 0.9, 90: 1.1}, {0.6: 1.1, 0.9: 1.2}, {"low": 0.9}])
def test_unusable_quantiles_are_named(factors):
    with pytest.raises(tourcast.InputError, match="`quantiles`"):
        applied("own", own={"own": Ranged(factors)})


@pytest.fixture
def package(tmp_path, monkeypatch):
    (tmp_path / "flat_models.py").write_text(
        "import numpy, tourcast\n"
        "class Flat:\n"
        "    def __init__(self, level=7):\n        self.level = level\n"
        "    def forecast(self, past, future, *, seed):\n"
        "        return tourcast.Forecast(numpy.full((past.n_series, future.horizon), self.level))\n"
    )
    (info := tmp_path / "flat_models-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: flat-models\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[tourcast.models]\nflat = flat_models:Flat\nnaive = flat_models:Flat\n"
        "ridge = sklearn.linear_model:Ridge\nbroken = no_such_module:Model\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    installed_kinds.cache_clear()
    yield
    installed_kinds.cache_clear()


@pytest.mark.filterwarnings("error")
def test_an_installed_package_adds_kinds_and_replaces_none(package):
    models = {"high": {"kind": "flat", "level": 9}, "line": {"kind": "ridge", "alpha": 1e-9}}
    results = applied(["flat", "high", "naive", "line", "linear"], models=models)
    assert (points(results, "flat") == 7).all() and (points(results, "high") == 9).all()
    assert points(results, "naive").min() > 100
    assert points(results, "line") == pytest.approx(points(results, "linear"), rel=1e-5)
    assert results.run["spec"]["models"]["high"]["level"] == 9


def test_an_installed_kind_that_fails_is_a_fault_at_its_place(package):
    with pytest.raises(tourcast.InputError) as raised:
        applied(["broken", "odd"], models={"odd": {"kind": "flat", "levl": 9}})
    found = {problem.path: problem.message for problem in raised.value.problems}
    assert "no_such_module" in found["forecast", "models", 0] and "levl" in found["models", "odd"]


@pytest.mark.parametrize("extra", ["lightgbm", "chronos"])
def test_a_missing_extra_is_named_and_its_name_is_still_free(extra, monkeypatch):
    monkeypatch.setitem(sys.modules, extra, None)
    with pytest.raises(tourcast.InputError, match=rf"\.\[{extra}\]"):
        applied(["naive", extra])
    assert applied(extra, models={extra: {"kind": "drift"}}).headline == extra


def test_lightgbm_is_the_librarys_own_fit():
    lightgbm = pytest.importorskip("lightgbm")
    own = {"own": lightgbm.LGBMRegressor(num_leaves=7, verbose=-1, n_jobs=1)}
    results = applied(["small", "own"], own=own, models={"small": {"kind": "lightgbm", "params": {"num_leaves": 7}}})
    assert points(results, "small") == pytest.approx(points(results, "own"))


def test_chronos_gives_the_real_models_quantiles_from_the_hub_and_from_a_folder(tmp_path):
    pipeline = pytest.importorskip("chronos").Chronos2Pipeline.from_pretrained("amazon/chronos-2")
    pipeline.save_pretrained(tmp_path)
    values = seasonal(3)
    direct, _ = pipeline.predict_quantiles(list(values), prediction_length=12, quantile_levels=[0.1, 0.5, 0.9])
    table = applied(["chronos", "saved"], values, models={"saved": {"kind": "chronos", "folder": tmp_path}}).forecast
    for _, rows in table.groupby("model"):
        assert rows[["lo_80", "forecast", "hi_80"]].to_numpy() == pytest.approx(np.vstack(np.vstack(direct)), rel=1e-4)


@pytest.mark.parametrize(
    "model", [{"kind": "linear"}, {"kind": "arimax", "order": [0, 0, 0], "seasonal_order": [0] * 3}]
)
def test_a_lagged_driver_is_known_ahead_without_being_forecast(model):
    seats = np.random.default_rng(0).uniform(100, 200, (2, 63))
    frame = frame_of(50 + 3 * seats[:, :-3]).assign(seats=seats[:, 3:].ravel())
    backtest = {"kind": "backtest", "horizon": 3, "folds": 2, "step": 3}
    spec = spec_of(
        {"drivers": {"seats": {"future": "naive"}}},
        features={"use": [], "scale": "none", "driver_lags": {"seats": 3}},
        models={"lagged": model},
        forecast={"models": "lagged", "horizon": 3},
        scenarios={"with": backtest, "without": backtest | {"without": ["seats_lag_3"]}},
    )
    results = tourcast.apply(spec, data=frame)
    assert points(results) == pytest.approx(50 + 3 * seats[:, -3:], rel=1e-3)
    assert metric(results, "with", "lagged", "mape") < 0.1 < 5 < metric(results, "without", "lagged", "mape")

"""What every built-in forecaster must bear. A new kind joins by being registered."""

import numpy as np
import pandas as pd
import pytest
from support import KINDS, frame_of, notice_kinds, panel_of, seasonal, small_model, spec_of

import tourcast
from tourcast.pipeline.predict import predict
from tourcast.pipeline.setup import Setup

MODELS = {kind: small_model(kind) for kind in KINDS if kind != "vote"}  # a vote is the mean of its members
QUICK = [kind for kind, model in MODELS.items() if model.refits != 1 and not model.is_learner]


def awkward(per_year):
    values = seasonal(8, 8 if per_year == 1 else 4, per_year)
    values[0, :-3] = np.nan  # three points
    values[1] = 250
    values[2] = 0
    values[3, ::3] = 0
    values[4, [2, 3, -3]] = np.nan
    values[5, : 2 * per_year] = np.nan
    values[6, -2:] = np.nan
    values[7, :-1] = np.nan  # one point
    return values


def checked(model, values, per_year, horizon=5, may_fall_back=False):
    made = predict(panel_of(values, per_year), model, horizon, Setup())
    assert may_fall_back or "fallback" not in notice_kinds(made)
    lower, upper = made.spread.bounds(made.points, 95)
    assert made.points.shape == (len(np.atleast_2d(values)), horizon)
    assert np.isfinite(upper).all()
    assert (lower >= 0).all() and (lower <= made.points).all() and (made.points <= upper).all()
    return made.points


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", MODELS)
class TestEveryForecaster:
    def test_bears_short_constant_zero_gappy_and_ragged_series(self, kind):
        for per_year in (1, 4, 12) if kind in QUICK else (4,):
            values = awkward(per_year)
            assert checked(MODELS[kind], values, per_year, may_fall_back=True).max() < 5 * np.nanmax(values)

    def test_bears_a_lone_series_of_three_points(self, kind):
        for per_year in 1, 12:
            assert checked(MODELS[kind], [100, 110, 105], per_year, may_fall_back=True) == pytest.approx(105, rel=0.5)

    def test_continues_a_constant(self, kind):
        assert checked(MODELS[kind], np.full(16, 70.0), 4) == pytest.approx(70, rel=0.01)

    def test_gives_the_same_shape_in_any_unit(self, kind):
        values = seasonal(1, 5, 4) / 5000
        small, large = (checked(MODELS[kind], values * unit, 4) / unit for unit in (1e-3, 1e12))
        assert small == pytest.approx(large, rel=1e-3 if kind in QUICK else 0.2)


@pytest.mark.parametrize("kind", QUICK)
def test_a_longer_horizon_only_adds_periods(kind):
    values = seasonal(3, 8, 4)
    assert checked(MODELS[kind], values, 4, 40)[:, :3] == pytest.approx(checked(MODELS[kind], values, 4, 3))


def test_the_benchmarks_follow_their_definitions():
    values = [[10, 20, 30, 40, 12, 22, np.nan, 45], [1, 2, 3, 4, 5, 6, np.nan, np.nan]]
    assert checked(MODELS["naive"], values, 4, 2).tolist() == [[45, 45], [6, 6]]
    assert checked(MODELS["seasonal_naive"], values, 4).tolist() == [[12, 22, 30, 45, 12], [5, 6, 3, 4, 5]]
    assert checked(MODELS["drift"], values, 4, 2).tolist() == [[50, 55], [9, 10]]


def test_a_series_that_cannot_be_fitted_falls_back_and_is_named():
    made = predict(panel_of(awkward(1), 1), MODELS["fractional_polynomial"], 2, Setup())
    assert [notice.series for notice in made.notices if notice.kind == "fallback"] == [("s007",)]


class Own:
    def __init__(self, answer):
        self.answer = answer

    def forecast(self, past, future, *, seed):
        return self.answer(past.values, np.full((past.n_series, future.horizon), 3000.0))


def with_own(model):
    return tourcast.apply(spec_of(forecast={"models": "own"}), data=frame_of(seasonal(2)), models={"own": model})


def test_ones_own_model_may_work_in_place_and_return_a_dataframe():
    def careless(values, points):
        values /= 1000
        return tourcast.Forecast(pd.DataFrame(points))

    assert with_own(Own(careless)).forecast.equals(with_own(Own(lambda _, points: tourcast.Forecast(points))).forecast)


@pytest.mark.parametrize(
    ("model", "said"),
    [
        (Own, "Pass an instance"),
        (Own(lambda _, points: points), "did not return a Forecast"),
        (Own(lambda _, points: tourcast.Forecast(points.T)), "`points` the shape"),
        (Own(lambda _, points: tourcast.Forecast(points, fitted=points)), "`fitted` the shape"),
    ],
)
def test_a_mistake_in_ones_own_model_is_named(model, said):
    with pytest.raises(tourcast.InputError, match=said):
        with_own(model)

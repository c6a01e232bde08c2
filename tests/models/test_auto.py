import tracemalloc
from functools import cache

import numpy as np
import pytest
from support import panel_of, seasonal

from tourcast import Future
from tourcast.effects.cleaning import forecast_cleaned
from tourcast.effects.outliers import find_outliers
from tourcast.models.auto import airline
from tourcast.models.auto.prepared import Prepared
from tourcast.models.registry import built_in

KINDS = ["auto", "ets", "theta", "airline", "pooled"]


def forecast(values, horizon, per_year=12, kind="auto", **future):
    return forecast_cleaned(built_in(kind), panel_of(values, per_year), Future(horizon, **future), seed=0)[0]


@pytest.mark.parametrize("per_year", [1, 4, 12])
@pytest.mark.parametrize("kind", KINDS)
def test_each_member_finds_a_known_trend_and_season(kind, per_year):
    truth, noisy = (seasonal(20, 16, per_year, noise=noise) for noise in (0, 0.02))
    points = forecast(noisy[:, :-per_year], per_year, per_year, kind).points
    assert np.abs(points / truth[:, -per_year:] - 1).mean() < 0.025


def test_the_airline_filter_matches_statsmodels(monkeypatch):
    from statsmodels.tsa.statespace.sarimax import SARIMAX

    for name, value in {"_REGULAR": (0.4,), "_SEASONAL": (0.5,), "_YEARLY_DAMPING": 1}.items():
        monkeypatch.setattr(airline, name, value)
    values = seasonal(1, 25, noise=0.05)
    data = Prepared.of(values, 12, np.array([300]))
    ours = data.restored(airline.averaged(data, airline._Filter, root=False))[0, 0]
    theirs = SARIMAX(np.log(values[0]), order=(0, 1, 1), seasonal_order=(0, 1, 1, 12)).filter([-0.4, -0.5, 0.0025])
    assert ours == pytest.approx(np.exp(theirs.forecast(24)), rel=1e-3)


@cache
def without_stray_values(per_year):
    values = seasonal(1, 15, per_year, noise=0.02)
    return values, forecast(values, 2 * per_year, per_year).points


@pytest.mark.parametrize("per_year", [1, 4, 12])
@pytest.mark.parametrize("position", [-1, -2, -5, -13])
@pytest.mark.parametrize("multiple", [0, 3.2, 100])
def test_one_stray_value_moves_the_forecast_by_under_five_percent(per_year, position, multiple):
    usual, clean = without_stray_values(per_year)
    values = usual.copy()
    values[0, position] *= multiple
    made = forecast(values, 2 * per_year, per_year)
    assert made.points == pytest.approx(clean, rel=0.05)
    assert [notice.kind for notice in made.notices] == ["sharp_move" if position == -1 else "outliers_repaired"]


def test_peaks_closed_seasons_and_lasting_steps_are_not_outliers():
    values = seasonal(3, 8)
    values[0, 7::12] *= 6
    values[1, np.arange(96) % 12 < 3] = 0
    values[2, 50:] *= 3
    assert not find_outliers(values, 12).any()


@pytest.mark.parametrize("per_year", [1, 12])
@pytest.mark.parametrize("kind", KINDS)
def test_three_years_of_boom_do_not_compound_over_ten(kind, per_year):
    values = seasonal(1, 3, per_year, growth=0.25)
    last_year = forecast(values, 10 * per_year, per_year, kind).points[0, -per_year:]
    assert 1 < last_year.sum() / values[0, -per_year:].sum() < 3.2  # compounding would give 12


def test_two_years_of_noise_are_not_taken_for_a_season():
    noise = 1000 * np.exp(0.2 * np.random.default_rng(0).standard_normal((50, 24)))
    assert np.log(forecast(noise, 12).points).std(axis=1).mean() < 0.04  # the mean of two years has 0.14


def test_the_pooled_model_does_not_hold_a_design_matrix():
    values = seasonal(2000, 20)
    tracemalloc.start()
    forecast(values, 24, kind="pooled")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * values.nbytes

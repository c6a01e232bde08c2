"""Data as people download it: starting before, inside or after the pandemic. All of it is synthetic."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CHEAP, frame_of, notice_kinds, points, run, seasonal, spec_of

import tourcast

MONTHS = np.arange(2015 * 12, 2028 * 12)


def through_the_pandemic(count, reopens, half_life, ceiling=1.0, noise=0.03, seed=0):
    """From 2015 to 2027: closed from April 2020 to the month `reopens`."""
    climb = ceiling + (0.01 - ceiling) * 0.5 ** (np.maximum(MONTHS - reopens + 1, 0) / half_life)
    course = np.where(MONTHS < 2020 * 12 + 3, np.where(MONTHS == 2020 * 12 + 2, 0.4, 1), climb)
    return seasonal(count, 13, noise=noise, growth=0.03, seed=seed) * course


def downloaded(values, first, stop, **sections):
    """The forecast from the months between two ordinals, and what followed."""
    kept = np.where((first <= MONTHS) & (stop > MONTHS), values, np.nan)
    spec = spec_of(forecast={"horizon": 12}, scenarios=CHEAP, **sections)
    return tourcast.apply(spec, data=frame_of(kept, 12, 2015).dropna(), jobs=1), values[:, stop - MONTHS[0] :][:, :12]


@pytest.mark.parametrize("first", [2018 * 12, 2019 * 12, 2019 * 12 + 10, 2020 * 12 + 6, 2021 * 12, 2022 * 12])
@pytest.mark.parametrize("stop", [2023 * 12 + 6, 2024 * 12, 2025 * 12])
def test_where_the_download_starts_hardly_matters(first, stop):
    results, outcome = downloaded(through_the_pandemic(1, 2022 * 12, 6), first, stop)
    assert points(results).sum() == pytest.approx(outcome.sum(), rel=0.1)
    assert "shock_detected" in notice_kinds(results)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_no_cut_of_any_recovery_gives_an_absurd_forecast(seed):
    random = np.random.default_rng(seed)
    reopens = int(random.integers(2020 * 12 + 6, 2023 * 12 + 2))
    shape = random.choice([0.3, 2, 5, 10]), random.uniform(0.5, 1.3), random.choice([0.02, 0.1, 0.25])
    values = through_the_pandemic(random.integers(1, 6), reopens, *shape, seed=seed)
    first = int(random.integers(MONTHS[0], 2025 * 12))
    stop = int(random.integers(first + 6, 2027 * 12))
    results, outcome = downloaded(values, first, stop)
    forecast, most = points(results).sum(), values[:, : stop - MONTHS[0]].max(axis=1).sum() * 12
    assert 0 < forecast < 1.5 * most
    # Nobody can foresee a closure, or tell a season from a climb in under a year of it.
    if stop - max(reopens, first) >= 14 or first + 14 <= stop <= 2019 * 12 + 2:
        assert 1 / 1.4 < forecast / outcome.sum() < 1.4


def test_a_border_that_opens_overnight_is_not_read_as_growth():
    values = through_the_pandemic(1, 2023 * 12 + 3, 0.1, ceiling=1.2)
    results, outcome = downloaded(values, 2017 * 12, 2023 * 12 + 6)
    assert points(results).sum() == pytest.approx(outcome.sum(), rel=0.2)


def test_a_series_that_the_pandemic_did_not_touch_is_left_alone():
    values = seasonal(3, 13)
    on, off = (downloaded(values, 2016 * 12, 2024 * 12, detect_shocks=detect)[0] for detect in (True, False))
    assert on.forecast.equals(off.forecast) and on.changes.empty


def test_a_market_that_never_came_back_stays_down():
    values = through_the_pandemic(6, 2022 * 12, 4)
    values[0, MONTHS >= 2020 * 12 + 3] = 0
    values[1] = through_the_pandemic(1, 2022 * 12, 4, ceiling=0.1)
    results, outcome = downloaded(values, 2018 * 12, 2024 * 12)
    assert points(results)[0].max() == 0
    assert points(results)[1].sum() == pytest.approx(outcome[1].sum(), rel=0.15)


@pytest.mark.parametrize("first", [2015, 2019, 2020, 2021])
def test_yearly_sums_go_on_from_the_recovered_level(first):
    years = through_the_pandemic(4, 2022 * 12, 4).reshape(4, -1, 12).sum(axis=2)
    results = run(years[:, first - 2015 : -3], 1, first, forecast={"horizon": 3})
    assert points(results) == pytest.approx(years[:, -3:], rel=0.12)


@pytest.mark.parametrize("model", ["naive", "seasonal_naive", "drift"])
def test_the_benchmarks_are_literal_even_in_a_declared_shock(model):
    values = through_the_pandemic(1, 2022 * 12, 6)[:, :80]
    sections = {"forecast": {"horizon": 12, "models": model}}
    declared = run(values, 12, 2015, shocks={"covid": {"from": "2020-03"}}, **sections)
    assert points(declared) == pytest.approx(points(run(values, 12, 2015, **sections)))
    assert model != "seasonal_naive" or points(declared) == pytest.approx(values[:, -12:])


def test_the_zeros_of_lockdowns_do_not_make_a_series_one_of_random_zeros():
    values = through_the_pandemic(1, 2022 * 12, 4)
    closed = (MONTHS >= 2020 * 12 + 3) & (MONTHS < 2022 * 12)
    values[:, closed] *= np.random.default_rng(0).random(closed.sum()) < 0.5
    results, outcome = downloaded(values, 2020 * 12, 2024 * 12)
    assert points(results).sum() == pytest.approx(outcome.sum(), rel=0.06)


@pytest.mark.parametrize("first", [2017 * 12, 2021 * 12])
def test_a_market_that_reopens_years_later_goes_on_at_its_new_level(first):
    values = through_the_pandemic(1, 2025 * 12 + 6, 0.1)
    values[:, (MONTHS >= 2020 * 12 + 3) & (MONTHS < 2025 * 12 + 6)] *= 0.02
    results, outcome = downloaded(values.round(), first, 2026 * 12)
    assert 1 / 1.6 < points(results).sum() / outcome.sum() < 1.6


@pytest.mark.parametrize("growth", [0.08, 0.2, 0.47])
def test_steady_growth_from_inside_the_pandemic_is_no_recovery(growth):
    assert "shock_detected" not in notice_kinds(run(seasonal(1, 5, growth=growth), 12, 2021))


def test_the_one_year_2022_is_seen_as_a_climb():
    results, outcome = downloaded(through_the_pandemic(5, 2022 * 12 + 1, 4), 2022 * 12, 2023 * 12)
    assert points(results).sum() == pytest.approx(outcome.sum(), rel=0.3)


def test_a_market_that_is_still_shut_may_stay_so_and_reopens_if_the_spec_says():
    values = through_the_pandemic(1, 2030 * 12, 4)
    values[:, MONTHS >= 2020 * 12 + 3] = 0
    early = downloaded(values, 2017 * 12, 2023 * 12)[0].forecast_yearly.iloc[0]
    assert early.lo_80 < 0.01 * early.forecast
    covid = {"from": "2020-03", "to": 2021, "recovery": {"ceiling": 1, "half_life": 1}}
    stated = downloaded(values, 2017 * 12, 2024 * 12, shocks={"covid": covid})[0]
    assert points(stated).sum() == pytest.approx(seasonal(1, 13, growth=0.03)[:, 108:120].sum(), rel=0.2)

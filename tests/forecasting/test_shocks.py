from dataclasses import replace
from itertools import product

import day_support
import numpy as np
import pytest
import yaml
from support import frame_of, metric, notice_kinds, panel_of, points, run, seasonal, spec_of

from tourcast import InputError, plan
from tourcast.core.calendars import days_per_period
from tourcast.core.timeline import MONTHLY, Timeline
from tourcast.effects.shocks.detection import as_spec_lines, find_episodes

START, END = 122, 138  # 2020-03 to 2021-06, of data from 2010
COVID = {"covid": {"from": "2020-03", "to": "2021-06"}}


def shocked(count=6, ceiling=0.85, half_life=5, noise=0.01):
    """Data to 2026, and the same without the shock."""
    usual = seasonal(count, 17, noise=noise, growth=0.02)
    course = np.ones(usual.shape[1])
    course[START:END] = 0.1
    course[END:] = ceiling + (0.1 - ceiling) * 0.5 ** (np.arange(1, len(course) - END + 1) / half_life)
    return usual * course, usual


def test_a_known_shock_holiday_effect_and_recovery_are_all_given_back():
    values, usual = shocked()
    feast = 0.985 ** days_per_period("ramadan", Timeline(MONTHLY, 2010 * 12, 2027 * 12))
    values, usual, cut = values * feast, usual * feast, END + 18
    results = run(values[:, :cut], 12, 2010, shocks=COVID, features={"holidays": "ramadan"}, forecast={"horizon": 12})
    (shock,) = results.past_shocks
    assert shock.ceiling == pytest.approx(0.85, abs=0.05)
    assert shock.half_life == pytest.approx(5, rel=0.2)
    assert results.models["auto"].prediction.details["calendar_effects"]["ramadan"] == pytest.approx(-0.015, abs=0.001)
    assert results.shocks.query("in_shock").lost.sum() == pytest.approx((usual - values)[:, START:END].sum(), rel=0.02)
    assert points(results) == pytest.approx(values[:, cut : cut + 12], rel=0.07)


@pytest.mark.parametrize("cut", [END, END + 1, END + 6, END + 48])
@pytest.mark.parametrize("model", ["auto", "ets", "usual_year"])
def test_a_stated_recovery_is_followed_wherever_the_data_ends(cut, model):
    values, _ = shocked()
    stated = {"covid": COVID["covid"] | {"recovery": {"ceiling": 0.85, "half_life": 5}}}
    models = {"usual_year": {"kind": "seasonal_naive", "ignore_shocks": False}}
    results = run(values[:, :cut], 12, 2010, shocks=stated, models=models, forecast={"horizon": 12, "models": model})
    assert points(results) == pytest.approx(values[:, cut : cut + 12], rel=0.09)


def test_a_series_at_the_bottom_stays_there_until_its_shock_is_declared_to_end():
    values, _ = shocked()
    cut, stated = START + 8, {"covid": COVID["covid"] | {"recovery": {"ceiling": 0.85, "half_life": 5}}}
    results = run(values[:, :cut], 12, 2010, shocks=stated, forecast={"horizon": 24})
    assert points(results) == pytest.approx(values[:, cut : cut + 24], rel=0.12)


@pytest.mark.parametrize("stalled_at", [0.001, 0.05, 0.15])
def test_a_market_that_has_stalled_far_down_goes_on_from_where_it_is(stalled_at):
    usual = seasonal(1, 13, noise=0.05)
    share = np.concatenate([np.ones(START), np.full(20, 0.001), np.full(9, stalled_at)])
    made = points(run(usual[:, : len(share)] * share, 12, 2010, forecast={"horizon": 4}))
    assert stalled_at * 0.8 < made[0, 0] / usual[0, len(share)] < stalled_at * 1.4 + 0.015


@pytest.mark.parametrize("shares", [[0.6], [0.2, 0.6], [0.2, 0.6, 0.7, 0.7]])
def test_a_site_that_reopens_is_forecast_neither_shut_nor_above_its_old_path(shares):
    usual, share = seasonal(1, 10), np.concatenate([np.ones(96), np.full(3, 0.02), shares])
    made = points(run(usual[:, : len(share)] * share, forecast={"horizon": 3}))
    assert 0.9 * shares[-1] < made.sum() / usual[0, len(share) :][:3].sum() < 0.95


@pytest.mark.parametrize("months", [1, 6, 12])
def test_a_coming_shock_loses_less_after_its_window_than_inside_it(months):
    shocks = {"crisis": {"from": "2010-01", "to": f"2010-{months:02}", "effect": "-30%"}}
    plain, struck = (points(run(seasonal(1), forecast={"horizon": 60}, shocks=each)) for each in ({}, shocks))
    lost = 1 - struck[0] / plain[0]
    assert lost[:months] == pytest.approx(0.3) and 0 < lost[months:].sum() < lost[:months].sum() / 2


def test_a_slower_recovery_from_the_bottom_is_never_above_a_quicker_one():
    def made(**recovery):
        shocks = {"covid": {"from": "2020-03", "recovery": recovery}}
        return points(run(shocked(1)[0][:, : START + 8], 12, 2010, shocks=shocks, forecast={"horizon": 18}))

    assert (np.diff([made(half_life=24), made(), made(half_life=6)], axis=0) > 0).all()


@pytest.mark.parametrize("model", ["ets", "theta", "airline", "pooled"])
def test_each_member_of_auto_allows_for_an_undeclared_pandemic(model):
    values, _ = shocked()
    cut = END + 15
    results = run(values[:, :cut], 12, 2010, forecast={"horizon": 12, "models": model})
    assert points(results) == pytest.approx(values[:, cut : cut + 12], rel=0.12)
    assert "shock_undeclared" not in notice_kinds(results)


def test_another_model_is_told_the_lines_that_declare_it():
    spec, data = spec_of(forecast={"models": ["arimax"]}), frame_of(shocked()[0], 12, 2010)
    (notice,) = (each for each in plan(spec, data=data).notices if each.kind == "shock_undeclared")
    assert notice.source == "arimax" and "from: 2020-03" in notice.snippet
    assert not plan(spec | yaml.safe_load(notice.snippet), data=data).notices


def test_a_backtest_does_not_know_when_a_shock_will_end():
    values, _ = shocked()
    test = {"b": {"kind": "backtest", "models": ["auto"], "folds": 1, "horizon": 12}}
    tested = run(values[:, : START + 18], 12, 2010, shocks=COVID, scenarios=test)
    at_the_time = run(values[:, : START + 6], 12, 2010, shocks={"s": {"from": "2020-03"}}, forecast={"horizon": 12})
    assert tested.predictions.forecast.to_numpy() == pytest.approx(points(at_the_time).ravel())


def test_nor_does_one_on_days():
    seen, _ = day_support.days(count=1)
    seen.loc["2025-03-01":] *= 0.1
    test = {"b": {"kind": "backtest", "models": ["auto"], "folds": 1, "horizon": 60}}
    tested = day_support.run(seen, shocks={"s": {"from": "2025-03-01", "to": "2025-06"}}, scenarios=test)
    at_the_time = day_support.run(seen[:-60], shocks={"s": {"from": "2025-03-01"}}, forecast={"horizon": 60})
    assert tested.predictions.forecast.to_numpy() == pytest.approx(at_the_time.forecast.forecast.to_numpy())


def test_a_series_far_above_its_old_path_is_said_to_be_so_and_a_stated_ceiling_is_of_that_path():
    values, usual = shocked(ceiling=2.2, half_life=3)
    cut = END + 30
    results = run(values[:, :cut], 12, 2010, shocks=COVID)
    assert results.past_shocks[0].ceiling == pytest.approx(2.2, rel=0.1)
    stated = {"covid": COVID["covid"] | {"recovery": {"ceiling": 1.2, "half_life": 0.5}}}
    results = run(values[:, :cut], 12, 2010, shocks=stated, forecast={"horizon": 6})
    assert results.past_shocks[0].ceiling == pytest.approx(1.2)
    assert points(results)[:, -1] == pytest.approx(1.2 * usual[:, cut + 5], rel=0.15)


def test_data_that_ends_at_the_bottom_recovers_with_wide_intervals():
    values, usual = shocked()
    results = run(values[:, : START + 8], 12, 2010, shocks=COVID, forecast={"horizon": 60})
    assert results.past_shocks[0].ceiling == pytest.approx(1, abs=0.1)
    assert results.past_shocks[0].half_life == pytest.approx(12, rel=0.5)
    calm = run(usual[:, : START + 8], 12, 2010, forecast={"horizon": 60}).forecast
    for side in "lo_80", "hi_80":
        assert (
            np.log(results.forecast[side] / results.forecast.forecast).abs() > np.log(calm[side] / calm.forecast).abs()
        ).all()


@pytest.mark.parametrize("ceiling", [0.5, 1.4])
def test_a_market_that_settles_elsewhere_is_not_pulled_back_to_its_old_path(ceiling):
    values, _ = shocked(ceiling=ceiling, noise=0.04)
    results = run(values[:, : END + 24], 12, 2010, shocks=COVID, forecast={"horizon": 24})
    assert points(results).sum() == pytest.approx(values[:, END + 24 : END + 48].sum(), rel=0.07)


def test_what_happened_inside_an_old_shock_moves_neither_forecast_nor_width():
    values, _ = shocked()
    other = values.copy()
    other[:, START:END] *= np.random.default_rng(0).uniform(0, 2, END - START)
    first, second = (run(data, 12, 2010, shocks=COVID).forecast.select_dtypes("number") for data in (values, other))
    assert first.to_numpy() == pytest.approx(second.to_numpy(), rel=5e-3)


def test_ignore_shocks_and_where_leave_series_as_they_are():
    values = shocked()[0][:, :END]
    sections = {
        "models": {"usual": {"kind": "naive", "ignore_shocks": False}},
        "forecast": {"models": ["usual", "naive"]},
    }
    results = run(values, 12, 2010, shocks={"covid": COVID["covid"] | {"where": {"series": "s000"}}}, **sections)
    assert points(results, "naive")[:, -1] == pytest.approx(values[:, -1])
    assert points(results)[1:, -1] == pytest.approx(values[1:, -1])
    assert points(results)[0, -1] > 4 * values[0, -1]


@pytest.mark.parametrize("count", [1, 6])
def test_an_undeclared_collapse_is_found_and_its_lines_give_the_same_forecast(count):
    values = shocked(count)[0][:, : END + 12]
    found = run(values, 12, 2010, scenarios={})
    (notice,) = (notice for notice in found.notices if notice.kind == "shock_detected")
    pasted = yaml.safe_load(notice.snippet)
    assert pasted["shocks"]["collapse_2020_03"]["from"] == "2020-03"
    declared = run(values, 12, 2010, scenarios={}, **pasted)
    assert "shock_detected" not in notice_kinds(declared)
    assert declared.forecast.equals(found.forecast)
    assert declared.predictions.in_shock.equals(found.predictions.in_shock) and found.predictions.in_shock.any()


@pytest.mark.parametrize(
    "off",
    [
        {"detect_shocks": False},
        {"models": {"plain": {"kind": "auto", "detect_shocks": False}}, "forecast": {"models": "plain"}},
    ],
)
def test_detection_can_be_turned_off(off):
    assert "shock_detected" not in notice_kinds(run(shocked()[0], 12, 2010, **off))


def test_one_market_that_collapses_is_found_among_others():
    values = seasonal(30, 10)
    values[4, 100:108] *= 0.05
    (collapse,) = find_episodes(panel_of(values))
    assert (collapse.first, collapse.stop, collapse.series.nonzero()[0].tolist()) == (100, 108, [4])


def test_noise_closed_seasons_and_closures_are_not_collapses():
    values = seasonal(40, 15, noise=0.3)
    values[0, np.arange(180) % 12 < 4] = 0
    values[1] = seasonal(1, 15)[0] * (np.arange(180) < 100)
    assert "shock_detected" not in notice_kinds(run(values, 12, 2004))


def test_shocks_are_left_out_of_scores_and_a_backtest_does_not_foresee_them():
    values, _ = shocked()
    held = {"held": {"kind": "holdout", "test_from": "2020-01"}}
    declared, ignorant = (
        run(values[:, :END], 12, 2010, scenarios=held, **more) for more in ({"shocks": COVID}, {"detect_shocks": False})
    )
    assert declared.predictions.forecast.equals(ignorant.predictions.forecast)
    assert metric(declared, "held", "auto", "mape") < 3
    assert metric(declared, "held", "auto", "mape_with_shocks") == metric(ignorant, "held", "auto", "mape") > 500


def test_a_shock_at_the_very_start_has_a_recovery_but_no_loss():
    values = shocked()[0][:, 120:]
    results = run(values[:, :-12], 12, 2020, shocks={"covid": {"from": 2020, "to": 2022}}, forecast={"horizon": 12})
    assert results.shocks.empty and np.isnan(results.past_shocks[0].ceiling).all()
    assert points(results) == pytest.approx(values[:, -12:], rel=0.08)


@pytest.mark.parametrize("effect", ["50%", None])
def test_a_break_does_not_read_as_growth(effect):
    values = seasonal(4, 12, 1, noise=0.005, growth=0) * np.where(np.arange(12) < 9, 1, 1.5)
    sections = {"forecast": {"horizon": 10, "models": ["auto", "drift"]}}
    results = run(values, 1, breaks={"survey": {"from": 2009, "effect": effect}}, **sections)
    for model in "auto", "drift":
        assert points(results, model)[:, -1] == pytest.approx(values[:, -1], rel=0.03)
    assert (points(run(values, 1, **sections))[:, -1] > 1.1 * values[:, -1]).all()
    assert results.history.value.tolist() == values.ravel().tolist()


def test_a_shock_inside_another_does_not_hide_the_latest_data():
    values = shocked()[0][:, : END + 6]
    wide = {"covid": {"from": "2020-03", "to": 2021}}
    both = wide | {"war": {"from": "2021-02", "to": "2021-03"}}
    first, second = (points(run(values, 12, 2010, shocks=shocks)) for shocks in (wide, both))
    assert second == pytest.approx(first, rel=0.03)


@pytest.mark.parametrize("cut", [END, END + 6, END + 18])
def test_a_slower_recovery_is_never_higher(cut):
    paces = {
        name: {"shocks": {"covid": {"recovery": {"half_life": months}}}} for name, months in (("fast", 1), ("slow", 48))
    }
    results = run(
        shocked(half_life=9, noise=0.04)[0][:, :cut], 12, 2010, shocks=COVID, what_ifs=paces, forecast={"horizon": 120}
    )
    difference = results.what_if_yearly.groupby(["scenario", "period"]).difference.sum()
    assert (difference["slow"] < 0).all() and (difference["fast"] > 0).all()


@pytest.mark.parametrize("months", [18, 47])
@pytest.mark.parametrize("share", [0, 0.1])
def test_a_lasting_fall_is_not_forecast_to_rebound(months, share):
    values = seasonal(1, 12)
    usual = values[0, -12:].sum()
    values[:, -months:] *= share
    assert points(run(values))[0, -12:].sum() / usual == pytest.approx(share, abs=0.035)


def test_a_shock_split_in_two_loses_as_many_visitors():
    values = shocked()[0]
    halves = {"first": {"from": "2020-03", "to": 2020}, "second": {"from": "2021-01", "to": "2021-06"}}
    whole, split = (
        run(values, 12, 2010, shocks=shocks).shocks.query("in_shock").lost.sum() for shocks in (COVID, halves)
    )
    assert split == pytest.approx(whole, rel=0.03)


def test_a_break_inside_a_shock_needs_its_size():
    with pytest.raises(InputError, match="cannot be told apart"):
        run(shocked()[0], 12, 2010, shocks=COVID, breaks={"survey": {"from": "2021-01"}})


def test_scattered_collapses_of_crossed_keys_name_only_those_series():
    values = seasonal(9, 10)
    values[[0, 4], 100:108] *= 0.05
    panel = replace(panel_of(values), key_names=("place", "purpose"), keys=tuple(product("ABC", "xyz")))
    lines = yaml.safe_load(as_spec_lines(find_episodes(panel), panel))["shocks"]
    assert [shock["where"] for shock in lines.values()] == [
        {"place": ["A"], "purpose": ["x"]},
        {"place": ["B"], "purpose": ["y"]},
    ]

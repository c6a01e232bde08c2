"""Changes of level that the spec does not declare, whether they last or pass."""

import numpy as np
import pytest
from support import notice_kinds, panel_of, points, run, seasonal

from tourcast.effects.lasting_steps import LastingSteps
from tourcast.effects.spells import PassedSpells


@pytest.mark.parametrize(("per_year", "years", "months_ago"), [(12, 3, 12), (12, 3, 24), (12, 6, 7), (4, 5, 15)])
@pytest.mark.parametrize("size", [0.5, 2])
def test_a_step_is_taken_for_neither_growth_nor_season(per_year, years, months_ago, size):
    values, now = seasonal(1, years + 2, per_year), years * per_year
    first = now - months_ago * per_year // 12
    values[:, first:] *= size
    results = run(values[:, :now], per_year, forecast={"horizon": 2 * per_year})
    assert points(results) == pytest.approx(values[:, now:], rel=0.15)
    assert points(results).sum() == pytest.approx(values[:, now:].sum(), rel=0.05)
    (notice,) = (each for each in results.notices if each.kind == "step_found")
    assert notice.parameters["period"] == results.panel.periods[first]
    assert 1 + notice.parameters["change"] == pytest.approx(size, rel=0.08)


@pytest.mark.parametrize("length", [2, 5, 12, 18])
@pytest.mark.parametrize(("months_ago", "size"), [(1, 0.4), (4, 0.55), (5, 1.6), (12, 0.55), (16, 0.55)])
def test_a_spell_that_has_passed_leaves_the_level_and_the_season_as_they_were(length, months_ago, size):
    values, spell = seasonal(1, 7), slice(72 - months_ago - length, 72 - months_ago)
    values[:, spell] *= size
    results = run(values[:, :72], forecast={"horizon": 12})
    assert points(results) == pytest.approx(values[:, 72:], rel=0.1)
    assert list(results.changes.period)[:length] == list(results.panel.periods[spell])
    assert len(results.changes) <= length + 3


def test_a_spell_in_a_rate_stays_under_its_maximum():
    values = 95 * seasonal(1, 7, noise=0.005, growth=0) / seasonal(1, 7, noise=0.005, growth=0).max()
    values[:, 62:67] *= 0.5
    results = run(values[:, :72], series={"kind": "rate", "maximum": 100}, forecast={"horizon": 12})
    assert points(results) == pytest.approx(values[:, 72:], rel=0.04)


def test_a_busier_season_that_comes_again_is_no_spell():
    values = seasonal(1, 8).reshape(8, 12)
    values[5:, 3:6] *= 1.7
    assert not PassedSpells().remove(panel_of(values.ravel()), 1).replaced


def test_a_fall_too_recent_to_judge_is_no_rise_a_year_before():
    values = seasonal(1, 2)
    values[:, 19:] *= 0.35
    assert (LastingSteps().remove(panel_of(values), 1).factor == 1).all()


def test_a_dead_season_that_multiplies_is_no_step():
    values = seasonal(1, 6).reshape(6, 12) * np.where(np.arange(12) // 4 == 1, 1, 0.002)
    values.ravel()[56:64] *= 6
    assert (LastingSteps().remove(panel_of(values.ravel()[:64]), 1).factor == 1).all()


@pytest.mark.parametrize("per_year", [4, 12])
def test_noise_and_fast_growth_are_seldom_steps_or_spells(per_year):
    values = np.vstack([seasonal(200, 10, per_year, noise, growth=0.25, seed=3) for noise in (0.02, 0.1, 0.3)])
    factor = LastingSteps().remove(panel_of(values, per_year), 1).factor
    assert (factor != 1).any(axis=1).mean() < 0.02
    usual = PassedSpells().remove(panel_of(values, per_year), 1).usual.values
    assert (usual != values).mean() < 0.002


def test_the_search_can_be_turned_off():
    values = seasonal(1, 4)
    values[:, 30:] *= 2
    assert "step_found" in notice_kinds(run(values)) - notice_kinds(run(values, detect_shocks=False))

"""Changes of level that the spec does not declare."""

import numpy as np
import pytest
from support import notice_kinds, panel_of, points, run, seasonal

from tourcast.effects.lasting_steps import LastingSteps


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


@pytest.mark.parametrize("length", [8, 12, 18])
@pytest.mark.parametrize("months_ago", [7, 12, 16])
def test_a_spell_that_has_passed_leaves_the_level_where_it_was(length, months_ago):
    values = seasonal(1, 7)
    values[:, 72 - months_ago - length : 72 - months_ago] *= 0.55
    results = run(values[:, :72], forecast={"horizon": 12})
    assert points(results).sum() == pytest.approx(values[:, 72:].sum(), rel=0.06)


@pytest.mark.parametrize("per_year", [4, 12])
def test_noise_and_fast_growth_are_seldom_steps(per_year):
    values = np.vstack([seasonal(200, 10, per_year, noise, growth=0.25, seed=3) for noise in (0.02, 0.1, 0.3)])
    factor = LastingSteps().remove(panel_of(values, per_year), 1).factor
    assert (factor != 1).any(axis=1).mean() < 0.02


def test_the_search_can_be_turned_off():
    values = seasonal(1, 4)
    values[:, 30:] *= 2
    assert "step_found" in notice_kinds(run(values)) - notice_kinds(run(values, detect_shocks=False))

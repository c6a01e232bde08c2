import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import frame_of, notice_kinds, spec_of

import tourcast
from tourcast.models.learners.smogn import Smogn, relevance

CATEGORICAL = np.array([True, False, False])


def skewed(count, seed=0):
    random = np.random.default_rng(seed)
    y = random.lognormal(size=count)
    return np.column_stack([10 * random.integers(4, size=count), 3 * y, random.normal(size=count)]), y


def test_relevance_rises_from_the_median_to_a_whisker_with_outliers():
    # The median is 5, and the upper whisker 9.
    assert relevance(np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 100.0])) == pytest.approx(
        [0, 0, 0, 0, 0, 0, 5 / 32, 1 / 2, 27 / 32, 1, 1]
    )


def test_rare_values_become_as_many_as_half_the_table_and_keep_their_relation_to_the_features():
    x, y = skewed(1000)
    rare = y[relevance(y) >= 0.5]
    more_x, more_y = Smogn().resample(x[:, 1:2], y, CATEGORICAL[1:2], seed=0)
    assert (more_y[:1000] == y).all()
    assert len(more_y) == 1000 + 500 - len(rare)
    assert more_y[1000:].min() >= rare.min()
    assert not np.isin(more_y[1000:], y).any()
    assert more_x[1000:, 0] == pytest.approx(3 * more_y[1000:], rel=0.1)


def test_each_k_adds_its_own_rows_and_undersampling_keeps_the_size():
    x, y = skewed(400)
    one, three, balanced = (
        len(settings.resample(x, y, CATEGORICAL, 0)[1])
        for settings in (Smogn(), Smogn(k=[3, 5, 7]), Smogn(undersample=True))
    )
    assert three - 400 == 3 * (one - 400) > 0
    assert balanced == 400


def test_the_seed_decides():
    first, again, other = (Smogn().resample(*skewed(200), CATEGORICAL, seed)[0] for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


@given(count=st.integers(1, 80), seed=st.integers(0, 999), k=st.integers(1, 20), digits=st.integers(0, 3))
def test_new_rows_are_finite_in_range_and_keep_categories(count, seed, k, digits):
    x, y = (part.round(digits) for part in skewed(count, seed))
    more_x, more_y = Smogn(k=k).resample(x, y, CATEGORICAL, seed)
    assert len(more_y) >= count
    assert set(more_x[:, 0]) == set(x[:, 0])
    before, after = np.column_stack([x, y]), np.column_stack([more_x, more_y])
    assert (after >= before.min(0) - 1e-9).all() and (after <= before.max(0) + 1e-9).all()


@pytest.mark.parametrize("scenario", [{"kind": "random_split"}, {"kind": "holdout", "test_from": 2003}])
def test_the_plan_says_why_there_is_nothing_to_add(scenario, spending):
    scenario = scenario | {"models": ["dt"], "augment": {"kind": "smogn"}}
    spec = spec_of(features={"scale": "max"}, scenarios={"D": scenario})
    assert "nothing_to_augment" in notice_kinds(tourcast.plan(spec, data=frame_of(np.arange(48) + 100)))
    assert "nothing_to_augment" not in notice_kinds(tourcast.plan(spec, data=spending))


def test_a_forecast_can_be_augmented_too(spending):
    spec = spec_of(features={"scale": "max", "augment": {"k": 3}}, forecast={"models": ["dt"]})
    rows = tourcast.apply(spec, data=spending).models["dt"].prediction.details["augmented"]
    assert rows["after"] > rows["before"] == 144
    assert "nothing_to_augment" in notice_kinds(tourcast.plan(spec, data=frame_of(np.arange(48) + 100)))

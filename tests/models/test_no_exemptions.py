"""Two laws that hold for every registered kind: a vote of one is its member, and no replay sees its future."""

import numpy as np
import pandas as pd
import pytest
from support import CHEAP, KINDS, frame_of, notice_kinds, panel_of, points, seasonal, small, small_model, spec_of

import tourcast
from tourcast.pipeline.member import Member
from tourcast.pipeline.setup import Setup
from tourcast.uncertainty.replay import ReplayPlan

EVENT = {"events": {"expo": {"from": 2010, "to": 2010, "effect": "50%"}}}


def applied(models, **sections):
    values = seasonal(3, 10, 4, noise=0.05)
    values[:, 26:30] *= 0.2
    shocks = {"storm": {"from": "2006-Q3", "to": "2007-Q2"}}
    spec = spec_of({"totals": True}, models=models, shocks=shocks, forecast={"models": list(models), "horizon": 6})
    return tourcast.apply(spec | {"scenarios": CHEAP} | sections, data=frame_of(values, 4), jobs=1)


@pytest.mark.parametrize("ignore_shocks", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_vote_of_one_equals_its_member(kind, ignore_shocks):
    member = small(kind, ignore_shocks=ignore_shocks, features=EVENT)
    results = applied({"member": member, "one": {"kind": "vote", "of": "member"}})
    assert "fallback" not in notice_kinds(results)
    table = results.forecast.set_index("model")
    pd.testing.assert_frame_equal(*(table.loc[name].reset_index(drop=True) for name in ("member", "one")))


def test_each_member_of_a_vote_forecasts_as_it_would_alone():
    members = {
        "raw": {"kind": "theta", "ignore_shocks": True},
        "festive": {"kind": "ets", "features": {"holidays": "easter", **EVENT}},
        "plain": {"kind": "ets"},
    }
    results = applied(members | {"all": {"kind": "vote", "of": list(members), "weights": [1, 2, 3]}})
    alone = [points(results, name) for name in members]
    assert points(results, "all") == pytest.approx(np.average(alone, axis=0, weights=[1, 2, 3]))


class Failing:
    def forecast(self, past, future, *, seed):
        return tourcast.Forecast(np.full((past.n_series, future.horizon), np.nan))


def test_a_member_of_no_weight_cannot_fail_a_vote():
    models = {"both": {"kind": "vote", "of": ["ets", "failing"], "weights": [1, 0]}}
    spec = spec_of(models=models, forecast={"models": ["both", "ets"]})
    results = tourcast.apply(spec, data=frame_of(seasonal(2)), models={"failing": Failing()})
    assert points(results, "both") == pytest.approx(points(results, "ets"))
    assert "fallback" not in notice_kinds(results)


@pytest.mark.parametrize("per_year", [1, 4, 12])
@pytest.mark.parametrize("kind", KINDS)
def test_a_replay_is_the_forecast_from_the_data_cut_at_its_origin(kind, per_year):
    """Effects, such as the feasts, are measured once on the whole past. This is a law of the models."""
    model = small_model(kind, feasts=())
    values, origin = seasonal(3, 12, per_year, noise=0.01), 8 * per_year + per_year // 3
    values[:, origin:] *= np.linspace(1.1, 2, values.shape[1] - origin)
    plan, nothing = ReplayPlan((origin,), 2 * per_year), ReplayPlan()
    for part, _ in model.shares():
        whole, cut = (
            Member.prepared(part, panel_of(data, per_year), plan.horizon, Setup(), None)
            for data in (values, values[:, :origin])
        )
        replay = whole.forecast(plan.horizon, plan, plan)[0].replays[0]
        assert replay == pytest.approx(cut.forecast(plan.horizon, nothing, nothing)[0].points, rel=1e-3)

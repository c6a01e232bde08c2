import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import CHEAP, frame_of, metric, notice_kinds, points, run, seasonal, spec_of

import tourcast
from tourcast.aggregate.reconcile import _solver
from tourcast.aggregate.totals import Hierarchy
from tourcast.core.measure import Measure
from tourcast.core.paths import Paths
from tourcast.uncertainty.simulate import simulate


def crossed(values):
    frame = frame_of(values)
    number = frame.pop("series").str[1:].astype(int)
    return frame.assign(region=number.mod(2).map({0: "north", 1: "south"}), purpose="p" + (number // 2).astype(str))


def run_crossed(values, totals=True, **sections):
    return tourcast.apply(
        spec_of({"keys": ["region", "purpose"], "totals": totals}, scenarios=CHEAP, **sections), data=crossed(values)
    )


def test_parts_add_up_at_every_level_and_nothing_is_negative():
    values = seasonal(6, noise=0.3)
    values[0], values[1] = 0, np.linspace(500, 1, 120)
    results = run_crossed(values, forecast={"horizon": 36, "models": ["auto", "drift"]})
    for table in results.forecast, results.forecast_yearly:
        assert (table.filter(regex="lo_|forecast") >= 0).all(axis=None)
        parts = table.query("region != 'Total' and purpose != 'Total'")
        for kept in [], ["region"], ["purpose"]:
            level = table[
                (table[["region", "purpose"]] != "Total").eq([key in kept for key in ("region", "purpose")]).all(axis=1)
            ]
            sums = parts.groupby([*kept, "model", "period"]).forecast.sum()
            assert level.set_index([*kept, "model", "period"]).forecast.sort_index().to_numpy() == pytest.approx(
                sums.to_numpy()
            )


def test_a_list_names_the_levels_and_none_sums_nothing():
    def nodes(totals):
        return run_crossed(seasonal(4, 4), totals).hierarchy.keys

    assert nodes([[], ["region"]]) == (("Total", "Total"), ("north", "Total"), ("south", "Total"))
    assert nodes(False) == ()


def test_a_total_with_a_missing_part_is_missing():
    values = seasonal(2, 4)
    values[0, 5] = np.nan
    assert np.isnan(run(values, series={"totals": True}).actuals[0]).nonzero()[0].tolist() == [5]


def test_reconciling_matches_weighted_least_squares():
    random = np.random.default_rng(0)
    hierarchy = Hierarchy(((),) * 3, np.array([[0, 0, 0, 0], [1, 1, 2, 2]]))
    variance, base = random.uniform(1, 9, 7), random.uniform(90, 110, (7, 1)) * [[4], [2], [2], [1], [1], [1], [1]]
    summing = hierarchy.with_totals(np.eye(4))
    expected = np.linalg.lstsq(summing / np.sqrt(variance)[:, None], base / np.sqrt(variance)[:, None])[0]
    assert _solver(hierarchy, variance)(base[3:], base[:3]) == pytest.approx(expected)


def test_totals_are_reconciled_when_that_helps():
    """The parts trade visitors at random, so only their total is easy to forecast."""
    shares = np.random.default_rng(0).dirichlet(np.ones(6), 144).T
    truth = seasonal(1, 12, noise=0.005)
    results = run((truth * shares)[:, :-12], series={"totals": True}, forecast={"horizon": 12})
    assert "reconciled" in notice_kinds(results)
    assert points(results).sum(axis=0) == pytest.approx(truth[0, -12:], rel=0.05)


def test_a_year_under_way_is_its_actuals_plus_the_forecast_of_the_rest():
    values = seasonal(2, 6)[:, :-4]
    results = run(values, forecast={"horizon": 20})
    years = results.forecast_yearly.query("series == 's000'")
    assert years[["period", "basis"]].to_numpy().tolist() == [["2005", "actuals + forecast"], ["2006", "forecast"]]
    line = np.r_[values[0, -8:], points(results)[0]]
    assert years.forecast.tolist() == pytest.approx([line[:12].sum(), line[12:24].sum()])
    assert years.lo_95.iloc[0] > values[0, -8:].sum()


def test_a_rate_is_bounded_and_averaged_by_its_weight():
    values = np.minimum([np.linspace(60, 104, 60), np.full(60, 30)] + seasonal(2, 5) / 2000, 100)
    frame = frame_of(values).assign(rooms=np.repeat([300, 100], 60))
    results = tourcast.apply(
        spec_of(
            {"kind": "rate", "weight": "rooms", "totals": True}, forecast={"horizon": 60, "models": ["auto", "drift"]}
        ),
        data=frame,
    )
    assert results.forecast.hi_95.max() <= 100 and results.forecast_yearly.hi_95.max() <= 100
    total, first, second = results.models["auto"].projection.periods.point
    assert total == pytest.approx(0.75 * first + 0.25 * second)
    assert results.forecast_yearly.query("series == 's001'").forecast.iloc[0] == pytest.approx(second[:12].mean())


def test_paths_agree_with_the_published_bounds():
    made = run(seasonal(3)).models["auto"].prediction
    centre = Paths(slice(0, 3), np.empty((3, 0)), made.points[..., None], None, Measure())
    paths = np.concatenate([block.draws for block in simulate(centre, made.spread, [], 12, 4000, seed=0)])
    lower, upper = made.spread.bounds(made.points, 80)
    assert ((paths > lower[..., None]) & (paths < upper[..., None])).mean() == pytest.approx(0.8, abs=0.02)


def test_the_range_of_a_total_respects_correlation():
    def width(values):
        total = run(values, series={"totals": True}).forecast.query("series == 'Total'")
        return ((total.hi_80 - total.lo_80) / total.forecast).mean()

    assert width(np.repeat(seasonal(1, noise=0.1), 16, axis=0)) > 2 * width(seasonal(16, noise=0.1))


@pytest.mark.parametrize("model", ["auto", "seasonal_naive"])
@pytest.mark.parametrize("per_year", [1, 12])
def test_intervals_cover_wandering_series(model, per_year):
    steps = stats.t.rvs(5, size=(300, 20 * per_year), random_state=0) * 0.06 / np.sqrt(per_year)
    values = seasonal(300, 20, per_year) * np.exp(steps.cumsum(axis=1))
    results = run(values, per_year, 1990, scenarios={"held": {"kind": "holdout", "test_from": 2008, "models": [model]}})
    assert 0.7 < metric(results, "held", model, "coverage_80") < 0.87
    assert 0.91 < metric(results, "held", model, "coverage_95") < 0.99
    if (model, per_year) == ("auto", 12):
        years = run(values[:, :-24]).forecast_yearly
        assert (
            0.7 < pd.Series(values[:, -24:].reshape(-1, 12).sum(axis=1)).between(years.lo_80, years.hi_80).mean() < 0.88
        )

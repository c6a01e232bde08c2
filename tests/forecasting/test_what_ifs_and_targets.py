import numpy as np
import pytest
from support import points, run, seasonal

from tourcast import InputError

VALUES = seasonal(3, 8)[:, :-6]  # to 2007-06
TOTALS = {"totals": True}


def change(results, name):
    made = results.what_ifs[name]
    return made.projection.periods.point / made.baseline.periods.point


def test_a_what_if_that_changes_nothing_equals_the_baseline_exactly():
    what_ifs = {"empty": {}, "zero": {"adjust": [{"from": 2008, "step": "0%", "extra_growth_per_year": 0}]}}
    results = run(VALUES, series=TOTALS, what_ifs=what_ifs)
    for _, rows in results.what_if.groupby("scenario"):
        assert rows.drop(columns="scenario").reset_index(drop=True).equals(results.forecast)
    assert (results.what_if_yearly.difference == 0).all()


def test_steps_and_growth_multiply_and_totals_still_add_up():
    adjust = [
        {"where": {"series": "s000"}, "from": 2008, "extra_growth_per_year": "5%"},
        {"from": "2008-12", "to": "2009-01", "step": "-50%"},
    ]
    results = run(VALUES, series=TOTALS, forecast={"horizon": 30}, what_ifs={"both": {"adjust": adjust}})
    step = np.r_[np.ones(17), 0.5, 0.5, np.ones(11)]
    assert change(results, "both")[1] == pytest.approx(np.r_[np.ones(6), [1.05] * 12, [1.1025] * 12] * step)
    assert change(results, "both")[2] == pytest.approx(step)
    nodes = results.what_ifs["both"].projection.periods.point
    assert nodes[0] == pytest.approx(nodes[1:].sum(axis=0))


def test_a_future_shock_strikes_and_recovers():
    shock = {"from": "2007-09", "to": "2007-10", "effect": "-40%", "recovery": {"half_life": 1, "ceiling": 0.8}}
    results = run(VALUES, forecast={"horizon": 6}, what_ifs={"strike": {"shocks": {"strike": shock}}})
    assert change(results, "strike")[0] == pytest.approx([1, 1, 0.6, 0.6, 0.7, 0.75])


def test_a_slower_recovery_merges_into_the_declared_shock(turkiye):
    assert (change(turkiye, "slow_recovery")[0] < 1).all()
    assert str(turkiye.what_ifs["slow_recovery"].shocks["covid"].from_) == "2020"


def test_judgement_moves_the_headline_alone_and_keeps_the_unadjusted_beside_it():
    adjust = [{"from": 2007, "step": "-10%", "reason": "A route closes."}]
    results = run(VALUES, forecast={"models": ["auto", "naive"], "adjust": adjust})
    ratios = (results.forecast.forecast / results.forecast.unadjusted).groupby(results.forecast.model).mean()
    assert ratios.to_dict() == pytest.approx({"auto": 0.9, "naive": 1})
    year = results.forecast_yearly.iloc[0]
    assert year.forecast == pytest.approx(VALUES[0, -6:].sum() + points(results)[0, :6].sum())


@pytest.mark.parametrize(
    ("sections", "said"),
    [
        ({"forecast": {"adjust": [{"from": 2008, "step": "5%"}]}}, "no reason"),
        ({"what_ifs": {"a": {"adjust": [{"from": 2008, "step": 5}]}}}, "with a % sign"),
        ({"what_ifs": {"a": {"adjust": [{"from": 2030, "step": "5%"}]}}}, "touches no forecast period"),
        ({"what_ifs": {"a": {"adjust": [{"from": 2008, "step": "5%", "where": {"series": "s00"}}]}}}, "Did you mean"),
        ({"what_ifs": {"a": {"shocks": {"covid": {"recovery": {"ceiling": 1}}}}}}, "no shock 'covid'"),
        ({"shocks": {"later": {"from": 2009}}}, "effect: -40%"),
        ({"targets": {"a": {"period": 2030, "at_least": 1}}, "series": TOTALS}, "until: 2030"),
        ({"targets": {"a": {"period": 2008, "at_least": 1}}}, "no total"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(sections, said):
    with pytest.raises(InputError, match=said):
        run(VALUES, **sections)


def test_the_chance_of_a_target_agrees_with_the_intervals():
    plain = run(VALUES, series=TOTALS)
    year, month = plain.forecast_yearly.iloc[1], plain.forecast.query("series == 's001'").iloc[3]
    targets = {
        "high": {"period": 2008, "at_least": year.hi_80},
        "low": {"period": 2008, "at_most": year.lo_95},
        "month": {"period": month.period, "where": {"series": "s001"}, "at_least": month.lo_80},
    }
    results = run(VALUES, series=TOTALS, targets=targets, what_ifs={"up": {"adjust": {"from": 2007, "step": "20%"}}})
    table = results.targets.set_index(["scenario", "target"])
    assert table.chance["baseline"].tolist() == pytest.approx([0.1, 0.025, 0.9], abs=0.015)
    assert table.chance["up", "high"] > 0.9
    needed = (year.hi_80 / VALUES[:, 72:84].sum()) ** 0.5 - 1
    assert table.loc[("baseline", "high"), ["base_period", "growth_needed"]].tolist() == ["2006", pytest.approx(needed)]


def test_a_target_in_the_past_is_met_or_missed():
    actual = VALUES[:, 72:84].sum()
    targets = {name: {"period": 2006, "at_least": actual * share} for name, share in (("met", 0.99), ("missed", 1.01))}
    table = run(VALUES, series=TOTALS, targets=targets).targets
    assert table[["status", "chance"]].to_numpy().tolist() == [["met", 1], ["missed", 0]]

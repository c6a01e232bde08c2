"""Last year's spec on this year's data, which has passed some of its adjustments."""

import pandas as pd
import pytest
from support import CHEAP, frame_of, notice_kinds, points, run, seasonal, spec_of

import tourcast

NAIVE = {"models": ["seasonal_naive"], "horizon": 24}
VALUES = seasonal(2)  # 2000 to 2009
VALUES[:, -12:] *= 0.7
EXPIRED = [
    {"period": 2009, "set": 1},
    {"period": 1995, "set": 1},
    {"from": 2008, "to": "2009-06", "step": "-30%"},
    {"from": 2009, "to": "2009-11", "step": "-30%"},
    {"from": 2007, "to": 2008, "extra_growth_per_year": "5%"},
    {"period": 2009, "set": 1, "where": {"series": "dropped since"}},
]


def expired(results):
    return [notice.message for notice in results.notices if notice.kind == "adjustment_expired"]


@pytest.mark.parametrize("adjustment", EXPIRED)
@pytest.mark.parametrize("others", [[], [{"period": 2011, "set": 90_000, "reason": "A panel"}]])
def test_it_gives_a_notice_and_has_no_effect(adjustment, others):
    without = run(VALUES, forecast=NAIVE | {"adjust": others})
    results = run(VALUES, forecast=NAIVE | {"adjust": [adjustment | {"reason": "A desk"}, *others]})
    pd.testing.assert_frame_equal(results.forecast, without.forecast)
    assert notice_kinds(results) - notice_kinds(without) == {"adjustment_expired"}
    assert len(expired(results)) == 1 and "forecast.adjust.1 ends in" in expired(results)[0]


def test_nor_has_it_any_in_a_what_if():
    results = run(VALUES, forecast=NAIVE, what_ifs={"old": {"adjust": EXPIRED}})
    assert not results.what_if_yearly["difference"].any()
    assert len(expired(results)) == len(EXPIRED) and "what_ifs.old.adjust.1 ends in 2009" in expired(results)[0]


def test_one_with_a_period_to_go_still_acts():
    adjust = [{"from": "2009-12", "to": "2010-01", "step": "50%", "reason": "A fair"}]
    results = run(VALUES, forecast=NAIVE | {"adjust": adjust})
    assert not expired(results) and results.forecast["forecast"][0] > results.forecast["unadjusted"][0]


def test_the_forecast_comes_back_from_a_step_that_ends_with_the_data():
    adjust = [{"from": 2009, "to": 2009, "step": "-30%", "reason": "A closed route"}]
    results = run(VALUES, forecast={"horizon": 12, "adjust": adjust})
    assert points(results).sum() == pytest.approx(VALUES[:, -12:].sum() / 0.7 * 1.04, rel=0.04)


def test_the_report_does_not_call_the_forecast_adjusted(tmp_path):
    spec = spec_of(forecast=NAIVE | {"adjust": [EXPIRED[0] | {"reason": "A desk"}]}, scenarios=CHEAP)
    tourcast.apply(spec | {"what_ifs": {"old": {"adjust": EXPIRED}}}, data=frame_of(VALUES), out=tmp_path, jobs=1)
    page = (tmp_path / "report.html").read_text(encoding="utf-8").split("<main>")[1].split("</main>")[0]
    assert "which the data now covers" in page
    assert not any(words in page for words in ("has adjusted", "is set to", "Unadjusted", "is unadjusted"))

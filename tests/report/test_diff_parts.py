"""The split of a move into added or dropped series, new actuals, revised data, a changed forecast and spec."""

import json

import numpy as np
import pandas as pd
import pytest
from support import cli, frame_of, seasonal, spec_of

import tourcast
from tourcast.runs.compare.command import diff_runs

PARTS = ["new_actuals", "revised_data", "changed_forecast", "changed_spec"]
WITH_SERIES = [*PARTS, "added_or_dropped"]
NAIVE = {"models": "naive", "horizon": 12}
RAISED = NAIVE | {"adjust": [{"from": "2002-Q4", "step": "10%", "reason": "A new route"}]}
NO_TESTS = {"scenarios": {"test": {"kind": "holdout", "test_from": 2001, "models": "naive"}}}

# Quarters from 2000. The old data ends in 2002-Q1. The new revises that quarter by 4, and adds 2002-Q2.
OLD = frame_of([[100] * 9, [50] * 9], 4)
NEW = frame_of([[100] * 8 + [104, 120], [50] * 10], 4)


@pytest.fixture
def apply(tmp_path):
    def run(data, series=None, **sections):
        spec = spec_of({"totals": True, **(series or {})}, **{"forecast": NAIVE, **NO_TESTS, **sections})
        return tourcast.apply(spec, data=data, out=tmp_path / "out", jobs=1)

    return run


def parts(results, period, measure="value", names=PARTS):
    moves = diff_runs(results.folder, None, None).moves.set_index(["measure", "period"])
    assert moves[names].sum(axis="columns").to_numpy() == pytest.approx(moves["difference"].to_numpy())
    return moves.loc[(measure, period), names].tolist()


def said(results):
    return " ".join(" ".join(diff_runs(results.folder, None, None).lines()).split())


def test_new_data_alone_owes_nothing_to_the_spec(apply):
    apply(OLD)
    assert parts(apply(NEW, title="Another title"), "2002") == [20, 4, 40, 0]


def test_an_edited_spec_alone_is_the_whole_move(apply):
    apply(NEW)
    edited = apply(NEW, forecast=RAISED)
    assert parts(edited, "2002") == pytest.approx([0, 0, 0, 17])
    assert "All of that move comes from the changed spec." in said(edited)


def test_where_both_changed_the_old_spec_is_run_on_the_new_data(apply):
    apply(OLD)
    both = apply(NEW, forecast=RAISED)
    assert parts(both, "2002") == pytest.approx([20, 4, 40, 17])
    assert parts(both, "2003") == pytest.approx([0, 0, 80, 68])
    assert "+81 is made of +40 from a changed forecast, +20 from new actuals, +17 from the changed spec" in said(both)


def test_where_that_cannot_be_done_it_says_so_and_a_kept_run_settles_it(apply):
    column = {"drivers": {"seats": {"future": "naive"}}}
    apply(OLD.assign(seats=1), column)
    both = apply(NEW.assign(seats=1), column, forecast=RAISED)
    assert parts(both, "2002", names=[*PARTS[:2], "forecast_or_spec"]) == pytest.approx([20, 4, 57])
    assert "apply the old spec to the new data" in said(both)
    apply(NEW.assign(seats=1), column)
    assert parts(apply(NEW.assign(seats=1), column, forecast=RAISED), "2002") == pytest.approx([20, 4, 40, 17])


def test_a_drivers_file_is_read_again_only_while_it_is_the_one_that_the_run_read(apply, tmp_path):
    def write(growth):
        pd.DataFrame({"period": range(2000, 2008), "gdp": growth ** np.arange(8)}).to_csv(tmp_path / "gdp.csv")

    def run(data, elasticity):
        driver = {"data": {"path": str(tmp_path / "gdp.csv")}, "elasticity": elasticity}
        return apply(data, {"drivers": {"gdp": driver}}, forecast={"horizon": 12})

    write(1.05)
    between = run(NEW, 1).forecast_yearly.set_index(["series", "period"])["forecast"]
    (tmp_path / "out").rename(tmp_path / "elsewhere")
    run(OLD, 1)
    both = run(NEW, 2)
    by_spec = both.forecast_yearly.set_index(["series", "period"])["forecast"] - between
    assert parts(both, "2004")[3] == pytest.approx(by_spec["Total", "2004"]) != 0
    write(1.01)
    assert "shown together" in said(both)


def test_one_file_read_in_another_way_is_a_change_of_spec(apply, tmp_path):
    NEW.to_csv(tmp_path / "data.csv", index=False)
    apply(tmp_path / "data.csv")
    spec = spec_of({"totals": True}, data={"multiply": 2}, forecast=NAIVE, **NO_TESTS)
    doubled = tourcast.apply(spec, data=tmp_path / "data.csv", out=tmp_path / "out", jobs=1)
    assert parts(doubled, "2003") == [0, 0, 0, 680]


def test_each_measure_is_split_by_itself_in_fiscal_years(apply):
    sections = {"series": {"year_starts": 4}, "measures": {"nights": {"per": "value"}}}
    apply(OLD.assign(nights=OLD["value"] * 5), **sections)
    both = apply(NEW.assign(nights=NEW["value"] * 5), forecast=RAISED, **sections)
    assert parts(both, "2001/02") == [0, 4, 0, 0]
    assert parts(both, "2002/03") == pytest.approx([20, 0, 60, 34])
    assert parts(both, "2002/03", "nights") == pytest.approx([100, 0, 300, 170])
    text = said(both)
    assert "Total in 2002/03 is now forecast at 714" in text and "s000 nights 2002-Q1 500 520" in text
    assert "Revised values: 2," in text and "nights_per" not in text


def test_old_and_new_are_the_published_years_with_series_that_are_late_new_or_ended(apply):
    values = seasonal(4, 6)
    values[1, :30], values[2, 20:] = np.nan, np.nan
    earlier = values[:, :63].copy()
    earlier[3, -2:] = np.nan
    runs = [apply(frame_of(each), forecast={"horizon": 36}) for each in (earlier, values[:, :66])]
    moves = diff_runs(runs[1].folder, None, None).moves.set_index("period")
    for results, column in zip(runs, ("old", "new"), strict=True):
        published = results.forecast_yearly.query("series == 'Total'").set_index("period")["forecast"]
        assert moves[column].to_dict() == pytest.approx(published[["2005", "2006", "2007"]].to_dict())
    assert parts(runs[1], "2005")[1::2] == [0, 0]


def test_a_rate_is_compared_by_period(apply):
    rate = {"kind": "rate", "totals": False}
    apply(frame_of([[40] * 9], 4), rate)
    results = apply(frame_of([[40] * 9 + [50]], 4), rate)
    assert (parts(results, "2002-Q2"), parts(results, "2002-Q3")) == (
        pytest.approx([10, 0, 0, 0]),
        pytest.approx([0, 0, 10, 0]),
    )


def test_where_the_only_year_in_common_lacks_an_actual_periods_are_compared(apply):
    values, short = np.full((2, 12), 100.0), {"models": "naive", "horizon": 2}
    values[1, 8] = np.nan
    apply(frame_of(values[:, :10], 4), forecast=short)
    assert parts(apply(frame_of(values + 10 * (np.arange(12) == 10), 4), forecast=short), "2002-Q3") == [20, 0, 0, 0]


def test_days_are_summed_over_those_that_have_passed_and_those_to_come(apply):
    days = pd.DataFrame(
        {"series": "gate", "period": pd.date_range("2001-01-01", "2002-03-10").astype(str), "value": 10}
    )
    sections = {"forecast": {"models": "naive", "horizon": 14}, "scenarios": {}}
    apply(days[:-4], **sections)
    days.loc[len(days) - 4 :, "value"] = 12
    results = apply(days, **sections)
    assert parts(results, "2002-03-07 – 2002-03-10") == [8, 0, 0, 0]
    assert parts(results, "2002-03-11 – 2002-03-20") == [0, 0, 20, 0]


def swapped(frame):
    """s001 is dropped, and a series of 80 a quarter is added."""
    return frame.assign(value=frame["value"].mask(frame["series"] == "s001", 80)).replace({"s001": "added"})


def test_series_that_came_and_went_are_a_part_of_their_own(apply, text_of):
    apply(OLD)
    results = apply(swapped(NEW))
    assert parts(results, "2001", names=WITH_SERIES) == [0, 0, 0, 0, 120]
    assert parts(results, "2002", names=WITH_SERIES) == [20, 4, 40, 0, 120]
    for text in said(results), text_of(results.folder, name="diff.html"):
        assert "+184 is made of +120 from added or dropped series, +40 from a changed forecast" in text
        assert "Added or dropped" in text
    answer = json.loads(cli("diff", results.folder, "--json").stdout)
    assert {row["added_or_dropped"] for row in answer["moves"]} == {120}
    listed = next(each for each in answer["findings"] if each["name"] == "series")["tables"][0]["rows"]
    assert [(row["series"], row["difference"], row["added_or_dropped"]) for row in listed] == [
        ("added", 320, 320),
        ("s001", -200, -200),
        ("s000", 64, 0),
    ]


def test_they_stay_apart_from_a_changed_spec_and_in_each_measure(apply):
    sections, new = {"measures": {"nights": {"per": "value"}}}, swapped(NEW)
    apply(OLD.assign(nights=OLD["value"] * 5), **sections)
    both = apply(new.assign(nights=new["value"] * 5), forecast=RAISED, **sections)
    assert parts(both, "2002", names=WITH_SERIES) == pytest.approx([20, 4, 40, 12, 128])
    assert parts(both, "2002", "nights", WITH_SERIES) == pytest.approx([100, 20, 200, 60, 640])


def test_a_series_that_has_ended_since_is_dropped_from_there_on(apply):
    values = np.full((2, 19), 100.0)
    values[1, 9:] = np.nan
    apply(frame_of(values[:, :9], 4))
    assert parts(apply(frame_of(values, 4)), "2002", names=WITH_SERIES) == [0, 0, 0, 0, -300]


def test_a_label_that_passes_into_the_remainder_is_not_dropped(apply):
    top = {"top": {"series": {"keep": 2}}}
    values = np.array([[900] * 10, [50] * 10, [40] * 9 + [400], [7] * 10])
    apply(frame_of(values[:, :9], 4), top)
    results = apply(frame_of(values, 4), top)
    assert parts(results, "2002", names=WITH_SERIES) == [360, 0, 720, 0, 0]
    assert "The grouping changed" in said(results) and "Added or dropped" not in said(results)


def test_an_overall_rate_says_that_it_cannot_set_such_series_apart(apply):
    rate = {"kind": "rate", "weight": "rooms", "maximum": 200}
    apply(OLD.assign(rooms=1), rate)
    assert "A rate cannot be split by series" in said(apply(swapped(NEW).assign(rooms=1), rate))

"""The yearly update."""

import re

import numpy as np
import pandas as pd
import pytest
from support import cli, frame_of, seasonal

import tourcast
from tourcast.runs.compare.command import diff_runs

DRIFT = {"forecast": {"models": ["drift", "fractional_polynomial"], "horizon": 3}, "series": {"totals": True}}
OLD = [[100, 110, 120, 130], [50, 50, 50, 50]]
NEW = [[100, 111, 120, 130, 160], [50, 50, 50, 50, 50]]


def said(folder, new_folder=None, page=None):
    return " ".join(" ".join(diff_runs(folder, new_folder, page)).split())


@pytest.fixture
def updated(reported):
    reported(OLD, 1, **DRIFT)
    return reported(NEW, 1, **DRIFT).folder


def test_an_update_in_one_folder_is_set_against_the_forecast_that_it_replaced(updated, text_of):
    done = cli("diff", updated)
    assert done.returncode == 0
    for text in (" ".join(done.stdout.split()), text_of(updated, name="diff.html")):
        assert "New: 2 values of 2 series, in 2004." in text and "s000 2001 110 111 +1 +0.9%" in text
        assert "2004 190 210 −9.5%" in text and re.search(r"drift 10 6\.[23]%", text)
        assert "Total in 2006 went from 210 to 240 (+14%)" in text
        assert "weights of fractional_polynomial They moved for" in text and "The settings are the same" in text


def test_series_that_came_and_went_and_settings_that_changed(reported):
    old = reported(OLD, 1, folder="old", **DRIFT).folder
    frame = frame_of([[100, np.nan, 120, 130, 160], NEW[1]], 1).replace({"s001": "=new"})
    text = said(old, reported(frame, folder="new", seed=5, **DRIFT).folder)
    assert "came: =new." in text and "went: s001." in text and "Withdrawn: 1 value of 1 series, in 2001" in text
    assert "totals do not hold the same series" in text and "seed 0 5" in text
    assert "2004 190" not in text  # the old total has no actual without s001


def test_a_run_against_itself(updated):
    text = said(updated, updated)
    assert "No value was revised" in text and "nothing moved" in text and "has an actual yet" in text


def test_monthly_forecasts_are_compared_by_year_over_several_keys(reported):
    frame = frame_of(seasonal(2, 4)).assign(region="NA")
    sections = {"series": {"keys": ["region", "series"], "totals": True}, "forecast": {"models": "seasonal_naive"}}
    old = reported(frame[frame["period"] < "2003"], **sections).forecast_yearly.iloc[1]
    text = said(reported(frame, **sections).folder)
    assert f"2004 {old['forecast']:,.0f}" in text and "Total in 2004 went from" in text and "NA / s000" in text


def test_one_synthetic_series_without_keys_is_labelled(tmp_path, text_of):
    spec = {"data": {"path": tmp_path / "data.csv", "synthetic": True}, "series": {}, "forecast": {"models": "naive"}}
    for years in 4, 5:
        pd.DataFrame({"period": range(2000, 2000 + years), "value": NEW[0][:years]}).to_csv(tmp_path / "data.csv")
        tourcast.apply(spec, out=tmp_path / "out")
    assert "SYNTHETIC" in (text := said(tmp_path / "out")) and "2004 130 160" in text
    assert "Synthetic data." in text_of(tmp_path / "out", name="diff.html")


def test_the_page_draws_both_forecasts(updated, opened):
    said(updated)
    page = opened(updated / "diff.html")
    page.wait_for_selector(".js-line")
    lines = page.evaluate("document.querySelector('.plot').data.map((trace) => trace.y.map(Math.round))")
    assert [190, 200, 210] in lines and [225, 240, 255] in lines


def test_only_its_own_page_is_ever_replaced(updated):
    said(updated)
    said(updated)
    (updated / "diff.html").write_text("mine")
    for page in (None, updated / "report.html", updated, updated / "diff.html" / "page.html"):
        with pytest.raises(tourcast.InputError, match="--page"):
            said(updated, None, page)
    assert (updated / "diff.html").read_text() == "mine"


def test_runs_that_cannot_be_compared_are_refused(reported, tmp_path):
    yearly, monthly = reported(OLD, 1, **DRIFT).folder, reported(seasonal(2, 3), folder="monthly").folder
    with pytest.raises(tourcast.InputError, match="no run of tourcast"):
        said(tmp_path / "nowhere")
    with pytest.raises(tourcast.InputError, match="only one version"):
        said(yearly)
    with pytest.raises(tourcast.InputError, match="yearly and monthly"):
        said(yearly, monthly)
    next(yearly.glob("runs/*/history.csv")).write_text("edited")
    with pytest.raises(tourcast.InputError, match="has been edited"):
        said(yearly, yearly)


def test_a_lone_series_is_the_same_one_under_another_column_name(tmp_path):
    for name, values in (("visitors", OLD[0]), ("arrivals", NEW[0])):
        spec = {"series": {"value": name}, "forecast": {"models": ["naive"], "horizon": 2}}
        tourcast.apply(spec, data=frame_of(values, 1).rename(columns={"value": name}), out=tmp_path)
    assert "Revised: 1 value" in said(tmp_path)
    assert "of the 1 outcome." in said(tmp_path)


def test_a_swap_in_rank_is_a_change_of_grouping_and_no_revision(reported):
    sections = DRIFT | {"series": {"totals": True, "top": {"series": {"keep": 2}}}}
    rows = np.array([[900, 910, 920, 930, 940], [50, 50, 50, 50, 50], [40, 40, 40, 40, 90], [7, 8, 9, 7, 8]])
    reported(rows[:, :4], 1, **sections)
    text = said(reported(rows, 1, **sections).folder)
    assert "The grouping changed" in text and "No longer kept apart from 'Other': 's001'" in text
    assert "No value was revised" in text and "Series that" not in text and "do not hold the same" not in text
    assert re.search(r"2004 [\d,]+ 1,088", text) and not re.search(r"Other 200\d", text)
    old = reported(rows[:, :4], 1, folder="old", **sections).folder
    rows[3, 1] += 5
    assert "Revised: 1 value of 1 series, in 2001" in said(old, reported(rows, 1, folder="new", **sections).folder)

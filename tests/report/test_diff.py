"""The yearly update."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import CHEAP, cli, frame_of, seasonal, spec_of

import tourcast
from tourcast.runs.compare.command import diff_runs

DRIFT = {
    "forecast": {"models": ["drift", "fractional_polynomial"], "horizon": 3},
    "series": {"totals": True},
    "scenarios": CHEAP,
}
OLD = [[100, 110, 120, 130], [50, 50, 50, 50]]
NEW = [[100, 111, 120, 130, 160], [50, 50, 50, 50, 50]]


def said(folder, new_folder=None, page=None):
    return " ".join(" ".join(diff_runs(folder, new_folder, page).lines()).split())


@pytest.fixture
def updated(reported):
    reported(OLD, 1, **DRIFT)
    return reported(NEW, 1, **DRIFT).folder


def test_an_update_in_one_folder_is_set_against_the_forecast_that_it_replaced(updated, text_of):
    done = cli("diff", updated)
    assert done.returncode == 0
    for text in (" ".join(done.stdout.split()), text_of(updated, name="diff.html")):
        assert "New values: 2, of 2 series, in 2004." in text and "s000 2001 110 111 +1 +0.9%" in text
        assert "2004 190 210 11% above" in text and re.search(r"drift 10 6\.[23]%", text)
        assert (
            "How the forecast moved Total in 2004 came in at 210, 11% above the old forecast of 190. "
            "Total in 2005 is now forecast at 225, 12% above the old forecast of 200."
        ) in text[:400]
        assert "weights of fractional_polynomial They moved for" in text and "The settings are the same" in text


def test_series_that_came_and_went_and_settings_that_changed(reported):
    old = reported(OLD, 1, folder="old", **DRIFT).folder
    frame = frame_of([[100, np.nan, 120, 130, 160], NEW[1]], 1).replace({"s001": "=new"})
    text = said(old, reported(frame, folder="new", seed=5, **DRIFT).folder)
    assert "came: =new." in text and "went: s001." in text and "Withdrawn values: 1, of 1 series, in 2001" in text
    assert "totals do not hold the same series" in text and "seed 0 5" in text
    assert "Total Period Forecast" not in text  # the old total has no actual without s001


def test_a_run_against_itself(updated):
    text = said(updated, updated)
    assert "No value was revised" in text and "nothing moved" in text and "has an actual yet" in text


def test_monthly_forecasts_are_compared_by_year_over_several_keys(reported):
    frame = frame_of(seasonal(2, 4)).assign(region="NA")
    sections = {"series": {"keys": ["region", "series"], "totals": True}, "forecast": {"models": "seasonal_naive"}}
    old = reported(frame[frame["period"] < "2003"], **sections).forecast_yearly.iloc[1]
    text = said(reported(frame, **sections).folder)
    assert f"2004 {float(f'{old.forecast:.3g}'):,.0f}" in text and "Total in 2004 is " in text and "NA / s000" in text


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
    with pytest.raises(tourcast.InputError, match="only one run"):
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
    assert "Revised values: 1," in said(tmp_path)
    assert "range: 0 of 1." in said(tmp_path)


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
    assert "Revised values: 1, of 1 series, in 2001" in said(old, reported(rows, 1, folder="new", **sections).folder)


def test_the_page_is_made_in_its_own_folder_so_that_it_has_that_folders_permissions(updated, monkeypatch):
    made, replace = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda source, target: made.append(source) or replace(source, target))
    said(updated)
    assert [file.parent for file in made] == [updated] and not list(updated.glob(".draft*"))
    assert (updated / "diff.html").stat().st_mode == (updated / "report.html").stat().st_mode


@pytest.mark.parametrize(("language", "direction", "heading"), [("tr", "ltr", "Tahmin"), ("ar", "rtl", "التنبؤ")])
def test_it_speaks_the_new_runs_language(reported, text_of, language, direction, heading):
    reported(OLD, 1, **DRIFT)
    folder = reported(NEW, 1, seed=1, title="X", report={"language": language}, **DRIFT).folder
    for text in (said(folder), text_of(folder, "answer", "diff.html")):
        assert heading in text and not re.search(r"\b(the|forecast|Total|Old|New|series|above|In)\b", text)
    assert f'<html lang="{language}" dir="{direction}">' in (folder / "diff.html").read_text(encoding="utf-8")


def test_a_users_label_stays_text(tmp_path, opened):
    hostile = "a<img src=x onerror=alert(1)>{x}"
    for values, label in (OLD, hostile), (NEW, None):
        frame = frame_of(values, 1).replace({"s000": hostile})
        tourcast.apply(spec_of(forecast={"models": "drift"}), data=frame, out=tmp_path, label=label, jobs=1)
    said(tmp_path)
    page = opened(tmp_path / "diff.html")
    assert hostile in page.inner_text(".byline") and hostile in page.inner_text("#answer p")


def test_the_axis_is_whole_on_a_page_that_runs_right_to_left(reported, opened):
    for values in OLD, NEW:
        folder = reported(np.array(values) * 1e5, 1, report={"language": "ar"}, **DRIFT).folder
    said(folder)
    page = opened(folder / "diff.html")
    page.wait_for_selector(".js-line")
    edge = page.locator(".plot").bounding_box()["x"]
    assert min(tick.bounding_box()["x"] for tick in page.locator(".ytick text").all()) >= edge

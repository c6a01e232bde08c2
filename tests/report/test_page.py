"""What the page says, for data of every shape."""

import re

import numpy as np
import pandas as pd
import pytest
from support import ROOT, frame_of, points, seasonal

import tourcast
from tourcast.report import chart_data
from tourcast.report.numbers import Numbers

NAIVE = {"models": ["seasonal_naive"]}
short = lambda value: Numbers().short(value).replace("\xa0", " ")  # noqa: E731


def ragged(per_year):
    values = seasonal(3, 5, per_year)
    values[0, -per_year - 1 :] = values[1, : 2 * per_year + 1] = values[2, 2] = np.nan
    return values


SHAPES = {
    "three points": ([[5, 6, 7]], 1, {}),
    "two months": ([[5, 6]], 12, {}),
    "zeros": (np.zeros((2, 30)), 12, {"series": {"totals": True}}),
    "tiny": (seasonal(2, 4) * 1e-7, 12, {}),
    "huge": (seasonal(2, 8, 1) * 1e9, 1, {"series": {"totals": True}}),
    "ragged months": (ragged(12), 12, {"series": {"totals": True}, "shocks": {"dip": {"from": "2003-05"}}}),
    "ragged years": (ragged(1), 1, {"series": {"totals": True}, "forecast": {"models": ["fractional_polynomial"]}}),
    "no total ever": ([[1, 2, 3, np.nan, np.nan], [np.nan] * 3 + [4, 5]], 1, {"series": {"totals": True}}),
    "short horizon": (seasonal(2, 4), 12, {"forecast": {"horizon": 5, "levels": [50]}}),
    "rate": (seasonal(2, 4, 4) / 2e4, 4, {"series": {"kind": "rate"}}),
    "a block in a shock": (
        seasonal(2, 9, 1),
        1,
        {"shocks": {"dip": {"from": 2005, "to": 2006}}, "scenarios": {"cv": {"kind": "time_series_cv", "folds": 3}}},
    ),
    "all in a shock": (seasonal(1, 6, 1), 1, {"shocks": {"long": {"from": 2001}}}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_page_reads_as_sentences(shape, reported, text_of):
    values, per_year, sections = SHAPES[shape]
    results = reported(values, per_year, report={"slides": True}, **sections)
    text = text_of(results.folder)
    assert not re.search(r"\b(nan|inf|None)\b(?!:)| [.,;]( |$)", text)
    summary = text_of(results.folder, "summary")
    assert "–" not in summary and f"ends in {results.panel.periods[-1]}" in summary


def test_the_summary_gives_the_total_its_range_the_target_and_the_trust(turkiye, text_of):
    summary = text_of(turkiye.folder, "summary")
    last = turkiye.forecast.query("reason == 'Total' and model == 'auto'").iloc[-1]
    assert f"{short(last['forecast'])} visitors in 2031" in summary
    assert f"between {short(last['lo_80'])} and {short(last['hi_80'])}" in summary
    assert f"60 M visitors in 2028 is {Numbers().chance(turkiye.targets['chance'][0])}" in summary
    errors = turkiye.predictions.query("not in_shock").eval("error = abs(actual - forecast)")
    typical = errors.query("model == 'auto'").eval("error / actual").median()
    assert f"were within {Numbers().percent(typical)} of the outcome" in summary
    assert "From 2024 on it is untested" in summary and "2021, which a shock had struck" in summary


def test_shocks_and_what_ifs_are_told_in_words(turkiye, text_of):
    lost = turkiye.shocks.query("shock == 'covid' and reason == 'Total' and in_shock")["lost"].sum()
    assert f"{short(lost)} visitors below the path without it" in text_of(turkiye.folder, "shocks")
    what_ifs = text_of(turkiye.folder, "what_ifs")
    assert "settles at 90% of the path" in what_ifs and "“health” grows 5% a year faster from 2024 on" in what_ifs
    assert "Association" not in what_ifs


def test_without_totals_nothing_is_summed_and_the_largest_leads(reported, text_of):
    results = reported([[10] * 6, [300] * 6, [20] * 6], 1, forecast=NAIVE)
    assert "s001, the largest of 3 series, is forecast at 300 in 2010" in text_of(results.folder, "summary")
    assert not re.search("330|Shares", text_of(results.folder))


def test_a_total_with_a_missing_part_is_not_a_base_for_growth(reported, text_of):
    results = reported([[10] * 6, [30] * 5 + [np.nan]], 1, forecast=NAIVE, series={"totals": True})
    summary = text_of(results.folder, "summary")
    assert "level with the 40 of 2004" in summary and "no total for a year that any series lacks" in summary


def test_one_series_without_keys(tmp_path, text_of):
    frame = pd.DataFrame({"year": [2019, 2020, 2021], "hotel_nights": [100, 110, 120]})
    spec = {"series": {"period": "year", "value": "hotel_nights"}, "forecast": {"models": "drift", "horizon": 2}}
    summary = text_of(tourcast.apply(spec, data=frame, out=tmp_path).folder, "summary")
    assert "The forecast is 140 hotel nights in 2023" in summary and "17% above the 120 of 2021" in summary


def test_a_horizon_that_completes_no_year_is_set_against_the_same_month(reported, text_of):
    values = np.tile(np.arange(1.0, 13), 3) * 100
    summary = text_of(reported([values], forecast=NAIVE | {"horizon": 4}).folder, "summary")
    assert "400 in 2003-04" in summary and "level with the 400 of 2002-04" in summary


def test_a_year_under_way_is_labelled(reported, text_of):
    table = text_of(reported(np.full((1, 42), 10), forecast=NAIVE | {"horizon": 18}).folder, "forecast")
    assert re.search(r"2002 120 0% actual 2003 120 [^a-z]* actuals \+ forecast", table)


def test_a_rate_is_averaged_by_its_weight_and_moves_in_points(reported, text_of):
    frame = frame_of([[50, 52, 54, 56], [80, 82, 84, 86]], 1).assign(rooms=[300] * 4 + [100] * 4)
    series = {"kind": "rate", "unit": "%", "weight": "rooms", "totals": True}
    summary = text_of(reported(frame, series=series, forecast={"models": "drift", "horizon": 2}).folder, "summary")
    assert "forecast at 67.5% in 2005" in summary and "4 points above the 63.5% of 2003" in summary


def test_with_no_backtest_of_the_headline_it_is_untested(reported, text_of):
    results = reported(seasonal(2, 4), forecast=NAIVE, scenarios={"other": {"kind": "backtest", "models": "drift"}})
    assert "untested at every horizon" in text_of(results.folder, "summary")


def test_an_adjustment_shows_its_reason_beside_the_unadjusted_forecast(reported, text_of):
    adjust = {"from": 2006, "step": "-20%", "reason": "The ferry stops."}
    results = reported([[500] * 6], 1, forecast=NAIVE | {"adjust": adjust})
    section = text_of(results.folder, "forecast")
    assert points(results)[0, 0] == 400 and "2006 400 500" in section
    assert "is 20% lower from 2006 on. Reason: The ferry stops." in section
    assert "Unadjusted, it is 500" in text_of(results.folder, "summary")


def test_past_targets_future_shocks_and_idle_what_ifs(reported, text_of):
    targets = {"old": {"period": 2003, "at_least": 600}, "cap": {"period": 2004, "at_most": 600}}
    what_ifs = {"quake": {"shocks": {"quake": {"from": 2007, "to": 2007, "effect": "-40%"}}}, "idle": {}}
    text = text_of(reported([[500] * 6], 1, forecast=NAIVE, targets=targets, what_ifs=what_ifs).folder)
    assert "at least 600 in 2003 was missed" in text and "at most 600 in 2004 was met" in text
    assert "changes demand by −40% in 2007" in text and "2007 500 300 −200 −40%" in text
    assert "It changes nothing" in text


def test_a_detected_collapse_is_shown_with_the_lines_to_paste(reported, text_of):
    values = seasonal(4, 10)
    values[:, 74:92] *= 0.05
    results = reported(values)
    snippet = next(notice.snippet for notice in results.notices if notice.snippet)
    assert " ".join(snippet.split()) in text_of(results.folder, "data")
    assert "A collapse found in the data, 2006-03" in text_of(results.folder, "shocks")


def test_series_past_the_pages_room_are_left_to_the_csv_files(reported, text_of, monkeypatch):
    monkeypatch.setattr(chart_data, "MOST_SERIES", 2)
    section = text_of(reported([[1] * 6, [3] * 6, [2] * 6], 1, forecast=NAIVE).folder, "series")
    assert "the 2 largest of 3 series" in section and "s002" in section and "s000" not in section


def test_no_path_of_the_analysts_disk_is_mailed(tmp_path):
    (file := tmp_path / "figures.csv").write_bytes(
        frame_of(seasonal(1, 3)).to_csv().replace("s000", "Çeşme").encode("cp1254")
    )
    spec = {
        "data": {"path": file},
        "series": {"keys": "series"},
        "report": {"compare_with": file, "templates": tmp_path},
    }
    page = (tourcast.apply(spec, out=tmp_path / "out").folder / "report.html").read_text(encoding="utf-8")
    assert "figures.csv" in page and tmp_path.name + "/" not in page
    assert str(tmp_path.parent) not in page and str(ROOT) not in page

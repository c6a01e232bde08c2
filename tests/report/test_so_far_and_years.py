"""The year under way, and the table of series by years."""

import numpy as np
import pandas as pd
import pytest
from browsing import number, rows, values
from support import frame_of, seasonal

import tourcast

NAIVE = {"models": ["seasonal_naive"]}


def four_months_in(first=130, second=180):
    """Three flat years of 100 and 200 a month, and four months of a fourth."""
    return np.hstack([np.tile([[100.0], [200.0]], 36), np.tile([[first], [second]], 4)])


def test_the_year_is_set_against_last_year_the_forecast_and_the_targets(reported, text_of):
    targets = {
        "high": {"period": 2003, "at_least": 4000},
        "low": {"period": 2003, "at_least": 1300, "where": {"series": "s000"}},
        "done": {"period": 2003, "at_least": 1000},
        "later": {"period": 2004, "at_least": 4356},
    }
    results = reported(four_months_in(), series={"totals": True}, forecast=NAIVE | {"horizon": 20}, targets=targets)
    section = text_of(results.folder, "so_far")
    for sentence in (
        "From 2003-01 to 2003-04 it came to 1,240. That is 3.3% above the same part of last year.",
        "3.3% above what the model would have forecast when the year began",
        "whole of 2003 is 3,640. To reach it, the rest of the year must bring 2,400.",
        "not on track for at least 4,000 in 2003",
        "must bring 2,760. That is 15% more than a year before.",
        "is on track for at least 1,300 for series “s000” in 2003",
        "must bring 780. That is 2.5% less than a year before.",
        "at least 1,000 in 2003 is already met",
        "would bring this year to 3,960. The forecast of 3,640 is behind that pace.",
        "upside are s000 (+30%)",
        "downside are s001 (−10%)",
    ):
        assert sentence in section
    assert "not on track" in text_of(results.folder, "summary")


def test_what_was_expected_is_a_forecast_from_the_data_before_the_year(reported, opened):
    data, series = seasonal(3, 7)[:, :-2], {"totals": True, "year_starts": 7}
    results = reported(data, series=series)
    spec = {"series": series | {"keys": "series"}, "forecast": {"horizon": 4}}
    expected = tourcast.apply(spec, data=frame_of(data[:, :-4])).forecast.groupby("series")["forecast"].sum()
    table = values(opened(results.folder / "report.html"), "#so-far-table")
    assert {name: row[3] for name, row in table.items()} == pytest.approx(expected.to_dict())
    assert table["Total"][:2] == pytest.approx([data[:, -4:].sum(), data[:, -16:-12].sum()])
    assert table["Total"][-1] == pytest.approx(results.forecast_yearly.query("series == 'Total'")["forecast"].iloc[0])


def test_a_late_series_is_flagged_and_is_no_surprise(reported, text_of):
    data = four_months_in(second=400)
    data[1, -1] = np.nan
    section = text_of(reported(data, series={"totals": True}, forecast=NAIVE).folder, "so_far")
    assert "so it is partly estimated" in section and "s001 (partly estimated)" in section and "s001 (+" not in section


def test_a_rate_is_averaged_and_an_issued_forecast_is_compared(reported, text_of, tmp_path):
    (tmp_path / "budget.csv").write_text("period,value\n" + "".join(f"2003-0{month},20\n" for month in range(1, 7)))
    series, report = {"kind": "rate", "unit": "%"}, {"compare_with": tmp_path / "budget.csv"}
    section = text_of(
        reported(four_months_in()[:1] / 10, series=series, forecast=NAIVE, report=report).folder, "so_far"
    )
    assert "came to 13%. That is 3 points above" in section and "7 points below “budget”" in section
    assert "must bring" not in section


def test_data_that_ends_with_a_year_has_no_such_section(reported, text_of):
    results = reported(seasonal(1, 3), forecast=NAIVE)
    assert "So far" not in text_of(results.folder) and results.plan.year_start is None


def test_the_table_by_years_is_that_of_the_files_on_the_page_and_in_the_workbook(outlook, opened):
    past = outlook.history.query("measure == 'visitors'")
    start = (pd.PeriodIndex(past["period"], freq="M") - 6).year
    past = past.assign(period=[f"{year}/{(year + 1) % 100:02}" for year in start]).groupby(["market", "period"])[
        "value"
    ]
    years = past.sum()[past.count() == 12].unstack()
    years.loc["Total"] = years.sum()
    ahead = outlook.forecast_yearly.query("measure == 'visitors'").pivot(
        index="market", columns="period", values="forecast"
    )
    years = years.join(ahead)
    expected = {
        "values": years,
        "growth": years / years.shift(axis=1) - 1,
        "index": 100 * years.div(years["2018/19"], axis=0),
    }

    page = opened(outlook.folder / "report.html")
    shown = page.locator("#years-values thead th").all_text_contents()[1:]
    assert shown[0] == "2018/19" and shown[-1] == "2034/35" and "In thousands" in page.text_content("#years-values")
    for kind, factor, tolerance in (("values", 1000, 1e-3), ("growth", 1, 1e-9), ("index", 1, 0.5)):
        found = pd.DataFrame(values(page, f"#years-{kind}"), shown).T * factor
        np.testing.assert_allclose(found, expected[kind].loc[found.index, shown], rtol=0, atol=tolerance)
    assert {number(row[1]) for row in rows(page, "#years-index")} == {100}

    sheet = pd.read_excel(outlook.folder / "results.xlsx", "by_year", engine="openpyxl")
    assert set(sheet["measure"]) == set(outlook.figures)
    sheet = sheet.query("measure == 'visitors'").set_index("market").loc[years.index]
    for kind, heading in (
        ("values", "{}, forecast"),
        ("growth", "Growth in {}"),
        ("index", "Index in {} (2018/19 = 100)"),
    ):
        np.testing.assert_allclose(sheet[[heading.format(year) for year in ahead]], expected[kind][ahead.columns])
    np.testing.assert_allclose(sheet["2018/19"], years["2018/19"])

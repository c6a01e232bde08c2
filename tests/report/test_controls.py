"""The page's switches, downloads, pictures and print, in real Chromium."""

import io
import itertools
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from browsing import downloaded, number, printed, rounded, rows, saved, values
from PIL import Image
from support import frame_of, seasonal

SHOW = "#explorer [data-sets=show]"


def traces(page):
    return page.evaluate("document.querySelector('#explorer .plot').data")


def drawn(page):
    return sorted(day for trace in traces(page) for day in trace["x"])


def test_the_table_and_the_untested_line_follow_the_chosen_model(turkiye, opened):
    page = opened(turkiye.folder / "report.html")
    for label, table in (
        ("paper", turkiye.forecast),
        ("what if: slow recovery", turkiye.what_if),
        ("auto", turkiye.forecast),
    ):
        page.select_option(SHOW, label=label)
        own = (
            table.query("model == @label") if table is turkiye.forecast else table.query("scenario == 'slow_recovery'")
        )
        own = own.query("period == '2031'").set_index("reason")
        shown = {row[0]: [*map(number, row[2:5])] for row in rows(page, "#series-table")}
        assert shown == {name: rounded(row).tolist() for name, row in own[["forecast", "lo_80", "hi_80"]].iterrows()}
        assert label.removeprefix("what if: ") in page.text_content("#series-table .caption b")
        assert ("untested" in page.text_content("#explorer .plot")) == (table is turkiye.forecast)


def test_the_shock_view_heeds_its_switches_and_a_failed_search_clears_the_chart(quarterly, opened):
    page = opened(quarterly.folder / "report.html")
    page.select_option(SHOW, label="without covid")
    assert drawn(page)[0] == "2018-01-01"
    page.select_option("#explorer [data-sets=history]", "all")
    assert drawn(page)[0] == "2012-01-01"
    page.select_option("#explorer [data-sets=scale]", "year")
    assert {day[5:] for day in drawn(page)} == {"01-01"}
    without = quarterly.shocks.query("shock == 'covid' and reason == 'Total' and '2021' < period < '2022'")
    data = pd.read_csv(downloaded(page, "#explorer figure"), index_col=0)
    assert data.loc[2021, "Without the shock"] == pytest.approx(without["without_shock"].sum())

    page.fill("#series-search", "no such name")
    assert page.text_content("#series-found") == "No series found" and not page.is_visible("#explorer .plot")
    page.fill("#series-search", "heal")
    assert page.is_visible("#explorer .plot") and page.text_content("#explorer figcaption b") == "health, visitors"


def test_each_view_is_saved_under_its_own_name(turkiye, opened):
    page, names = opened(turkiye.folder / "report.html"), {}
    for label in page.locator(f"{SHOW} option").all_text_contents():
        page.select_option(SHOW, label=label)
        names[label] = saved(page, "#explorer figure").suggested_filename
    assert len(set(names.values())) == 7
    assert names["paper"] == "Total visitors - paper.csv" and "slow recovery" in names["what if: slow recovery"]


def test_a_picture_has_its_title_legend_unit_and_source(turkiye, opened):
    page = opened(turkiye.folder / "report.html", width=375)
    texts = " ".join(ElementTree.parse(saved(page, "#series .small", ".svg").path()).getroot().itertext())
    for part in ("travel", "Actual", "Forecast (auto)", "95% range", "In visitors.", "Source: TurkStat", "2030"):
        assert part in texts
    for figure in "#summary figure", "#forecast figure.narrow":
        picture = np.array(Image.open(io.BytesIO(saved(page, figure, ".png").path().read_bytes())).convert("RGB"))
        assert picture.shape[1] == 1920 and (picture == (0x00, 0x72, 0xB2)).all(axis=2).sum() > 1000


def test_a_table_is_copied_as_a_spreadsheet_reads_it(reported, opened):
    frame = frame_of([[1_234_567] * 5 + [1_200_000], [3, 3, 3, 3, 3, 2.5]], 1).replace({"s001": "=1+1"})
    page = opened(reported(frame, forecast={"models": "naive", "horizon": 1}).folder / "report.html")
    page.evaluate("addEventListener('copy', (event) => window.copied = event.clipboardData.getData('text/plain'))")

    def copied(table):
        page.click(f"{table} .copy")
        return [line.split("\t") for line in page.evaluate("window.copied").splitlines()]

    assert [row[:3] for row in copied("#lead-table")[2:]] == [
        ["2004", "1234567", "0%"],
        ["2005", "1200000", "-2.8%"],
        ["2006", "1200000", "0%"],
    ]
    assert copied("#series-table")[2][:3] == ["'=1+1", "2.5", "2.5"]


def test_the_marks_on_a_chart_and_the_list_of_outliers_are_the_rows_of_changes_csv(reported, opened):
    data = seasonal(3, 10)
    data[0, [20, 90]] *= 6
    data[1, -1] = np.nan
    results = reported(data, shocks={"dip": {"from": "2005-03", "to": "2005-05"}}, series={"totals": True})
    changes, page = pd.read_csv(results.folder / "changes.csv"), opened(results.folder / "report.html")
    assert {"stray", "late"} <= set(changes["reason"])
    page.select_option("#explorer [data-sets=history]", "all")
    for name in results.panel.labels:
        page.select_option("#series-picker", label=name)
        rings = [day for trace in traces(page) if trace["mode"] == "markers" for day in trace["x"]]
        assert sorted(day[:7] for day in rings) == sorted(changes.query("series == @name")["period"])
    listed = {row[0]: row[-1] for row in rows(page, "#quality-table") if row[-1]}
    assert listed == changes.query("reason == 'stray'").groupby("series")["period"].agg(", ".join).to_dict()


@pytest.fixture
def crowded(reported):
    """Many series, whose names differ only at their ends."""
    frame = frame_of(seasonal(90, 3) * np.tile([1, 30, 1], 12))
    frame["series"] = "Visitors from the northern provinces " + frame["series"]
    return reported(
        frame, forecast={"models": "seasonal_naive"}, report={"sections": ["forecast", "series", "history"]}
    )


def test_on_a_phone_no_name_is_cut_and_no_numbers_touch(crowded, opened):
    page = opened(crowded.folder / "report.html", width=375)
    page.locator("#forecast figure").scroll_into_view_if_needed()
    page.wait_for_selector("#forecast .ytick")
    labels = page.locator("#forecast .ytick text").all_text_contents()
    assert len(set(labels)) == 20 and set(labels) <= set(crowded.panel.labels)
    assert page.evaluate(
        "[...document.querySelectorAll('.small figcaption')].every((box) => box.scrollWidth <= box.clientWidth)"
    )
    heatmap, counts = page.locator("#history figure").last, []
    for width in 375, 640, 1200:
        page.set_viewport_size({"width": width, "height": 800})
        heatmap.scroll_into_view_if_needed()
        page.wait_for_function("(figure) => figure.dataset.drawn == figure.clientWidth", arg=heatmap.element_handle())
        boxes = heatmap.locator(".heatmap-label text").evaluate_all(
            "(all) => all.map((text) => text.getBoundingClientRect())"
        )
        pairs = itertools.pairwise(sorted(boxes, key=lambda box: (round(box["y"]), box["x"])))
        assert all(other["left"] - one["right"] > 2 for one, other in pairs if abs(one["y"] - other["y"]) < 1)
        counts.append(len(boxes))
    assert counts[0] == 0 and counts[-1] == 15 * 12


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not on the PATH")
def test_on_paper_every_page_of_a_table_has_its_headings_and_a_search_hides_nothing(crowded, opened):
    page = opened(crowded.folder / "report.html")
    page.fill("#series-search", "s017")
    text = subprocess.check_output(["pdftotext", "-layout", "-", "-"], input=page.pdf(format="A4")).decode()
    pages = [each for each in text.split("\f") if re.search(r"\d,\d{3} +\S+ +\S+ +\S+ +0%", each)]
    assert len(pages) > 1 and all("high" in each for each in pages)
    assert set(re.findall(r"s\d{3}", "".join(pages))) == {f"s{at:03}" for at in range(90)}


def test_the_measures_and_the_drivers_are_those_of_the_files(outlook, opened):
    page = printed(opened(outlook.folder / "report.html"))
    total = outlook.forecast_yearly.query("market == 'Total'").pivot(
        index="period", columns="measure", values="forecast"
    )
    total, shown = total[list(outlook.figures)], values(page, "#measures-table")
    np.testing.assert_allclose([shown[year] for year in total.index], total)
    assert values(page, "#measures-by-series")["Total"] == pytest.approx(total.iloc[-1].tolist())
    assert page.locator("#measures figure:has(.js-line[d])").count() == len(outlook.figures) - 1
    nights = pd.read_csv(downloaded(page, "#measures figure"), index_col=0)["Forecast"].dropna()
    assert nights.to_dict() == pytest.approx(total["nights"].to_dict())

    fitted = outlook.parameters.query("parameter == 'elasticity.gdp'")["value"].iloc[0]
    assert values(page, "#elasticities")["gdp"][0] == pytest.approx(fitted)
    parts = outlook.growth.query("market == 'Total'")
    for year, (growth, *shares) in values(page, "#growth-parts").items():
        own = parts["value"][parts["period"] == year]
        assert growth == pytest.approx(own.sum()) == pytest.approx(sum(shares))
    assert values(page, "#growth-parts")["2030/31"][0] == pytest.approx(total["visitors"].pct_change()["2030/31"])


def test_a_wide_table_shrinks_to_the_paper(reported, opened):
    results = reported(seasonal(2, 9, 1) * 50, 1, forecast={"models": "drift", "horizon": 25})
    page = printed(opened(results.folder / "report.html"))
    page.emulate_media(media="print")
    assert 600 < page.locator("#years-values table").bounding_box()["width"] < 690

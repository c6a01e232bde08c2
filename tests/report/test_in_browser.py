"""The report in real Chromium."""

import csv
import re

import numpy as np
import pandas as pd
import pytest
import yaml
from browsing import downloaded, number, printed, rounded, rows, values
from support import ROOT, frame_of, seasonal

import tourcast
from tourcast.report.numbers import Numbers

UNDRAWN = """() => [...document.querySelectorAll("figure.chart")]
    .filter((figure) => !figure.querySelector(".js-line[d], .point, .hm image"))
    .map((figure) => figure.querySelector("figcaption").textContent)"""


@pytest.fixture(scope="module")
def saudi(tmp_path_factory):
    """The project's spec with quick models, and one scenario of each sort."""
    spec = yaml.safe_load((ROOT / "specs" / "saudi_cities.yaml").read_text(encoding="utf-8"))
    spec["data"]["path"] = ROOT / "specs" / spec["data"]["path"]
    spec["series"]["drivers"]["spending_sar"]["future"] = "seasonal_naive"
    spec["models"] = {
        "voting2": {"kind": "vote", "of": ["dt", "linear"]},
        "searched": {"kind": "search", "pool": ["dt", "linear", "knn"], "vote_size": 2, "stack_size": 2},
    }
    spec["forecast"]["models"] = ["auto", "voting2"]
    spec["scenarios"] = {name: spec["scenarios"][name] for name in ("A", "B", "B_ex_ante", "C", "D", "F", "G")}
    for scenario in spec["scenarios"].values():
        if "models" in scenario:
            scenario["models"] = ["dt", "voting2"]
    spec["scenarios"]["B_ex_ante"]["models"] = ["auto", "voting2", "searched", "seasonal_naive"]
    spec["scenarios"]["C"]["folds"] = 3
    return tourcast.apply(spec, out=tmp_path_factory.mktemp("saudi"), jobs=1)


def test_every_chart_of_turkiye_is_drawn_without_scrolling(turkiye, opened):
    page = opened(turkiye.folder / "report.html")
    assert page.locator("figure.chart").count() > 20
    page.wait_for_function(f"!({UNDRAWN})().length", polling=200)


def test_numbers_on_the_page_are_those_of_the_csv_files(turkiye, opened):
    page = opened(turkiye.folder / "report.html")
    forecast = pd.read_csv(turkiye.folder / "forecast.csv", dtype={"period": str})
    forecast = forecast.set_index(["model", "reason", "period"]).sort_index()
    total = forecast.loc["auto", "Total"]
    shown = [[number(row[at]) for at in (1, 3, 4, 5, 6)] for row in rows(page, "#lead-table") if row[0] in total.index]
    np.testing.assert_array_equal(shown, rounded(total[["forecast", "lo_80", "hi_80", "lo_95", "hi_95"]]))
    assert number(rows(page, "#lead-table")[0][1]) == turkiye.history.query("period == '2019'")["value"].sum()
    assert Numbers().short(total["forecast"].iloc[-1]) in page.text_content(".answer")

    series = {row[0]: number(row[2]) for row in rows(page, "#series-table")}
    assert series == forecast.loc["auto", :, "2031"]["forecast"].map(rounded).to_dict()
    what_if = pd.read_csv(turkiye.folder / "what_if_yearly.csv").query("reason == 'Total'")
    differences = [number(row[3]) for table in ("#what-if-1", "#what-if-2") for row in rows(page, table)]
    assert differences == rounded(what_if["difference"]).tolist()
    mase = pd.read_csv(turkiye.folder / "metrics.csv").query("metric == 'mase'").set_index("model")["value"]
    assert {row[0]: number(row[4]) for row in rows(page, "#scenario-1 > .table >> nth=0 >>")} == pytest.approx(
        mase.to_dict(), abs=5e-4
    )

    page.select_option("#series-picker", label="health")
    page.select_option("#explorer [data-sets=show]", label="paper")
    data, health = pd.read_csv(downloaded(page, "#explorer figure")), forecast.loc["paper", "health"]
    assert data["Forecast (paper)"].dropna().tolist() == pytest.approx(health["forecast"].tolist(), rel=1e-12)
    assert data["80% range, high"].dropna().tolist() == pytest.approx(health["hi_80"].tolist(), rel=1e-12)
    assert data["Actual"].dropna().tolist() == turkiye.history.query("reason == 'health'")["value"].tolist()


def test_the_picker_and_the_table_work_from_the_keyboard(turkiye, opened):
    page = opened(turkiye.folder / "report.html")
    page.focus("#series-search")
    page.keyboard.type("RELİ")
    assert page.text_content("#explorer figcaption b") == "religion, visitors"
    assert page.locator("#series-table tbody tr:visible").count() == 1
    expected = turkiye.forecast.query("reason == 'religion' and model == 'auto'")["forecast"].tolist()
    assert page.evaluate("document.querySelector('#explorer .plot').data.at(-1).y") == expected
    assert number(rows(page, "#series-figures")[-1][2]) == rounded(expected[-1])

    page.fill("#series-search", "")
    page.locator("#series-table thead button").nth(1).press("Enter")
    page.keyboard.press("Enter")
    latest = [number(row[1]) for row in rows(page, "#series-table")]
    assert latest == sorted(latest) and len(latest) == 10
    page.locator("#series-table tbody button", has_text="shopping").press("Enter")
    assert page.text_content("#explorer figcaption b") == "shopping, visitors"
    for option in page.locator("#explorer [data-sets=show] option").all_text_contents():
        page.select_option("#explorer [data-sets=show]", label=option)
        assert page.locator("#explorer .legend li").count() > 1


def test_the_saudi_report_shows_every_scenario_and_labels_what_is_no_forecast(saudi, opened):
    page = opened(saudi.folder / "report.html", width=375)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    yearly = pd.read_csv(saudi.folder / "forecast_yearly.csv").query("province == 'Total'")
    by_model = yearly.pivot(index="period", columns="model", values="forecast")[["auto", "voting2"]]
    np.testing.assert_allclose([[*map(number, row[1:])] for row in rows(page, "#models-table")], rounded(by_model))
    province = saudi.panel.labels[3]
    page.select_option("#series-picker", label=province)
    assert page.text_content("#explorer figcaption b").startswith(province)

    captions = [article.locator(".caption").all_text_contents() for article in page.locator("#scenarios article").all()]
    first = dict(zip(saudi.scenarios, (found[0] if found else "" for found in captions), strict=True))
    assert "random split" in first["A"] and "actual drivers" in first["B"] and "not forecast" not in first["B_ex_ante"]
    mae = saudi.metrics.query("model == 'voting2' and split == 'test' and metric == 'mae'").set_index("scenario")
    pair = page.locator("#drivers-1 td").evaluate_all("(cells) => cells.map((cell) => Number(cell.dataset.value))")
    assert pair[:2] == pytest.approx(mae.loc[["B", "B_ex_ante"], "value"].tolist())
    real = saudi.metrics.query("scenario == 'B_ex_ante' and split == 'test' and metric == 'mae'").set_index("model")
    assert f"{real['value'].idxmin()} forecasts best" in page.text_content("#best-model")
    headings = page.locator("#league-table thead th").all_text_contents()
    assert headings[:4] == ["Model", "B_ex_ante", "A*", "B*"]
    league = values(page, "#league-table")
    assert {model: league[model][0] for model in real.index} == pytest.approx(real["value"].to_dict())
    assert league["voting2"][2] == pytest.approx(mae.loc["B", "value"])
    assert "Association, not cause" in page.text_content("#what_ifs")
    assert "Synthetic data" in page.text_content("header") and "Source:" not in page.text_content("header")
    assert set(pd.read_csv(downloaded(page, "#summary figure"))["Data"]) == {"synthetic"}
    assert printed(page).evaluate(UNDRAWN) == []


def test_printing_draws_every_chart_at_the_papers_width(turkiye, opened):
    page = opened(turkiye.folder / "report.html")
    # This listener runs after the page's own, and so sees what the printer does.
    page.evaluate(f"""addEventListener("beforeprint", () => window.onPaper = [({UNDRAWN})(),
        Math.max(...[...document.querySelectorAll(".main-svg")].map((svg) => svg.getAttribute("width")))])""")
    assert page.pdf(format="A4").startswith(b"%PDF")
    assert page.evaluate("window.onPaper") == [[], 680]
    printed(page).emulate_media(media="print")
    assert page.evaluate(
        "[...document.querySelectorAll('.plot')].every((plot) => plot.scrollWidth <= plot.clientWidth + 1)"
    )


def test_tables_read_without_scripts(turkiye, opened):
    page = opened(turkiye.folder / "report.html", scripts=False)
    assert page.locator("#series-table tbody tr:visible").count() == 10
    assert page.locator("figure:visible").count() == 0


def test_markup_and_formulas_stay_text(reported, opened):
    names = ['<img src=x onerror="alert(1)">', "</script><b>%{y}</b>&amp;", "=1+1", "الرياض", "เชียงใหม่"]
    frame = frame_of(seasonal(5, 4))
    frame["series"] = np.repeat(names, 48)
    title = "</title><script>alert(2)</script><!-- scripts -->{{ 7 * 7 }}"
    shocks = {"<i>x</i>": {"from": "2002-03", "to": "2002-05"}}
    results = reported(frame, title=title, series={"totals": True, "unit": "<u>x</u>"}, shocks=shocks)
    page = printed(opened(results.folder / "report.html"))
    assert page.title() == page.text_content("h1") == title
    assert page.locator("main img, main u").count() == 0
    assert set(page.locator("#series-picker option").all_text_contents()) == {*names, "Total"}
    assert set(page.locator("#forecast figure .ytick text").all_text_contents()) == set(names)
    assert "<i>x</i>" in page.locator("#summary .annotation-text").all_text_contents()
    with downloaded(page, "#forecast figure").open(encoding="utf-8-sig") as file:
        assert {row[0] for row in csv.reader(file)} == {"Series", "'=1+1", *names} - {"=1+1"}


@pytest.mark.parametrize("locale", ["en", "tr", "en_IN", "fr", "ar"])
def test_charts_and_tables_write_numbers_alike(locale, opened, tmp_path):
    numbers, file = Numbers(locale, "ar" if locale == "ar" else "en"), tmp_path / "numbers.html"
    script = (ROOT / "templates" / "static" / "numbers.js").read_text(encoding="utf-8")
    file.write_text(f"<meta charset=utf-8><script>{script}</script>", encoding="utf-8")
    values = [0, 1, -0.0004, 0.0314159, 0.99996, 9.9961, 99.96, -1234.56, 999_600, 12_412_907.3, 3.21e9, 7.7e12]
    names = ["number", "rounded", "signed", "short", "score", "percent", "change"]
    written = opened(file).evaluate(
        "([own, names, all]) => (Object.assign(window, own), names.map((name) => all.map((v) => written(v, name))))",
        [{"LOCALE": numbers.tag, "SUFFIXES": [list(pair) for pair in numbers.suffixes]}, names, values],
    )
    assert written == [[numbers.formats()[name](value) for value in values] for name in names]


def test_a_thousand_series_fit_in_15_megabytes_and_can_all_be_picked(reported, opened):
    results = reported(seasonal(1000, 25), forecast={"models": ["seasonal_naive", "drift"], "horizon": 60})
    assert (results.folder / "report.html").stat().st_size < 15e6
    page = opened(results.folder / "report.html")
    assert page.locator("#series-picker option").count() == 1000
    page.fill("#series-search", "s999")
    drawn = "document.querySelector('#explorer .plot').data.find((line) => line.hovertext?.[0].match(/^Actual/)).y"
    assert len(page.evaluate(drawn)) == 180
    data = pd.read_csv(downloaded(page, "#explorer figure"))
    np.testing.assert_allclose(data["Actual"].dropna(), results.panel.values[999], rtol=1e-6)
    page.select_option("#explorer [data-sets=history]", "all")
    assert len(page.evaluate(drawn)) == 300


def test_charts_hold_for_ragged_rates_and_one_period_ahead(reported, opened):
    values = np.minimum(seasonal(3, 3, 4) / 150, 100)
    values[0, -2:] = values[1, :5] = values[2, 6] = np.nan
    frame = frame_of(values, 4).assign(rooms=100)
    series = {"kind": "rate", "unit": "%", "weight": "rooms", "totals": True}
    page = printed(opened(reported(frame, series=series, forecast={"horizon": 1}).folder / "report.html"))
    assert page.evaluate(UNDRAWN) == []
    assert not re.search(r"NaN|undefined|null", page.inner_text("main"))

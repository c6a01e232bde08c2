"""briefing.pptx."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest
from lxml import etree
from pptx import Presentation
from support import frame_of, seasonal


def shapes(results):
    return [list(slide.shapes) for slide in Presentation(results.folder / "briefing.pptx").slides]


def said(slide):
    frames = [shape.text_frame for shape in slide if shape.has_text_frame]
    frames += [cell.text_frame for shape in slide if shape.has_table for cell in shape.table.iter_cells()]
    return " ".join(" ".join(frame.text for frame in frames).split())


def lines(chart):
    return {
        series.name: {
            label: value for label, value in zip(plot.categories, series.values, strict=False) if value is not None
        }
        for plot in chart.plots
        for series in plot.series
    }


def test_the_slides_say_what_the_page_says_and_their_charts_hold_the_forecast(outlook, text_of):
    slides = shapes(outlook)
    assert 8 <= len(slides) <= 10 and all("SYNTHETIC" in said(slide) for slide in slides)
    assert " ".join(slides[1][0].text_frame.text.split()) in text_of(outlook.folder, "summary")
    drawn = lines(next(shape.chart for shape in slides[1] if shape.has_chart))
    total = outlook.forecast_yearly.query("market == 'Total' and measure == 'visitors'").set_index("period")
    for name, expected in (
        ("Forecast", total["forecast"]),
        ("80% range, low", total["lo_80"]),
        ("80% range", total["hi_80"] - total["lo_80"]),
    ):
        assert [drawn[name][year] for year in total.index] == pytest.approx(expected.tolist())
    deck = Presentation(outlook.folder / "briefing.pptx")
    for shape in (shape for slide in slides for shape in slide):
        assert 0 <= shape.left < shape.left + shape.width <= deck.slide_width
        assert 0 <= shape.top < shape.top + shape.height <= deck.slide_height


def test_users_text_stays_text_in_the_slides_and_behind_their_charts(reported):
    names = ["=1+1", "<b>&amp;</a:t>", "http://example.org", "الرياض", "{count}"]
    frame = frame_of(seasonal(5, 4)).assign(series=np.repeat(names, 48))
    models, title = {"=2+2": {"kind": "drift"}}, '=HYPERLINK("x") <i>\x07'
    report = {"slides": True, "notes": "One <b>.\nTwo."}
    results = reported(
        frame, title=title, series={"unit": '"]]>&'}, models=models, forecast={"models": "=2+2"}, report=report
    )
    slides = shapes(results)
    everything = " ".join(map(said, slides))
    assert all(text in everything for text in (*names, title[:-1], '"]]>&', "One <b>. Two."))
    charts = [shape.chart for slide in slides for shape in slide if shape.has_chart]
    assert set(lines(charts[-1])["=2+2"]) == set(names)
    assert charts[-1].value_axis.minimum_scale <= 0
    books = [openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)) for chart in charts]
    cells = [cell for book in books for row in book.active for cell in row]
    assert {*names, "=2+2"} <= {cell.value for cell in cells}
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    with zipfile.ZipFile(results.folder / "briefing.pptx") as package:
        assert all(len(etree.fromstring(package.read(name))) for name in package.namelist() if "slides/slide" in name)


def test_slides_follow_the_sections_and_go_when_no_longer_asked_for(reported):
    results = reported(seasonal(2, 4), forecast={"models": "naive"}, report={"slides": True, "sections": ["years"]})
    assert [slide[0].text_frame.text for slide in shapes(results)] == ["Forecast", "Each series by year"]
    assert not (reported(seasonal(2, 4), forecast={"models": "naive"}).folder / "briefing.pptx").exists()

"""Turkish and Arabic."""

import re
import string
from collections import Counter

import openpyxl
import pytest
from browsing import printed
from jinja2 import Environment, nodes
from pptx import Presentation
from support import ROOT, frame_of, seasonal

from tourcast.core.messages import Message
from tourcast.report.locale.catalogues import translations
from tourcast.report.locale.sources import wordings
from tourcast.report.locale.words import Words
from tourcast.spec.report import TRANSLATED


@pytest.fixture(scope="module")
def english():
    return {each.english: each for each in wordings()}


def parameters(wording):
    """With their formats, but for those that a language may add to translate a word."""
    fields = string.Formatter().parse(wording)
    return {(name, re.sub("terms?|list", "", style)) for _, name, style, _ in fields if name}


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_catalogues_translate_every_message_and_no_other(language, english):
    found = translations(language)
    assert len(english) > 700
    untranslated, left_over = sorted(english.keys() - found.keys()), sorted(found.keys() - english.keys())
    assert untranslated == [], "Run `python -m tourcast.report.locale TOPIC`, and fill in tourcast/words/*/TOPIC.po"
    assert left_over == [], "Run `python -m tourcast.report.locale TOPIC` for the catalogue that has these"
    for text, forms in found.items():
        assert len(forms) == ({"tr": 2, "ar": 6}[language] if english[text].plural else 1), text
        for form in forms:
            # Arabic writes one and two as words.
            assert (
                parameters(text) - {("count", style) for style in ("number", ",", ",g")}
                <= parameters(form)
                <= parameters(text)
            ), form
            assert Counter(re.findall("<.*?>", form)) == Counter(re.findall("<.*?>", text)), form
        assert parameters(forms[-1]) == parameters(text), text


def test_no_template_has_words_outside_the_catalogues():
    for file in (ROOT / "templates").rglob("*.html"):
        parts = Environment().parse(file.read_text(encoding="utf-8")).find_all(nodes.TemplateData)
        text = re.sub(
            r"(?s)<style>.*?</style>|tourcast( diff)?|<.*?>|&\w+;|\w*\.\w+", " ", "".join(part.data for part in parts)
        )
        assert not re.findall("[A-Za-z]{2,}", text), file.name


def test_plurals_numbers_and_direction_follow_the_language():
    arabic, turkish = Words("ar"), Words("tr")
    months = [
        re.sub("[\u202a\u202c\u200f]", "", arabic(Message("report.duration.month", count=n))) for n in (1, 2, 6, 24)
    ]
    assert months == ["شهر واحد", "شهرين", "6 أشهر", "24 شهرًا"]
    assert "+%12,5" in turkish(Message("notices.break_measured", first="2020-01", median=0.125))
    assert turkish.numbers.short(1.25e9) == "1,25\xa0milyar"
    assert "\u202a2020-01\u202c" in arabic(Message("report.trust.untested", period="2020-01"))
    assert arabic.say("<b>{name}</b>", name="<i>") == "<b><bdi>&lt;i&gt;</bdi></b>"


@pytest.fixture
def in_arabic(reported):
    """A run with most of what a report can hold, in which every name is Arabic, so that Latin letters stand out."""
    data = seasonal(3, 9)[:, :-5]
    data[:, 50:62] *= 0.1
    data[0, 20] *= 6
    data[1, -1] = float("nan")
    frame = (
        frame_of(data).replace({"s000": "الرياض", "s001": "جدة", "s002": "أبها"}).rename(columns={"series": "مدينة"})
    )
    return reported(
        frame.assign(ليال=3 * frame["value"]).rename(columns={"value": "زوار"}),
        title="توقعات",
        series={"keys": "مدينة", "value": "زوار", "totals": True, "unit": "ألف زائر"},
        measures={"ليال": {"per": "زوار"}},
        shocks={"جائحة": {"from": "2004-03", "to": "2005-02"}},
        forecast={"horizon": 29, "adjust": {"from": 2010, "step": "5%", "reason": "مطار"}, "models": ["auto", "drift"]},
        limits={"سعة": {"per": "year", "at_most": 1e6}},
        what_ifs={
            "أزمة": {"shocks": {"أزمة": {"from": 2009, "to": 2009, "effect": "-20%", "recovery": {"half_life": 2}}}}
        },
        targets={
            "هدف": {"period": 2008, "at_least": 2e5},
            "آخر": {"period": 2010, "at_least": 1e5, "where": {"مدينة": "جدة"}},
        },
        report={"language": "ar", "slides": True, "index_to": 2003},
    )


def latin(texts):
    """Words that are no name of a file, a setting, a model or a score."""
    names = r"\w+[._]\w[\w.]*|\b([A-Z]{3,}|auto|drift|backtest|seasonal|naive|tourcast)\b"
    return set(re.findall("[A-Za-z]{2,}", re.sub(names, "", " ".join(texts), flags=re.ASCII)))


def test_nothing_in_an_arabic_page_workbook_or_slides_is_english(in_arabic, opened):
    page = opened(in_arabic.folder / "report.html", width=375)
    assert page.evaluate("[document.dir, document.documentElement.scrollWidth]") == ["rtl", 375]
    plot, ticks = page.locator("#summary .plot"), page.locator("#summary .ytick text")
    plot.scroll_into_view_if_needed()
    assert ticks.last.bounding_box()["x"] >= plot.bounding_box()["x"]
    printed(page).evaluate(
        "document.querySelectorAll('script, pre, code, noscript, #audit dl').forEach((each) => each.remove())"
    )
    assert page.locator("section").count() == 14
    assert not latin([re.sub("<.*?>", " ", page.inner_html("main"))]) - {"nbsp"}

    book = openpyxl.load_workbook(in_arabic.folder / "results.xlsx")
    assert all(sheet.sheet_view.rightToLeft for sheet in book)
    assert not latin(cell.value for sheet in book for cell in sheet[1])
    told = [
        cell for name in ("about", "forecast_yearly", "targets", "changes") for row in book[name].values for cell in row
    ]
    assert not latin(cell for cell in told if isinstance(cell, str)) - {*book.sheetnames, "per"}

    shapes = [shape for slide in Presentation(in_arabic.folder / "briefing.pptx").slides for shape in slide.shapes]
    frames = [shape.text_frame for shape in shapes if shape.has_text_frame]
    assert all(paragraph._p.pPr.get("rtl") == "1" for frame in frames for paragraph in frame.paragraphs)
    frames += [cell.text_frame for shape in shapes if shape.has_table for cell in shape.table.iter_cells()]
    names = [series.name for shape in shapes if shape.has_chart for plot in shape.chart.plots for series in plot.series]
    assert not latin([*(frame.text for frame in frames), *names])


def test_turkish_has_its_own_words_and_numbers_and_the_files_stay_as_they_are(reported, text_of):
    sections = {"forecast": {"models": "naive"}, "series": {"unit": "ziyaretçi"}}
    turkish = reported([[12_400_000] * 6], 1, report={"language": "tr"}, folder="tr", **sections).folder
    assert "2010 döneminde 12,4 milyon ziyaretçi; sonuç %80 olasılıkla" in text_of(turkish, "summary")
    assert "12.400.000" in text_of(turkish, "forecast")
    english = reported([[12_400_000] * 6], 1, **sections).folder
    assert (turkish / "forecast.csv").read_bytes() == (english / "forecast.csv").read_bytes()

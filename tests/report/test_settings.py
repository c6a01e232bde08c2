"""The `report:` section."""

import re

import pytest
import yaml
from support import frame_of, seasonal

import tourcast
from tourcast.report.numbers import Numbers


@pytest.fixture
def spec(tmp_path):
    """Writes a spec on two flat quarterly series, with these report settings and these files beside it."""

    def write(report, files=(), totals=True):
        frame_of([[1500] * 12, [2500] * 12], 4).to_csv(tmp_path / "data.csv", index=False)
        for name, content in dict(files).items():
            (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        sections = {"data": {"path": "data.csv"}, "series": {"keys": ["series"], "totals": totals}}
        (tmp_path / "spec.yaml").write_text(yaml.dump(sections | {"forecast": {"models": "naive"}, "report": report}))
        return tmp_path / "spec.yaml"

    return write


def applied(spec):
    return tourcast.apply(spec, out=spec.parent / "out").folder


def test_sections_notes_logo_and_locale(spec, text_of):
    report = {"sections": ["data", "summary", "shocks"], "notes": "One <b>.\n\nTwo.", "logo": "a.svg", "locale": "de"}
    folder = applied(spec(report, {"a.svg": "<svg/>"}))
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert re.findall('<section id="(.*?)"', page) == ["data", "summary"]
    assert 'src="data:image/svg+xml;base64,PHN2Zy8+"' in page
    assert "One <b>. Two." in text_of(folder) and "16.000 in 2004, with an 80 % chance" in text_of(folder)


@pytest.mark.parametrize(
    ("locale", "number", "short", "change"),
    [
        ("en", "12,412,907", "12.4 M", "−2.5%"),
        ("tr", "12.412.907", "12,4 M", "−%2,5"),
        ("en-IN", "1,24,12,907", "12.4 M", "−2.5%"),
    ],
)
def test_numbers_follow_the_locale(locale, number, short, change):
    formats = Numbers(locale).formats()
    assert (formats["number"](12412907.2), formats["change"](-0.025)) == (number, change)
    assert formats["short"](12412907.2) == short.replace(" ", "\xa0")


def test_a_chance_is_never_certain_and_rounding_carries_into_the_suffix():
    assert [Numbers().chance(value) for value in (0, 0.514, 1)] == ["under 1%", "51%", "over 99%"]
    assert Numbers().short(999_600) == "1\xa0M"


QUARTERS = "series,period,value\n" + "".join(f"{s},2003-Q{q},1111\n" for s in ("s000", "s001") for q in (1, 2, 3, 4))


@pytest.mark.parametrize(
    "content",
    [QUARTERS, "year,forecast\n2003,8888\n2004,9000\n", "series,period,value\nTotal,2003,8888\nTotal,2004,1\n"],
)
def test_other_figures_stand_beside_the_forecast(content, spec, text_of):
    section = text_of(applied(spec({"compare_with": "official_plan.csv"}, {"official_plan.csv": content})), "forecast")
    assert "official plan" in section and "2003 16,000 8,888" in section


def test_a_runs_own_table_is_compared_under_measures_and_fiscal_years(reported, text_of, tmp_path):
    frame = frame_of(seasonal(2, 5)).eval("nights = 5 * value")
    sections = {"series": {"totals": True, "year_starts": 7}, "measures": {"nights": {"per": "value"}}}
    issued = reported(frame, folder="issued", forecast={"models": ["drift", "naive"], "until": "2006/07"}, **sections)
    files = [issued.folder / "forecast.csv", issued.folder / "forecast_yearly.csv"]
    overlays = [*files, {"path": files[1], "where": {"model": "naive"}}]
    later = reported(frame, forecast={"until": "2006/07"}, report={"compare_with": overlays}, **sections)
    last = issued.forecast_yearly.query("series == 'Total' and measure == 'value' and period == '2006/07'")
    drift, naive = map(Numbers().number, last["forecast"])
    assert re.search(f"2006/07 \\S+ {drift} {drift} {naive} ", text_of(later.folder, "forecast"))

    (tmp_path / "plan.csv").write_text("year,value\n2005,5\n2006,5\n")
    with pytest.raises(tourcast.InputError, match="has calendar years, but the spec's years are fiscal"):
        reported(frame, report={"compare_with": tmp_path / "plan.csv"}, **sections)


@pytest.mark.parametrize(
    ("report", "files", "message"),
    [
        ({"locale": "klingon"}, {}, r"spec.yaml:\d+:\d+: 'klingon' is not a locale"),
        ({"locale": ""}, {}, "is not a locale"),
        ({"language": "de"}, {}, "'en', 'tr'|en, tr"),
        ({"index_to": 1999}, {}, "Name a year from 2000 to 2002"),
        ({"index_to": "2001-Q1"}, {}, "2001-Q1 is not a year"),
        ({"logo": "crest.png"}, {}, "there is no file"),
        ({"logo": "data.csv"}, {}, "not an image"),
        ({"sections": ["sumary"]}, {}, "summary"),
        ({"templates": "mine"}, {}, "there is no folder"),
        ({"templates": "mine"}, {"mine/report.html": "ok\n{% if %}"}, r"report.html:2:1: the template cannot be read"),
        ({"templates": "mine"}, {"mine/static/custom.css": b"\xff\xfe"}, "not UTF-8"),
        ({"compare_with": "x.csv"}, {}, r"spec.yaml:\d+:\d+: there is no file"),
        ({"compare_with": "x.csv"}, {"x.csv": "a,b\nc,d\n"}, "x.csv"),
        ({"compare_with": "x.csv"}, {"x.csv": "period,value\n2003-01,5\n2003-02,5\n"}, "monthly, unlike the data"),
        ({"compare_with": "x.csv"}, {"x.csv": QUARTERS.replace("s00", "z")}, "none of the data's series"),
    ],
)
def test_faults_are_found_before_the_run(report, files, message, spec):
    with pytest.raises(tourcast.InputError, match=message):
        tourcast.plan(spec(report, files))


def test_figures_of_a_total_need_a_total(spec):
    with pytest.raises(tourcast.InputError, match="there is no total"):
        tourcast.plan(spec({"compare_with": "x.csv"}, {"x.csv": "period,value\n2003,5\n2004,5\n"}, totals=False))


def test_a_template_overrides_ours_and_can_build_on_it(spec, text_of):
    files = {
        "mine/sections/summary.html": 'Sum: {{ lead.forecast|number }} {% include "tourcast/sections/summary.html" %}',
        "mine/static/custom.css": "h1 { color: teal; }",
    }
    folder = applied(spec({"templates": "mine"}, files))
    assert "Sum: 16,000 The total is forecast" in text_of(folder, "summary")
    assert "color: teal" in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "line",
    [
        "{{ title.__class__.__mro__ }}",
        '{% include "../data.csv" %}',
        '{{ _("{x.__class__}", x=title) }}',
        "{{ _.__globals__.x }}",
        "{{ no_such_name }}",
        "{{ 1|no_such_filter }}",
    ],
)
def test_a_template_that_fails_or_leaves_the_sandbox_is_named_and_nothing_is_written(line, spec, tmp_path):
    with pytest.raises(tourcast.InputError, match=r"summary.html:2:1: the template"):
        applied(spec({"templates": "mine"}, {"mine/sections/summary.html": f"ok\n{line}"}))
    assert not (tmp_path / "out" / "report.html").exists()


def test_templates_are_given_only_plain_data(turkiye, tmp_path, monkeypatch):
    from jinja2 import Template
    from jinja2.defaults import DEFAULT_NAMESPACE

    from tourcast.report.page import write_report

    def types_in(value):
        parts = [*value, *value.values()] if type(value) is dict else value if type(value) is list else []
        return {type(value).__name__}.union(*map(types_in, parts))

    given = {}
    monkeypatch.setattr(Template, "render", lambda self: given.update(self.globals) or "")
    write_report(turkiye, tmp_path / "report.html")
    found = types_in([value for name, value in given.items() if name not in (*DEFAULT_NAMESPACE, "_")])
    assert found == {"dict", "list", "str", "Markup", "int", "float", "bool", "NoneType"}

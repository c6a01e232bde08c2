"""What a workbook holds besides its values: hidden sheets, formats, formulas and its date system."""

import datetime
import re
import zipfile

import openpyxl
import pytest
import xlwt
from support import workbook

OLD, NEW = [["period", "value"], [2018, 1], [2019, 2]], [["period", "value"], [2023, 30], [2024, 40]]


def with_formulas(file, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file


def rewritten(file, change):
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, change(text))
    return file


def ods(file, *rows, settings=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    name = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{row}</table:table-row>" for row in (name.format("period") + name.format("value"), *rows)
    )
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="A">{body}</table:table>'
        archive.writestr("content.xml", f"<office:body {spaces}>{settings}{table}</office:body>")
    return file


def cell(value, kind="float"):
    return f'<table:table-cell office:value-type="{kind}" office:value="{value}"/>'


@pytest.mark.parametrize("sheet", [(), "Markets", "markets", "Markets ", "Mark*"])
def test_a_hidden_sheet_is_not_read_beside_a_visible_one(read, tmp_path, sheet):
    file = workbook(tmp_path / "a.xlsx", hidden=["Markets"], **{"Markets": OLD, "Markets ": NEW})
    reading = read(file, sheet=sheet)
    assert (reading.panel.periods, reading.notices[0].kind) == (["2023", "2024"], "hidden_sheets")


def test_a_hidden_sheet_is_read_only_by_name(values, problems, tmp_path):
    file = workbook(tmp_path / "a.xlsx", hidden=["Draft"], Cover=[["About"]], Draft=OLD)
    assert "data.sheet to Draft" in problems(file)[0].fix
    assert values(file, sheet="Draft") == {"value": [1, 2]}


def test_one_name_never_stacks_two_sheets(values, problems, tmp_path):
    file = workbook(tmp_path / "a.xlsx", **{"Data": OLD, "Data ": NEW})
    assert (values(file, sheet="Data"), values(file, sheet="Data ")) == ({"value": [1, 2]}, {"value": [30, 40]})
    assert "several sheets" in problems(file, sheet="data")[0].message


@pytest.mark.parametrize(
    ("shown", "meant"),
    [
        ("0%", 45.125),
        ("0.0%", 45.125),
        ("0.0\\ %;[Red]-0.0\\ %", 45.125),
        ('0.0"%"', 0.45125),
        ("0.0\\%", 0.45125),
        ("0.0_%", 0.45125),
    ],
)
def test_a_percentage_is_read_as_it_is_shown(values, tmp_path, shown, meant):
    file = workbook(tmp_path / "a.xlsx", Data=[["period", "value"], [2020, (0.45125, shown)]])
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for at, value in enumerate(["period", "value", 2020]):
        sheet.write(*divmod(at, 2), value)
    sheet.write(1, 1, 0.45125, xlwt.easyxf(num_format_str=shown))
    book.save(tmp_path / "a.xls")
    assert values(file) == values(tmp_path / "a.xls") == {"value": [meant]}


def test_percentages_are_the_same_as_in_a_text_file(values, notices, tmp_path):
    rows = [["period", "value"], [2020, (0.451, "0.0%")], [2021, (0.07, "0.0%")], [2022, (1, "0.0%")]]
    file, meant = workbook(tmp_path / "a.xlsx", Data=rows), values("period,value\n2020,45.1%\n2021,7%\n2022,100%\n")
    assert values(file, decimal=",") == meant
    assert "percent_cells" in notices(file)
    assert values(rewritten(file, lambda text: re.sub(r' r="[A-Z]?\d+"', "", text))) == meant
    shares = (cell(2020 + at) + cell(share, "percentage") for at, share in enumerate([0.451, 0.07, 1]))
    assert values(ods(tmp_path / "a.ods", *shares)) == meant


@pytest.mark.parametrize(
    ("rows", "place"),
    [
        ([["period", "value"], [2020, 1], [2021, "=B2+1"]], (3, 2)),
        ([["period", "value"], [2020, 1], ["=A2+1", "=B2+1"]], (3, 1)),
        ([["period", "value"], [2020, "=1"], [2021, "=2"]], (2, 2)),
        ([["market", 2020, 2021, "=C1+1"], ["A", 1, 2, 3]], (1, 4)),
        ([["market", 2020, "=B1+1", "=C1+1"], ["A", 1, 2, 3]], (1, 3)),
        ([["market", 2020, 2021], ["A", 1, 2], ["B", "=B2*2", "=C2*2"]], (3, 2)),
    ],
)
def test_a_formula_with_no_result_stops_the_reading(problems, tmp_path, rows, place):
    problem = problems(with_formulas(tmp_path / "a.xlsx", rows), keys=["market"] * (rows[0][0] == "market"))[0]
    assert ((problem.place.line, problem.place.column), "save it" in problem.fix) == (place, True)


def test_a_placeholder_is_no_result(values, problems, tmp_path):
    file = workbook(tmp_path / "a.xlsx", Data=[["period", "value"], [2020, 1], [2021, "=B2-1"]])
    assert "save it" in problems(file)[0].fix
    assert values(rewritten(file, lambda text: text.replace(' fullCalcOnLoad="1"', ""))) == {"value": [1, 0]}
    formula = '<table:table-cell table:formula="of:=1+1"/>'
    assert "save it" in problems(ods(tmp_path / "a.ods", cell(2020) + cell(1), cell(2021) + formula))[0].fix


def test_formulas_that_are_not_read_do_not_matter(values, tmp_path):
    rows = [["period", "value", "growth"], [2020, 1], [2021, 2, "=B3/B2"], ["Total", "=B2+B3"]]
    assert values(with_formulas(tmp_path / "a.xlsx", rows)) == {"value": [1, 2]}


@pytest.mark.parametrize("shown", ["0", "yyyy-mm-dd"])
def test_days_may_count_from_1904(read, tmp_path, shown):
    days = [(datetime.date(2019, month, 1) - datetime.date(1904, 1, 1)).days for month in (1, 2)]
    rows = [["period", "value"], *([(day, shown), 5] for day in days)]
    book = xlwt.Workbook()
    book.dates_1904, sheet = True, book.add_sheet("Data")
    for at, value in enumerate(["period", "value", days[0], 5, days[1], 5]):
        sheet.write(*divmod(at, 2), value, xlwt.easyxf(num_format_str=shown if value in days else "General"))
    book.save(tmp_path / "a.xls")
    epoch = '<table:null-date table:date-value="1904-01-01"/>'
    for file in (
        workbook(tmp_path / "a.xlsx", options={"date_1904": True}, Data=rows),
        tmp_path / "a.xls",
        ods(tmp_path / "a.ods", *(cell(day) + cell(5) for day in days), settings=epoch),
    ):
        assert read(file).panel.periods == ["2019-01", "2019-02"]

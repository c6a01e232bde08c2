import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from support import workbook

import tourcast
from tourcast.reading.formats import archives, files

CLEAN = "region,period,value\nNorth,2020,10\nNorth,2021,11.5\nSouth,2020,20\nSouth,2021,21\n"
MEANT = {"North": [10, 11.5], "South": [20, 21]}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n") + ",,,\n",
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Arrivals, by region\nUpdated,2022-03-01\n\n" + CLEAN + "\nSource: a survey, revised\n",
        CLEAN.replace("region,period,value", " Region , PERIOD ,Value"),
        CLEAN.replace("value\n", "value\n,year,persons\n"),
        CLEAN.replace("South,2020", "\nregion,period,value\nSouth,2020"),
        CLEAN.replace("North,2021", "north ,2021") + "North,2020,10\n",
        CLEAN + "Total,,62.5\n",
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
    ],
)
def test_a_table_saved_another_way_reads_the_same(values, text):
    assert values(text, keys="region") == MEANT


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["Åland", "Curaçao", "กรุงเทพ"]),
        ("cp1252", ["Andalucía", "Cataluña", "Castilla y León"]),
        ("cp1252", ["Baden-Württemberg", "Thüringen", "Österreich"]),
        ("cp1254", ["İstanbul", "Muğla", "Eskişehir"]),
        ("cp1254", ["Antalya", "Muğla", "İzmir"]),
        ("cp1250", ["Łódź", "Kraków", "Gdańsk"]),
        ("cp1250", ["Plzeň", "České Budějovice", "Ústí"]),
        ("cp1250", ["Győr", "Pécs", "Hévíz", "Siófok"]),
        ("cp1250", ["Šibenik", "Varaždin", "Poreč", "Đakovo"]),
        ("utf-16", ["Łódź", "Zürich"]),
        ("utf-16-le", ["Łódź", "Zürich"]),
        ("utf-16-be", ["North", "South"]),
        ("cp1257", ["Šiauliai", "Klaipėda", "Panevėžys"]),
        ("utf-8-sig", ["Łódź", "Zürich"]),
        ("cp1256", ["الرياض", "مكة المكرمة", "المنطقة الشرقية"]),
        ("cp1251", ["Москва", "Краснодарский край", "Татарстан"]),
        ("cp932", ["東京都", "北海道", "オーストラリア"]),
    ],
)
def test_encodings(values, encoding, names):
    rows = [f"{name};{year};{year - 1900}\n" for name in names for year in range(2000, 2020)]
    raw = ("region;period;value\n" + "".join(rows)).encode(encoding)
    assert set(values(raw, keys="region", encoding=encoding)) == set(names)
    assert set(values(raw, keys="region")) == set(names)


def test_a_guessed_encoding_is_noticed_and_a_wrong_one_refused(notices, problems):
    raw = CLEAN.replace("North", "Andalucía").encode("cp1252")
    assert "data.encoding" in notices(raw, keys="region")["encoding"].message
    for encoding in ("utf-8", "klingon"):
        assert problems(raw, keys="region", encoding=encoding)[0].path == ("data", "encoding")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"region,period,value\n", "no rows"),
        (np.random.default_rng(0).bytes(4000), "not a table"),
        (b"%PDF-1.7\n", "not a table"),
        (b"<!DOCTYPE html><p>Not found</p>", "HTML"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (CLEAN.replace("South,2020", '"South,2020').encode(), "quote"),
        (CLEAN.replace("11.5", "1,150").encode(), "more cells"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_a_bad_file_gets_its_cause(problems, content, cause):
    (problem,) = problems(content, keys="region")
    assert cause in problem.message
    assert problem.place.file.endswith("data.csv")


def test_a_path_that_is_no_file_is_a_fault_of_the_spec(problems, tmp_path):
    (tmp_path / "arrivals.csv").touch()
    assert "arrivals.csv" in problems(tmp_path / "arivals.csv")[0].fix
    assert problems(tmp_path)[0].path == ("data", "path")


def test_a_fault_is_placed_by_line_even_after_a_cell_of_two_lines(problems):
    (problem,) = problems('Title\n\nperiod,value,note\n2020,1,"two\nlines"\n2021,lots,\n')
    assert (problem.place.line, problem.place.column, problem.place.text) == (6, 2, "2021,lots,")


def test_the_sheet_is_the_one_that_fits(values, problems, tmp_path):
    rows = [["period", "value"], [2020, 1.234], [2021, 5.678]]
    assert values(workbook(tmp_path / "a.xlsx", Notes=[["About"]], Empty=[], Data=rows)) == {"value": [1.234, 5.678]}
    two = workbook(tmp_path / "b.xlsx", Old=rows, New=[*rows[:2], [2021, "lots"]])
    assert problems(two)[0].path == problems(two, sheet="Odl")[0].path == ("data", "sheet")
    place = problems(two, sheet="new")[0].place
    assert (place.file, place.line, place.column) == (f"{two}[New]", 3, 2)


def test_sheets_stack_and_their_names_are_a_column(values, tmp_path):
    file = workbook(tmp_path / "a.xlsx", North=[["period", "value"], [2020, 1]], South=[["value", "period"], [2, 2020]])
    assert values(file, sheet="*", keys="region", columns={"region": "sheet"}) == {"North": [1], "South": [2]}


def test_an_error_cell_is_a_fault_as_it_is_in_a_text_file(values, problems, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["period", 2020, 2021, 2022, 2023])
        sheet.write_column(0, 1, ["value", 1.234, None, None, 5.678])
        sheet.write_formula(2, 1, "=NA()", None, "#N/A")
        sheet.write_formula(3, 1, "=1/0", None, "#DIV/0!")
    (problem,) = problems(tmp_path / "a.xlsx")
    assert ("#DIV/0!" in problem.message, problem.place.line, problem.place.column) == (True, 4, 2)
    assert values(tmp_path / "a.xlsx", missing="#DIV/0!") == {"value": [1.234, None, None, 5.678]}


def test_fiscal_quarters_of_a_data_frame_keep_their_months(read):
    frame = pd.DataFrame({"period": pd.period_range("2020-07-01", periods=2, freq="Q-MAR"), "value": [1, 2]})
    assert read(frame.set_index("period", drop=False)).panel.periods == ["2020-Q3", "2020-Q4"]


def test_ods(values, tmp_path):
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = [text.format("period") + text.format("value"), number.format(2020) + number.format(1.5)]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="A">{body}</table:table></office:body>')
    assert values(tmp_path / "a.ods") == {"value": [1.5]}


@pytest.mark.parametrize(
    "index",
    [
        pd.period_range("2020-01", periods=2, freq="M"),
        pd.date_range("2020-01-31", periods=2, freq="ME", name="period"),
        pd.date_range("2020-01-01", periods=2, freq="MS", tz="Asia/Tokyo"),
        pd.date_range("2020-01-01", periods=2, freq="MS", tz="Asia/Riyadh").tz_convert("UTC"),
    ],
)
def test_a_data_frame_may_hold_its_periods_in_the_index(read, index):
    frame = pd.DataFrame({"value": pd.array([1, 2], "Int64"), "extra": [[1], [2]]}, index)
    assert read(frame).panel.periods == ["2020-01", "2020-02"]


def test_limits(problems, tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "period")
        sheet.write(1_000_000, 16_000, 1)
    assert "cells in a sheet" in problems(tmp_path / "far.xlsx")[0].message
    assert "cells" in problems("1," * 20_000 + "\n" * 3000)[0].message
    monkeypatch.setattr(files, "MAX_BYTES", 10_000)
    monkeypatch.setattr(archives, "MAX_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 20_000)
    assert "once unpacked" in problems(tmp_path / "packed.xlsx")[0].message
    assert "bytes" in problems(CLEAN * 200)[0].message


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def test_a_packed_file_reads_the_same(values, tmp_path):
    from_a_mac = zipped(**{"tables/": "", "tables/a.csv": CLEAN, "__MACOSX/tables/._a.csv": "x"})
    assert values(gzip.compress(CLEAN.encode()), keys="region") == values(from_a_mac, keys="region") == MEANT
    book = workbook(tmp_path / "a.xlsx", Data=[["period", "value"], [2020, 1.5]]).read_bytes()
    assert values(zipped(book=book)) == values(gzip.compress(book)) == {"value": [1.5]}


def test_a_packed_file_is_one_whole_file_within_the_limit(problems, monkeypatch):
    assert "'a.csv', 'b.csv'" in problems(zipped(**{"a.csv": CLEAN, "b.csv": CLEAN}))[0].message
    assert "damaged" in problems(gzip.compress(CLEAN.encode())[:-12])[0].message
    monkeypatch.setattr(archives, "MAX_BYTES", 10_000)
    assert "once unpacked" in problems(gzip.compress(CLEAN.encode() * 200))[0].message


def test_any_frame_that_speaks_arrow():
    import polars

    months = pd.date_range("2020-01-01", periods=3, freq="MS").date.tolist()
    frame = polars.DataFrame({"region": ["North"] * 3, "period": months, "value": [1, None, 3]})
    frame = frame.with_columns(polars.col("region").cast(polars.Categorical))
    spec = {"series": {"keys": "region"}, "forecast": {"models": "naive"}}
    for data in (frame, frame.to_arrow()):
        panel = tourcast.plan(spec, data=data).panel
        np.testing.assert_equal(
            (panel.labels, panel.periods[0], panel.values), (("North",), "2020-01", [[1, np.nan, 3]])
        )
    with pytest.raises(tourcast.InputError, match="Collect a lazy frame"):
        tourcast.plan(spec, data=frame.lazy())


BULK = (
    "freq,unit,geo\\TIME_PERIOD\t2020-01 \t2020-02 \t2020-03 \n"
    "M,NR,AT\t100 \t: @C\t120 e\nM,NR,BE\t0 n\t50 bp\t: m\nM,PCH_SM,AT\t-1.5 \t: \t2.5 \n"
)


def test_the_keys_of_a_bulk_file_are_columns(values, problems):
    settings = {"keys": "geo", "where": {"unit": "NR"}}
    assert values(BULK, **settings) == {"AT": [100, None, 120], "BE": [0, 50, None]}
    place = problems(BULK.replace("50 bp", "lots"), **settings)[0].place
    assert (place.line, place.column) == (3, 3)


def test_a_spec_may_still_name_the_packed_column(values):
    name = "freq,unit,geo\\TIME_PERIOD"
    assert list(values(BULK, keys=name, across="period", drop={name: "*PCH*"})) == ["M,NR,AT", "M,NR,BE"]


@pytest.mark.parametrize(
    ("setting", "instead"),
    [({"sheet": "Data"}, "data.where"), ({"year": 2020}, "series.from"), ({"time_zone": "UTC"}, "Remove")],
)
def test_a_setting_for_another_kind_of_file_is_a_fault_unless_the_data_is_replaced(tmp_path, setting, instead):
    (file := tmp_path / "a.csv").write_text(CLEAN)
    spec = {"data": {"path": file, **setting}, "series": {"keys": "region"}, "forecast": {"models": "naive"}}
    with pytest.raises(tourcast.InputError, match=instead):
        tourcast.plan(spec)
    assert tourcast.plan(spec, data=file).panel.n_series == 2


def test_values_without_measures_points_to_the_value(problems):
    assert "series.value" in problems(CLEAN, keys="region", values="visitors")[0].fix

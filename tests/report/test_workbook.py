import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import frame_of, seasonal

import tourcast
from tourcast.report import workbook

NAIVE = {"models": ["seasonal_naive"]}


@pytest.mark.parametrize("engine", ["openpyxl", "calamine"])
def test_the_sheets_hold_the_tables(turkiye, engine):
    sheets = pd.read_excel(
        turkiye.folder / "results.xlsx", None, engine=engine, dtype={"period": str, "base_period": str}
    )
    assert list(sheets) == ["about", *turkiye.tables, "by_year"]
    wide = turkiye.history.pivot(index="reason", columns="period", values="value").rename_axis(columns=None)
    for name, table in (dict(turkiye.tables) | {"history": wide.reset_index()}).items():
        found = sheets[name].sort_values("reason", ignore_index=True) if name == "history" else sheets[name]
        pd.testing.assert_frame_equal(found, table, check_dtype=False, rtol=1e-14)


def test_cells_are_formatted_and_headings_stay_in_view(turkiye):
    book = openpyxl.load_workbook(turkiye.folder / "results.xlsx")
    sheet = book["forecast"]
    assert (sheet["D2"].number_format, sheet["A1"].font.b, sheet.freeze_panes) == ("#,##0", True, "D2")
    assert book["targets"]["H2"].number_format == "0.0%"


def test_text_stays_text_and_a_gap_stays_empty(reported):
    names = ["=1+1", "<b>&amp;", "_x0041_", "الرياض", "007"]
    frame = frame_of([[1, np.nan, 3, 4]] * 5, 1).assign(series=np.repeat(names, 4))
    file = reported(frame, title="=HYPERLINK(1)", forecast=NAIVE).folder / "results.xlsx"
    book = openpyxl.load_workbook(file)
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert book["about"]["B1"].value == "=HYPERLINK(1)"
    assert [cell.value for cell in book["history"][2]][1:] == [1, None, 3, 4]
    assert set(pd.read_excel(file, "history", engine="calamine", dtype=str)["series"]) == set(names)


def test_a_table_past_the_limit_names_its_csv_file(reported, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_CELLS_OF", dict.fromkeys(workbook.MOST_CELLS_OF, 200))
    results = reported(seasonal(2, 6), forecast=NAIVE)
    book = openpyxl.load_workbook(results.folder / "results.xlsx")
    assert book["predictions"].max_row == 1 and "predictions.csv" in book["predictions"]["A1"].value
    assert (book["history"].max_row, book["forecast"].max_row) == (3, len(results.forecast) + 1)


def test_synthetic_data_and_random_splits_are_labelled_on_every_row(tmp_path):
    frame_of(seasonal(2, 4)).to_csv(tmp_path / "data.csv", index=False)
    scenarios = {"mixed": {"kind": "random_split", "models": "linear"}, "past": {"kind": "backtest"}}
    spec = {"data": {"path": tmp_path / "data.csv", "synthetic": True}, "series": {"keys": "series"}}
    tourcast.apply(spec | {"forecast": NAIVE, "scenarios": scenarios}, out=tmp_path / "out", jobs=1)
    sheets = pd.read_excel(tmp_path / "out" / "results.xlsx", None, engine="openpyxl", keep_default_na=False)
    assert "SYNTHETIC" in sheets.pop("about").to_string()
    assert all(set(sheet["data"]) == {"synthetic"} for sheet in sheets.values())
    labels = sheets["metrics"].groupby("scenario")["not forecast accuracy"].agg(set).to_dict()
    assert labels == {"mixed": {"random split"}, "past": {""}}

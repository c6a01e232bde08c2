"""Which text names a column, in a header of several rows."""

import pytest
from support import workbook

from tourcast.init.guessing import guess_settings

YEARS, QUARTERS = [2018, 2019, 2020, 2021], ["Q1", "Q2", "Q3", "Q4"]
SPREAD = [2018, None, None, None, 2019, None, None, None]


def key_names(tmp_path, header):
    width = len(header[-1]) - 1
    body = [[name, *range(size, size + width)] for name, size in (("China", 500), ("Japan", 310), ("Italy", 120))]
    workbook(tmp_path / "book.xlsx", Sheet=header + body)
    panel = guess_settings(tmp_path / "book.xlsx").reading.panel
    assert panel.values.shape == (3, width)
    return panel.key_names


@pytest.mark.parametrize(
    "header",
    [
        [["Country", *SPREAD], [None, *QUARTERS * 2]],
        [["Country", "Arrivals"], [None, *YEARS]],
        [["Table 1"], ["Country", "Arrivals"], [None, *SPREAD], [None, *QUARTERS * 2]],
    ],
)
def test_a_heading_merged_down_names_its_column(tmp_path, header):
    assert key_names(tmp_path, header) == ("Country",)


@pytest.mark.parametrize(
    "above",
    [
        [["Arrivals by country"]],
        [["Arrivals by country", None, None, None, "Provisional"]],
        [["Coverage:", "All borders"]],
        [["Coverage", "All borders"], []],
    ],
)
def test_a_title_or_a_note_names_no_column(tmp_path, above):
    assert key_names(tmp_path, [*above, [None, *YEARS]]) == ("series",)

"""Labels that look alike: one label typed in two ways, or two labels."""

import pytest
from support import workbook


def table(**years):
    return "market,period,value\n" + "".join(
        f"{label},{year},{year - 2000 + 10 * at}\n" for at, label in enumerate(years) for year in years[label]
    )


@pytest.mark.parametrize("mark", ["(1)", " (a)", " [2]", "*", "¹", " 1)", " 2/"])
def test_a_footnote_mark_does_not_split_a_series(values, mark):
    text = f",2019,,2020,,2021,\nmonth,Receipts ($),Visitors,Receipts{mark} ($),Visitors,Receipts ($),Visitors\n"
    text += "Jan,1,2,3,4,5,6\nFeb,1,2,3,4,5,6\n"
    settings = {"period": ["year", "month"], "across": ["year", "what"]}
    assert list(values(text, **settings, keys="what")) == ["Receipts ($)", "Visitors"]
    assert values(text, **settings, where={"what": "Receipts ($)"})["value"][::12] == [1, 3, 5]
    assert values(text, **settings, keys="what", rename={"what": {"Receipts ($)": "Income"}})["Income"][12] == 3


def test_spellings_are_joined_across_sheets(values, tmp_path):
    sheets = {
        str(year): [["market", "value"], [name, 5], ["B", 1]] for year, name in ((2020, "Fiji"), (2021, "FIJI (1)"))
    }
    file = workbook(tmp_path / "a.xlsx", **sheets)
    assert values(file, sheet="*", period="sheet", keys="market", where={"market": "Fiji"}) == {"Fiji": [5, 5]}


@pytest.mark.parametrize(
    "labels", [("aB1x", "Ab1X"), ("ab", "AB"), ("Zone (1)", "Zone (2)"), ("Hotels **", "Hotels ***")]
)
def test_labels_with_figures_of_their_own_stay_apart(values, labels):
    assert set(values(table(**dict.fromkeys(labels, (2020, 2021))), keys="market")) == set(labels)


def test_codes_stay_apart_even_in_different_years(values):
    assert set(values(table(aB1x=[2020], Ab1X=[2021]), keys="market")) == {"aB1x", "Ab1X"}


def test_one_row_typed_twice_is_still_a_conflict(problems):
    assert "two values" in problems(table(North=[2020, 2021], north=[2021]), keys="market")[0].message


def test_a_spec_can_keep_a_spelling_apart(values):
    text = table(**{"Gate": [2020], "Gate (2)": [2021]})
    assert list(values(text, keys="market", rename={"market": {"Gate (2)": "New gate"}})) == ["Gate", "New gate"]

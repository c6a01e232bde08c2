"""Tables that lie one under another."""

import pytest

TWO_LEVELS = (
    "Visitors\n,North,,South,\nperiod,Count,% change,Count,% change\n2020,1,0.5,2,-1\n2021,3,0.5,4,-1\n\n"
    ",East,,West,\nperiod,Count,% change,Count,% change\n2020,5,0.5,6,-1\n2021,7,0.5,8,-1\n"
)
FOUR = {"East": [5, 7], "North": [1, 3], "South": [2, 4], "West": [6, 8]}
COUNTS = {"keys": "region", "across": ["region", "measure"], "where": {"measure": "Count"}}


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        (TWO_LEVELS, COUNTS),
        (TWO_LEVELS, COUNTS | {"header": [2, 3]}),
        ("period,North,South\n2020,1,2\n2021,3,4\nContinued\n,East,West\n2020,5,6\n2021,7,8\n", {}),
        ("period,North\n2020,1\n2021,3\nperiod,South,East,West\n2020,2,5,6\n2021,4,7,8\n", {"across": "region"}),
        (
            "period,North,South,East\n2020,1,2,5\n2021,3,4,7\nperiod,West\n2020,6\n2021,7\n".replace(
                "21,7\n", "21,8\n"
            ),
            {},
        ),
        (
            "Upper,2020,2021\nNorth,1,3\nSouth,2,4\nLower,2020,2021\nEast,5,7\nWest,6,8\n",
            {"columns": {"region": "Upper"}},
        ),
        (
            "region,period,value\nNorth,2020,1\nNorth,2021,3\nSouth,2020,2\nSouth,2021,4\n"
            "period,region,value\n2020,East,5\n2021,East,7\n2020,West,6\n2021,West,8\n",
            {},
        ),
    ],
)
def test_each_table_is_read_under_its_own_header(values, notices, text, settings):
    settings = {"keys": "region"} | settings
    assert values(text, **settings) == FOUR
    assert "stacked_tables" in notices(text, **settings)


def test_later_years_may_follow_underneath(values):
    text = "region,2019,2020\nA,1,2\nB,5,6\n\nregion,2021,2022,2023\nA,3,4,5\nB,7,8,9\n"
    assert values(text, keys="region") == {"A": [1, 2, 3, 4, 5], "B": [5, 6, 7, 8, 9]}


def test_each_table_may_have_its_year_in_its_title(read):
    text = "".join(f"Arrivals {year}\nregion,Nov,Dec\nA,1,2\n\n" for year in (2022, 2023))
    assert read(text, keys="region", year="title").panel.periods[::13] == ["2022-11", "2023-12"]


@pytest.mark.parametrize("second", ["period,A,B", "year,B,A"])
def test_tables_of_the_same_series_are_told_apart_by_number(values, problems, second):
    text = f"Guests\nperiod,A,B\n2020,1,2\n2021,3,4\nNights\n{second}\n2020,10,10\n2021,30,30\n"
    assert "data.block" in problems(text, keys="region")[0].fix
    assert values(text, keys="region", block=1) == {"A": [1, 3], "B": [2, 4]}
    assert values(text, keys="region", block=2) == {"A": [10, 30], "B": [10, 30]}
    assert problems(text, keys="region", block=3)[0].path == ("data", "block")


def test_a_table_of_another_shape_stops_the_reading_at_its_header(values, problems):
    text = "period,value\n2020,1\n2021,2\n\nyear,share\n2022,0.5\n"
    (problem,) = problems(text)
    assert (problem.place.line, "new header starts here" in problem.message) == (5, True)
    assert values(text, block=1) == {"value": [1, 2]}


def test_a_fault_in_a_later_table_is_placed_in_the_file(problems):
    place = problems(TWO_LEVELS.replace("2021,7", "2021,lots"), **COUNTS)[0].place
    assert (place.line, place.column) == (10, 2)


def test_a_note_between_rows_is_no_header(values):
    assert values("period,A,B\n2020,1,2\n,break in series,\n2021,3,4\n", keys="region") == {"A": [1, 3], "B": [2, 4]}


def test_labels_carry_down_past_a_page_break(values):
    text = "region,period,value\nA,2020,1\nregion,period,value\n,2021,2\n"
    assert values(text, keys="region", carry_down="region") == {"A": [1, 2]}


@pytest.mark.parametrize(("row", "meant"), [("B,2001,2002,2003", [2001, 2002, 2003]), ("B,x,x,x", None)])
def test_a_row_of_figures_is_no_header(values, row, meant):
    found = values(f"region,2019,2020,2021\nA,1,2,3\n{row}\nC,4,5,6\n", keys="region")
    assert (found.get("B"), found["C"]) == (meant, [4, 5, 6])


def test_a_header_repeated_at_the_foot_is_no_series(values):
    assert values("region,2019,2020\nA,1,2\nregion,2019,2020\n", keys="region") == {"A": [1, 2]}


def test_a_remark_with_a_comma_is_no_header(values):
    assert values("period,value\n2020,1\nNew survey, not comparable\n2021,2\n") == {"value": [1, 2]}

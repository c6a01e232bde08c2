from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from babel.numbers import format_decimal, get_decimal_symbol
from hypothesis import given
from hypothesis import strategies as st

from tourcast.reading.cells.number_text import parse_numbers


def parsed(*texts):
    return parse_numbers(pa.array(texts, pa.string()), np.zeros(len(texts), dtype=bool))


def table(*cells):
    return "period;value\n" + "".join(f"{year};{cell}\n" for year, cell in enumerate(cells, 2001))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_floats_come_back_exactly(numbers):
    assert parsed(*map(repr, numbers)).by_mark["."].tolist() == numbers


@given(
    st.decimals(-(10**10), 10**10, places=3),
    st.sampled_from(["en", "de", "fr", "tr", "de_CH", "en_IN", "sv"]),
    st.sampled_from(["", " e", " bp", "p", "*", " (1)", " [r]", "¹", " %"]),
)
def test_a_number_is_read_in_any_locale_and_with_any_flag(number: Decimal, locale, flag):
    text = format_decimal(number, locale=locale) + flag
    assert parsed(text).by_mark[get_decimal_symbol(locale)][0] == float(number)


@given(st.text("0123456789.,-+e '%()٣€", max_size=10))
def test_no_text_is_both_a_number_and_missing(text):
    numbers = parsed(text)
    assert not (numbers.readable & numbers.missing).any()


@pytest.mark.parametrize(
    "text", ["12k", "1.5m", "3 bn", "<5", "(120)", "1,23,4", "12 34", "#DIV/0!", "inf", "1e999", "-5"]
)
def test_what_cannot_be_a_count_names_its_cell(problems, text):
    (problem,) = problems(table(10, text, 30))
    assert (problem.place.line, problem.place.column, problem.place.text) == (3, 2, f"2002;{text}")


@pytest.mark.parametrize("mark", ["", "..", ":", ": c", "-", "…", "x", "n/a", "NaN", "[c]"])
def test_missing_is_not_zero(values, mark):
    assert values(table(1, mark, 0, 3)) == {"value": [1, None, 0, 3]}


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["1.234", "5.5"], [1.234, 5.5]),
        (["1.234", "0.567"], [1.234, 0.567]),
        (["1.234", "5,5"], [1234, 5.5]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1,234", "1,234.5"], [1234, 1234.5]),
        (["9.220", "613"], [9220, 613]),
        (["9,220", "613"], [9220, 613]),
    ],
)
def test_the_whole_column_settles_the_decimal_mark(values, cells, meant):
    assert values(table(*cells)) == {"value": meant}


@pytest.mark.parametrize("cells", [["1.234", "5.678"], ["1.234", "613"], ["1.230", "6130"]])
def test_an_unsettled_mark_stops_the_reading(values, problems, cells):
    (problem,) = problems(table(*cells))
    assert problem.place.line == 2
    assert "data.decimal" in problem.fix
    assert values(table(*cells), decimal=",")["value"][0] > 1000


def test_a_driver_can_settle_the_mark(values):
    assert values("period;value;price\n2020;1.234;5,5\n", drivers={"price": {}}) == {"value": [1234]}


def test_the_odd_one_out_is_named(problems):
    assert [problem.place.line for problem in problems(table("1,5", "2.5", "3,5"))] == [3]


def test_settings_say_what_marks_mean(values):
    assert values(table(1, "-", -999, 2), zero="-", missing=-999, multiply=1000) == {"value": [1000, 0, None, 2000]}


def test_repeated_faults_are_counted_not_listed(problems):
    found = problems(table(*["lots"] * 40))
    assert len(found) == 5
    assert "35 more" in found[-1].message


@pytest.mark.parametrize("cells", [[10, "12k", 30], [10, "<5", 30], [10, -31, 30], ["East", "West"]])
def test_no_figure_or_label_is_advised_to_be_called_missing(problems, cells):
    assert not any("data.missing" in problem.fix or "data.drop" in problem.fix for problem in problems(table(*cells)))


@pytest.mark.parametrize("mark", ["-999", "withheld", "#DIV/0!"])
def test_a_mark_among_numbers_may_be_called_missing(problems, mark):
    assert "data.missing" in problems(table(10, mark, 30))[0].fix

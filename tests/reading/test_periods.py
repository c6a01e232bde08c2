import calendar
import datetime

import pytest
from babel.dates import format_date
from hypothesis import example, given
from hypothesis import strategies as st

from tourcast.reading.cells.period_text import parse_period

YEARS, MONTHS = st.integers(1950, 2049), st.integers(1, 12)
MONTH_FORMATS = "%Y-%m|%YM%m|%Y-M%m|%Y%m|%m/%Y|%Y.%m|%Y %b|%b-%y|%y-%b|%B %Y|%Y年%m月|%b %Y (p)|%Y-%m*|X%Y.%m"
DATE_FORMATS = "%Y-%m-%d|%Y/%m/%d|%Y%m%d|%d.%m.%Y|%d %b %Y|%B %d, %Y|%Y-%m-%d 00:00:00|%Y-%m-%dT23:59:59Z"
QUARTER_FORMATS = "{y}Q{q}|{y}-Q{q}|Q{q} {y}|{y}-T{q}|{y}K{q}|{q}. Quartal {y}|{y} {roman}|{q}Q{yy}|{y} {q}. Çeyrek"


def table(*periods):
    return "period;value\n" + "".join(f"{period};{number}\n" for number, period in enumerate(periods, 1))


@given(YEARS, MONTHS)
def test_a_month_is_read_in_any_format(year, month):
    for form in MONTH_FORMATS.split("|"):
        assert parse_period(datetime.date(year, month, 1).strftime(form))[:3] == (year, 12, month), form


@given(YEARS, MONTHS, st.booleans())
def test_a_date_at_either_end_is_its_month(year, month, at_end):
    date = datetime.date(year, month, calendar.monthrange(year, month)[1] if at_end else 1)
    for form in DATE_FORMATS.split("|"):
        assert parse_period(date.strftime(form))[:3] == (year, 12, month), form


@given(YEARS, st.integers(1, 4))
def test_a_quarter_is_read_in_any_format(year, quarter):
    for form in QUARTER_FORMATS.split("|"):
        text = form.format(y=year, q=quarter, yy=str(year)[2:], roman=["I", "II", "III", "IV"][quarter - 1])
        part = parse_period(text)
        assert (part.year, part.per_year or 4, part.position) == (year, 4, quarter), text


@pytest.mark.parametrize("locale", ["tr", "ar", "ar_SY", "es", "fr", "de", "it", "pt", "ru", "el", "id", "ja", "ko"])
def test_month_names_in_the_main_languages(locale):
    for month in range(1, 13):
        for pattern in ("LLLL y", "MMM y"):
            text = format_date(datetime.date(2019, month, 1), pattern, locale)
            assert parse_period(text)[:3] == parse_period(text.upper())[:3] == (2019, 12, month), text


@given(st.text("0123456789-/.: QMTIVXJanuly()Z²٣", max_size=24))
@example("2019-12")
@example("2019-13")
@example("2019Q0")
@example("2019 IV")
def test_any_text_is_a_real_period_or_none(text):
    part = parse_period(text)
    assert part is None or 1 <= part.position <= (part.per_year or 12)


@pytest.mark.parametrize(
    "text", ["2019-13", "2019Q5", "2019-W54", "2019-H1", "2019-02-30", "Jan-Sep 2019", "219", "1/"]
)
def test_what_is_no_period(text):
    assert parse_period(text) is None


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["01/02/2020", "01/03/2020"], ["2020-02", "2020-03"]),
        (["02/01/2020", "03/01/2020"], ["2020-02", "2020-03"]),
        (["12/31/19", "01/31/20"], ["2019-12", "2020-01"]),
        (["01/12/19", "01/01/20"], ["2019-12", "2020-01"]),
        (["01/07/2019", "01/07/2020"], ["2019", "2020"]),
        (["2019-12-31", "2020-03-31"], ["2019-Q4", "2020-Q1"]),
        (["2018-12-31T23:00:00Z", "2019-01-31T23:00:00Z"], ["2019-01", "2019-02"]),
        (["43466", "43497"], ["2019-01", "2019-02"]),
        (["2019.09", "2019.1"], ["2019-09", "2019-10"]),
        (["2011-12", "2012-13"], ["2011", "2012"]),
        (["2011-12", "2012-01"], ["2011-12", "2012-01"]),
        (["2019 Nov", "Dec", "2020 Jan", "Feb"], ["2019-11", "2019-12", "2020-01", "2020-02"]),
        (["2019.0", "2020.0"], ["2019", "2020"]),
        (["Jan-Mar 2019", "Apr-Jun 2019"], ["2019-Q1", "2019-Q2"]),
    ],
)
def test_the_whole_column_settles_the_reading(read, written, meant):
    assert read(table(*written)).panel.periods == meant


def test_dates_that_could_be_either_way_round_stop_the_reading(read, problems):
    text = table("03/04/2020", "04/05/2020")
    (problem,) = problems(text)
    assert (problem.place.line, problem.place.column) == (2, 1)
    assert "data.date_order" in problem.fix
    assert read(text, date_order="mdy").panel.periods == ["2020-03", "2020-04"]


def test_months_that_name_quarters_are_noticed(read):
    text = table("Mar-2019", "Jun-2019", "Sep-2019", "Dec-2019", "Mar-2020")
    assert (read(text).panel.per_year, read(text).notices[0].kind) == (4, "frequency_inferred")
    assert read(text, frequency="monthly").panel.n_periods == 13


def test_one_month_of_each_year_is_not_the_year(read, problems):
    text = table("2018-07", "2019-07", "2020-07")
    assert read(text).panel.per_year == 12
    assert "lacks" in problems(text, frequency="yearly")[0].message


@pytest.mark.parametrize("row", [0, 1, 3])
def test_a_misspelt_period_names_its_cell(problems, row):
    periods = ["2019-01", "2019-02", "2019-03", "2019-04"]
    periods[row] = "Janury 2019"
    (problem,) = problems(table(*periods))
    assert (problem.place.line, problem.place.column) == (row + 2, 1)


def test_one_blank_year_is_not_taken_from_the_row_above(problems):
    text = "year,month,value\n2019,10,1\n2019,11,1\n2019,12,1\n,1,1\n2020,2,1\n"
    assert problems(text, period=["year", "month"])[0].place.line == 5


def test_fortnights_are_refused(problems):
    assert "sum other periods" in problems(table("2020-01-01", "2020-01-15"))[0].fix


def test_a_far_off_year_names_its_cell(problems):
    assert problems(table("2018", "2109", "2020"))[0].place.line == 3


@pytest.mark.parametrize("last", ["2021 (YTD)", "2021 [Jan-Jun]", "2021 (Jan-Jun)", "2021 [H1]"])
def test_a_year_to_date_is_no_year(problems, last):
    assert problems(table("2019 [YR2019]", "2020 (p)", last))[0].place.line == 4


def test_a_year_with_one_month_in_brackets_is_left_out(read):
    assert read(table("2019", "2020", "2021 (Jun)")).panel.periods == ["2019", "2020"]


def test_a_footnote_on_the_last_year_alone_is_noticed(notices):
    assert "series.to to 2020" in notices(table("2019", "2020", "2021*"))["last_year_marked"].message
    assert not notices(table("2019", "2020", "2021*"), to=2020)
    assert not notices(table("2019 [YR2019]", "2020 [YR2020]"))


@pytest.mark.parametrize(
    ("parts", "meant"), [(("Dec", "Jan"), ("2018-12", "2020-01")), (("Oct-Dec", "Jan-Mar"), ("2018-Q4", "2020-Q1"))]
)
def test_the_months_of_a_split_year_need_its_start(read, problems, parts, meant):
    text = "year,part,value\n" + "".join(f"{year},{part},1\n" for year in ("2018/19", "2019/20") for part in parts)
    (problem,) = problems(text, period=["year", "part"])
    assert (problem.path, problem.place.line) == (("data", "year_starts"), 2)
    periods = read(text, period=["year", "part"], year_starts=4).panel.periods
    assert (periods[0], periods[-1]) == meant


def test_a_column_of_quarters_may_number_them_like_months(read):
    text = table("2019-01", "2019-02", "2019-03", "2019-04", "2020-01").replace("period", "quarter")
    assert read(text, period="quarter").panel.periods == ["2019-Q1", "2019-Q2", "2019-Q3", "2019-Q4", "2020-Q1"]


@pytest.mark.parametrize("frequency", [None, "yearly"])
def test_zeros_to_the_end_of_the_year_are_noticed(notices, frequency):
    text = "period,value\n2019-Q1,0\n2019-Q2,6\n2019-Q3,0\n2019-Q4,0\n"
    assert "series.to to 2019-Q2" in notices(text, frequency=frequency)["closing_zeros"].message
    assert not notices(text.replace("Q4,0", "Q4,1"), frequency=frequency)


@pytest.mark.parametrize(
    ("periods", "advised"),
    [(["1444", "1445"], False), (["2019-01", "Febuary 2019"], False), (["2019", "2020 (YTD)"], True)],
)
def test_only_a_year_to_date_is_advised_to_be_dropped(problems, periods, advised):
    assert ("data.drop" in problems(table(*periods))[0].fix) == advised


def test_an_order_of_dates_is_idle_where_there_are_no_dates(read):
    assert read("period,value\n2020-03,1\n2020-04,2\n", date_order="dmy").idle_settings[0].path == (
        "data",
        "date_order",
    )
    assert not read("period,value\n03/04/2020,1\n04/05/2020,2\n", date_order="mdy").idle_settings

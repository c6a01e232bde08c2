"""Synthetic days and weeks, laid out and written as other publishers do. `init` must find the one series in each."""

import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date
from support import workbook

from tourcast.core.problems import InputError
from tourcast.init.guessing import guess_settings

DATES = pd.date_range("2023-01-01", "2024-12-31")
VALUES = np.random.default_rng(0).integers(3000, 9000, len(DATES))
MONDAYS = pd.date_range("2019-12-30", periods=157, freq="7D")
ISO, COUNTS = MONDAYS.isocalendar().reset_index(drop=True), VALUES[: len(MONDAYS)]


def crossed(down, across):
    columns = pd.DataFrame({**down, "across": across, "value": VALUES[: len(across)]})
    return columns.pivot(index=list(down), columns="across", values="value").reset_index()


def dated(written):
    return {"date": written, "visitors": VALUES}


DAYS = {
    "Japanese": dated([format_date(date, "y年M月d日(E)", "ja") for date in DATES]),
    "PxWeb": dated(DATES.strftime("%YM%mD%d")),
    "a French weekday": dated([format_date(date, "E d MMM y", "fr") for date in DATES]),
    "a Turkish weekday": dated([format_date(date, "full", "tr") for date in DATES]),
    "a German weekday": dated([format_date(date, "E, dd.MM.y", "de") for date in DATES]),
    "serial numbers": dated((DATES - pd.Timestamp("1899-12-30")).days),
    "an unknown word for the day": {"year": DATES.year, "month": DATES.month, "zi": DATES.day, "visitors": VALUES},
    "days across": crossed({"year": DATES.year, "month": DATES.month}, DATES.day),
    "years across": crossed({"month": DATES.month, "day": DATES.day}, DATES.year),
    "years across dates": crossed({"day": DATES.strftime("%d %b")}, DATES.year),
    "years across dates that look like months": crossed({"day": DATES.strftime("%b %d")}, DATES.year),
}
WEEKS = {
    **{form: {"week": MONDAYS.strftime(form), "visitors": COUNTS} for form in ("%G-%V", "%G%V", "KW %V/%G", "%GU%V")},
    "German columns": {"Jahr": ISO.year, "KW": ISO.week, "Gäste": COUNTS},
    "an unknown word for the week": {"year": ISO.year, "nadal": ISO.week, "visitors": COUNTS},
    "years across": crossed({"week": ISO.week}, ISO.year),
    "weeks across": crossed({"year": ISO.year}, ISO.week),
    "from Sunday": {"Week starting": MONDAYS - pd.Timedelta(days=1), "visitors": COUNTS},
    "to Tuesday": {"Week ending": MONDAYS + pd.Timedelta(days=8), "visitors": COUNTS},
}


def read(tmp_path, columns):
    pd.DataFrame(columns).to_csv(tmp_path / "data.csv", index=False)
    return guess_settings(tmp_path / "data.csv").reading.panel


@pytest.mark.parametrize("name", DAYS)
def test_days(tmp_path, name):
    panel = read(tmp_path, DAYS[name])
    assert (panel.periods[0], panel.values.tolist()) == ("2023-01-01", [VALUES.tolist()])


@pytest.mark.parametrize("name", WEEKS)
def test_weeks(tmp_path, name):
    panel = read(tmp_path, WEEKS[name])
    assert (panel.periods[0], panel.periods[52], panel.values.tolist()) == ("2020-W01", "2020-W53", [COUNTS.tolist()])


def test_provinces_numbered_to_31_are_no_days(tmp_path):
    rows = [(2023, month, code, VALUES[month * code]) for month in range(1, 13) for code in range(1, 32)]
    assert read(tmp_path, pd.DataFrame(rows, columns=["year", "month", "province", "visitors"])).values.shape == (
        31,
        12,
    )


def test_earlier_years_beside_this_years_dates_are_no_series(tmp_path):
    with pytest.raises(InputError, match="a year of its own"):
        read(tmp_path, {"Date": DATES[:365], "2023": VALUES[:365], "2022": VALUES[-365:]})


def test_sheets_of_one_year_each_are_joined_but_editions_are_not(tmp_path):
    def periods(rows_of):
        sheets = {f"Visits {year}": [["Date", "Visitors"], *rows_of(year)] for year in (2023, 2024)}
        workbook(tmp_path / "data.xlsx", **sheets)
        guess = guess_settings(tmp_path / "data.xlsx")
        return guess.reading.panel.n_periods, len(guess.draft.data["sheet"])

    rows = [[str(date.date()), int(value)] for date, value in zip(DATES, VALUES, strict=True)]
    assert periods(lambda year: [row for row in rows if row[0][:4] == str(year)]) == (731, 2)
    assert periods(lambda year: [row for row in rows if row[0][:4] <= str(year)]) == (731, 1)


def test_numbered_sheets_whose_titles_differ_in_the_year_are_joined(tmp_path):
    table = [["Market", "Oct", "Nov", "Dec"], ["Fiji", 5, 6, 7], ["Tonga", 1, 2, 3]]
    titles = {"Table 1": "Arrivals 2022", "Table 2": "Arrivals 2023", "Table 3": "Nights 2023"}
    workbook(tmp_path / "data.xlsx", **{name: [[title], *table] for name, title in titles.items()})
    assert guess_settings(tmp_path / "data.xlsx").draft.data["sheet"] == ["Table 1", "Table 2"]

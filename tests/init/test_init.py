import gzip
import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
import yaml
from support import cli

from tourcast import api
from tourcast.core.problems import InputError
from tourcast.core.shell import shell_word
from tourcast.init.command import init_spec
from tourcast.init.spec_file import SCHEMA_FILE

SMALL = "year,visitors\n" + "".join(f"{2010 + at},{100 + at * 7}\n" for at in range(8))


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "downloads").mkdir()
    file = tmp_path / "downloads" / "border counts.csv"
    file.write_text(SMALL)
    return file


def test_the_spec_runs_as_it_is_from_another_folder(data, tmp_path):
    made = init_spec(data, tmp_path / "specs" / "mine.yaml", 3)
    assert yaml.safe_load(made.spec_file.read_text())["data"]["path"] == "../downloads/border counts.csv"
    assert "yearly, 2010 to 2017" in made.summary
    api.apply(made.spec_file, out=tmp_path / "out")
    assert pd.read_csv(tmp_path / "out" / "forecast.csv")["period"].tolist() == [2018, 2019, 2020]


@pytest.mark.parametrize(("windows", "quoted"), [(False, "'border counts.yaml'"), (True, '"border counts.yaml"')])
def test_the_next_command_can_be_pasted_into_the_systems_shell(data, monkeypatch, windows, quoted):
    monkeypatch.setattr("tourcast.init.summary.shell_word", partial(shell_word, windows=windows))
    assert f"tourcast plan {quoted}" in init_spec(data).summary


def test_the_schema_is_linked_and_nothing_is_overwritten(data, tmp_path):
    spec = init_spec(data, None, None).spec_file
    assert spec.name == "border counts.yaml"
    assert spec.read_text().startswith(f"# yaml-language-server: $schema={SCHEMA_FILE}\n")
    assert "series" in json.loads((tmp_path / SCHEMA_FILE).read_text())["properties"]
    spec.write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        init_spec(data, None, None)
    (tmp_path / SCHEMA_FILE).write_text("mine too")
    init_spec(data, tmp_path / "other.yaml", None)
    assert (spec.read_text(), (tmp_path / SCHEMA_FILE).read_text()) == ("mine", "mine too")


@pytest.mark.parametrize("name", ["no", "a: b # c", "x\nseed: 5", "{y}, [z]", "1e3 %", "'q\" \\ \u202e&r"])
def test_text_from_the_file_stays_text(data, name):
    frame = pd.DataFrame({name: list("AABB"), "year": [2020, 2021] * 2, "visitors": [1, 2, 3, 4]})
    frame.assign(**{f"spending {name}": [5, 6, 7, 8]}).to_csv(data, index=False)
    content = yaml.safe_load(init_spec(data, None, None).spec_file.read_text(encoding="utf-8"))
    assert list(content) == ["version", "title", "data", "series", "forecast"]
    assert content["series"]["keys"] == [" ".join(name.split())]


def test_a_collapse_is_offered_and_left_to_auto(data):
    periods = pd.period_range("2015-01", "2023-12", freq="M")
    counts = 1000 + 100 * np.sin(periods.month) + np.random.default_rng(0).normal(0, 10, len(periods))
    counts = np.where((periods >= "2020-04") & (periods <= "2021-06"), counts / 20, counts)
    pd.DataFrame({"month": periods, "arrivals": counts.round()}).to_csv(data, index=False)
    spec = init_spec(data, None, None).spec_file
    assert not api.load(spec).shocks  # a window that is written down goes stale with the next download
    assert "#   collapse_2020_04: {from: 2020-04, to: 2021-06}" in spec.read_text()


@pytest.mark.parametrize(
    ("text", "choices", "stated", "first"),
    [
        ("year;visitors (millions)\n2020;1.234\n2021;5.678\n", r'"\." if it is 1.234, or to ","', "decimal=,", "2020"),
        ("date,visitors\n03/04/2020,1\n04/05/2020,2\n", "dmy if .* mdy if", "date_order=mdy", "2020-03"),
        ("period,visitors\n2019/20 Q1,1\n2019/20 Q2,2\n", "4 for April", "year_starts=4", "2019-Q2"),
        ("market,Jan,Feb,Mar\nA,1,2,3\n", "data.year to the year", "year=2024", "2024-01"),
    ],
)
def test_what_the_file_leaves_open_is_asked_and_not_guessed(data, tmp_path, text, choices, stated, first):
    data.write_text(text)
    with pytest.raises(InputError, match=f"(?s){choices}.*--set {stated.partition('=')[0]}="):
        init_spec(data)
    assert not list(tmp_path.glob("*.yaml"))
    assert api.plan(init_spec(data, stated=[stated]).spec_file).panel.periods[0] == first


def test_a_stated_setting_is_checked(data):
    assert "Did you mean 'decimal'" in cli("init", data, "--set", "decimals=,").stderr
    with pytest.raises(InputError, match="cannot be 'comma'"):
        init_spec(data, stated=["decimal=comma"])


def test_a_packed_file_gives_its_bare_name_to_the_spec(data):
    (packed := data.with_name("nights.csv.gz")).write_bytes(gzip.compress(SMALL.encode()))
    assert api.plan(spec := init_spec(packed).spec_file).panel.n_periods == 8
    assert spec.name == "nights.yaml"


@pytest.mark.parametrize(("text", "cause"), [("a,b\nc,d\n", "No table"), (SMALL + "2012,5\n", "two values")])
def test_no_spec_is_written_for_data_that_cannot_be_read(data, tmp_path, text, cause):
    data.write_text(text)
    with pytest.raises(InputError, match=cause):
        init_spec(data, None, None)
    assert not list(tmp_path.glob("*.yaml"))


@pytest.mark.parametrize(("name", "count"), [("Day", 365), ("Semester", 2)])
def test_days_of_the_year_and_half_years_are_not_taken_for_series(data, name, count):
    rows = [f"{year},{at},{5000 + year + at}\n" for year in range(2015, 2020) for at in range(1, count + 1)]
    data.write_text(f"Year,{name},Visitors\n" + "".join(rows))
    with pytest.raises(InputError, match=f"'{name}' counts periods"):
        init_spec(data, None, None)

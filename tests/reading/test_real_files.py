"""Statistics offices' files as they were downloaded, each with a figure that a correct reader finds."""

from pathlib import Path

import numpy as np
import pytest
import yaml

from tourcast.init.guessing import guess_settings

SPECS = Path(__file__).parent / "specs"

# Words in the series' label, under the spec and then under `init`; the period; the figure.
CHECKS = {
    "turkstat": (["health"], ["Toplam - Total", "Health"], "2019-Q3", 141723),
    "saudi": (["Riyadh"], None, "2021-01", 1120515),
    "thailand_csv": (["Bangkok"], None, "2019-01", 5959075),
    "thailand_parquet": (["กรุงเทพมหานคร"], None, "2019-01", 5959075),
    "abs": (["New Zealand"], None, "2025-08", 114660),
    "worldbank": (["Saudi Arabia"], None, "2018", 15334000),
    "ine": (["Albacete", "en España"], ["Albacete", "Viajero", "en España"], "2026-05", 9220),
    "statsnz": (["Australia / TOTAL"], None, "2024-06", 64945),
    "unwto": (["ALBANIA / Total"], None, "2019", 6406),
    "ibestat": (["Illes Balears / Total"], None, "2019-08", 2726474),
    "eurostat": (["Belgium"], None, "2008", 16360702),
}


@pytest.fixture
def spec(shared):
    def spec(name):
        content = yaml.safe_load((SPECS / f"{name}.yaml").read_text(encoding="utf-8"))
        series = {("from_" if key == "from" else key): value for key, value in content["series"].items()}
        return {"source": shared / "data" / "raw" / content["data"].pop("path"), **content["data"], **series}

    return spec


def figure(panel, words, period):
    (row,) = [row for row, label in enumerate(panel.labels) if all(word in label for word in words)]
    return panel.values[row, panel.periods.index(period)]


@pytest.mark.parametrize("name", CHECKS)
def test_from_a_spec(read, spec, name):
    words, _, period, expected = CHECKS[name]
    assert figure(read(**spec(name)).panel, words, period) == expected


@pytest.mark.parametrize("name", CHECKS)
def test_from_init(spec, name):
    words, more_words, period, expected = CHECKS[name]
    assert figure(guess_settings(spec(name)["source"]).reading.panel, more_words or words, period) == expected


def test_turkstat_has_no_second_quarter_of_2020_and_so_no_year(read, spec):
    assert np.isnan(figure(read(**spec("turkstat")).panel, ["health"], "2020-Q2"))
    yearly = read(**spec("turkstat"), frequency="yearly").panel
    assert np.isnan(figure(yearly, ["health"], "2020"))
    assert yearly.periods[-1] == "2021"


@pytest.mark.parametrize(("name", "parts"), [("abs", 59), ("ibestat", 9), ("statsnz", 54), ("eurostat", 36)])
def test_only_the_parts_are_summed(read, spec, name, parts):
    assert read(**spec(name), totals=True).panel.n_series == parts


def test_without_totals_every_series_stays(read, shared):
    assert read(shared / "data/tidy/australia_arrivals.csv", keys="series").panel.n_series == 69

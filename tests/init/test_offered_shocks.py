"""The lines that declare a shock that was found, as a notice and `init` offer them."""

import pandas as pd
import pytest
import yaml
from day_support import days, run

from tourcast.init.command import init_spec

HORIZONS = {"daily": 364, "weekly": 52, "monthly": 12, "quarterly": 4, "yearly": 2}


def collapsed(first, last, ends, count=1, struck=1):
    """Some series are at a fifth from `first` to `last`, and then a little short of their old path."""
    table, _ = days(f"{int(first[:4]) - 4}-01-01", ends, count=count)
    table.iloc[(table.index >= first), :struck] *= 0.2
    table.iloc[(table.index > last), :struck] *= 4
    return table


def pasted(table, frequency):
    """The shock that is offered, once it is known to leave the forecast as it was."""
    spec = {"series": {"frequency": frequency}, "forecast": {"horizon": HORIZONS[frequency]}}
    found = run(table, **spec)
    (lines,) = (notice.snippet for notice in found.notices if notice.kind == "shock_detected")
    shocks = yaml.load(lines, yaml.BaseLoader)["shocks"]
    declared = run(table, **spec, shocks=shocks)
    assert "shock_detected" not in [notice.kind for notice in declared.notices]
    before, after = (list(each.forecast.groupby("series")["forecast"].sum()) for each in (found, declared))
    assert after == pytest.approx(before, rel=0.04)
    (shock,) = shocks.values()
    return shock


@pytest.mark.parametrize("frequency", HORIZONS)
def test_a_shock_that_is_still_running_is_offered_with_no_end(frequency):
    assert "to" not in pasted(collapsed("2020-03-15", "2030", "2020-12-31"), frequency)


@pytest.mark.parametrize("frequency", HORIZONS)
def test_a_shock_that_is_over_is_offered_with_its_end(frequency):
    assert "to" in pasted(collapsed("2020-03-15", "2020-12-31", "2022-12-31"), frequency)


@pytest.mark.parametrize("frequency", ["daily", "weekly"])
@pytest.mark.parametrize("ends", ["2020-04-30", "2020-06-30"])
def test_a_pandemic_of_a_few_weeks_is_the_same_once_it_is_declared(frequency, ends):
    pasted(collapsed("2020-03-15", "2020-05-20", ends), frequency)


@pytest.mark.parametrize("frequency", ["monthly", "quarterly", "yearly"])
def test_series_that_fell_together_are_still_expected_back(frequency):
    assert "to" not in pasted(collapsed("2016-01-01", "2030", "2017-12-31", count=6, struck=6), frequency)


@pytest.mark.parametrize("frequency", ["monthly", "quarterly"])
def test_a_series_that_fell_alone_still_stays_down(frequency):
    assert "recovery" in pasted(collapsed("2016-01-01", "2030", "2016-06-30", count=2), frequency)


def test_init_offers_no_end_for_a_shock_that_is_still_running(tmp_path):
    months = collapsed("2020-04-01", "2030", "2020-12-31")["s0"].resample("MS").sum().round()
    pd.DataFrame({"month": months.index.to_period(), "arrivals": months}).to_csv(tmp_path / "data.csv", index=False)
    spec = init_spec(tmp_path / "data.csv", tmp_path / "spec.yaml").spec_file
    assert "#   collapse_2020_04: {from: 2020-04}\n" in spec.read_text()

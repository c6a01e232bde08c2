"""Settings of reading that meet the rest of a spec: fiscal years, further measures and a driver's own file."""

import pandas as pd
import pytest

import tourcast

MONTHS = pd.DataFrame({"period": pd.period_range("2015-01", "2021-12", freq="M").astype(str), "value": 10.0})


def planned(data=MONTHS, **sections):
    return tourcast.plan({"version": 1, **sections}, data=data)


@pytest.mark.parametrize("window", [{"from": "2016/17", "to": "2019/20"}, {"from": 2016, "to": 2019}])
@pytest.mark.parametrize(
    ("frequency", "ends"), [("monthly", ["2016-07", "2020-06"]), ("yearly", ["2016/17", "2019/20"])]
)
def test_from_and_to_follow_the_fiscal_year(window, frequency, ends):
    periods = planned(series={"year_starts": 7, "frequency": frequency, **window}).panel.periods
    assert [periods[0], periods[-1]] == ends


def test_multiply_scales_each_measure_unless_it_has_a_factor_of_its_own():
    spec = {
        "version": 1,
        "data": {"multiply": 1000},
        "measures": {"nights": {"per": "value"}, "spending": {"per": "nights", "multiply": 1e6}},
        "series": {},
        "forecast": {"horizon": 1, "models": ["naive"]},
    }
    history = tourcast.apply(spec, data=MONTHS.assign(nights=50.0, spending=5.0), jobs=1).history
    found = history.groupby("measure")["value"].last().to_dict()
    assert found == {"value": 1e4, "nights": 5e4, "spending": 5e6, "nights_per_value": 5, "spending_per_nights": 100}


@pytest.mark.parametrize("form", ["{0}", "{0}/{1}"])
def test_a_drivers_own_years_may_be_fiscal(tmp_path, form):
    rows = "".join(f"{form.format(year, year + 1)},{100 + 100 * (year >= 2018)}\n" for year in range(2013, 2023))
    (tmp_path / "gdp.csv").write_text(f"period,gdp\n{rows}")
    driver = {"data": {"path": str(tmp_path / "gdp.csv"), "year_starts": 7}, "elasticity": 1}
    panel = planned(series={"drivers": {"gdp": driver}}).panel
    assert panel.periods[int((panel.drivers["gdp"][0] > 142).argmax())] in ("2018-06", "2018-07")

"""Accuracy on real series, against published figures and against those of statsforecast in docs/accuracy.md."""

import runpy

import numpy as np
import pandas as pd
import pytest
import yaml
from support import CHEAP, ROOT, metric, notice_kinds

import tourcast

competition = runpy.run_path(str(ROOT / "examples" / "competition_data.py"))["competition"]
SERIES = {"period": "period", "keys": ["series"], "value": "value"}


@pytest.mark.parametrize(
    ("frequency", "published_mape", "auto_ets_mase"),
    [("yearly", 23.61, 2.790), ("quarterly", 16.46, 1.599), ("monthly", 22.56, 1.531)],
)
def test_the_competition(frequency, published_mape, auto_ets_mase):
    """Seasonal naive's MAPE is from Athanasopoulos, Hyndman, Song and Wu (2011)."""
    spec = yaml.safe_load((ROOT / "specs" / f"tourism_competition_{frequency}.yaml").read_text())
    spec["scenarios"] = {"test": {"kind": "holdout", "test_from": 2008, "models": ["auto", "seasonal_naive"]}}
    results = tourcast.apply(spec, data=pd.concat(competition(frequency)))
    assert metric(results, "test", "seasonal_naive", "mape") == pytest.approx(published_mape, abs=0.005)
    assert metric(results, "test", "auto", "mase") < 0.94 * auto_ets_mase
    assert 0.75 < metric(results, "test", "auto", "coverage_80") < 0.89
    assert 0.91 < metric(results, "test", "auto", "coverage_95") < 0.985


@pytest.mark.parametrize("declared", [{"covid": {"from": "2020-03", "to": "2022-12"}}, {}], ids=["declared", "found"])
def test_australia_after_the_pandemic(shared, declared):
    table = pd.read_csv(shared / "data" / "tidy" / "australia_arrivals.csv").query("period >= '2010'")
    scale = table.query("period < '2020'").groupby("series").value.apply(lambda values: values.diff(12).abs().mean())
    rows = []
    for origin in "2022-12", "2023-12":
        results = tourcast.apply(
            {"series": SERIES | {"to": origin}, "shocks": declared, "forecast": {"horizon": 12}, "scenarios": CHEAP},
            data=table,
        )
        assert ("shock_detected" in notice_kinds(results)) != bool(declared)
        rows.append(results.forecast.merge(table))
    scored = pd.concat(rows)
    auto_ets_mase = np.mean([2.46, 1.73])
    assert ((scored.value - scored.forecast).abs() / scored.series.map(scale)).mean() < 0.7 * auto_ets_mase
    assert 0.7 < scored.value.between(scored.lo_80, scored.hi_80).mean() < 0.9


def test_australia_from_just_before_the_pandemic(shared):
    series = SERIES | {"from": "2019-10", "to": "2023-12", "totals": True}
    results = tourcast.apply(
        {"series": series, "scenarios": CHEAP}, data=shared / "data" / "tidy" / "australia_arrivals.csv"
    )
    assert results.forecast_yearly.forecast[0] == pytest.approx(8.27e6, rel=0.05)  # the outcome of 2024


def test_few_real_series_have_values_replaced_and_none_for_a_feast(shared):
    results = tourcast.apply(
        {"series": SERIES, "scenarios": CHEAP}, data=shared / "data" / "tidy" / "australia_arrivals.csv"
    )
    stray = results.changes.query("reason == 'stray'")
    assert stray.series.nunique() < results.panel.n_series / 4 and "China" not in set(stray.series)


def test_saudi_arabia_goes_on_growing_and_has_one_range_from_months_or_years(shared):
    def table(frequency):
        spec = {"series": SERIES | {"frequency": frequency, "totals": True}, "forecast": {"until": 2030}}
        results = tourcast.apply(spec, data=shared / "data" / "tidy" / "saudi_purposes.csv")
        return (results.forecast if frequency == "yearly" else results.forecast_yearly).set_index(["series", "period"])

    widths = []
    for made in table("yearly"), table("monthly"):
        assert (np.diff([116_000, *made.loc["Total"].forecast]) > 0).all()
        religious = made.loc["Inbound | Religious", "2025"]
        widths.append(np.log(religious.hi_80 / religious.lo_80))
    assert 0.7 < widths[1] / widths[0] < 1.7


def test_the_hijri_calendar_helps_on_saudi_religious_trips(shared):
    results = tourcast.apply(
        ROOT / "specs" / "saudi_purposes.yaml", data=shared / "data" / "tidy" / "saudi_purposes.csv"
    )
    religious = ["Religious" in label for label in results.panel.labels]
    with_it, without = (
        results.scenarios[name][1].details["by_series"]["mae"]["auto"][religious]
        for name in ("with_calendar", "no_calendar")
    )
    assert (with_it < 0.95 * without).all()


@pytest.mark.parametrize("name", ["minimal", "turkiye_reasons", "saudi_cities"])
def test_the_reference_specs_are_valid_and_the_projects_copies_match(shared, name):
    reference, copy = (tourcast.plan(folder / "specs" / f"{name}.yaml").spec for folder in (shared, ROOT))
    apart = {"data": True, "models": {"paper": {"solver": {"alpha"}}}}  # ours has the study's fixed blend rate
    assert reference.model_dump(exclude=apart) == copy.model_dump(exclude=apart)


def test_one_high_month_late_in_a_recovery_barely_moves_the_outlook(shared):
    """British arrivals were half as many again as expected in 2025-07."""

    def in_2030(last):
        spec = {"series": SERIES | {"to": last}, "forecast": {"until": 2030}, "scenarios": CHEAP}
        years = tourcast.apply(spec, data=shared / "data" / "tidy" / "australia_arrivals.csv").forecast_yearly
        return years[years.series.str.startswith("UK")].forecast.iloc[-1]

    assert in_2030("2025-07") == pytest.approx(in_2030("2025-06"), rel=0.02)

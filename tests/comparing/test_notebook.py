"""What a notebook shows, and joining results to the frame that they came from."""

import numpy as np
import pandas as pd
import pytest
from support import CHEAP, frame_of, run, seasonal, spec_of

import tourcast

MONTHS = pd.period_range("2015-01", periods=54, freq="M")
FORMS = {
    "first days": {"date": MONTHS.to_timestamp()},
    "last days": {"date": MONTHS.to_timestamp(how="end").normalize()},
    "in a time zone": {"date": MONTHS.to_timestamp().tz_localize("Europe/Madrid")},
    "dates": {"date": (MONTHS.to_timestamp() + pd.Timedelta(days=14)).date},
    "periods": {"date": MONTHS},
    "text": {"date": MONTHS.strftime("%Y-%m-01")},
    "two numbers": {"year": MONTHS.year, "month": MONTHS.month},
    "month names": {"year": MONTHS.year.astype(str), "month": MONTHS.strftime("%B")},
    "years": {"year": np.arange(1960, 2014)},
    "quarters": {"date": pd.period_range("2003Q1", periods=54, freq="Q")},
    "days": {"date": pd.date_range("2018-01-01", periods=54)},
    "weeks": {"date": pd.date_range("2018-01-07", periods=54, freq="W")},
}


@pytest.fixture(scope="module")
def results():
    frame = frame_of(seasonal(3)).replace({"s001": "<b>odd</b>"})
    return tourcast.apply(spec_of({"totals": True}), data=frame)


@pytest.mark.parametrize("form", FORMS)
def test_the_past_and_the_forecast_join_to_the_input_frame(form):
    when = pd.DataFrame(FORMS[form])
    whole = pd.concat([when.assign(code=code, value=code * np.arange(100, 154)) for code in (7, 34)])
    series = {"period": list(when), "keys": ["code"], "value": "value", "totals": True}
    known, on = whole.loc[whole.index < 48], [*when, "code"]
    results = tourcast.apply(
        {"series": series, "forecast": {"models": "drift", "horizon": 6}, "scenarios": CHEAP}, data=known
    )
    past = known.merge(results.like(known, "history"), on=on, validate="1:1")
    assert len(past) == len(known) and (past["value_x"] == past["value_y"]).all()
    later = whole.merge(results.like(known), on=on, validate="1:1")
    assert len(later) == 12 and later["forecast"].to_numpy() == pytest.approx(later["value"].to_numpy())


def test_reprs_fit_on_a_line():
    results = run(seasonal(50))
    plan = results.plan
    assert max(len(repr(each)) for each in (results, plan, plan.spec, plan.panel, plan.dataset, plan.steps[0])) < 200


def test_the_summary_shows_the_totals_forecast(results):
    total = results.forecast_yearly.query("series == 'Total'")["forecast"].iloc[-1]
    assert f"{total:,.0f}" in results._repr_html_() and "seasonal_naive" in results._repr_html_()


def test_a_plot_draws_the_series_that_is_named(results):
    actual, *_, forecast = (figure := results.plot("<b>odd</b>")).data
    assert list(actual.y) == results.history.query("series == '<b>odd</b>'")["value"].tolist()
    assert list(forecast.y) == results.forecast.query("series == '<b>odd</b>'")["forecast"].tolist()
    assert "<b>" not in figure.layout.title.text and results.plot().layout.title.text == "Total"
    with pytest.raises(tourcast.InputError, match="Did you mean 's002'"):
        results.plot("s02")

"""Sentences that could mislead, each against the tables or against data whose answer is known."""

import re

import numpy as np
import pytest
from support import frame_of, seasonal

from tourcast.report.numbers import Numbers
from tourcast.report.units import Unit

NAIVE = {"models": ["seasonal_naive"]}


def short(value):
    return Numbers().short(value).replace("\xa0", " ")


@pytest.mark.parametrize(
    ("stated", "name", "times"),
    [
        ("thousand tourists", "tourists", 1e3),
        ("Visitors (in thousands)", "Visitors", 1e3),
        ("nights ('000)", "nights", 1e3),
        ("SAR million", "SAR", 1e6),
        ("millions of dollars", "dollars", 1e6),
        ("thousand million pesos", "pesos", 1e9),
        ("bin kişi", "kişi", 1e3),
        ("ألف سائح", "سائح", 1e3),
        ("thousands", "", 1e3),
        ("cabin nights", "cabin nights", 1),
        ("trips per 1,000 residents", "trips per 1,000 residents", 1),
        ("trips per thousand residents", "trips per thousand residents", 1),
        ("dollars at 2000 prices", "dollars at 2000 prices", 1),
    ],
)
def test_a_unit_is_split_into_its_name_and_its_scale(stated, name, times):
    assert Unit.parse(stated) == Unit(name, times)


def test_data_in_thousands_is_told_in_ones(reported, text_of):
    targets = {"goal": {"period": 2007, "at_least": 150_000}}
    results = reported([[126_000] * 6], 1, series={"unit": "thousand tourists"}, forecast=NAIVE, targets=targets)
    summary = text_of(results.folder, "summary")
    assert "126 M tourists in 2010" in summary and "at least 150 M tourists" in summary and "thousand" not in summary
    assert "Thousand tourists" in text_of(results.folder, "forecast")


def test_a_loss_with_a_missing_quarter_is_a_least_value_and_the_return_has_a_date(quarterly, text_of):
    section = text_of(quarterly.folder, "shocks")
    lost = quarterly.shocks.query("shock == 'covid' and reason == 'Total' and in_shock")["lost"].sum()
    assert f"at least {short(lost)} visitors below" in section and "missing for 2020-Q2" in section
    assert section.count("at least") == 2  # and in that shock's table, but not for the earlier shock
    past = quarterly.history.groupby("period")["value"].sum(min_count=9)
    line = past.combine_first(quarterly.forecast.query("reason == 'Total'").set_index("period")["forecast"])
    years = line.rolling(4).sum()
    back = (years["2020-Q1":] >= years["2019-Q4"]).idxmax()
    assert f"is forecast to be back at its level from before the shock in the year to {back}" in section
    assert "was back at its level from before the shock in the year to 2018-Q2" in section


def test_demand_that_stays_down_is_not_back(reported, text_of):
    results = reported([[100] * 6 + [40] * 4], 1, shocks={"war": {"from": 2006, "to": 2006}}, forecast={"horizon": 2})
    assert "not back at its level from before the shock by 2011" in text_of(results.folder, "shocks")


def test_a_target_is_counted_from_the_latest_year(quarterly, text_of):
    latest = quarterly.forecast_yearly.query("reason == 'Total' and period == '2022'")["forecast"].item()
    needed = (60e6 / latest) ** (1 / 6) - 1
    assert quarterly.targets.loc[0, ["base_period", "growth_needed"]].tolist() == ["2022", pytest.approx(needed)]
    assert f"in 2022, which is partly forecast, that level is a change of {needed:+.1%}" in text_of(quarterly.folder)


def test_a_rebound_is_not_ranked_as_growth(reported, text_of):
    steady, growing = np.full(12, 100.0), 100 * 1.05 ** np.arange(12)
    steady[-1], growing[-1] = 5, 0.9 * growing[-1]
    shocks = {"crash": {"from": 2011, "to": 2011, "recovery": {"half_life": 1, "ceiling": 1}}}
    summary = text_of(reported([steady, growing], 1, shocks=shocks, series={"totals": True}).folder, "summary")
    assert "counted from 2010, before the shock" in summary and "fastest growth is in s001" in summary
    assert "assumes that demand recovers further" in summary and "stated in the spec" in summary


def test_a_series_that_is_tiny_or_has_ended_is_not_ranked(reported, text_of):
    years = np.arange(8.0)
    lines = [1e6 + 1e4 * years, 1e6 + 2e4 * years, 1 + years, np.where(years < 3, 500, np.nan)]
    summary = text_of(reported(lines, 1, forecast={"models": "drift"}).folder, "summary")
    assert "All 3 series rise. Among the 2 largest, the fastest growth is in s001" in summary


def test_with_no_shock_no_recovery_is_spoken_of(reported, text_of):
    assert not re.search("ecover|shock", text_of(reported(seasonal(2, 9, 1), 1).folder, "summary"))


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        (np.arange(10.0, 22), "did better than repeating last year: its errors were 100% smaller"),
        ([10, 20, 30, 40, 50, 50, 50, 50, 50, 50, 50, 49], "did worse than repeating last year"),
        ([50, 40] * 20, "did about as well as repeating last year"),
    ],
)
def test_the_verdict_is_one_plain_sentence(line, verdict, reported, text_of):
    scenarios = {"test": {"kind": "backtest", "models": ["drift", "naive"], "horizon": 1, "folds": 3}}
    summary = text_of(reported([line], 1, forecast={"models": "drift"}, scenarios=scenarios).folder, "summary")
    assert verdict in summary and summary.count("repeating last year") == 1 and "beat" not in summary


def test_years_after_a_shock_do_not_flatter_the_verdict(quarterly, text_of):
    rows = quarterly.predictions.query("not in_shock").assign(error=lambda rows: abs(rows.actual - rows.forecast))
    year = rows["period"].str[:4].astype(int)
    earlier = [(year - back).astype(str) + rows["period"].str[4:] for back in (1, (rows["step"] + 3) // 4)]
    struck = [each.between("2016-Q2", "2017-Q2") | each.between("2020-Q1", "2021-Q4") for each in earlier]
    fair, everything = (each.groupby("model")["error"].mean() for each in (rows[~(struck[0] | struck[1])], rows))
    gain = 1 - fair["auto"] / fair["seasonal_naive"]
    assert gain < 1 - everything["auto"] / everything["seasonal_naive"] - 0.05
    assert f"its errors were {Numbers().percent(gain)} smaller" in text_of(quarterly.folder, "summary")


def test_a_second_model_outside_the_range_is_named(reported, text_of):
    line = 1000 + 100 * np.arange(12.0) + np.tile([0, 5], 6)
    apart, close = (
        text_of(
            reported(
                [line], 1, forecast={"models": ["drift", other]}, folder=other, models={"same": {"kind": "drift"}}
            ).folder,
            "summary",
        )
        for other in ("naive", "same")
    )
    assert "naive gives 2,100 for 2016, below the headline’s 80% range" in apart and "Other models" not in close


def test_the_datas_own_totals_are_not_ranked_or_scored_as_markets(reported, text_of):
    parts = seasonal(3, 6)
    frame = frame_of(np.vstack([parts, parts.sum(axis=0)])).replace({"s003": "Total Europe"})
    results = reported(frame, forecast={"models": "drift"})
    summary = text_of(results.folder, "summary")
    assert "Total Europe is forecast at" in summary and summary.count("Total Europe") == 2  # and the chart's title
    assert re.search("All 3 series|of 3 series", summary)
    assert set(results.predictions["series"]) == {"s000", "s001", "s002"} < set(results.forecast["series"])

"""Further measures, set numbers and limits, on the shipped synthetic outlook and on flat series."""

import numpy as np
import pandas as pd
import pytest
from support import CHEAP, frame_of, notice_kinds, run, seasonal, spec_of

import tourcast

NIGHTS = {"nights": {"per": "value"}}
NAIVE = {"models": ["seasonal_naive"], "horizon": 24}


def with_nights(values, stay=5.0, per_year=12):
    return frame_of(values, per_year).assign(nights=(values * stay).ravel())


def yearly(results, column="forecast", table="forecast_yearly"):
    rows = getattr(results, table)
    index = [name for name in ("measure", "series", "market", "period") if name in rows]
    return rows.set_index(index)[column].sort_index()


def set_to(number, period=2011, **more):
    return {"period": period, "set": number, "reason": "A desk", **more}


def judged(*adjust, values=None, **sections):
    values = seasonal(3) if values is None else values
    return run(values, series={"totals": True}, forecast=NAIVE | {"adjust": list(adjust)}, **sections)


def refusal(*adjust, **sections):
    spec = spec_of({"totals": True}, forecast=NAIVE | {"adjust": list(adjust)}, **sections)
    with pytest.raises(tourcast.InputError) as error:
        tourcast.plan(spec, data=frame_of(np.full((3, 114), 100)))
    return str(error.value)


@pytest.mark.parametrize("table", ["forecast", "forecast_yearly", "what_if", "what_if_yearly"])
def test_ratios_hold_and_parts_add_up_at_every_level(outlook, table):
    wide = yearly(outlook, table=table).unstack("measure")
    assert wide.notna().all(axis=None)
    np.testing.assert_allclose(wide["nights"] / wide["visitors"], wide["nights_per_visitors"], rtol=1e-12)
    np.testing.assert_allclose(wide["spending"] / wide["nights"], wide["spending_per_nights"], rtol=1e-12)
    amounts = wide[["visitors", "nights", "spending", "spending_real"]]
    np.testing.assert_allclose(amounts.drop("Total").groupby("period").sum(), amounts.loc["Total"], rtol=1e-12)


def test_the_example_meets_its_numbers_and_its_what_if_moves_on_from_them(outlook):
    years = yearly(outlook)
    assert years["visitors", "Market B", "2026/27"] == pytest.approx(980_000)
    assert years["visitors", "Total", "2026/27"] == pytest.approx(5_300_000)
    assert yearly(outlook, "hi_95")["nights", "Total"].max() == 65_000_000
    share = yearly(outlook, table="what_if_yearly") / years
    # Two years of income 3% lower, at the generator's elasticity of 1.5.
    assert share["spending", "Market B", "2030/31"] == pytest.approx(0.97 ** (2 * 1.5), abs=0.02)
    assert share["visitors", "Market B", "2026/27"] < 0.98


def test_real_spending_is_in_the_base_years_prices(outlook):
    past = outlook.history.query("'2024-07' <= period <= '2025-06'").groupby("measure")["value"].sum()
    assert past["spending_real"] == pytest.approx(past["spending"])
    years = yearly(outlook)
    inflation = (years["spending", "Total"] / years["spending_real", "Total"]).pct_change()
    np.testing.assert_allclose(inflation[2:], 0.025, atol=0.003)


def test_every_measure_is_scored_against_its_own_actuals(outlook):
    rows = outlook.predictions.merge(outlook.history, on=["market", "measure", "period"])
    assert set(rows["measure"]) == set(outlook.metrics["measure"]) == {"visitors", "nights", "spending"}
    assert (rows["actual"] == rows["value"]).all()


def test_a_ratios_range_adds_to_that_of_its_base():
    """Known spreads of 10% and 10% make one of 14%."""
    random = np.random.default_rng(0)
    visitors, stay = (size * np.exp(random.normal(0, 0.1, (20, 120))) for size in (1000, 5))
    table = tourcast.apply(spec_of(measures=NIGHTS, scenarios=CHEAP), data=with_nights(visitors, stay)).forecast
    widths = np.log(table["hi_80"] / table["lo_80"]).groupby(table["measure"]).mean()
    assert widths["nights"] / widths["value"] == pytest.approx(2**0.5, rel=0.12)


def test_late_nights_are_estimated_from_the_visitors_who_are_known():
    values = seasonal(2)
    values[:, -3:] *= 0.8
    data = with_nights(values)
    data.loc[data["period"] >= "2009-10", "nights"] = np.nan
    results = tourcast.apply(spec_of({"totals": True}, measures=NIGHTS, scenarios=CHEAP), data=data)
    assert yearly(results)["nights", "Total", "2009"] == pytest.approx(5 * values[:, -12:].sum())
    assert yearly(results, "basis")["nights", "Total", "2009"] == "actuals + estimates"


def test_a_series_without_the_measure_gets_no_forecast_of_it():
    data = with_nights(seasonal(2))
    data.loc[data["series"] == "s000", "nights"] = np.nan
    results = tourcast.apply(spec_of({"totals": True}, measures=NIGHTS, scenarios=CHEAP), data=data)
    nights = yearly(results)["nights"]
    assert "s000" not in nights and (nights["Total"] == nights["s001"]).all()
    assert "measure_lacks_series" in notice_kinds(results)


def test_an_event_or_a_step_moves_a_ratios_measure_once():
    events = {"events": {"cup": {"from": "2010-06", "to": "2010-06", "effect": "50%"}}}
    adjust = [{"period": "2010-08", "step": "-10%", "reason": "A fee"}]
    spec = spec_of(measures=NIGHTS, scenarios=CHEAP, features=events, forecast={"adjust": adjust})
    table = tourcast.apply(spec, data=with_nights(seasonal(1))).forecast
    np.testing.assert_allclose(table.query("measure == 'nights_per_value'")["forecast"], 5, rtol=0.01)


def test_what_is_not_set_shares_the_difference_and_other_years_stay():
    results = judged(set_to(30_000, where={"series": "s000"}), set_to(150_000))
    years, before = yearly(results), yearly(results, "unadjusted")
    assert years["s000", "2011"] == pytest.approx(30_000) and years["Total", "2011"] == pytest.approx(150_000)
    assert (years / before)["s001", "2011"] == pytest.approx((years / before)["s002", "2011"])
    assert (years[:, "2010"] == before[:, "2010"]).all()
    assert yearly(results, "lo_80")["Total", "2011"] < 150_000 < yearly(results, "hi_80")["Total", "2011"]


def test_numbers_that_cross_are_all_met_and_actuals_count():
    values = seasonal(3)[:, :-5]
    results = judged(set_to(170_000, 2009, where={"series": "s001"}), set_to(9000, "2009-10"), values=values)
    assert yearly(results)["s001", "2009"] == pytest.approx(170_000)
    assert yearly(results, table="forecast")["Total", "2009-10"] == pytest.approx(9000)


def test_a_closed_market_can_be_set_to_reopen():
    values = seasonal(3)
    values[0, -30:] = 0
    assert yearly(judged(set_to(1200, where={"series": "s000"}), values=values))["s000", "2011"] == pytest.approx(1200)


def test_a_total_is_met_by_the_parts_that_have_room():
    limits = {"quota": {"where": {"series": "s000"}, "at_most": 80_000}}
    years = yearly(judged(set_to(2_000_000), limits=limits))
    assert years["Total", "2011"] == pytest.approx(2_000_000) and years["s000", "2011"] == pytest.approx(80_000)


@pytest.mark.parametrize("per", ["year", "period"])
@pytest.mark.parametrize("where", [{}, {"series": ["s000", "s001"]}, {"series": "s002"}])
def test_no_future_passes_a_limit_and_the_rest_keep_their_chance(per, where):
    values, period = seasonal(3, noise=0.1), 2011 if per == "year" else "2011-03"

    def chances(levels, **sections):
        targets = {str(at): {"where": where, "period": period, "at_least": level} for at, level in enumerate(levels)}
        return run(values, series={"totals": True}, targets=targets, **sections).targets

    cap = 1.02 * chances([0])["expected"][0]
    levels = [0.95 * cap, cap, 1.0001 * cap]
    free, held = chances(levels), chances(levels, limits={"cap": {"where": where, "per": per, "at_most": cap}})
    assert free["chance"][2] > 0.1 and held["chance"][2] == 0
    np.testing.assert_allclose(held["chance"][:2], free["chance"][:2], atol=0.04)


def test_a_limit_holds_down_a_what_if_and_all_that_is_counted_per_it():
    sections = {
        "limits": {"quota": {"at_most": 20_000}},
        "what_ifs": {"boom": {"adjust": [{"from": 2010, "step": "50%"}]}},
    }
    results = tourcast.apply(
        spec_of({"totals": True}, measures=NIGHTS, scenarios=CHEAP, **sections), data=with_nights(seasonal(2))
    )
    boom = yearly(results, table="what_if_yearly")
    np.testing.assert_allclose(boom["value", "Total"], 20_000)
    np.testing.assert_allclose(boom["nights", "Total"], 100_000, rtol=0.01)
    assert (yearly(results, "hi_95", "what_if_yearly")["value"] <= 20_000).all()


def test_a_rate_is_set_and_limited_as_a_mean():
    sections = {"forecast": NAIVE | {"adjust": [set_to(70, 2010)]}, "limits": {"full": {"at_most": 55, "from": 2011}}}
    spec = spec_of({"kind": "rate", "weight": "rooms", "totals": True}, **sections)
    years = yearly(tourcast.apply(spec, data=frame_of([[50] * 120, [70] * 120]).eval("rooms = value")))
    assert years["Total"].tolist() == pytest.approx([70, 55])


@pytest.mark.parametrize(
    ("adjust", "limits", "said"),
    [
        ([set_to(900, 2010, where={"series": "s000"}), set_to(800, 2010)], {}, "together with forecast.adjust.2"),
        ([set_to(900, 2010), set_to(800, 2010)], {}, "together with"),
        ([set_to(9, 2010, where={"series": f"s00{row}"}) for row in range(3)] + [set_to(28, 2010)], {}, "together"),
        ([set_to(900, "2010-02"), set_to(800, 2010)], {}, "together with"),
        ([set_to(5000, 2010)], {"beds": {"per": "period", "at_most": 400}}, "together with limits.beds"),
        ([set_to(1000, 2009)], {}, "already pass the number"),
        ([], {"beds": {"at_most": 1000}}, "already pass this year's limit"),
        ([set_to(1000, 2011)], {}, "only part of 2011"),
        ([set_to(1000, 2015)], {}, "touches no forecast period"),
        ([set_to(1000, 2010, step="5%")], {}, "cannot go with a step"),
        ([set_to(1000, 2010, measure="nights")], {}, "no measure 'nights'"),
    ],
)
def test_conflicts_are_errors_before_anything_is_fitted(adjust, limits, said):
    assert said in refusal(*adjust, limits=limits)


@pytest.mark.parametrize(
    ("measures", "said"),
    [
        ({"nights": {"per": "valeu"}}, "Did you mean 'value'"),
        ({"nights": {"per": "beds"}, "beds": {"per": "nights"}}, "ratios to each other"),
        ({"nights": {"prices": "cpi"}}, "cpi"),
        ({"nihgts": {}}, "measures.nihgts"),
        ({"value": {}}, "in use under `series`"),
    ],
)
def test_a_faulty_measure_is_named(measures, said):
    with pytest.raises(tourcast.InputError, match=said):
        tourcast.plan(spec_of(measures=measures), data=with_nights(seasonal(1)))


def test_fiscal_years_are_summed_and_named_everywhere():
    values = seasonal(2)
    targets = {"goal": {"period": "2010/11", "at_least": 1}}
    results = run(values, series={"year_starts": 4, "totals": True}, forecast={"until": "2011/12"}, targets=targets)
    months, years = yearly(results, table="forecast")["Total"], yearly(results)["Total"]
    assert months.index[-1] == "2012-03" and list(years.index) == ["2009/10", "2010/11", "2011/12"]
    assert years["2009/10"] == pytest.approx(values[:, -9:].sum() + months[:3].sum())
    assert results.targets.loc[0, ["expected", "base_period"]].tolist() == [pytest.approx(years["2010/11"]), "2009/10"]
    summed = run(values, series={"year_starts": 4, "frequency": "yearly"}).history.set_index(["series", "period"])
    assert summed["value"]["s000", "2000/01"] == pytest.approx(values[0, 3:15].sum())
    with pytest.raises(tourcast.InputError, match="year_starts"):
        run(values, forecast={"until": "2011/12"})


def test_the_years_first_month_changes_no_forecast_of_a_month(shared):
    """The last months lie in a calendar year that no fiscal year is named after, and have a moving feast."""
    data = pd.read_csv(shared / "data" / "tidy" / "australia_arrivals.csv").query("series == 'China'")
    july, january = (
        tourcast.apply(spec_of({"year_starts": month}, forecast={"until": "2027-06"}, scenarios=CHEAP), data=data)
        for month in (7, 1)
    )
    np.testing.assert_allclose(july.forecast["forecast"], january.forecast["forecast"])


def test_a_total_has_no_length_of_stay_if_one_of_its_markets_has_no_nights():
    data = with_nights(seasonal(3), stay=np.array([[5], [5], [np.nan]]))
    results = tourcast.apply(spec_of({"totals": True}, measures=NIGHTS, scenarios=CHEAP, forecast=NAIVE), data=data)
    stay = yearly(results)["nights_per_value"]
    assert stay["Total"].isna().all()
    np.testing.assert_allclose(stay["s000"], 5)


def test_a_number_set_for_a_closed_month_is_inside_its_range():
    values = seasonal(3) * (np.arange(120) % 12 > 0)
    row = judged(set_to(500, "2011-01", where={"series": "s000"}), values=values).forecast
    assert row.query("series == 's000' and period == '2011-01'")["lo_95"].item() == pytest.approx(500)


def test_a_yearly_limit_that_starts_inside_a_year_is_refused():
    assert "cannot start or end inside one" in refusal(limits={"beds": {"at_most": 9000, "from": "2010-07"}})


def test_a_ratio_that_stops_as_another_market_opens_is_not_taken_for_renamed():
    values, stay = seasonal(3), np.full((3, 120), 5.0)
    values[2, :114], stay[1, 114:] = np.nan, np.nan
    results = tourcast.apply(spec_of(measures=NIGHTS, scenarios=CHEAP, forecast=NAIVE), data=with_nights(values, stay))
    np.testing.assert_allclose(results.forecast.query("measure == 'nights_per_value'")["forecast"], 5)


@pytest.mark.parametrize(
    ("name", "said"), [("nights_real", "real terms, which cannot be set"), ("nights_per_value", "ratio, which cannot")]
)
def test_a_figure_that_is_only_worked_out_cannot_be_set_and_the_fix_names_its_measure(name, said):
    measures = {"nights": {"per": "value", "prices": "cpi"}}

    def problem(**sections):
        spec = spec_of({"drivers": {"cpi": {}}}, **{"measures": measures, **sections})
        with pytest.raises(tourcast.InputError) as error:
            tourcast.plan(spec, data=with_nights(seasonal(1)).assign(cpi=100, beds=1))
        return str(error.value)

    for text in (
        problem(forecast=NAIVE | {"adjust": [set_to(1000, measure=name)]}),
        problem(what_ifs={"up": {"adjust": [{"from": 2010, "step": "5%", "measure": name}]}}),
        problem(limits={"cap": {"at_most": 1000, "measure": name}}),
    ):
        assert said in text and "`measure: nights`" in text
    assert "is worked out from 'nights'" in problem(measures=measures | {"beds": {"per": name}})

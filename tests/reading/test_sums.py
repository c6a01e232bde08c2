"""Coarser frequencies, groups, and totals that sit among their parts."""

import numpy as np
import pandas as pd
import pytest
from support import seasonal

QUARTERS = "period,value,rooms\n" + "".join(
    f"{2019 + at // 4}Q{at % 4 + 1},{value},{rooms}\n"
    for at, (value, rooms) in enumerate([(10, 1), (20, 1), (30, 1), (40, 7), (10, 1), ("", 1), (30, 1), (40, 1)])
)
A, B, C, D, E = np.random.default_rng(0).integers(100, 1000, (5, 24)).astype(float)


def markets(**series):
    frame = pd.DataFrame(series, pd.Index(range(2000, 2000 + len(next(iter(series.values())))), name="period"))
    return frame.reset_index().melt("period", var_name="market")


def test_a_partial_year_is_never_a_whole_one(values, notices):
    assert values(QUARTERS, frequency="yearly") == {"value": [100]}
    assert "2020" in notices(QUARTERS, frequency="yearly")["partial_periods"].message
    assert values(QUARTERS + "2018,90,\n2019,101,\n2020,80,\n", frequency="yearly") == {"value": [90, 101]}
    assert values(QUARTERS + "2020,95,\n", frequency="yearly") == {"value": [100, 95]}


def test_yearly_rows_among_quarters_are_left_out(read):
    reading = read(QUARTERS + "2019,100,\n")
    assert (reading.panel.n_periods, reading.notices[0].kind) == (8, "mixed_frequencies")


def test_data_cannot_be_made_finer(problems):
    assert problems(QUARTERS, frequency="monthly")[0].path == ("series", "frequency")


def test_a_rate_is_averaged_over_periods(values, read):
    assert values(QUARTERS, frequency="yearly", kind="rate") == {"value": [25]}
    assert values(QUARTERS, frequency="yearly", kind="rate", weight="rooms") == {"value": [34]}
    panel = read(QUARTERS, frequency="yearly", drivers={"rooms": {"kind": "rate"}}).panel
    assert panel.drivers["rooms"].tolist() == [[2.5]]


def test_a_rate_is_averaged_over_a_group(read):
    text = "city,period,value,rooms\nA,2020,10,1\nB,2020,50,3\n"
    panel = read(text, keys="city", kind="rate", weight="rooms", groups={"city": {"Both": ["A", "B"]}}).panel
    assert (panel.values.tolist(), panel.weights.tolist()) == ([[40]], [[4]])


def test_groups_and_the_largest_with_a_remainder(values, problems):
    frame = markets(A=[1, 1], B=[20, 20], C=[300, 300], D=[4000, 4000])
    assert values(frame, keys="market", groups={"market": {"AB": ["A", "B"]}})["AB"] == [21, 21]
    assert values(frame, keys="market", top={"market": {"keep": 1}}) == {"D": [4000] * 2, "Other": [321] * 2}
    found = problems(frame, keys="market", groups={"market": {"X": ["A", "Z"], "Y": "A"}})
    assert [problem.path[-1] for problem in found] == ["X", "Y"]


def test_a_group_is_missing_where_a_member_that_matters_is(values):
    frame = markets(A=[500, 500, 500, 500], B=[None, 100, None, 100], C=[1, 1, 1, None])
    assert values(frame, keys="market", groups={"market": {"ABC": "*"}}) == {"ABC": [501, 601, None, 600]}


def test_groups_of_a_copied_key_make_a_hierarchy(values):
    settings = {"columns": {"region": "market"}, "groups": {"region": {"West": ["A", "B"]}}}
    assert list(values(markets(A=A, B=B), keys=["region", "market"], **settings)) == ["West / A", "West / B"]


@pytest.mark.parametrize(
    "totals",
    [
        {"Total": A + B + C + D + E},
        {"Islands": A + B + C + D + E},
        {"TOTAL ALL MARKETS": A + B + C + D + E + 500},
        {"West": A + B, "East": C + D + E, "Everyone": A + B + C + D + E},
        {"European Union - 3 countries": A + B + C + 7},
    ],
    ids="+".join,
)
def test_a_total_among_its_parts_is_not_counted_twice(read, values, totals):
    frame = markets(A=A, B=B, C=C, D=D, E=E, **totals)
    reading = read(frame, keys="market")
    assert reading.panel.n_series == 5 + len(totals)
    assert all(name in reading.notices[0].message for name in totals)
    assert list(values(frame, keys="market", totals=True)) == list("ABCDE")
    assert np.sum(list(values(frame, keys="market", top={"market": {"keep": 2}}).values())) == np.sum([A, B, C, D, E])


def test_a_total_is_checked_period_by_period(notices):
    total = A + B
    total[7] *= 1.05
    message = notices(markets(A=A, B=B, Total=total), keys="market")["totals_among_parts"].message
    assert "1 of 24 figures, most in 2007" in message


@pytest.mark.parametrize("curve", [A, np.arange(100.0, 124)])
def test_series_in_proportion_are_not_taken_for_a_total(read, curve):
    reading = read(markets(A=curve, B=2 * curve, C=3 * curve, D=6 * curve), keys="market", totals=True)
    assert (reading.panel.n_series, reading.notices) == (4, ())


def test_the_fix_for_a_part_named_total_works(problems, values):
    frame = markets(A=A, B=B, Total=C)
    assert "data.rename to {market: {Total: " in problems(frame, keys="market", totals=True)[0].fix
    assert len(values(frame, keys="market", totals=True, rename={"market": {"Total": "C"}})) == 3


def test_parts_that_exceed_the_grand_total_stop_a_sum(problems):
    frame = markets(A=A, B=B, Rich=A + C / 2, World=A + B + C / 2)
    assert "counted twice" in problems(frame, keys="market", totals=True)[0].message


def regions_and_countries(years, total=False):
    parts = np.random.default_rng(0).integers(1000, 9000, (4, years))
    rows = dict(zip(("France", "Spain", "Japan", "China"), parts, strict=True))
    rows |= {"Europe": parts[:2].sum(0), "Asia": parts[2:].sum(0)} | ({"Total": parts.sum(0)} if total else {})
    lines = (f"{name},{2000 + at},{value}\n" for name, row in rows.items() for at, value in enumerate(row))
    return "market,period,value\n" + "".join(lines)


def test_regions_that_too_few_periods_cannot_prove_are_named(notices, problems):
    settings = {"keys": "market", "totals": True}
    assert "'Asia', 'Europe'" in notices(regions_and_countries(2), **settings)["regions_among_parts"].message
    (problem,) = problems(regions_and_countries(2, total=True), **settings)
    assert "200.0%" in problem.message
    assert "subtotals" in problem.fix
    (proven,) = notices(regions_and_countries(4), **settings).values()
    assert (proven.kind, "%" in proven.message) == ("totals_left_out", False)


def countries(count, years, **settings):
    return {f"c{at:02}": row for at, row in enumerate((100 * seasonal(count, years, 1, **settings)).round())}


@pytest.mark.parametrize(("count", "years", "parts"), [(12, 10, 3), (12, 3, 4), (24, 5, 11), (40, 6, 3), (50, 36, 25)])
def test_a_subtotal_is_found_with_fewer_periods_than_labels(values, count, years, parts):
    rows = countries(count, years)
    assert list(values(markets(**rows, Bloc=sum(list(rows.values())[:parts])), keys="market", totals=True)) == list(
        rows
    )


@pytest.mark.parametrize("counts_the_unlisted", [False, True])
@pytest.mark.parametrize(
    "missing", [{"c00": slice(8)}, {"c00": slice(8), "c01": slice(14, None)}, {"c02": slice(3, 18, 5)}]
)
def test_totals_are_found_where_parts_start_late_or_end_early(values, missing, counts_the_unlisted):
    rows = countries(9, 20)
    listed = {name: row.copy() for name, row in rows.items()}
    for name, periods in missing.items():
        listed[name][periods] = np.nan
    summed = list((rows if counts_the_unlisted else listed).values())
    frame = markets(**listed, Overseas=np.nansum(summed[:7], 0), Everyone=np.nansum(summed, 0))
    assert list(values(frame, keys="market", totals=True)) == list(rows)


def test_a_total_is_found_where_no_period_is_complete(values):
    rows = countries(6, 12)
    rows["c00"][:6] = rows["c01"][6:] = np.nan
    assert list(
        values(markets(**rows, Everyone=np.nansum(list(rows.values()), 0)), keys="market", totals=True)
    ) == list(rows)


def test_a_total_may_be_a_little_off_or_rounded(values):
    rows = countries(20, 40)
    total = sum(rows.values()) * np.random.default_rng(0).normal(1, 0.001, 40)
    assert list(values(markets(**rows, Everyone=total.round()), keys="market", totals=True)) == list(rows)
    thousands = markets(**rows, Bloc=sum(list(rows.values())[:5])).assign(
        value=lambda frame: (frame["value"] / 1000).round()
    )
    assert list(values(thousands, keys="market", totals=True, multiply=1000)) == list(rows)


@pytest.mark.parametrize(("count", "years", "noise"), [(26, 3, 0.03), (26, 5, 0.002), (40, 8, 0.03), (20, 30, 0)])
def test_no_label_is_taken_for_a_sum_by_chance(read, count, years, noise):
    for seed in range(3):
        frame = markets(**countries(count, years, noise=noise, seed=seed))
        assert read(frame, keys="market", totals=True).panel.n_series == count


def test_a_search_that_cannot_be_complete_says_so(notices):
    assert "sums_unchecked" in notices(markets(**countries(30, 5)), keys="market", totals=True)
    assert not notices(markets(**countries(30, 20)), keys="market", totals=True)


def test_a_coded_region_with_one_part_counts_once(values):
    frame = markets(LU=A, LU0=A, LU00=A, AT1=B + C, AT11=B, AT12=C, AU=D, AUT=E)
    assert set(values(frame, keys="market", totals=True)) == {"LU00", "AT11", "AT12", "AU", "AUT"}


def test_totals_are_found_among_few_figures_in_whole_thousands(values):
    random = np.random.default_rng(3)
    parts = random.uniform(5, 90, (8, 1)) * random.lognormal(0, 0.12, (8, 10))
    series = dict(zip("ABCDEFGH", parts, strict=True)) | {"Zona": parts[:3].sum(0), "Nacional": parts.sum(0)}
    frame = markets(**{name: each.round() for name, each in series.items()})
    assert set(values(frame, keys="market", totals=True)) == set("ABCDEFGH")


def test_a_subtotal_that_is_half_of_all_by_chance_is_no_grand_total(values):
    frame = markets(A=A, B=B, Land=A + B, C=A[::-1], D=B[::-1])
    assert set(values(frame, keys="market", totals=True)) == set("ABCD")


def test_a_label_that_is_some_of_another_is_not_summed_with_it(values, problems):
    frame = markets(A=A + B, C=C, **{"of which: B": B})
    assert len(values(frame, keys="market")) == 3
    assert "count them twice" in str(problems(frame, keys="market", totals=True)[0].fault)


def test_a_continent_is_not_summed_with_some_of_its_countries(values, problems):
    countries = {"France": A, "Spain": B, "United Kingdom": C, "Japan": D}
    (found,) = problems(markets(Europe=A + B + C + E, **countries), keys="market", totals=True)
    assert "'France', 'Spain', 'United Kingdom'" in str(found.fault)
    assert len(values(markets(Europe=E, **countries), keys="market", totals=True)) == 5

"""Series that close, stop, come late or move sharply at the end. All the data is synthetic."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from support import CHEAP, frame_of, metric, notice_kinds, panel_of, points, run, seasonal, spec_of

import tourcast
from tourcast.effects.roster import Roster

TOTALS = {"totals": True}


def row(table, series, period):
    return table.set_index(["series", "period"]).loc[series, period]


@pytest.mark.parametrize(("per_year", "periods"), [(12, 3), (12, 12), (12, 40), (4, 5), (1, 2)])
def test_a_market_that_has_closed_stays_closed(per_year, periods):
    values = seasonal(3, 10, per_year)
    values[0, -periods:] = 0
    results = run(values, per_year, series=TOTALS)
    assert points(results)[0].max() == 0 and "market_closed" in notice_kinds(results)
    # So soon, it may yet open again.
    assert (results.forecast.query("series == 's000'").hi_80.iloc[-1] > 0.5 * values[0].mean()) == (periods < per_year)


@pytest.mark.parametrize("closed", [0, np.nan], ids=["zeros", "blanks"])
def test_months_that_are_always_closed_stay_zero(closed):
    values = seasonal(1, 8)
    winter = np.isin(np.arange(96) % 12, [0, 1, 2, 10, 11])
    table = frame_of(np.where(winter, closed, values)[:, :84])
    results = tourcast.apply(spec_of(forecast={"until": 2007}, scenarios=CHEAP), data=table.dropna())
    year = results.forecast[results.forecast.period >= "2007"]
    assert (year.hi_95[winter[:12]] == 0).all() and "closing_zeros" not in notice_kinds(results)
    assert row(results.forecast_yearly, "s000", "2007").forecast == pytest.approx(values[0, 87:94].sum(), rel=0.06)


@pytest.mark.parametrize("months", [2, 30])
def test_a_renamed_market_counts_once_and_its_lines_give_the_same_total(months):
    values = seasonal(2, 8)
    table = frame_of(values[:, :84])
    table.loc[84 - months : 83, "series"] = "new name"
    results = tourcast.apply(spec_of(TOTALS, scenarios=CHEAP), data=table)
    total = row(results.forecast_yearly, "Total", "2007").forecast
    assert total == pytest.approx(values[:, 84:].sum(), rel=0.04) and "s000" not in set(results.forecast.series)
    assert results.actuals[0] == pytest.approx(values[:, :84].sum(axis=0))
    (notice,) = (notice for notice in results.notices if notice.kind == "renamed")
    joined = tourcast.apply(spec_of(TOTALS, scenarios=CHEAP, **yaml.safe_load(notice.snippet)), data=table)
    assert row(joined.forecast_yearly, "Total", "2007").forecast == pytest.approx(total, rel=0.01)


@pytest.mark.parametrize("elsewhere", [True, False])
def test_two_labels_that_other_series_use_side_by_side_are_not_one_renamed(elsewhere):
    values = np.repeat(seasonal(1, 8), 4, axis=0)
    values[[0] if elsewhere else [0, 2], 60:], values[[1] if elsewhere else [1, 3], :60] = np.nan, np.nan
    table = frame_of(values).assign(series=np.repeat(list("BCBC"), 96), gate=np.repeat(list("xxyy"), 96)).dropna()
    notices = tourcast.plan(spec_of({"keys": ["series", "gate"]}), data=table).notices
    assert ("renamed" in {notice.kind for notice in notices}) != elsewhere


def coming_and_going(per_year, step=1):
    """A third of 300 markets start late and a third stop early, at multiples of `step`. The first runs throughout."""
    random = np.random.default_rng(0)
    values = seasonal(300, 20, per_year) * random.lognormal(0, 2, (300, 1))
    position = np.arange(values.shape[1])
    cuts = step * random.integers(1, len(position) // step, (300, 1))
    values[100:200][position < cuts[100:200]] = np.nan
    values[200:][position >= cuts[200:]] = np.nan
    return values


def handed_over(values, rows, cut):
    """With each of the rows going on, from `cut`, in a new row at the end."""
    heirs, values = values[rows], values.copy()
    heirs[:, :cut], values[rows, cut:] = np.nan, np.nan
    return np.vstack([values, heirs])


@pytest.mark.parametrize(("per_year", "step"), [(1, 1), (12, 1), (12, 12)], ids=["years", "months", "each January"])
def test_markets_that_start_and_stop_all_the_time_are_not_renames(per_year, step):
    roster = Roster.of(panel_of(coming_and_going(per_year, step), per_year))
    assert not roster.renamed and not roster.split


@pytest.mark.parametrize(("old", "new"), [("Turkey", "Türkiye"), ("Czech Republic", "Czechia")])
def test_a_like_name_shows_a_rename_among_markets_that_start_and_stop(old, new):
    panel = panel_of(handed_over(coming_and_going(1), [0], 12), 1)
    assert Roster.of(replace(panel, keys=((old,), *panel.keys[1:-1], (new,)))).renamed == {0: 300}


def test_a_market_that_stops_as_the_list_grows_is_not_renamed():
    values = seasonal(41, 10)
    values[0, 60:], values[1:, :60] = np.nan, np.nan
    assert not Roster.of(panel_of(values)).renamed


@pytest.mark.parametrize("cuts", [[60] * 12, range(30, 102, 6)], ids=["at once", "one by one"])
def test_many_renames_in_one_file_are_all_found(cuts):
    values = seasonal(12, 10, growth=0)
    values *= 1.6 ** np.arange(12)[:, None] / values.mean(axis=1, keepdims=True)
    for row, cut in enumerate(cuts):
        values = handed_over(values, [row], cut)
    assert Roster.of(panel_of(values)).renamed == {row: row + 12 for row in range(12)}


@pytest.mark.parametrize(("per_year", "periods"), [(12, 13), (1, 3)])
def test_a_series_that_has_ended_is_neither_forecast_nor_summed(per_year, periods, tmp_path):
    values = seasonal(3, 10, per_year)
    values[0, -periods:] = np.nan
    targets = {"goal": {"period": 2010, "at_least": 1}}
    results = tourcast.apply(
        spec_of(TOTALS, scenarios=CHEAP, targets=targets), data=frame_of(values, per_year), out=tmp_path
    )
    by_series = results.forecast.groupby("series").forecast.sum()
    assert by_series.index.tolist() == ["Total", "s001", "s002"] and by_series["Total"] == pytest.approx(
        by_series[1:].sum()
    )
    assert results.targets.expected[0] == pytest.approx(points(results)[1:, :per_year].sum())
    assert "has ended" in (tmp_path / "report.html").read_text(encoding="utf-8").partition('id="forecast"')[0]


@pytest.mark.parametrize("now", [80, 84])
def test_a_late_series_is_estimated_from_the_others_and_its_year_says_so(now):
    values = seasonal(4, 8, noise=0.01)
    values[:, now - 3 :] *= 1.3  # news that only the others can bring
    known = values[:, :now].copy()
    known[0, -3:] = np.nan
    results = run(known, series=TOTALS, targets={"goal": {"period": 2006, "at_least": values[:, 72:84].sum() * 0.9}})
    estimates = results.changes.query("reason == 'late'")
    assert estimates.used.to_numpy() == pytest.approx(values[0, now - 3 : now], rel=0.05)
    total, late, punctual = (row(results.forecast_yearly, name, "2006") for name in ("Total", "s000", "s001"))
    assert total.forecast == pytest.approx(values[:, 72:84].sum(), rel=0.04) and late.lo_80 < late.forecast < late.hi_80
    assert "estimates" in total.basis and "estimates" in late.basis and "estimates" not in punctual.basis
    assert results.targets.status[0] == "open" and results.targets.chance[0] > 0.9


@pytest.mark.parametrize("multiple", [0.2, 0.6, 2.5])
def test_a_sharp_latest_move_is_named_and_the_range_allows_both_views(multiple, tmp_path):
    values = seasonal(1, 9)[:, 6:-6]
    assert values[0, 83] > values[0, 71:83].mean()  # a rise in a quiet month is not carried to the others in full
    known = values[:, :84].copy()
    known[0, -1] *= multiple
    results = tourcast.apply(spec_of(), data=frame_of(known), out=tmp_path)
    year, month = results.forecast_yearly.iloc[0], results.forecast.iloc[0]
    for outcome in values[0, 84:], values[0, 84:] * multiple:
        assert year.lo_95 < outcome.sum() < year.hi_95 and month.lo_95 < outcome[0] < month.hi_95
    (notice,) = (notice for notice in results.notices if notice.kind == "sharp_move")
    assert notice.content.parameters["change"] == pytest.approx(multiple - 1, rel=0.15)
    assert notice.message in (tmp_path / "report.html").read_text(encoding="utf-8").partition('id="forecast"')[0]


def test_ranges_hold_for_counts_that_are_mostly_zero():
    random = np.random.default_rng(0)
    values = random.integers(1, 16, (150, 72)) * (random.random((150, 72)) < 0.3)
    results = run(values, scenarios={"last": {"kind": "holdout", "test_from": 2005}})
    assert 0.935 < metric(results, "last", "auto", "coverage_95") < 0.975
    years = results.forecast_yearly.query("period == '2006'")
    assert years.forecast.mean() == pytest.approx(12 * 0.3 * 8, rel=0.05)


@pytest.mark.parametrize(("months", "came_true"), [(3, True), (12, True), (6, False)])
def test_a_step_is_applied_once_whether_or_not_the_data_shows_it(months, came_true):
    values = seasonal(1, 12, noise=0.02)
    known = values[:, : 120 + months].copy()
    known[:, 120:] *= 0.75 if came_true else 1
    adjust = [{"from": 2010, "step": "-25%", "reason": "The route closes."}]
    results = run(known, forecast={"horizon": 12, "adjust": adjust})
    assert points(results).sum() == pytest.approx(0.75 * values[:, 120 + months :][:, :12].sum(), rel=0.03)
    assert ("adjustment_begun" in notice_kinds(results)) == came_true


def with_keys(count):
    table = frame_of(seasonal(20, 3))
    labels = np.random.default_rng(0).integers(0, 3, (20, count)).repeat(36, axis=0).astype(str)
    keys = pd.DataFrame(np.char.add("v", labels)).add_prefix("key")
    return spec_of({"keys": ["series", *keys], "totals": True}), table.join(keys)


def test_thousands_of_totals_fit_in_little_memory():
    spec, table = with_keys(7)
    tracemalloc.start()
    results = tourcast.apply(spec, data=table, jobs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(results.nodes) > 3000 and peak < 1e9


def test_too_many_totals_are_counted_and_refused():
    spec, table = with_keys(19)
    with pytest.raises(tourcast.InputError, match="1,048,575 levels of totals"):
        tourcast.plan(spec, data=table)


@pytest.mark.parametrize("hand_over", ["gap", "overlap", "zeros before", "split"])
def test_a_market_counts_once_however_its_name_changes_hands(hand_over):
    old, other = seasonal(2, 8)
    month = np.arange(96)
    new = np.where(
        month >= {"gap": 79, "overlap": 77}.get(hand_over, 78), old, 0 if hand_over == "zeros before" else np.nan
    )
    heirs = [0.6 * new, 0.4 * new] if hand_over == "split" else [new]
    results = run(np.array([np.where(month < 78, old, np.nan), other, *heirs])[:, :84], series=TOTALS)
    assert row(results.forecast_yearly, "Total", "2007").forecast == pytest.approx((old + other)[84:].sum(), rel=0.1)


@pytest.mark.parametrize("missing", [slice(0, 74), slice(73, 74)], ids=["starts this year", "lacks a month"])
def test_one_small_market_does_not_cost_the_year_its_total(missing):
    values = seasonal(3, 7) * np.array([[0.01], [1], [1]])
    known = values[:, :78].copy()
    known[0, missing] = np.nan
    total = row(run(known, series=TOTALS).forecast_yearly, "Total", "2006")
    assert total.forecast == pytest.approx(values[:, 72:].sum(), rel=0.03)


def test_large_late_series_do_not_follow_a_tiny_one():
    values = seasonal(3, 7) * np.array([[0.001], [1], [1]])
    known = values.copy()
    known[0, -6:] *= 2
    known[1:, -6:] = np.nan
    estimates = run(known).changes.query("reason == 'late'")
    assert estimates.used.sum() == pytest.approx(values[1:, -6:].sum(), rel=0.05)


@pytest.mark.parametrize("months", [2, 3])
def test_a_fall_of_a_few_months_is_named_and_the_range_spans_both_outcomes(months):
    values = seasonal(1, 8)
    known = values[:, :84].copy()
    known[0, -months:] /= 2
    results = run(known)
    year, usual = results.forecast_yearly.iloc[0], values[0, 84:].sum()
    assert "sharp_move" in notice_kinds(results) and year.lo_80 < usual / 2 and usual < year.hi_80


@pytest.mark.parametrize(("years", "closed_from"), [(2, 0), (8, 4)])
def test_blank_winters_are_closed_after_two_summers_or_since_some_year(years, closed_from):
    values, month = seasonal(1, years + 1, growth=0), np.arange(12 * years + 12)
    closed = np.isin(month % 12, [0, 1, 2, 10, 11]) & (month >= 12 * closed_from)
    table = frame_of(np.where(closed, np.nan, values)[:, :-12]).dropna()
    results = tourcast.apply(spec_of(forecast={"until": 2000 + years}, scenarios=CHEAP), data=table)
    assert results.forecast_yearly.forecast.iloc[-1] == pytest.approx(values[0, -9:-2].sum(), rel=0.1)


def test_rare_visitors_are_not_taken_for_a_closure():
    values = np.random.default_rng(0).poisson(0.3, (200, 48))
    results = run(values[:, :36], forecast={"horizon": 12})
    assert (results.forecast.hi_95 < 1).mean() < 0.01
    assert (values[:, 36:].ravel() <= results.forecast.hi_95).mean() > 0.94

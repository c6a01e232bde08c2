"""Files that leave room for doubt: totals that may be chance, blank seasons inside a sum, and code pages."""

import itertools

import numpy as np
import pandas as pd
import pytest
import yaml

from tourcast.reading.assemble import hidden_sums
from tourcast.reading.assemble.sum_search import NoisySum


def table(values, periods=None):
    frame = pd.DataFrame(values, periods if periods is not None else range(2000, 2000 + len(values["m00"])))
    return frame.rename_axis("period").reset_index().melt("period", var_name="market")


def markets(count, periods, size, seed=0):
    random = np.random.default_rng(seed)
    rows = size * random.uniform(0.2, 1, (count, 1)) * random.lognormal(0, 0.15, (count, periods))
    return {f"m{at:02}": row for at, row in enumerate(rows)}


def with_bloc(count, periods, size, parts, seed=0):
    """Each figure is rounded by itself, as a publisher does."""
    rows = markets(count, periods, size, seed)
    return {name: row.round() for name, row in (rows | {"Bloc": sum(list(rows.values())[:parts])}).items()}


SUMMED = {"keys": "market", "totals": True}
DOUBTFUL = with_bloc(12, 5, 200, 3)


def test_a_match_that_may_be_chance_is_put_to_the_user_and_both_answers_work(problems, values):
    (problem,) = problems(table(DOUBTFUL), **SUMMED)
    assert "'Bloc' matches the sum of 'm00', 'm01', 'm02'" in problem.message
    assert "data.drop to {market: Bloc}" in problem.fix
    assert "series.not_totals to {market: Bloc}" in problem.fix
    answer = yaml.safe_load("{market: Bloc}")
    assert set(values(table(DOUBTFUL), drop=answer, **SUMMED)) == set(DOUBTFUL) - {"Bloc"}
    assert set(values(table(DOUBTFUL), not_totals=answer, **SUMMED)) == set(DOUBTFUL)
    assert set(values(table(DOUBTFUL), keys="market")) == set(DOUBTFUL)


@pytest.mark.parametrize("is_subtotal", [True, False])
def test_a_grand_total_settles_the_doubt(values, is_subtotal):
    parts = {name: row for name, row in DOUBTFUL.items() if name != "Bloc" or not is_subtotal}
    assert set(values(table(DOUBTFUL | {"Total": sum(parts.values())}), **SUMMED)) == set(parts)


def test_a_match_that_chance_explains_stays_a_series_and_is_named(read):
    reading = read(table(with_bloc(12, 5, 60, 3)), **SUMMED)
    assert "Bloc" in reading.panel.labels
    assert any(each.kind == "possible_total" and each.message.startswith("'Bloc'") for each in reading.notices)


def test_a_label_that_only_looks_like_a_total_can_be_kept(values, problems):
    rows = with_bloc(6, 24, 1e5, 3) | {"All Saints": markets(1, 24, 1e5, seed=1)["m00"].round()}
    assert set(values(table(rows), **SUMMED)) == set(rows) - {"Bloc", "All Saints"}
    assert set(values(table(rows), not_totals={"market": ["Bloc", "All *"]}, **SUMMED)) == set(rows)
    assert "Bloc" in problems(table(rows), not_totals={"market": "Blok"}, **SUMMED)[0].fix
    (problem,) = problems(table(rows), not_totals={"country": "Bloc"}, **SUMMED)
    assert problem.path == ("series", "not_totals", "country")


@pytest.mark.parametrize(("count", "periods"), [(8, 30), (20, 12)])
@pytest.mark.parametrize("misprinted", ["Bloc", "m01"])
def test_one_misprint_does_not_hide_a_subtotal(values, count, periods, misprinted):
    rows = with_bloc(count, periods, 1e5, 4)
    rows[misprinted][3] *= 1.5
    assert set(values(table(rows), **SUMMED)) == set(rows) - {"Bloc"}


def test_months_show_a_subtotal_that_their_two_years_cannot(values):
    rows = with_bloc(6, 24, 1e5, 3)
    frame = table(rows, pd.period_range("2018-01", periods=24, freq="M").astype(str))
    assert set(values(frame, frequency="yearly", **SUMMED)) == set(rows) - {"Bloc"}


def test_the_beam_finds_the_subset_that_trying_every_one_does():
    subsets = np.array(list(itertools.product([False, True], repeat=12)))
    for seed in range(10):
        random = np.random.default_rng(seed)
        pool = random.uniform(10, 100, (5, 12))
        whole = pool @ random.choice(subsets) + random.normal(0, 1, 5)
        best = subsets[((subsets @ pool.T - whole) ** 2).sum(1).argmin()]
        assert NoisySum(pool, whole, np.ones(5)).likeliest_subset().tolist() == best.tolist()


def test_ordinary_labels_are_cleared_without_a_search(read, monkeypatch):
    monkeypatch.delattr(hidden_sums, "closest_subset")
    assert read(table(markets(60, 50, 1e5)).round(), **SUMMED).panel.n_series == 60


MONTHS = pd.period_range("2019-05", "2022-09", freq="M")
SUMMERS = np.where((MONTHS.month >= 5) & (MONTHS.month <= 9), 10.0, np.nan)


def seasonal_site(**others):
    return table({"m00": SUMMERS} | others, MONTHS.astype(str)).dropna()


def test_a_year_with_a_blank_winter_is_the_sum_of_its_summer(values, notices):
    assert values(seasonal_site(), keys="market", frequency="yearly") == {"m00": [50] * 4}
    assert set(notices(seasonal_site(), keys="market", frequency="yearly")) == {"season_never_seen"}
    assert values(seasonal_site(), keys="market", frequency="quarterly") == {"m00": ([20, 30, 0, 0] * 4)[:-2]}
    assert values(seasonal_site(), keys="market", frequency="yearly", kind="rate") == {"m00": [10] * 4}


def test_a_seasonal_year_that_lacks_an_open_month_has_no_sum(values):
    frame = seasonal_site().query("period not in ('2020-07', '2022-09')")
    assert values(frame, keys="market", frequency="yearly") == {"m00": [50, None, 50]}


def test_a_group_goes_on_while_one_member_is_closed_for_the_winter(values):
    joined = values(seasonal_site(m01=np.full(len(MONTHS), 7.0)), keys="market", groups={"market": {"Both": "*"}})
    assert joined == {"Both": (7 + np.nan_to_num(SUMMERS)).tolist()}


@pytest.mark.parametrize("name", ["Coruña", "Tromsø", "Nîmes"])
def test_a_guessed_encoding_shows_the_names_that_it_gave(read, name):
    raw = f'region;period;value\n"{name}";2020;1\n"{name}";2021;2\n'.encode("cp1252")
    guessed, stated = read(raw, keys="region"), read(raw, keys="region", encoding="cp1252")
    assert f"gives {guessed.panel.labels[0]!r}." in guessed.notices[0].message
    assert "set data.encoding, such as cp1252" in guessed.notices[0].message
    assert (stated.panel.labels, stated.notices) == ((name,), ())

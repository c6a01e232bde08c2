import numpy as np
import pytest
from support import points, run, seasonal

from tourcast import InputError
from tourcast.core.calendars import days_per_period
from tourcast.core.timeline import MONTHLY, YEARLY, Timeline


def months(name, year):
    days = days_per_period(name, Timeline(MONTHLY, year * 12, year * 12 + 12))
    return {month + 1: count for month, count in enumerate(days) if count}


@pytest.mark.parametrize(
    ("name", "year", "expected"),
    [
        ("ramadan", 2024, {3: 21, 4: 9}),  # 11 March to 9 April
        ("eid_al_fitr", 2025, {3: 2, 4: 1}),  # from 30 March
        ("hajj", 2023, {6: 5, 7: 1}),  # from 26 June
        ("eid_al_adha", 2024, {6: 4}),
        ("easter", 2024, {3: 8, 4: 1}),  # Sunday 31 March
        ("chinese_new_year", 2022, {1: 1, 2: 7}),  # 1 February
        ("chinese_new_year", 2025, {1: 4, 2: 4}),  # 29 January
        ("DE", 2024, {1: 1, 3: 1, 4: 1, 5: 3, 10: 1, 12: 2}),
    ],
)
def test_days_are_counted_in_each_month(name, year, expected):
    assert months(name, year) == expected


def test_a_year_can_hold_two_ramadans():
    assert days_per_period("ramadan", Timeline(YEARLY, 2029, 2031))[1] > 34


@pytest.mark.parametrize("name", ["ramadan", "chinese_new_year", "easter", "TR"])
def test_the_whole_range_of_years_is_known(name):
    assert days_per_period(name, Timeline(YEARLY, 1950, 2077)).min() > 0


def test_a_future_event_takes_the_effect_learned_from_a_past_one():
    values = seasonal(3, 11, noise=0.01)
    values[:, 60:66] *= 1.3
    values[:, 123:126] *= 1.3
    events = {
        "expo": {"from": "2005-01", "to": "2005-06"},
        "again": {"from": "2010-04", "to": "2010-06", "like": "expo"},
    }
    results = run(values[:, :120], features={"events": events}, forecast={"horizon": 12})
    assert points(results) == pytest.approx(values[:, 120:], rel=0.06)


def test_a_stated_event_is_taken_out_of_the_past_and_put_into_the_future():
    events = {"past": {"from": 2004, "to": 2004, "effect": "100%"}, "next": {"from": 2006, "to": 2006, "effect": "20%"}}
    results = run([10, 10, 10, 10, 20], 1, features={"events": events}, forecast={"horizon": 3, "models": "naive"})
    assert points(results)[0] == pytest.approx([10, 12, 10])


def test_a_future_event_with_no_effect_is_refused():
    with pytest.raises(InputError, match="cannot be learned"):
        run(np.ones(5), 1, features={"events": {"expo": {"from": 2030, "to": 2030}}})


@pytest.mark.parametrize(("feast", "effect"), [("chinese_new_year", 1.07), ("easter", 1.04), ("hajj", 1.12)])
def test_a_feast_is_found_where_it_shows_and_is_no_stray_value(feast, effect):
    values = seasonal(2, 14, noise=0.02)
    values[0] *= effect ** days_per_period(feast, Timeline(MONTHLY, 2000 * 12, 2014 * 12))
    results, plain = (
        run(values[:, :156], forecast={"horizon": 12}, features={"feasts": feasts}) for feasts in (None, [])
    )
    assert points(results) == pytest.approx(values[:, 156:], rel=0.08) and results.changes.empty
    assert points(plain)[0] != pytest.approx(values[0, 156:], rel=0.08)
    assert points(results)[1] == pytest.approx(points(plain)[1], rel=0.015)


def test_a_leap_february_is_a_day_longer_where_the_series_shows_it():
    days = Timeline(MONTHLY, 2000 * 12, 2016 * 12).days
    assert points(run(1000 * days))[0, [1, 13]] == pytest.approx([29_000, 28_000], rel=2e-3)
    assert points(run(1000 + 0 * days))[0, 1] == pytest.approx(1000, rel=2e-3)


def test_pilgrims_are_added_to_the_month_that_the_hajj_moves_into():
    """Its month holds next to no other visitors in the past, and plenty by the end of the forecast."""
    timeline = Timeline(MONTHLY, 2008 * 12, 2030 * 12)
    others = np.where(timeline.seasons < 5, 1000, 100) * np.random.default_rng(0).lognormal(0, 0.02, len(timeline))
    values = others + 300 * days_per_period("hajj", timeline)
    made = points(run(values[:144], 12, 2008, forecast={"horizon": 120}))[0].reshape(10, 12).sum(axis=1)
    assert made == pytest.approx(values[144:].reshape(10, 12).sum(axis=1), rel=0.25)

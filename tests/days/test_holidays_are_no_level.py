"""Data that ends on or just after a holiday, whose size is never the same twice."""

import pandas as pd
import pytest
from day_support import ahead, days, run
from support import notice_kinds

GOLDEN_WEEK = ("2022-10-01", "2023-09-29", "2024-10-01")
CHRISTMAS = ("2022-12-24", "2023-12-24", "2024-12-24")
HOLIDAYS = {
    "Golden Week": (["CN"], GOLDEN_WEEK, 2),
    "Golden Week, unnamed": ([], GOLDEN_WEEK, 2),
    "Chinese New Year": (["CN"], ("2023-01-22", "2024-02-10", "2025-01-29"), 2),
    "Chinese New Year, for the first time": ([], ("2025-01-29",), 1.5),
    "Easter": ([], ("2023-04-03", "2024-03-25", "2025-04-14"), 2),
    "Christmas": (["GB"], CHRISTMAS, 0.5),
    "Eid": (["eid_al_fitr"], ("2023-04-21", "2024-04-10", "2025-03-30"), 2),
}


def with_holiday(firsts, factor, days_after):
    """It lasts a week, and the last time it is stronger than before. The data ends `days_after` its first day."""
    begins, last = pd.Timestamp(firsts[0]) - pd.Timedelta(days=200), pd.Timestamp(firsts[-1])
    table, truth = days(begins, last + pd.Timedelta(days=days_after))
    for first in firsts:
        truth.loc[pd.date_range(first, periods=7)] *= factor ** (1.6 if first == firsts[-1] else 1)
    return table * truth.loc[table.index] / days(begins, table.index[-1])[1].loc[table.index], truth


def later_share(results, truth):
    """Of the truth, once the holiday is well over."""
    made = ahead(results)[21:]
    return list(made.sum() / truth.loc[made.index].sum())


@pytest.mark.parametrize("days_after", [4, 6, 7])
@pytest.mark.parametrize("holiday", HOLIDAYS)
def test_a_strong_holiday_at_the_end_of_the_data_is_no_new_level(holiday, days_after):
    names, firsts, factor = HOLIDAYS[holiday]
    table, truth = with_holiday(firsts, factor, days_after)
    results = run(table, features={"holidays": names}, forecast={"horizon": 91})
    assert "step_found" not in notice_kinds(results)
    assert later_share(results, truth) == pytest.approx([1, 1], abs=0.2)


@pytest.mark.parametrize(("step", "days_after"), [(0.05, 6), (0.5, 20), (2, 20)])
def test_a_step_on_a_holiday_is_followed_if_it_is_far_larger_or_outlasts_it(step, days_after):
    table, usual = with_holiday(GOLDEN_WEEK, 1.4, days_after)
    table.loc[GOLDEN_WEEK[-1] :] *= step
    results = run(table, features={"holidays": ["CN"]}, forecast={"horizon": 91})
    assert "step_found" in notice_kinds(results)
    assert later_share(results, usual) == pytest.approx([step, step], rel=0.15, abs=0.08)

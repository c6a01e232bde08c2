"""Countries whose tables of public holidays do not cover every year."""

import holidays
import numpy as np
import pytest
from support import points, run, seasonal

from tourcast.core.calendars import days_per_period
from tourcast.core.timeline import MONTHLY, YEARLY, Timeline


@pytest.mark.parametrize("country", ["LK", "NP", "IN"])
def test_outside_a_table_the_days_stay_at_their_usual_number(country):
    days = days_per_period(country, Timeline(YEARLY, 1940, 2110))
    assert days[[0, 55, 110, -1]] == pytest.approx(np.full(4, days[75:85].mean()), rel=0.2)


def test_the_forecast_does_not_drop_where_a_table_ends():
    first = holidays.country_holidays("LK").end_year - 11
    values = seasonal(3, 11, noise=0.005, growth=0)
    values *= 1.05 ** days_per_period("LK", Timeline(MONTHLY, first * 12, (first + 11) * 12))
    forecast = points(run(values, first_year=first, features={"holidays": "LK"}, forecast={"horizon": 24}))
    assert forecast[:, 12:].sum() == pytest.approx(forecast[:, :12].sum(), rel=0.03)

"""A shock changes a driver only where the driver is forecast and fell with demand."""

import numpy as np
import pytest
from support import CHEAP, frame_of, notice_kinds, points, seasonal, spec_of

import tourcast

NOW = 126  # 2020-06
COURSE = np.where(np.arange(144) < 110, 1, 1 - 0.9 * 0.5 ** (np.maximum(np.arange(144) - 120, 0) / 6))
USUAL = seasonal(1, 12, noise=0.005)


class Watcher:
    def forecast(self, past, future, *, seed):
        if past.n_periods == NOW:
            self.past, self.future = past, future
        return tourcast.Forecast(np.ones((past.n_series, future.horizon)))


def applied(driver, future, model="own"):
    table = frame_of(USUAL * COURSE, 12, 2010).assign(driver=driver)
    table.loc[NOW:, "value"] = np.nan
    spec = spec_of(
        {"drivers": {"driver": {"future": future}}},
        shocks={"crisis": {"from": "2019-03", "to": "2020-01"}},
        forecast={"horizon": 12, "models": model},
        scenarios=CHEAP,
    )
    watcher = Watcher()
    return tourcast.apply(spec, data=table, models={"own": watcher}), watcher


@pytest.mark.parametrize("future", ["known", "naive"])
@pytest.mark.parametrize("later", [2.24, 1.0])
def test_an_exchange_rate_reaches_the_model_as_it_was(future, later):
    rate = np.where(np.arange(144) < 112, 1.18, later)
    _, watcher = applied(rate, future)
    assert watcher.past.drivers["driver"][0] == pytest.approx(rate[:NOW])
    assert watcher.future.drivers["driver"] == pytest.approx(later)
    assert watcher.past.values[0, 110:120] == pytest.approx(USUAL[0, 110:120], rel=0.1)


def test_spending_that_is_forecast_has_the_shock_removed_with_demand():
    _, watcher = applied(50 * (USUAL * COURSE)[0], "auto")
    assert watcher.past.drivers["driver"] / watcher.past.values == pytest.approx(50, rel=0.02)


def test_seats_that_are_known_carry_the_recovery_once():
    seats = 1.3 * (USUAL * COURSE)[0]
    results, _ = applied(seats, "known", "arimax")
    assert points(results) == pytest.approx((USUAL * COURSE)[:, NOW : NOW + 12], rel=0.03)
    assert "shock_explained" in notice_kinds(results)

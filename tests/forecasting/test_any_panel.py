import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import panel_of, run, seasonal

from tourcast.core.timeline import Frequency, Period


def battered(random, per_year):
    """A small panel with any mix of gaps, zeros, late starts, early ends, spikes and collapses."""
    values = seasonal(random.integers(1, 8), 9, per_year, noise=random.choice([0, 0.05, 0.6]), seed=random.integers(99))
    values = values[:, : random.integers(1, values.shape[1] + 1)] * random.choice([1e-3, 1, 1e9])
    for row in values:
        first, last = np.sort(random.integers(0, len(row) + 1, 2))
        harms = {"gap": np.nan, "zeros": 0, "dip": 0.02, "boom": 30, "none": 1}
        row[random.choice([slice(first, last), slice(first), slice(last, None)])] *= random.choice(list(harms.values()))
        row[random.random(len(row)) < random.choice([0, 0, 0.1, 0.7])] *= random.choice([0, np.nan])
    values[np.isnan(values).all(axis=1), -1] = 5
    values[0, [0, -1]] = np.nan_to_num(values[0, [0, -1]], nan=5)
    return values


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([1, 4, 12]))
def test_any_panel_with_any_shocks_gives_finite_ordered_forecasts(seed, per_year):
    random = np.random.default_rng(seed)
    values = battered(random, per_year)
    ordinals = panel_of(values, per_year, 2015).ordinals

    def window():
        first, last = np.sort(random.choice(ordinals, 2))
        return {
            "from": str(Period(first, Frequency.with_periods(per_year))),
            "to": str(Period(last, Frequency.with_periods(per_year))),
        }

    results = run(
        values,
        per_year,
        2015,
        series={"totals": True},
        scenarios={},
        shocks={f"shock {n}": window() for n in range(random.integers(3))},
        breaks={f"break {n}": {"from": window()["from"], "effect": "-30%"} for n in range(random.integers(2))},
        features={"holidays": ["ramadan"] * random.integers(2)},
        forecast={
            "horizon": int(random.integers(1, 6 * per_year)),
            "models": ["auto", "drift", "fractional_polynomial"],
        },
    )
    columns = results.forecast[["lo_95", "lo_80", "forecast", "hi_80", "hi_95"]].to_numpy()
    assert np.isfinite(columns).all() and (columns >= 0).all() and (np.diff(columns) >= 0).all()
    assert results.forecast.forecast.max() <= 100 * len(values) * np.nanmax(values)
    # Every series that has not ended has every period, and the parts add up.
    wide = results.forecast.pivot(index=["model", "period"], columns="series", values="forecast")
    assert len(wide) == 3 * results.horizon and not wide.isna().any(axis=None)
    np.testing.assert_allclose(wide.drop(columns="Total").sum(axis=1), wide["Total"], rtol=1e-9)
    assert len(results.tables["forecast"]) == wide.size

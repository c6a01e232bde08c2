"""`arimax` against statsmodels, `prophet` against its library, and what happens when either fails."""

import numpy as np
import pandas as pd
import pytest
from support import CHEAP, frame_of, notice_kinds, run, seasonal, spec_of

import tourcast
from tourcast.core.problems import BrokenTool
from tourcast.models.external import arima_errors
from tourcast.models.external.arima_errors import Orders, fit_arima_errors
from tourcast.models.external.prophet import Prophet

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("gaps", [[], [20, 21, 50, 95]], ids=["whole", "gaps"])
@pytest.mark.parametrize(
    ("plain", "by_season"),
    [((1, 1, 1), (0, 1, 1)), ((2, 0, 0), (1, 1, 0)), ((0, 1, 2), (0, 0, 0)), ((1, 0, 1), (1, 0, 1))],
)
def test_arimax_finds_statsmodels_fit(plain, by_season, gaps):
    from statsmodels.tsa.statespace.sarimax import SARIMAX

    random = np.random.default_rng(0)
    driver, orders = random.standard_normal((104, 1)), {"order": plain, "seasonal_order": (*by_season, 4)}
    truth = SARIMAX(np.zeros(96), driver[:96], **orders)
    terms = [0.5, 0.2][: plain[0]] + [0.4, 0.2][: plain[2]] + [0.5][: by_season[0]] + [0.4][: by_season[2]]
    values = truth.simulate([2, *terms, 1], 96, exog=driver[:96], initial_state=np.zeros(truth.k_states), rng=random)
    values[gaps] = np.nan
    theirs = SARIMAX(values, driver[:96], **orders).fit(disp=False, maxiter=200, cov_type="none")
    ours = fit_arima_errors(values, driver, Orders(plain, by_season, 4))
    assert ours.converged and ours.coefficients == pytest.approx(theirs.params[0], rel=1e-3)
    assert ours.path[96:] == pytest.approx(theirs.forecast(8, exog=driver[96:]), abs=0.03)
    assert ours.path[10:20] == pytest.approx(theirs.fittedvalues[10:20], abs=0.03 if not gaps else 0.1)


def test_a_fit_that_is_stopped_early_is_named(monkeypatch):
    settings = {"forecast": {"models": "arimax"}}
    assert "not_converged" not in notice_kinds(run(seasonal(1), **settings))
    monkeypatch.setattr(arima_errors, "_MOST_EVALUATIONS", 1)
    assert [each.series for each in run(seasonal(1), **settings).notices if each.kind == "not_converged"] == [("s000",)]


@pytest.mark.parametrize(
    ("years", "settings"), [(10, {}), (4, {}), (10, {"seasonality_mode": "multiplicative"}), (4, {"growth": "flat"})]
)
def test_prophet_gives_what_its_library_does(years, settings):
    import prophet

    values, driver = seasonal(1, years)[0], np.random.default_rng(0).standard_normal(12 * years + 12)
    values *= 1 + 0.1 * driver[:-12]
    values[[5, -2]] = np.nan
    values /= np.nanmax(values)
    frame = pd.DataFrame({"ds": pd.date_range("2000-01-01", periods=len(driver)), "x": driver})
    library = prophet.Prophet(weekly_seasonality=False, uncertainty_samples=0, **settings)
    library.add_seasonality("season", 12, 3).add_regressor("x", standardize=False)
    theirs = library.fit(frame[:-12].assign(y=values)).predict(frame)["yhat"].to_numpy()
    ours = Prophet(fourier_order=3, **settings).path(values, driver[:, None], 12, seed=1).path
    assert ours == pytest.approx(theirs, rel=0.01)


def test_a_broken_stan_is_an_error_that_is_not_cached(tmp_path, monkeypatch):
    from cmdstanpy import CmdStanModel

    def crash(*arguments, **options):
        raise RuntimeError("Error during optimization! Command 'prophet_model.bin' failed: libtbb.so is missing")

    spec, frame = spec_of(forecast={"models": "prophet"}, scenarios=CHEAP), frame_of(seasonal(1))
    with monkeypatch.context() as patched, pytest.raises(BrokenTool, match=r"Stan.*libtbb"):
        patched.setattr(CmdStanModel, "optimize", crash)
        tourcast.apply(spec, data=frame, out=tmp_path)
    assert "fallback" not in notice_kinds(tourcast.apply(spec, data=frame, out=tmp_path))


def test_data_that_defeats_a_working_stan_falls_back():
    assert Prophet().path(np.array([0.5, 1, np.inf, 0.7, 0.9]), np.zeros((8, 0)), 1, seed=1) is None

"""The tests of significance, against other libraries and under the null."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.sandwich_covariance import weights_uniform

from tourcast.core.student import t_beyond, t_quantile
from tourcast.scenarios.significance import Losses


def by_origin(losses, overlap=1):
    """From model × origin × row."""
    origin = np.repeat(np.arange(losses.shape[1]), losses.shape[2])
    return Losses.of(losses.reshape(len(losses), -1), np.ones(origin.size), origin, overlap)


def equally_good(random, models, origins, horizon, step, series=20):
    """Each model's errors are random walks, and most of every surprise is shared by all series."""
    length = origins * step + horizon
    walks = (2 * random.standard_normal((models, 1, length)) + random.standard_normal((models, series, length))).cumsum(
        -1
    )
    starts = np.arange(origins)[:, None] * step
    errors = walks[..., starts + 1 + np.arange(horizon)] - walks[..., starts]
    return by_origin(np.abs(errors).swapaxes(1, 2).reshape(models, origins, -1), -(-horizon // step))


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 9, 30, 499])
def test_students_t_is_scipys(degrees):
    for t in (0, 0.3, -2, 12):
        assert t_beyond(t, degrees) == pytest.approx(2 * stats.t.sf(abs(t), degrees), abs=1e-13)
    for share in (0.0005, 0.1, 0.475, 0.99):
        assert t_quantile(share, degrees) == pytest.approx(stats.t.ppf(share, degrees), rel=1e-9)


def test_without_overlap_it_is_the_paired_t_test_of_the_origins():
    losses = np.random.default_rng(0).gamma(2, size=(2, 9, 30))
    assert by_origin(losses).p_values[0, 1] == pytest.approx(stats.ttest_rel(*losses.mean(axis=2)).pvalue)


def test_with_overlap_the_statistic_is_statsmodels_with_the_correction():
    n, h = 40, 3
    noise = np.random.default_rng(1).standard_normal((2, n + h - 1))
    losses = np.square([np.convolve(own, np.ones(h), "valid") for own in noise])
    fit = OLS(losses[0] - losses[1], np.ones(n)).fit(
        cov_type="HAC", cov_kwds={"maxlags": h - 1, "weights_func": weights_uniform}
    )
    corrected = fit.tvalues[0] * np.sqrt((n + 1 - 2 * h + h * (h - 1) / n) / n)
    assert by_origin(losses[..., None], h).statistics[0, 1] == pytest.approx(corrected)


@pytest.mark.parametrize(("origins", "horizon", "step"), [(6, 12, 12), (8, 24, 12), (24, 12, 3), (48, 12, 1)])
def test_under_the_null_about_one_in_twenty_is_rejected_on_correlated_series(origins, horizon, step):
    random = np.random.default_rng(2)
    rejected = [equally_good(random, 2, origins, horizon, step, 8).p_values[0, 1] < 0.05 for _ in range(1000)]
    assert 0.03 <= np.mean(rejected) <= 0.07


def test_the_confidence_set_keeps_equal_models_about_nineteen_times_in_twenty():
    random = np.random.default_rng(3)
    lost = [equally_good(random, 4, 6, 4, 4, 4).confidence_set_p_values(0).min() < 0.05 for _ in range(300)]
    assert 0.02 <= np.mean(lost) <= 0.08


def test_the_confidence_set_drops_the_worse_and_keeps_twins():
    losses = np.random.default_rng(4).normal(10, 1, (4, 30, 1)) + np.array([0, 0, 2, 0])[:, None, None]
    losses[3] = losses[0]
    found = by_origin(losses)
    assert (found.confidence_set_p_values(0) >= 0.05).tolist() == [True, True, False, True]
    assert found.p_values[0, 3] == 1


def test_origins_that_all_overlap_give_no_p_value():
    assert np.isnan(by_origin(np.random.default_rng(5).random((2, 3, 12)), overlap=3).p_values).all()

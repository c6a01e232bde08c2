"""The tests and CRPS beside other libraries, and how often the tests reject a true null.

pip install arch dieboldmariano scoringrules
python benchmarks/significance.py
"""

import numpy as np
import scoringrules
from arch.bootstrap import MCS
from dieboldmariano import dm_test
from scipy import stats

from tourcast.scenarios.metrics import CRPS_LEVELS, crps, interval_score
from tourcast.scenarios.significance import SIGNIFICANT, Losses

TRIALS = 4000
RANDOM = np.random.default_rng(0)


def by_origin(losses: np.ndarray, overlap: int = 1) -> Losses:
    return Losses.of(losses, np.ones(losses.shape[1]), np.arange(losses.shape[1]), overlap)


def equally_good(models: int, origins: int, horizon: int, step: int) -> Losses:
    """Errors are random walks in 20 series, with a correlation of 0.8 between any two."""
    length, starts = origins * step + horizon, np.arange(origins)[:, None] * step
    surprises = 2 * RANDOM.standard_normal((models, 1, length)) + RANDOM.standard_normal((models, 20, length))
    walks = surprises.cumsum(axis=-1)
    errors = walks[..., starts + 1 + np.arange(horizon)] - walks[..., starts]
    return by_origin(np.abs(errors).mean(axis=(1, 3)), -(-horizon // step))


def beside_peers() -> None:
    for overlap in 1, 3:
        errors = np.array([np.convolve(own, np.ones(overlap), "valid") for own in RANDOM.standard_normal((2, 60))])
        ours, theirs = by_origin(np.square(errors), overlap), dm_test(0 * errors[0], *errors, h=overlap)
        print(f"overlap {overlap}: statistic {ours.statistics[0, 1]:.6f} and p {ours.p_values[0, 1]:.6f};", end=" ")
        print(f"dieboldmariano {theirs[0]:.6f} and {theirs[1]:.6f}")
    losses = RANDOM.normal(10, 1, (5, 300)) + np.array([0, 0.05, 0.1, 0.2, 0.4])[:, None]
    peer = MCS(losses.T, SIGNIFICANT, reps=10_000, block_size=1, method="R", seed=0)
    peer.compute()
    print("confidence set:", by_origin(losses).confidence_set_p_values(0).round(3), end="; ")
    print("arch", peer.pvalues.sort_index().to_numpy().ravel().round(3))
    actual, law = RANDOM.lognormal(0, 0.3, 10_000), stats.lognorm(0.3)
    ours = crps(actual, [law.interval(level / 100) for level in CRPS_LEVELS]).mean()
    print(f"CRPS {ours:.5f}; scoringrules {scoringrules.crps_lognormal(actual, 0, 0.3).mean():.5f}")
    lower, upper = (np.full(actual.size, bound) for bound in law.interval(0.8))
    print(f"interval score {interval_score(actual, lower, upper, 80).mean():.5f};", end=" ")
    print(f"scoringrules {scoringrules.interval_score(actual, lower, upper, 0.2).mean():.5f}")


def under_the_null() -> None:
    for design in (6, 12, 12), (12, 12, 12), (8, 24, 12), (24, 12, 3), (48, 12, 1):
        pairs = np.mean([equally_good(2, *design).p_values[0, 1] < SIGNIFICANT for _ in range(TRIALS)])
        sets = [equally_good(5, *design).confidence_set_p_values(0).min() < SIGNIFICANT for _ in range(TRIALS // 4)]
        print(f"folds, horizon, step = {design}: test rejects {pairs:.1%}; set of five loses one {np.mean(sets):.1%}")


if __name__ == "__main__":
    beside_peers()
    under_the_null()

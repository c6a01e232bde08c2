"""A regression with seasonal ARIMA errors, by exact maximum likelihood.

Filtered by its autoregressive part, an ARMA series has a banded covariance (Ansley, 1979), so one banded Cholesky
factor gives the likelihood. The coefficients follow by least squares. So does each unknown value, in a gap or in the
future, as the coefficient of a column of its own (Gómez, Maravall and Peña, 1999).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tourcast.core.arrays import Array, carry_both_ways, padded

_MOST_EVALUATIONS = 150  # for each parameter
_TOLERANCE = 1e-6
_STATIONARY = 0.9999
_START = 0.2, -0.4  # of the first autoregressive and moving-average terms, which must not cancel
_RIDGE = 1e-10


class Fit(NamedTuple):
    path: Array
    """Each period's prediction from those before it. NaN where differencing leaves none."""
    coefficients: Array
    converged: bool


@dataclass(frozen=True)
class Orders:
    plain: tuple[int, ...]
    seasonal: tuple[int, ...]
    season: int

    @property
    def differences(self) -> Array:
        found = np.ones(1)
        for lag in [1] * self.plain[1] + [self.season] * self.seasonal[1]:
            found = np.convolve(found, _polynomial(np.array([-1.0]), lag))
        return found

    @property
    def sizes(self) -> tuple[int, int, int, int]:
        return self.plain[0], self.seasonal[0], self.plain[2], self.seasonal[2]

    def start(self) -> Array:
        firsts = np.repeat(_START, 2)
        return np.concatenate([first * (np.arange(size) == 0) for first, size in zip(firsts, self.sizes, strict=True)])

    def polynomials(self, free: Array) -> tuple[Array, Array]:
        """The autoregressive and the moving-average one. The second needs no bounds: one that is not invertible has
        the covariances of one that is."""
        p, big_p, q, _ = self.sizes
        ar = np.convolve(
            _polynomial(-_stationary(free[:p]), 1), _polynomial(-_stationary(free[p : p + big_p]), self.season)
        )
        return ar, np.convolve(_polynomial(free[p + big_p :][:q], 1), _polynomial(free[p + big_p + q :], self.season))


def fit_arima_errors(values: Array, regressors: Array, orders: Orders) -> Fit:
    """`regressors` is period × column, and runs on past `values` for as long as a forecast is wanted."""
    from scipy.optimize import leastsq

    now, free, converged = len(values), orders.start(), True
    past = _Regression(values, regressors[:now], orders)
    if free.size:
        most = _MOST_EVALUATIONS * (free.size + 1)
        free, *_, status = leastsq(past.deviance_terms, free, full_output=True, ftol=_TOLERANCE, maxfev=most, factor=1)
        converged = status != 5
    whole = _Regression(padded(values[None], after=len(regressors) - now)[0], regressors, orders)
    solved, residuals, scales, _ = whole.solved(free)
    path = whole.filled.copy()
    path[whole.unknown] -= solved[: whole.unknown.size]
    lost = len(path) - len(residuals)
    path[lost:now] -= (residuals * scales)[: now - lost]
    path[:lost] = np.nan
    return Fit(path, solved[whole.unknown.size :], converged)


class _Regression:
    def __init__(self, values: Array, regressors: Array, orders: Orders) -> None:
        self.orders, self.unknown = orders, np.flatnonzero(np.isnan(values))
        self.filled = carry_both_ways(values[None])[0]
        marks = np.arange(len(values))[:, None] == self.unknown
        differences = orders.differences
        self.table = _filtered(np.column_stack([self.filled, marks, regressors]), differences)[len(differences) - 1 :]

    def solved(self, free: Array) -> tuple[Array, Array, Array, float]:
        """The coefficients, the residuals over their scales, those scales, and the covariance's log determinant."""
        from scipy.linalg.lapack import dpbtrf, dtbtrs

        ar, ma = self.orders.polynomials(free)
        factor, failed = dpbtrf(_covariance_band(ar, ma, len(self.table)), lower=1)
        if failed:
            raise np.linalg.LinAlgError
        table = _filtered(self.table, ar)
        table[: len(ar) - 1] = self.table[: len(ar) - 1]
        white, _ = dtbtrs(factor, table, uplo="L")
        target, design, log_determinant = white[:, 0], white[:, 1:], 2 * np.log(factor[0]).sum()
        if not design.size:
            return np.empty(0), target, factor[0], log_determinant
        gram = design.T @ design + _RIDGE * np.eye(design.shape[1])  # differencing can leave a column empty
        solved = np.linalg.solve(gram, design.T @ target)
        log_determinant += np.linalg.slogdet(gram[: self.unknown.size, : self.unknown.size])[1]
        return solved, target - design @ solved, factor[0], log_determinant

    def deviance_terms(self, free: Array) -> Array:
        """Their sum of squares is least where the likelihood, with the variance taken out, is greatest."""
        _, residuals, _, log_determinant = self.solved(free)
        return residuals * np.exp(log_determinant / (2 * (len(residuals) - self.unknown.size)))


def _covariance_band(ar: Array, ma: Array, length: int) -> Array:
    """Lag × period, of the series whose first p values are as they were and whose others are filtered by `ar`."""
    p, q = len(ar) - 1, len(ma) - 1
    width = min(max(p, q + 1), length)
    band = np.zeros((max(p, q) + 1, length))
    band[: q + 1] = np.correlate(ma, ma, "full")[q:, None]
    if p:
        lags = np.subtract.outer(np.arange(q + 1), np.arange(q + 1))
        impulse = np.linalg.solve(np.where((lags >= 0) & (lags <= p), ar[lags.clip(0, p)], 0), ma)
        crossed = np.zeros(len(band))
        crossed[: q + 1] = np.correlate(ma, impulse, "full")[q:]
        system, rows = np.zeros((p + 1, p + 1)), np.arange(p + 1)[:, None]
        np.add.at(system, (rows, np.abs(rows - rows.T)), ar)
        own = np.zeros(len(band))
        own[: p + 1] = np.linalg.solve(system, crossed[: p + 1])
        among_first = np.add.outer(np.arange(len(band)), np.arange(min(p, length))) < p
        band[:, :p] = np.where(among_first, own[:, None], crossed[:, None])
    return band[:width]


def _filtered(table: Array, polynomial: Array) -> Array:
    found = table.copy()
    for lag in np.flatnonzero(polynomial[1 : len(table)]) + 1:
        found[lag:] += polynomial[lag] * table[:-lag]
    return found


def _polynomial(terms: Array, lag: int) -> Array:
    found = np.zeros(len(terms) * lag + 1)
    found[0], found[lag::lag] = 1, terms
    return found


def _stationary(free: Array) -> Array:
    """Autoregressive terms from any numbers, through partial autocorrelations."""
    terms = _STATIONARY * np.sin(free)
    for order in range(1, len(terms)):
        terms[:order] -= terms[order] * terms[:order][::-1]
    return terms

"""The one-step map of the Türkiye study: next year's value is a polynomial of this year's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array, any_in_row, carry_forward, latest_seen, mean, padded, ratio, shifted
from tourcast.core.forecast import Forecast, Future
from tourcast.core.memo import remember
from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.core.problems import Problem
from tourcast.models.base import Model
from tourcast.models.polynomial.bounds import Bounds
from tourcast.models.polynomial.exact import ExactSolver, solve_exactly, squared_error
from tourcast.models.polynomial.genetic import GeneticSolver

ETA_LADDER = (2, 1.5, 1, 0.7, 0.5, 0.35, 0.25, 0.2, 0.15, 0.1, 0.05, 0.02)
"""What `eta: auto` tries, loosest first. With five terms, 0.2 is the tightest that can hold a series at its peak: one
that runs away under every looser bound stays level, where the next would send it down by four fifths."""
RUNAWAY = 4
"""A path is out of range above this many times the series' largest value."""
_YEARS_CHECKED = 10
_PROBLEMS_AT_ONCE = 16
_COLLAPSED, _COLLAPSE_YEARS = 0.5, 3  # a year below this share of the best of so many before it
_STILL = 1e-3  # a move below this share of the largest value is no oscillation
_FLOOR = 1e-6  # keeps negative powers of zero finite


class FractionalPolynomial(Model):
    """Next year's value is a polynomial of this year's, with fractional powers and bounded weights; the
    forecast applies it year after year. This is the model of the Türkiye study."""

    kind: Literal["fractional_polynomial"] = "fractional_polynomial"
    exponents: tuple[Annotated[float, Field(ge=-10, le=10)], ...] = Field(
        (0.5, 0.8, 1, 2),
        min_length=1,
        max_length=20,
        description="As in the study's Equation 1, each power is multiplied by itself: 0.8 gives the term "
        "y^1.6. A constant is always added.",
    )
    bounds: Bounds = Field(Bounds(), description="The limits on the weights.")
    solver: ExactSolver | GeneticSolver = Field(
        ExactSolver(), discriminator="kind", description="How the weights are found."
    )

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        basis = _Basis.of(past, np.array([0, *self.exponents]) * 2)
        checked = max(future.horizon, _YEARS_CHECKED * past.per_year)
        fit = remember((self, past, checked, seed), partial(self._fit, basis, past, checked, seed))
        path = basis.iterate(fit["weights"], future.horizon)
        fitted = basis.apply(fit["weights"], shifted(basis.values, past.per_year))
        has_pairs = any_in_row(basis.design[..., 0])
        cost = squared_error(basis.design, basis.target, fit["weights"]) * basis.peak**2
        costs = {"cost": cost, "optimal_cost": cost}
        if isinstance(self.solver, GeneticSolver):
            optimum = solve_exactly(basis.design, basis.target, fit["lower"], fit["upper"])
            costs["optimal_cost"] = squared_error(basis.design, basis.target, optimum) * basis.peak**2
            costs["convergence"] = fit["history"] * basis.peak[:, None] ** 2
        raw = {name: fit[name] * basis.to_raw for name in ("weights", "lower", "upper")}
        return Forecast(
            points=np.where(has_pairs[:, None], path * basis.peak[:, None], np.nan),
            fitted=fitted * basis.peak[:, None],
            details={"powers": basis.powers.tolist(), "eta": fit["eta"], **raw, **costs},
            notices=notice_for(
                past, has_pairs & ~_in_range(path) & basis.target.any(axis=1), "diverged.polynomial", runaway=RUNAWAY
            ),
        )

    def _fit(self, basis: "_Basis", past: Panel, horizon: int, seed: int) -> dict[str, Array]:
        if self.bounds.lower is not None and self.bounds.upper is not None:
            lower, upper = (
                np.array(self.bounds.lower) / basis.to_raw,
                np.array(self.bounds.upper) / basis.to_raw,
            )
            return self._solve(basis, slice(None), lower, upper, seed) | {"eta": np.full(len(lower), np.nan)}
        stated = self.bounds.etas(past)
        fit: dict[str, Array] = {}
        rows, best = np.arange(past.n_series), np.full(past.n_series, -np.inf)
        floor, year = _floor_after_collapse(basis.values, past.per_year), past.per_year
        taken = 0
        while taken < len(ETA_LADDER):
            # A solver costs little more on a few problems than on one, so the last series try several rungs at once.
            rungs = ETA_LADDER[taken : taken + (max(_PROBLEMS_AT_ONCE // rows.size, 1) if taken else 1)]
            taken, tried, rung = taken + len(rungs), np.tile(rows, len(rungs)), np.repeat(rungs, rows.size)
            eta = np.where(np.isnan(stated[tried]), rung, stated[tried])
            upper = np.repeat(eta[:, None], len(basis.powers), axis=1)
            found = self._solve(basis, tried, -upper, upper, seed) | {"eta": eta}
            path = basis.of_series(tried).iterate(found["weights"], horizon)
            level = mean(path[:, (_YEARS_CHECKED - 1) * year : _YEARS_CHECKED * year])
            # 1 for a stable path that gets off the floor. Failing that the nearest, and failing that the tightest.
            is_stable = _in_range(path) & ~_oscillates(path, year)
            merit = np.where(is_stable, np.minimum(ratio(level, floor[tried], otherwise=1), 1), -rung)
            chosen = merit.reshape(len(rungs), -1).argmax(axis=0) * rows.size + np.arange(rows.size)
            chosen = chosen[merit[chosen] > best[rows]]
            for name, values in found.items():
                fit.setdefault(name, values)[tried[chosen]] = values[chosen]
            best[tried[chosen]] = merit[chosen]
            rows = np.flatnonzero((best < 1) & np.isnan(stated) & basis.target.any(axis=1))
            if not rows.size:
                break
        return fit

    def _solve(self, basis: "_Basis", rows: Array | slice, lower: Array, upper: Array, seed: int) -> dict[str, Array]:
        problem = basis.design[rows], basis.target[rows], lower, upper
        if isinstance(self.solver, ExactSolver):
            return {"weights": solve_exactly(*problem), "lower": lower, "upper": upper}
        weights, history = self.solver.solve(*problem, seed)
        return {"weights": weights, "lower": lower, "upper": upper, "history": history}

    def check(self, panel: Panel) -> Iterator[Problem]:
        return (problem.under("bounds") for problem in self.bounds.check(panel, len(self.exponents) + 1))

    def seconds(self, panel: Panel) -> float:
        if isinstance(self.solver, ExactSolver):
            return 3e-4 * panel.n_series
        return 3e-7 * panel.n_series * self.solver.population * self.solver.generations

    @property
    def refits(self) -> int:
        return 3


@dataclass(frozen=True)
class _Basis:
    """The problem in units where the largest value, and the largest of each term, is 1. There every bound
    is ±η."""

    values: Array
    peak: Array
    powers: Array
    term_peaks: Array
    design: Array
    """Series × pair × term, from last year's value. A pair with a missing value is a row of zeros."""
    target: Array
    year: int

    @classmethod
    def of(cls, past: Panel, powers: Array) -> "_Basis":
        peak = np.nanmax(past.values, axis=1)
        peak = np.where(peak > 0, peak, 1)
        values = past.values / peak[:, None]
        terms = _terms(values, powers)
        term_peaks = np.maximum(np.nanmax(terms, axis=1), _FLOOR)
        previous = shifted(values, past.per_year)
        paired = ~np.isnan(values + previous)
        design = np.where(paired[..., None], _terms(previous, powers) / term_peaks[:, None], 0)
        return cls(values, peak, powers, term_peaks, design, np.where(paired, values, 0), past.per_year)

    def of_series(self, rows: Array) -> "_Basis":
        own = ("values", "peak", "term_peaks", "design", "target")
        return replace(self, **{name: getattr(self, name)[rows] for name in own})

    @property
    def to_raw(self) -> Array:
        return self.peak[:, None] ** (1 - self.powers) / self.term_peaks

    def apply(self, weights: Array, values: Array) -> Array:
        return np.matmul(_terms(values, self.powers), (weights / self.term_peaks)[..., None])[..., 0]

    def iterate(self, weights: Array, horizon: int) -> Array:
        """Each season goes on from its own latest value, through any gap at the end."""
        years, periods = -(-horizon // self.year), self.values.shape[1]
        path = padded(self.values, before=-periods % self.year, after=years * self.year)
        path = path.reshape(len(path), -1, self.year)
        latest = latest_seen(~np.isnan(path.mT))[..., -1]
        for year in range(max(latest.min(), 0) + 1, path.shape[1]):
            step = np.clip(self.apply(weights, path[:, year - 1]), 0, RUNAWAY)
            path[:, year] = np.where(year > latest, step, path[:, year])
        return path[:, -years:].reshape(len(path), -1)[:, :horizon]


def _terms(values: Array, powers: Array) -> Array:
    return np.maximum(values[..., None], np.where(powers < 0, _FLOOR, 0)) ** powers + 0 * values[..., None]


def _floor_after_collapse(values: Array, year: int) -> Array:
    """For a series that ends in a collapse, its lowest ordinary year, and otherwise zero. Two collapsed years in a row
    teach the map that a low year is followed by another, and its path would stay there for ever."""
    whole = padded(values, before=-values.shape[1] % year + _COLLAPSE_YEARS * year)
    years = carry_forward(mean(whole.reshape(len(values), -1, year)))
    least_ordinary = _COLLAPSED * np.nan_to_num(years[:, -1 - _COLLAPSE_YEARS : -1]).max(axis=1)
    lowest = np.where(years >= least_ordinary[:, None], years, np.inf).min(axis=1)
    return np.where(years[:, -1] < least_ordinary, lowest, 0)


def _in_range(path: Array) -> Array:
    return ~any_in_row((path <= 0) | (path >= RUNAWAY))


def _oscillates(path: Array, year: int) -> Array:
    moves = path[:, year:] - path[:, :-year]
    direction = np.sign(moves) * (np.abs(moves) > _STILL)
    return (direction[:, year:] * direction[:, :-year] < 0).any(axis=1)

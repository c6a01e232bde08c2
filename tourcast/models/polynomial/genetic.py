"""The study's Algorithm 1, on all series and the whole population as one array."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array, blocks
from tourcast.core.settings import Fraction, Settings

_GENES_PER_BLOCK = 32_768
_BLEND_REACH = 2  # similar powers make a long, narrow valley, which only far blends travel along
_DRAWS_KEPT = 1_000_000

_Generation = tuple[Array, Array, Array | float, Array]
"""The wheel's spins, ascending since those are found faster; the order they were drawn in; blend rates; mutations."""


class GeneticSolver(Settings):
    """The study's genetic algorithm. The defaults are those of its Table 1."""

    kind: Literal["ga"] = "ga"
    population: int = Field(100, ge=2, le=10_000, description="Candidates in each generation.")
    generations: int = Field(100, ge=1, le=10_000, description="The study's search length.")
    beta: float = Field(1, ge=0, description="Selection pressure: the odds are exp(-β × cost / mean cost).")
    alpha: float | None = Field(
        None,
        ge=0,
        le=1,
        description="The blend rate of the crossover. The study gives none, so by default each pair of "
        "parents draws its own, from -2 to 3.",
    )
    mutation_rate: Fraction = Field(0.2, ge=0, le=1, description="μ: the chance that a weight mutates.")
    mutation_step: float = Field(0.5, ge=0, description="γ: a mutation's spread, as a share of the bound.")

    def solve(self, design: Array, target: Array, lower: Array, upper: Array, seed: int) -> tuple[Array, Array]:
        """The best weights of each problem, and its best cost after each generation."""
        size = max(1, _GENES_PER_BLOCK // self.population)
        parts = [
            self._evolve(design[rows], target[rows], lower[rows], upper[rows], seed)
            for rows in blocks(len(design), size)
        ]
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])

    def _evolve(self, design: Array, target: Array, lower: Array, upper: Array, seed: int) -> tuple[Array, Array]:
        """Weights are held as term × problem × candidate, so that every operation runs along the longest axis."""
        (problems, _, terms), size, pairs = design.shape, self.population, (self.population + 1) // 2
        gram, moment = design.mT @ design, 2 * (target[:, None] @ design).transpose(2, 0, 1)
        energy = np.square(target).sum(axis=1, keepdims=True)
        lower, upper = lower.T[..., None], upper.T[..., None]
        spread = self.mutation_step * (upper - lower) / 2
        starts = (size + 2 * pairs) * np.arange(problems)[:, None]
        everyone, costs = np.empty((terms, problems, size + 2 * pairs)), np.empty((problems, size + 2 * pairs))
        pool, children = everyone.reshape(terms, -1), everyone[..., size:]

        def cost_of(weights: Array) -> Array:
            pull = (gram @ weights.swapaxes(0, 1)).swapaxes(0, 1) - moment
            return np.maximum(np.einsum("tpc,tpc->pc", pull, weights) + energy, 0)

        # Every problem gets the same random draws, so a series' fit does not depend on its neighbours.
        first, generations = _draws(self, terms, seed)
        everyone[..., :size] = lower + (upper - lower) * first
        costs[:, :size] = cost_of(everyone[..., :size])
        history = np.empty((problems, self.generations))
        for generation, (spins, order, alpha, mutations) in enumerate(generations):
            parents = pool.take(self._roulette(costs[:, :size], spins).take(order, axis=1) + starts, axis=1)
            blend = alpha * (parents[..., :pairs] - parents[..., pairs:])
            np.add(parents[..., pairs:], blend, out=children[..., :pairs])
            np.subtract(parents[..., :pairs], blend, out=children[..., pairs:])
            np.minimum(np.maximum(children + spread * mutations, lower), upper, out=children)
            costs[:, size:] = cost_of(children)
            best = costs.argsort(axis=1)[:, :size] + starts
            everyone[..., :size], costs[:, :size] = pool.take(best, axis=1), costs.take(best)
            history[:, generation] = costs[:, 0]
        return everyone[..., 0].T, history

    def _roulette(self, costs: Array, spins: Array) -> Array:
        """Problem × spin: the candidate that it lands on."""
        # Relative costs, because exp(-β × cost) underflows on numbers of visitors.
        pressure = self.beta * costs.shape[1] / (costs.sum(axis=1, keepdims=True) + 1e-290)
        wheel = np.exp((costs.min(axis=1, keepdims=True) - costs) * pressure).cumsum(axis=1)
        rows = np.arange(len(costs))[:, None]
        return (wheel / wheel[:, -1:] + 2 * rows).ravel().searchsorted(spins + 2 * rows) - rows * costs.shape[1]


def _draws(solver: GeneticSolver, terms: int, seed: int) -> tuple[Array, Iterable[_Generation]]:
    """The first population, as shares of the way between the bounds, and what chance decides in each generation."""
    if solver.population * solver.generations * terms <= _DRAWS_KEPT:
        return _kept_draws(solver, terms, seed)
    return _fresh_draws(solver, terms, seed)


@lru_cache(maxsize=1)
def _kept_draws(solver: GeneticSolver, terms: int, seed: int) -> tuple[Array, Iterable[_Generation]]:
    first, generations = _fresh_draws(solver, terms, seed)
    return first, list(generations)


def _fresh_draws(solver: GeneticSolver, terms: int, seed: int) -> tuple[Array, Iterable[_Generation]]:
    random, pairs = np.random.default_rng(seed), (solver.population + 1) // 2

    def generation() -> _Generation:
        spins, alpha = random.random(2 * pairs), random.uniform(-_BLEND_REACH, 1 + _BLEND_REACH, pairs)
        mutates = random.random((2 * pairs, terms)) < solver.mutation_rate
        mutations = (mutates * random.standard_normal((2 * pairs, terms))).T[:, None].copy()
        return np.sort(spins), spins.argsort().argsort(), alpha if solver.alpha is None else solver.alpha, mutations

    return random.random((solver.population, terms)).T[:, None], (generation() for _ in range(solver.generations))

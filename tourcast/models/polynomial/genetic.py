"""The study's Algorithm 1, on all series and the whole population as one array."""

from typing import Literal

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array, blocks
from tourcast.core.settings import Fraction, Settings

_GENES_PER_BLOCK = 32_768
_BLEND_REACH = 2  # similar powers make a long, narrow valley, which only far blends travel along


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
        # Every problem gets the same random draws, so a series' fit does not depend on its neighbours.
        random = np.random.default_rng(seed)
        (problems, _, terms), size, pairs = design.shape, self.population, (self.population + 1) // 2
        gram, moment = design.mT @ design, 2 * target[:, None] @ design
        energy = np.square(target).sum(axis=1, keepdims=True)
        lower, upper, ones = lower[:, None], upper[:, None], np.ones(terms)
        spread = self.mutation_step * (upper - lower) / 2
        rows = np.arange(problems)[:, None]

        def cost_of(weights: Array) -> Array:
            return np.maximum(((weights @ gram - moment) * weights) @ ones + energy, 0)

        population = lower + (upper - lower) * random.random((size, terms))
        costs = cost_of(population)
        history = np.empty((problems, self.generations))
        for generation in range(self.generations):
            chosen = self._roulette(costs, random.random(2 * pairs))
            parents = population.reshape(-1, terms).take(chosen, axis=0)
            mothers, fathers = parents[:, :pairs], parents[:, pairs:]
            alpha = random.uniform(-_BLEND_REACH, 1 + _BLEND_REACH, (pairs, 1))
            blend = (alpha if self.alpha is None else self.alpha) * (mothers - fathers)
            children = np.concatenate([fathers + blend, mothers - blend], axis=1)
            mutates = random.random((2 * pairs, terms)) < self.mutation_rate
            children += spread * (mutates * random.standard_normal((2 * pairs, terms)))
            children = np.minimum(np.maximum(children, lower), upper)

            everyone = np.concatenate([population, children], axis=1)
            all_costs = np.concatenate([costs, cost_of(children)], axis=1)
            best = all_costs.argsort(axis=1)[:, :size] + rows * all_costs.shape[1]
            population, costs = everyone.reshape(-1, terms).take(best, axis=0), all_costs.take(best)
            history[:, generation] = costs[:, 0]
        return population[:, 0], history

    def _roulette(self, costs: Array, spins: Array) -> Array:
        """For each problem and spin, an index into the flattened population."""
        # Relative costs, because exp(-β × cost) underflows on numbers of visitors.
        above_best = costs - costs.min(axis=1, keepdims=True)
        wheel = np.exp(-self.beta * above_best / (costs.mean(axis=1, keepdims=True) + 1e-300)).cumsum(axis=1)
        offset = 2 * np.arange(len(costs))[:, None]
        return np.searchsorted((wheel / wheel[:, -1:] + offset).ravel(), spins + offset)

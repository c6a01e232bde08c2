"""PyGAD with batched fitness on the problems in an .npz file. Prints its seconds and costs as JSON."""

import json
import sys
import time

import numpy as np
import pygad


def best_cost(design: np.ndarray, target: np.ndarray, eta: float) -> float:
    def fitness(_: pygad.GA, weights: np.ndarray, __: np.ndarray) -> np.ndarray:
        return 1 / (np.square(target - weights @ design.T).sum(axis=1) + 1e-12)

    search = pygad.GA(
        num_generations=100,
        sol_per_pop=100,
        num_parents_mating=50,
        num_genes=design.shape[1],
        fitness_func=fitness,
        fitness_batch_size=100,
        gene_space={"low": -eta, "high": eta},
        parent_selection_type="rws",
        mutation_probability=0.2,
        random_seed=1,
        suppress_warnings=True,
    )
    search.run()
    return float(1 / search.best_solution()[1])


if __name__ == "__main__":
    problems = np.load(sys.argv[1])
    started = time.perf_counter()
    costs = [
        best_cost(*pair, float(problems["eta"])) for pair in zip(problems["design"], problems["target"], strict=True)
    ]
    print(json.dumps({"seconds": time.perf_counter() - started, "costs": costs}))

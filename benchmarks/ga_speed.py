"""The batched GA beside PyGAD, on the nine Türkiye series with the study's population and generations."""

import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from harness import PEERS, ROOT, peer_python, seconds

import tourcast
from tourcast.models.polynomial.exact import solve_exactly, squared_error
from tourcast.models.polynomial.genetic import GeneticSolver

if __name__ == "__main__":
    peer = peer_python(__doc__, "pygad")
    values = tourcast.plan(ROOT / "specs" / "turkiye_reasons.yaml").panel.values
    values = values / values.max(axis=1, keepdims=True)
    design, target = values[:, :-1, None] ** np.array([0, 1, 1.6, 2, 4]), values[:, 1:]
    for eta in 0.5, 1:
        bound = np.full((len(values), 5), float(eta))
        solve = partial(GeneticSolver().solve, design, target, -bound, bound, seed=1)
        ours, costs = seconds(solve, 9), squared_error(design, target, solve()[0])
        with tempfile.TemporaryDirectory() as folder:
            np.savez(file := Path(folder) / "problems.npz", design=design, target=target, eta=eta)
            theirs = json.loads(subprocess.check_output([peer, PEERS / "pygad_fit.py", file]))
        optimum = squared_error(design, target, solve_exactly(design, target, -bound, bound))
        print(f"eta {eta}: {ours:.3f} s against {theirs['seconds']:.2f} s, {theirs['seconds'] / ours:.0f} times faster")
        for name, found in ("tourcast", costs), ("PyGAD", theirs["costs"]):
            above = found / optimum - 1
            print(f"  {name}: cost above the optimum, median {np.median(above):.2%}, worst {above.max():.2%}")
        print(f"  no worse than PyGAD on {(costs <= theirs['costs']).sum()} of {len(costs)} series")

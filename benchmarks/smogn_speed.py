"""Our SMOGN against the `smogn` package: time, and the distribution of the target afterwards.

The package needs an environment of its own. Without one, only ours is timed.

    python -m venv benchmarks/.envs/smogn
    benchmarks/.envs/smogn/bin/pip install smogn==0.1.2 "numpy<2" "pandas<2.2"
    python benchmarks/smogn_speed.py --peer-python benchmarks/.envs/smogn/bin/python
"""

import argparse
import json
import subprocess

import numpy as np
from scipy.stats import ks_2samp
from study_data import cpu_timed, model_and_training_rows

from tourcast.core.panel import Array
from tourcast.models.learning.smogn import Smogn

# The package undersamples common rows, so ours does here too.
OURS = Smogn(k=(5,), threshold=0.5, noise=0.02, undersample=True)
PEER = """
import json, sys, time
import pandas as pd, smogn
x, y, categorical = json.load(sys.stdin)
table = pd.DataFrame(x).add_prefix("x")
table = table.astype({name: str for name, is_category in zip(table, categorical) if is_category}).assign(y=y)
started = time.process_time()
made = smogn.smoter(table, "y", k=5, pert=0.02, samp_method="balance", rel_thres=0.5)
print(json.dumps([made["y"].tolist(), time.process_time() - started]))
"""
SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)


def generated(count: int) -> tuple[Array, Array, Array]:
    """Year, month, region and spending, for a skewed target."""
    random = np.random.default_rng(0)
    y = random.lognormal(size=count)
    x = np.column_stack([random.integers((5, 12, 77), size=(count, 3)), y * random.lognormal(0, 0.2, count)])
    return x, y, np.array([True, True, True, False])


def summary(y: Array) -> str:
    return f"{len(y):6,} rows, quantiles {' '.join(f'{value:.3f}' for value in np.quantile(y, SHARES))}"


def compare(name: str, x: Array, y: Array, categorical: Array, peer_python: str | None) -> None:
    (_, ours), our_seconds = cpu_timed(lambda: OURS.resample(x, y, categorical, seed=0), repeats=3)
    print(f"\n{name}\n  before {summary(y)}\n  ours   {summary(ours)}  {our_seconds:.4f} CPU s")
    if peer_python:
        given = json.dumps([x.tolist(), y.tolist(), categorical.tolist()])
        run = subprocess.run([peer_python, "-c", PEER], input=given, capture_output=True, text=True)
        if run.returncode:
            raise SystemExit(f"The smogn package failed: {run.stderr.strip().splitlines()[-1]}")
        theirs, their_seconds = json.loads(run.stdout.splitlines()[-1])
        print(
            f"  smogn  {summary(theirs)}  {their_seconds:.4f} CPU s: ours is {their_seconds / our_seconds:,.0f} times faster"
        )
        to_ours, to_before = (ks_2samp(theirs, other).statistic for other in (ours, y))
        print(f"  Kolmogorov–Smirnov distance from the package's target: ours {to_ours:.3f}, before {to_before:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer-python", help="the Python of an environment that has the smogn package")
    peer_python = parser.parse_args().peer_python
    _, table = model_and_training_rows("voting2")
    compare("Scenario D's training rows", table.x, table.y, table.categorical, peer_python)
    compare("2,000 generated rows", *generated(2000), peer_python)
    compare("30,000 generated rows", *generated(30_000), None)


if __name__ == "__main__":
    main()

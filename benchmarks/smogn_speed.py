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
from harness import PEERS
from scipy.stats import ks_2samp
from study_data import cpu_timed, model_and_training_rows

from tourcast.core.arrays import Array
from tourcast.models.learners.smogn import Smogn, relevance

# The package undersamples common rows, so ours does here too.
OURS = Smogn(k=(5,), threshold=0.5, noise=0.02, undersample=True)
# Year, month, region, spending. The package fails on the Saudi rows if the year is a category too.
CATEGORICAL = np.array([False, True, True, False])
SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)


def generated(count: int) -> tuple[Array, Array]:
    """Year, month, region and spending, for a skewed target."""
    random = np.random.default_rng(0)
    y = random.lognormal(size=count)
    x = np.column_stack([random.integers((5, 12, 77), size=(count, 3)), y * random.lognormal(0, 0.2, count)])
    return x, y


def summary(y: Array) -> str:
    return f"{len(y):6,} rows, quantiles {' '.join(f'{value:.3f}' for value in np.quantile(y, SHARES))}"


def compare(name: str, x: Array, y: Array, peer_python: str | None) -> None:
    (_, ours), our_seconds = cpu_timed(lambda: OURS.resample(x, y, CATEGORICAL, seed=0), repeats=3)
    print(f"\n{name}\n  before {summary(y)}\n  ours   {summary(ours)}  {our_seconds:.4f} CPU s")
    if peer_python:
        given = json.dumps([x.tolist(), y.tolist(), CATEGORICAL.tolist()])
        command = [peer_python, PEERS / "smogn_resample.py"]
        done = subprocess.run(command, input=given, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"The smogn package failed: {done.stderr.strip().splitlines()[-1]}")
        theirs, their_seconds = json.loads(done.stdout.splitlines()[-1])
        print(f"  smogn  {summary(theirs)}  {their_seconds:.4f} CPU s")
        print(f"  Ours is {their_seconds / our_seconds:,.0f} times faster.")
        show_likeness(y, ours, np.array(theirs))


def show_likeness(before: Array, ours: Array, theirs: Array) -> None:
    """The two keep different numbers of common rows, so the rare values are compared on their own too."""
    rare = before[(relevance(before) >= OURS.threshold) & (before > np.median(before))].min()
    counts = [f"{(y >= rare).sum():,} rare and {(y < rare).sum():,} common" for y in (ours, theirs)]
    print(f"  Ours has {counts[0]} values, the package {counts[1]}.")
    ours_all, before_all = (ks_2samp(theirs, y).statistic for y in (ours, before))
    ours_rare = ks_2samp(theirs[theirs >= rare], ours[ours >= rare]).statistic
    print(f"  Kolmogorov–Smirnov distance from the package's target: before {before_all:.3f}, ours {ours_all:.3f},")
    print(f"  and ours among the rare values {ours_rare:.3f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer-python", help="the Python of an environment that has the smogn package")
    peer_python = parser.parse_args().peer_python
    _, table = model_and_training_rows("voting2")
    compare("Scenario D's training rows", table.x, table.y, peer_python)
    compare("2,000 generated rows", *generated(2000), peer_python)
    compare("30,000 generated rows", *generated(30_000), None)


if __name__ == "__main__":
    main()

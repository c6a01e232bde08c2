"""How long `search` takes, and how well it forecasts, against two baselines.

python benchmarks/search_speed.py
    against a loop over scikit-learn's 216 votes and 216 stacks, on one fold of the Saudi study
python benchmarks/search_speed.py --peer-python PYTHON
    against the tourcast of another environment, such as release 0.1.0, which takes a quarter of an hour
"""

import argparse
import resource
import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import pandas as pd
import yaml
from harness import SHARED, run, synthetic_table
from real_panels import largest, monthly_panels
from sklearn.ensemble import StackingRegressor, VotingRegressor
from study_data import cpu_timed, model_and_training_rows

from tourcast.models.learners.fitting import one_quiet_thread
from tourcast.models.learners.search import Search
from tourcast.models.learners.table import FeatureTable
from tourcast.models.learners.trial import Candidate

SEED = 1
REAL_PANELS = {"Australia": 25, "US parks": 15, "Spain, rural": 15, "Canada": 12}
"""With the number of their largest series that is taken."""
SPEC = {
    "data": {"path": "past.csv"},
    "series": {"period": "period", "keys": ["series"], "value": "value"},
    "forecast": {"models": ["search"], "horizon": 12},
    # A cheap scenario stands in for the default backtest, so that one thing is timed.
    "scenarios": {"test": {"kind": "holdout", "test_from": 2018, "models": ["naive"]}},
}


def loop(search: Search, training: FeatureTable, held: FeatureTable) -> dict[Candidate, float]:
    pool = [learner.estimator("regress", seed=SEED) for learner in search.learners]
    errors = {}
    for triple in product(range(len(pool)), repeat=3):
        members = [(f"member{place}", pool[position]) for place, position in enumerate(triple)]
        for candidate, ensemble in (
            (Candidate(triple), VotingRegressor(members)),
            (Candidate(triple[:2], triple[2]), StackingRegressor(members[:2], pool[triple[2]])),
        ):
            errors[candidate] = held.error(ensemble.fit(training.x, training.y).predict(held.x))
    return errors


def against_the_loop() -> None:
    """The loop takes minutes, so both sides score one of the search's three folds."""
    search, table = model_and_training_rows("searched")
    training, rows = table.folds(search.folds)[0]
    held = table.take(rows)
    with one_quiet_thread():
        ours, our_seconds = cpu_timed(lambda: search.errors(training, held, SEED))
        theirs, their_seconds = cpu_timed(lambda: loop(search, training, held))
    gap = max(abs(error - theirs[candidate]) for candidate, error in zip(search.candidates(), ours, strict=True))
    print(f"search: {len(ours)} distinct candidates, {our_seconds:.1f} CPU s, best RMSE {min(ours):.5f}")
    print(f"loop: {len(theirs)} ensembles, {their_seconds:.1f} CPU s, best RMSE {min(theirs.values()):.5f}")
    print(f"{their_seconds / our_seconds:.1f} times faster. The same candidate's RMSE differs by at most {gap:.1g}.")


def panels() -> Iterator[tuple[str, pd.DataFrame]]:
    """Series by month, to the end of 2019, which is held out."""
    for series, years in (5, 5), (100, 10):
        yield "synthetic", synthetic_table(series, years + 1).pivot(index="place", columns="period", values="visitors")
    for name, count in REAL_PANELS.items() if (SHARED / "data").is_dir() else ():
        yield name, largest(monthly_panels()[name].loc[:, "2009-01":"2019-12"].dropna(), count)


def seconds_and_mase(python: str, table: pd.DataFrame) -> tuple[float, float]:
    """Of one whole `apply` on one core, with its ranges and its report."""
    past, outcome = table.iloc[:, :-12], table.iloc[:, -12:]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        past.rename_axis(index="series", columns="period").stack().rename("value").to_csv(folder / "past.csv")
        (folder / "spec.yaml").write_text(yaml.safe_dump(SPEC))
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        # -P keeps a checkout in the working folder from standing in for the peer's own package.
        run(python, "-P", "-m", "tourcast", "apply", folder / "spec.yaml", "--out", folder / "out", "--jobs", 1)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        made = pd.read_csv(folder / "out" / "forecast.csv").pivot(index="series", columns="period", values="forecast")
    return seconds, ((made - outcome).abs().mean(axis=1) / past.diff(12, axis=1).abs().mean(axis=1)).mean()


def against_a_peer(python: str) -> None:
    print("| panel | series × months | CPU s | peer's | ratio | MASE | peer's |\n|---|---|---:|---:|---:|---:|---:|")
    for name, table in panels():
        (ours, our_mase), (theirs, their_mase) = (seconds_and_mase(each, table) for each in (sys.executable, python))
        print(
            f"| {name} | {len(table)} × {table.shape[1] - 12} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.1f} "
            f"| {our_mase:.3f} | {their_mase:.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer-python", help="the Python of an environment that has another release of tourcast")
    if peer := parser.parse_args().peer_python:
        against_a_peer(peer)
    else:
        against_the_loop()

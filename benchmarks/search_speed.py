"""The search against a loop over scikit-learn's 216 votes and 216 stacks, on the same fold and seeds.

The loop takes minutes, so both sides score one of the search's three folds.

    python benchmarks/search_speed.py
"""

from itertools import product

from sklearn.ensemble import StackingRegressor, VotingRegressor
from study_data import cpu_timed, model_and_training_rows

from tourcast.models.learners.fitting import one_quiet_thread
from tourcast.models.learners.search import Candidate, Search
from tourcast.models.learners.table import FeatureTable

SEED = 1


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


def main() -> None:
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


if __name__ == "__main__":
    main()

"""SHAP values of `voting2`, member by member, against the exact explainer on the whole vote. Both are warm.

python benchmarks/shap_speed.py
"""

import numpy as np
import shap
from sklearn.ensemble import VotingRegressor
from study_data import cpu_timed, model_and_training_rows

from tourcast.models.learners.fitting import one_quiet_thread

SEED = 1


def main() -> None:
    model, table = model_and_training_rows("voting2")
    rows, background = table.take(slice(200)), table.take(slice(-100, None))
    with one_quiet_thread():
        fitted = model.fit(table, SEED)
        vote = VotingRegressor([(one.kind, one.estimator("regress", seed=SEED)) for one in model.learners])
        exact = shap.explainers.Exact(vote.fit(table.x, table.y).predict, background.x)
        ours, our_seconds = cpu_timed(lambda: fitted.shap_values(rows, background, SEED), repeats=3)
        theirs, their_seconds = cpu_timed(lambda: exact(rows.x, silent=True).values, repeats=3)
    unexplained = vote.predict(rows.x) - vote.predict(background.x).mean() - ours.sum(axis=1)
    print(f"{len(rows)} rows against {len(background)}: ours {our_seconds:.2f} CPU s, exact {their_seconds:.2f} CPU s")
    print(
        f"{their_seconds / our_seconds:.1f} times faster. Values differ by at most {np.abs(ours - theirs).max():.1g},"
    )
    print(f"and add up to within {np.abs(unexplained).max():.1g} of the scaled prediction.")


if __name__ == "__main__":
    main()

"""Nothing that a split holds out can move a prediction."""

import numpy as np
import pytest
from support import frame_of, seasonal, spec_of

import tourcast

MODELS = {
    "tuned": {"kind": "dt", "tune": {"max_depth": [2, 6]}, "folds": 3},
    "stacked": {"kind": "stack", "of": ["knn", "tuned"], "meta": "linear", "folds": 3},
    "searched": {"kind": "search", "pool": ["linear", "dt"], "vote_size": 2, "stack_size": 1, "folds": 2},
    "voted": {"kind": "vote", "of": ["stacked", "knn"]},
}
SMOGN = {"kind": "smogn", "k": [2, 4]}


def gappy(random):
    values = seasonal(5, 5, per_year=4, noise=0.1, seed=random.integers(1000))
    values[0] *= 10
    values[1:, [5, 9]] *= 3
    frame = frame_of(values, per_year=4).assign(spend=lambda rows: rows["value"] * random.uniform(40, 60, len(rows)))
    frame.loc[[3, 27, 46], "spend"] = np.nan
    frame.loc[[24, 67], "value"] = np.nan
    return frame


def scrambled(frame, rows, columns, random):
    changed = frame.copy()
    for column in columns:
        changed.loc[rows, column] *= random.uniform(0.01, 100, rows.sum())
    return changed


def applied(frame, features, scenario):
    spec = spec_of(
        {"drivers": {"spend": {"future": "drift"}}},
        features=features,
        models=MODELS,
        forecast={"models": ["naive"], "horizon": 1},
        scenarios={"test": {"models": list(MODELS), "augment": SMOGN, **scenario}},
    )
    return tourcast.apply(spec, data=frame, jobs=1)


@pytest.mark.parametrize("scale", ["max", "level"])
@pytest.mark.parametrize(("seed", "cut"), [(0, "2003-Q1"), (1, "2003-Q4"), (2, "2004-Q2")])
def test_changing_everything_after_the_cut_moves_no_prediction(scale, seed, cut):
    random = np.random.default_rng(seed)
    frame, features, scenario = gappy(random), {"scale": scale, "lags": [1, 4]}, {"kind": "holdout", "test_from": cut}
    before = applied(frame, features, scenario)
    after = applied(scrambled(frame, frame["period"] >= cut, ["value", "spend"], random), features, scenario)

    made = ["forecast", "lo_80", "hi_95"]
    assert (before.predictions["actual"] != after.predictions["actual"]).all()
    assert before.predictions[made].equals(after.predictions[made])
    rows = before.scenarios["test"][1].details["by_fold"]["searched"]["details"][0]["augmented"]
    assert rows["after"] > rows["before"]


@pytest.mark.parametrize("scale", ["max", "level"])
def test_changing_the_test_rows_of_a_random_split_moves_no_other_prediction(scale):
    random = np.random.default_rng(0)
    frame, scenario = gappy(random), {"kind": "random_split"}
    before = applied(frame, {"scale": scale}, scenario).predictions
    held = (frame["series"] + frame["period"]).isin(before["series"] + before["period"])
    # A test row is predicted from its own driver, so that changes in some rows only, and the rest are compared.
    changed = scrambled(scrambled(frame, held, ["value"], random), held & (frame["series"] < "s002"), ["spend"], random)
    after = applied(changed, {"scale": scale}, scenario).predictions

    same = before["series"] >= "s002"
    assert before["forecast"][same].equals(after["forecast"][same])
    assert not before["forecast"][~same].equals(after["forecast"][~same])


def test_actual_drivers_show_a_model_the_drivers_and_never_the_target():
    random = np.random.default_rng(0)
    frame, scenario = gappy(random), {"kind": "holdout", "test_from": 2004, "drivers": "actual"}
    plain, target, driver = (
        applied(scrambled(frame, frame["period"] >= "2004", columns, random), {}, scenario).predictions["forecast"]
        for columns in ([], ["value"], ["spend"])
    )
    assert plain.equals(target)
    assert not plain.equals(driver)


class Spy:
    """A learner whose rows' first feature is the year, and which notes the years that it is fitted on and asked."""

    calls = []  # noqa: RUF012

    def estimator(self, task, *, seed):
        return Spy()

    def fit(self, x, y):
        self.latest = x[:, 0].max()

    def predict(self, x):
        Spy.calls.append((self.latest, x[:, 0].min()))
        return np.ones(len(x))


@pytest.mark.parametrize(
    "model", [{"kind": "stack", "of": ["spy"]}, {"kind": "search", "pool": ["spy"], "stack_size": 0}]
)
def test_inner_folds_predict_only_whole_later_periods(model):
    Spy.calls.clear()
    spec = spec_of(features={"use": ["year"], "scale": "none"}, models={"m": model}, forecast={"models": ["m"]})
    tourcast.apply(spec, data=frame_of(seasonal(3, 13, per_year=1), per_year=1), models={"spy": Spy()})
    # A model that is asked about 2000, the first year, is giving its fitted values.
    ahead = [(latest, first) for latest, first in Spy.calls if first > 2000]
    assert len(set(ahead)) >= 5
    assert all(first == latest + 1 for latest, first in ahead)

"""What a spec can get wrong about learners, and what `plan` says before the wait."""

import subprocess
import sys

import pytest
from support import ROOT, frame_of, notice_kinds, seasonal, spec_of

import tourcast


def model(**settings):
    return {"models": {"m": settings}}


def scenario(**settings):
    return {"scenarios": {"s": settings}}


MISTAKES = [
    (model(kind="rf", params={"n_estimator": 5}), "models.m.params.n_estimator", "Did you mean 'n_estimators'"),
    (model(kind="rf", params={"n_jobs": -1}), "models.m.params.n_jobs", "has no parameter"),
    (model(kind="rf", params={"n_estimators": 10**7}), "models.m.params.n_estimators", "from 1 to 5,000"),
    (model(kind="rf", params={"n_estimators": "many"}), "models.m.params.n_estimators", "a whole number"),
    (model(kind="dt", params={"max_depth": True}), "models.m.params.max_depth", "or null"),
    (model(kind="dt", params={"max_depth": [2, 3]}), "models.m.params.max_depth", "under `tune`"),
    (model(kind="gb", tune={"learning_rate": [0.1, -1]}), "models.m.tune.learning_rate.1", "cannot be -1"),
    (model(kind="dt", tune={"max_depth": []}), "models.m.tune.max_depth", "at least 1"),
    (model(kind="dt", tune={"max_depth": list(range(1, 202))}), "models.m.tune", "the limit is 200"),
    (model(kind="dt", params={"max_depth": 2}, tune={"max_depth": [3]}), "models.m.tune.max_depth", "Keep one"),
    (model(kind="search", vote_size=9), "models.m", "the limit is 2,000"),
    (model(kind="search", vote_size=0, stack_size=0), "models.m", "nothing to search"),
    (model(kind="vote", of=["rf", "dt"], weights=[1]), "models.m", "one for each"),
    (model(kind="vote", of=["rf"], weights=[0]), "models.m", "zero"),
    (model(kind="vote", of=["rf", "m"]), "models.m", "holds itself"),
    (model(kind="stack", of=["rf", "naive"]), "models.m.of.1", "learners only"),
    (model(kind="stack", of=["rf"], meta="prophet"), "models.m.meta", "learners only"),
    (model(kind="search", pool=["rf", "gbb"]), "models.m.pool.1", "Did you mean 'gb'"),
    (model(kind="dt", features={"lags": [30]}), "models.m.features.lags.0", "too few for a lag"),
    (
        {"models": {"a": {"kind": "dt", "features": {"scale": "max"}}, "m": {"kind": "stack", "of": ["a", "rf"]}}},
        "models.m",
        "differ in `scale`",
    ),
    ({"features": {"use": ["month"]}, **model(kind="dt")}, "features.use.0", "quarter"),
    ({"features": {"use": ["value"]}}, "features.use.0", "set `lags`"),
    (scenario(kind="random_split", models=["dt", "naive"]), "scenarios.s.models.1", "needs learners"),
    (scenario(kind="random_split", models=["dt"], drivers="forecast"), "scenarios.s.drivers", "no past"),
    (scenario(kind="random_split", models=["dt"], test_fraction=0.99), "scenarios.s.test_fraction", "leaves 1 rows"),
    (scenario(kind="random_split", models=["dt"], without=["quater"]), "scenarios.s.without.0", "'quarter'"),
    ({"features": {"lags": [1]}, **scenario(kind="random_split", models=["dt"])}, "scenarios.s.models.0", "uses lags"),
    (scenario(kind="holdout", test_from=2004, models=["naive"], augment={"k": 3}), "scenarios.s.models.0", "`augment`"),
    (scenario(kind="classify", models=["dt"], augment={"k": 3}), "scenarios.s.augment", "not classes"),
    (scenario(kind="classify", models=["dt"], clusters=30, without=["year"]), "scenarios.s.clusters", "24 distinct"),
    (scenario(kind="explain"), "scenarios.s", "needs learners"),
    (scenario(kind="time_series_cv", folds=24), "scenarios.s.folds", "need 25 periods"),
]


@pytest.mark.parametrize(("sections", "path", "words"), MISTAKES)
def test_a_mistake_is_named_with_its_place_and_its_fix(spending, sections, path, words):
    with pytest.raises(tourcast.InputError) as raised:
        tourcast.plan(spec_of(**sections), data=spending)
    (problem,) = raised.value.problems
    assert ".".join(map(str, problem.path)) == path
    assert words in f"{problem.message} {problem.fix}"


@pytest.mark.parametrize("kind", ["random_split", "classify", "explain"])
def test_zeros_have_no_level_to_learn_from(kind):
    with pytest.raises(tourcast.InputError, match="no row to train on"):
        tourcast.plan(spec_of(forecast={"models": ["dt"]}, **scenario(kind=kind)), data=frame_of([0] * 30))


def test_a_random_split_takes_a_model_whose_lags_are_withheld(spending):
    spec = spec_of(features={"lags": [1]}, **scenario(kind="random_split", models=["dt"], without=["lags"]))
    details = tourcast.apply(spec, data=spending).scenarios["s"][1].details
    assert list(details["by_fold"]["dt"]["details"][0]["importances"]) == ["year", "quarter", "series"]


@pytest.mark.parametrize(("name", "warned"), [("rf", True), ("voted", True), ("prophet", True), ("hgb", False)])
def test_the_plan_warns_of_more_rows_than_a_model_can_bear(name, warned):
    models = {"voted": {"kind": "vote", "of": ["rf", "naive"]}} if name == "voted" else {}
    plan = tourcast.plan(spec_of(models=models, forecast={"models": [name]}), data=frame_of(seasonal(1000, 20)))
    assert ("slow_fit" in notice_kinds(plan)) == warned


def test_planning_the_study_imports_no_library_that_fits():
    code = "import sys, tourcast; tourcast.plan(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, ROOT / "specs" / "saudi_cities.yaml"], text=True)
    assert not {"sklearn", "scipy", "shap", "prophet", "statsmodels"} & set(loaded.split())

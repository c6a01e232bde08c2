"""Votes, stacks, tuning and search, against scikit-learn's own."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import ensemble as sk
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support import panel_of, points, run, seasonal, spec_of

import tourcast
from tourcast.core.fingerprint import derive_seed
from tourcast.core.memo import sharing
from tourcast.models.features import Features
from tourcast.models.learners.encoding import training_table
from tourcast.models.learners.fitting import one_quiet_thread
from tourcast.models.learners.trial import Candidate, Trial
from tourcast.models.registry import built_in

SEED = derive_seed(0, "model")
FEATURES = {"use": ["year", "quarter", "series", "spend"], "scale": "max"}
SMALL = {
    "forest": {"kind": "rf", "params": {"n_estimators": 10}},
    "boost": {"kind": "gb", "params": {"n_estimators": 10}},
}
ENSEMBLES = {
    "voted": {"kind": "vote", "of": ["forest", "linear", "boost"], "weights": [3, 1, 2.5]},
    "stacked": {"kind": "stack", "of": ["linear", "forest"], "meta": "knn"},
    "nested": {"kind": "stack", "of": ["stacked", "dt"], "meta": "voted"},
}


def references(classify):
    twin = "Classifier" if classify else "Regressor"
    forest, boost, vote, stack = (
        getattr(sk, name + twin) for name in ("RandomForest", "GradientBoosting", "Voting", "Stacking")
    )
    linear, knn, tree = (
        (LogisticRegression, KNeighborsClassifier, DecisionTreeClassifier)
        if classify
        else (LinearRegression, KNeighborsRegressor, DecisionTreeRegressor)
    )
    forest, boost = forest(10, random_state=SEED), boost(n_estimators=10, random_state=SEED)
    voted = vote([("a", forest), ("b", linear()), ("c", boost)], weights=[3, 1, 2.5])
    stacked = stack([("a", linear()), ("b", forest)], knn())
    return {
        "voted": voted,
        "stacked": stacked,
        "nested": stack([("a", stacked), ("b", tree(random_state=SEED))], voted),
    }


def split_spec(models, *scored):
    return spec_of(
        {"drivers": {"spend": {"future": "naive"}}},
        features=FEATURES,
        models=SMALL | models,
        forecast={"models": ["naive"], "horizon": 1},
        scenarios={"A": {"kind": "random_split", "models": scored}},
    )


def model_and_tables(data, models, name):
    plan = tourcast.plan(split_spec(models, name), data=data)
    model = plan.context.models[name]
    return model, *plan.spec.scenarios["A"].split(plan.context).tables(model.table_features())


def test_a_random_split_predicts_as_scikit_learn_does_from_the_raw_file(spending):
    results = tourcast.apply(split_spec(ENSEMBLES, *ENSEMBLES), data=spending, jobs=1)
    split = results.spec.scenarios["A"].split(results.plan.context)
    train, test = 24 * split.train[0] + split.train[1], np.sort(24 * split.test[0] + split.test[1])
    assert (len(train), len(test), len({*train, *test})) == (115, 29, 144)

    row, spend, value = np.arange(144), spending["spend"].to_numpy(), spending["value"].to_numpy()
    x, peak = np.column_stack([row % 24 // 4, row % 4 + 1, row // 24, spend / spend[train].max()]), value[train].max()
    for name, reference in references(classify=False).items():
        expected = peak * reference.fit(x[train], value[train] / peak).predict(x[test])
        assert results.predictions.set_index("model").loc[name, "forecast"].to_numpy() == pytest.approx(
            expected, rel=1e-9
        )


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("name", ["voted", "stacked"])
def test_classifier_twins_choose_as_scikit_learn_does(spending, name, classes):
    model, train, test = model_and_tables(spending, ENSEMBLES, name)
    noisy = (train.x[:, 1] + np.random.default_rng(0).integers(2, size=len(train))).astype(int) % classes
    with one_quiet_thread():
        chosen = model.fit(replace(train, y=noisy, classes=classes), SEED).predict(replace(test, classes=classes))
        assert chosen.tolist() == references(classify=True)[name].fit(train.x, noisy).predict(test.x).tolist()


def test_tuning_scores_and_chooses_as_a_grid_search_does(spending):
    grid = {"max_depth": [1, 3, None], "min_samples_leaf": [1, 8]}
    model, train, test = model_and_tables(spending, {"tuned": {"kind": "dt", "tune": grid}}, "tuned")
    fitted = model.fit(train, SEED)
    reference = GridSearchCV(
        DecisionTreeRegressor(random_state=SEED), grid, cv=10, scoring="neg_root_mean_squared_error"
    )
    reference.fit(train.x, train.y)
    ranked = fitted.details["tuned"]["ranked"]
    assert [tried["error"] for tried in ranked] == pytest.approx(sorted(-reference.cv_results_["mean_test_score"]))
    assert ranked[0]["params"] == reference.best_params_
    assert fitted.predict(test) == pytest.approx(reference.predict(test.x))


def test_a_search_scores_each_candidate_as_cross_validation_does_and_fits_the_best(spending):
    search = {"kind": "search", "pool": ["linear", "dt"], "vote_size": 3, "stack_size": 2}
    model, train, test = model_and_tables(spending, {"searched": search}, "searched")
    fitted, pool = model.fit(train, SEED), [LinearRegression(), DecisionTreeRegressor(random_state=SEED)]

    def reference(candidate):
        members = [(f"m{place}", pool[member]) for place, member in enumerate(candidate["of"])]
        return (
            sk.VotingRegressor(members)
            if candidate["meta"] is None
            else sk.StackingRegressor(members, pool[candidate["meta"]])
        )

    ranked = fitted.details["search"]["ranked"]
    expected = [
        -cross_val_score(reference(candidate), train.x, train.y, cv=3, scoring="neg_root_mean_squared_error").mean()
        for candidate in ranked
    ]
    assert len(ranked) == 4 + 3 * 2
    assert [candidate["error"] for candidate in ranked] == pytest.approx(expected)
    assert np.diff(expected).min() > -1e-12
    assert fitted.predict(test) == pytest.approx(reference(ranked[0]).fit(train.x, train.y).predict(test.x))


def test_ensembles_of_one_group_fit_a_shared_member_once(spending):
    voted, train, _ = model_and_tables(spending, ENSEMBLES, "voted")
    stacked, *_ = model_and_tables(spending, ENSEMBLES, "stacked")
    with sharing():
        assert voted.fit(train, SEED).members[0] is stacked.fit(train, SEED).members[1]
        assert voted.fit(train, SEED).members[0] is not voted.fit(train, SEED + 1).members[0]


def test_a_vote_of_forecasters_and_learners_is_their_weighted_mean():
    models = {
        "inner": {"kind": "vote", "of": ["drift", "linear"]},
        "mix": {"kind": "vote", "of": ["inner", "naive"], "weights": [4, 1]},
    }
    results = run(seasonal(3, 5), models=models, forecast={"models": ["mix", "drift", "linear", "naive"]})
    drift, linear, naive = (points(results, name) for name in ("drift", "linear", "naive"))
    assert points(results) == pytest.approx(0.4 * drift + 0.4 * linear + 0.2 * naive)


def test_members_inherit_their_ensembles_features_and_may_add_their_own(spending):
    models = {
        "lagged": {"kind": "dt", "features": {"lags": [1]}},
        "both": {"kind": "stack", "of": ["lagged", "dt"], "features": {"use": ["quarter"]}},
    }
    spec = spec_of({"drivers": {"spend": {}}}, features=FEATURES, models=models, forecast={"models": ["both"]})
    results = tourcast.apply(spec, data=spending, jobs=1)
    lagged, plain, _ = results.models["both"].model.members
    assert lagged.features.columns(results.panel) == ("quarter", "lag_1")
    assert plain.features.columns(results.panel) == ("quarter",)
    assert not results.models["both"].prediction.drivers


def test_on_a_large_table_a_search_keeps_every_vote_and_the_promising_stacks(monkeypatch):
    def ranked():
        model = {"kind": "search", "pool": ["linear", "knn", "dt"], "vote_size": 2, "folds": 2}
        table = run(seasonal(2), models={"m": model}, forecast={"models": "m"}).search
        return table.set_index("candidate")["error"]

    whole = ranked()
    monkeypatch.setattr("tourcast.models.learners.search.LARGE_TABLE", 100)
    fewer = ranked()
    assert (len(whole), len(fewer)) == (6 + 18, 6 + 9) and fewer.filter(like="vote").equals(whole.filter(like="vote"))
    best_votes = whole.filter(like="vote").index[:3].str.extract(r"(\[.*\])")[0]
    assert set(fewer.filter(like="stack").index.str.extract(r"(\[.*\])")[0]) == set(best_votes)
    assert fewer.to_numpy() == pytest.approx(whole[fewer.index].to_numpy(), rel=0.2)


def test_a_later_folds_stacks_learn_from_what_the_earlier_folds_predicted():
    table = training_table([Features()], panel_of(seasonal(3, 9, noise=0.1)))
    pool, folds = [built_in(kind).resolved(built_in, Features()) for kind in ("knn", "linear")], table.folds(3)
    *earlier, last = (Trial(pool, rest, table.take(held), SEED) for rest, held in folds)
    scores = [KNeighborsRegressor().fit(rest.x, rest.y).predict(table.x[held])[:, None] for rest, held in folds]
    meta = LinearRegression().fit(np.vstack(scores[:2]), table.y[np.r_[folds[0][1], folds[1][1]]])
    expected, stack = last.held.error(meta.predict(scores[2])), [Candidate((0,), meta=1)]
    assert last.errors(stack, earlier) == pytest.approx([expected])
    assert expected != last.errors(stack, earlier, most_rows=60)[0] == pytest.approx(expected, rel=0.1)

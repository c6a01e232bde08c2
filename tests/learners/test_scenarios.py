import itertools
import math

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, r2_score
from support import frame_of, metric, spec_of

import tourcast
from tourcast.models.learners.encoding import training_table

SMALL = {kind + "_": {"kind": kind, "params": {"n_estimators": 5}} for kind in ("rf", "et", "bagging", "ada", "gb")}
MODELS = SMALL | {
    "hgb_": {"kind": "hgb", "params": {"max_iter": 5}},
    "voted": {"kind": "vote", "of": ["rf_", "linear", "gb_"], "weights": [1, 2, 3]},
    "stacked": {"kind": "stack", "of": ["rf_", "linear"], "meta": "gb_"},
}


def applied(data, scenarios, scale="max", out=None, **sections):
    spec = spec_of(
        {"drivers": {"spend": {"future": "naive"}}},
        **{"features": {"scale": scale}, "models": MODELS, "forecast": {"models": ["naive"]}} | sections,
        scenarios=scenarios,
    )
    return tourcast.apply(spec, data=data, jobs=1, out=out)


def test_cross_validation_gives_the_mean_and_spread_over_equal_blocks(spending):
    results = applied(
        spending, {"C": {"kind": "time_series_cv", "folds": 4, "models": ["linear"], "drivers": "actual"}}
    )
    folds = results.predictions.groupby("fold")
    assert folds["period"].min().tolist() == ["2002-Q1", "2003-Q1", "2004-Q1", "2005-Q1"]
    assert folds.size().tolist() == [24] * 4
    each = [r2_score(rows["actual"], rows["forecast"]) for _, rows in folds]
    assert metric(results, "C", "linear", "r2") == pytest.approx(np.mean(each))
    assert metric(results, "C", "linear", "r2_sd") == pytest.approx(np.std(each, ddof=1))
    assert set(results.metrics["drivers"]) == {"actual"}


def test_random_splits_share_their_rows_leave_out_shocks_and_heed_without(spending):
    split = {"kind": "random_split", "models": ["linear"]}
    shocks = {"closed": {"from": 2002, "to": 2002}}
    results = applied(spending, {"A": split, "blind": split | {"without": ["spend"]}}, shocks=shocks)
    seeing, blind = (rows[["series", "period"]].to_numpy() for _, rows in results.predictions.groupby("scenario"))
    assert (seeing == blind).all() and len(seeing) == 24
    assert not results.predictions["period"].str.startswith("2002").any()
    assert metric(results, "A", "linear", "r2") > 0.9 > 0.6 > metric(results, "blind", "linear", "r2")


def test_classify_finds_planted_clusters_and_scores_them():
    random = np.random.default_rng(0)
    group = random.integers(3, size=120)
    data = frame_of(random.uniform(1, 2, 120)).assign(spend=10 + 30 * group + random.normal(size=120))
    models = MODELS | {"blind": {"kind": "knn", "features": {"use": []}}}
    scenario = {"kind": "classify", "clusters": 3, "models": ["voted", "stacked", "blind"]}
    results = applied(data, {"F": scenario}, features={"use": ["spend"], "scale": "max"}, models=models)
    details, rows = results.scenarios["F"][1].details, results.predictions.merge(data.assign(group=group))

    curve = details["clusters"]["curve"]
    assert curve["clusters"][np.argmax(curve["silhouette"])] == 3
    assert len(rows[["actual", "group"]].drop_duplicates()) == 3
    assert metric(results, "F", "voted", "accuracy") == metric(results, "F", "stacked", "roc_auc") == 1
    actual, chosen = rows.query("model == 'blind'")[["actual", "forecast"]].to_numpy().T
    assert metric(results, "F", "blind", "accuracy") == accuracy_score(actual, chosen) < 0.6
    assert metric(results, "F", "blind", "f1") == pytest.approx(f1_score(actual, chosen, average="weighted"))
    assert (details["by_model"]["blind"]["confusion"] == confusion_matrix(actual, chosen)).all()


def shapley_by_definition(predict, row, background):
    def worth(known):
        return predict(np.where(np.isin(range(len(row)), known), row, background)).mean()

    values, count = np.zeros(len(row)), len(row)
    for feature, size in itertools.product(range(count), range(count)):
        for others in itertools.combinations(set(range(count)) - {feature}, size):
            values[feature] += (worth([*others, feature]) - worth(others)) / (count * math.comb(count - 1, size))
    return values


@pytest.mark.parametrize("name", [*MODELS, "linear", "knn", "dt"])
def test_shap_values_are_shapleys_by_definition(spending, name):
    spec = spec_of({"drivers": {"spend": {}}}, features={"scale": "max"}, models=MODELS, forecast={"models": [name]})
    context = tourcast.plan(spec, data=spending).context
    table = training_table(context.models[name].table_features(), context.panel)
    fitted, rows, background = context.models[name].fit(table, 0), table.take([6, 100]), table.take(slice(0, None, 7))

    def predict(x):
        return fitted.predict(type(table)(**vars(background) | {"x": x}))

    expected = np.array([shapley_by_definition(predict, row, background.x) for row in rows.x])
    assert fitted.shap_values(rows, background, 0) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("scale", "model", "lags"), [("max", "voted", []), ("level", "stacked", [1, 2, 3, 4, 5, 6, 7])]
)
def test_shap_values_add_up_in_the_datas_units_and_repeat(spending, scale, model, lags):
    scenario = {"G": {"kind": "explain", "model": model, "rows": 12, "background": 10}}
    made, again = (
        applied(spending, scenario, features={"scale": scale, "lags": lags}).scenarios["G"][1].details for _ in "12"
    )
    assert made["base"] + made["values"].sum(axis=1) == pytest.approx(made["prediction"], rel=1e-5)
    actual = spending["value"].to_numpy()[24 * made["series"] + made["ordinal"] - 8000]
    assert np.corrcoef(actual, made["prediction"])[0, 1] > 0.9 and 0.7 < made["prediction"].sum() / actual.sum() < 1.3
    assert (made["values"] == again["values"]).all()


def test_the_report_shows_every_finding_and_keeps_names_as_text(spending, tmp_path):
    odd = "<i>best</i>"
    models = {
        odd: {"kind": "search", "pool": ["linear", "dt"], "stack_size": 1},
        "tuned": {"kind": "dt", "tune": {"max_depth": [2, None]}},
    }
    scenarios = {
        "C": {"kind": "time_series_cv", "folds": 2, "models": list(models)},
        "D": {"kind": "random_split", "models": list(models), "augment": {"kind": "smogn"}},
        "F": {"kind": "classify", "clusters": 3, "models": list(models)},
        "G": {"kind": "explain", "model": odd, "rows": 3, "background": 5},
    }
    applied(spending, scenarios, out=tmp_path, models=models, forecast={"models": ["tuned"]})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    titles = ["Correlations", "the ranked search", "the parameters tried", "importances by fold", "after SMOGN"]
    titles += ["Elbow curve", "Silhouette", "The clusters", "Confusion matrix", "ROC curve", "SHAP values of"]
    assert [title for title in titles if title not in page] == []
    assert odd not in page


def test_a_random_split_of_one_yearly_series_learns_from_the_year_by_default():
    scenarios = {
        "seen": {"kind": "random_split", "models": ["linear"]},
        "withheld": {"kind": "random_split", "models": ["linear"], "without": ["year", "lags"]},
        "classes": {"kind": "classify", "models": ["linear"]},
    }
    spec = spec_of({"keys": []}, forecast={"models": ["naive"]}, scenarios=scenarios)
    results = tourcast.apply(spec, data=frame_of(100 + 10 * np.arange(20), per_year=1))
    assert metric(results, "seen", "linear", "mae") < 0.01 < 10 < metric(results, "withheld", "linear", "mae")

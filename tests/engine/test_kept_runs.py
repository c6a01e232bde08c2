"""Labels, `runs`, `--prune` and `diff --against`."""

import json

import pytest
import yaml
from support import CHEAP, cli, frame_of, spec_of

import tourcast
from tourcast.runs.compare.choosing import two_runs
from tourcast.runs.history import kept_runs
from tourcast.runs.listing import prune

SPEC = spec_of(forecast={"models": "naive"}, scenarios=CHEAP)


def apply(out, last=4, label=None, model="naive"):
    data = frame_of([[1, 2, 3, last]], 1)
    return tourcast.apply(SPEC, data=data, out=out, label=label, overrides={"forecast.models": model}, jobs=1)


def answer(*arguments):
    return json.loads(cli(*arguments, "--json").stdout)


def test_an_issued_forecast_outlives_an_edit_and_a_prune(tmp_path):
    out = tmp_path / "out"
    frame_of([[1, 2, 3, 4]], 1).to_csv(tmp_path / "data.csv", index=False)
    (tmp_path / "spec.yaml").write_text(yaml.safe_dump(SPEC | {"data": {"path": "data.csv"}}))
    assert cli("apply", tmp_path / "spec.yaml", "--out", out, "--label", "bütçe_2026").returncode == 0
    apply(out, model="drift")
    apply(out, 9)
    assert [run["label"] for run in answer("runs", out)["runs"]] == ["bütçe_2026", None, None]
    pruned = answer("runs", out, "--prune")
    assert [run["headline"] for run in pruned["pruned"]] == ["drift"] and len(list(out.glob("runs/2*"))) == 2
    compared = answer("diff", out, "--against", "bütçe_2026")
    assert (compared["ok"], compared["old"], compared["new"]) == (True, *pruned["runs"])
    assert [(row["period"], row["old"], row["new"]) for row in compared["moves"][:2]] == [
        ("2003", 4, 9),
        ("2004", 4, 9),
    ]
    (problem,) = answer("diff", out, "--against", "bütçe_2025")["problems"]
    assert (problem["kind"], problem["fix"]) == ("no_such_run", "Did you mean 'bütçe_2026'?")


@pytest.mark.parametrize("label", ["issued", "", " ", "--prune", "a\nb", "x" * 81])
def test_a_label_that_is_taken_or_unfit_is_refused_and_nothing_is_written(tmp_path, label):
    apply(tmp_path, label="issued")
    with pytest.raises(tourcast.InputError, match="label"):
        apply(tmp_path, 9, label)
    assert len(kept_runs(tmp_path)) == 1


def test_pruning_leaves_what_a_user_added_or_edited(tmp_path):
    apply(tmp_path)
    apply(tmp_path, 9)
    first = kept_runs(tmp_path)[0].folder
    for name in ("note.txt", "forecast.csv"):
        (first / name).write_text("mine")
    assert [run.folder for run in prune(tmp_path)] == [first] and prune(tmp_path) == []
    assert sorted(file.name for file in first.iterdir()) == ["forecast.csv", "note.txt"]


def test_by_default_diff_looks_back_to_other_data_or_else_to_another_forecast(tmp_path):
    def compared(against=None):
        return [run.label for run in two_runs(tmp_path, None, against)]

    for label, model in ("a", "naive"), ("b", "drift"), ("c", "drift"):
        apply(tmp_path, 4, label, model)
    assert compared() == ["a", "c"]
    for label, model in ("d", "drift"), ("e", "naive"):
        apply(tmp_path, 9, label, model)
    assert compared() == ["c", "e"]
    assert compared(kept_runs(tmp_path)[1].folder.name) == ["b", "e"]
    with pytest.raises(tourcast.InputError, match="only one of them"):
        two_runs(tmp_path, tmp_path, "a")

"""`extends` and overrides, and the JSON that the commands print."""

import json
import shutil

import pytest
from support import ROOT, cli, cli_process

import tourcast

MAIN = ROOT / "specs" / "turkiye_reasons.yaml"


@pytest.fixture
def child(tmp_path):
    """Writes a spec that extends the Türkiye spec, which lies in another folder with its data."""
    (tmp_path / "base" / "data").mkdir(parents=True)
    shutil.copy(MAIN, tmp_path / "base" / "base.yaml")
    shutil.copy(ROOT / "specs" / "data" / "turkiye_reasons.csv", tmp_path / "base" / "data")

    def write(text, name="child.yaml", base="base/base.yaml"):
        (tmp_path / name).write_text(f"extends: {base}\n{text}", encoding="utf-8")
        return tmp_path / name

    return write


def faults(spec, **options):
    with pytest.raises(tourcast.InputError) as raised:
        tourcast.plan(spec, **options)
    return raised.value.problems


def test_mappings_merge_lists_replace_and_null_removes(child):
    spec = tourcast.load(
        child("forecast: {until: 2030, levels: [50]}\nshocks: {coup_attempt: null, covid: {to: 2022}}\ntargets:\n")
    )
    assert (spec.forecast.levels, spec.forecast.models, spec.forecast.horizon) == ((50,), ("auto", "paper"), None)
    assert [(name, str(each.from_), str(each.to)) for name, each in spec.shocks.items()] == [("covid", "2020", "2022")]
    assert list(spec.targets) == ["sixty_million"]


def test_another_kind_replaces_the_settings_of_the_first(child):
    assert tourcast.load(child("models: {paper: {kind: drift}}")).models["paper"].kind == "drift"


def test_a_path_is_relative_to_the_file_that_states_it(child, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "later.csv").write_text("year,value\n2022,44000000\n")
    child("report: {compare_with: later.csv}")
    grandchild = child("seed: 3", "deep/last.yaml", r"..\child.yaml")
    assert tourcast.plan(grandchild).panel.n_series == 9
    assert tourcast.plan({"extends": grandchild}).spec.seed == 3


def test_each_fault_is_shown_in_its_own_file(child, tmp_path):
    base = tmp_path / "base" / "base.yaml"
    base.write_text(base.read_text(encoding="utf-8").replace("seed: 1", "sede: 1"), encoding="utf-8")
    found = faults(child("forecast:\n  models: [auto, papr]"), overrides=["forecast.horizon=soon"])
    assert {(each.place.file, each.place.line) for each in found} == {
        (str(base), 3),
        (str(tmp_path / "child.yaml"), 3),
        ("--set", 1),
    }


def test_a_cycle_and_a_missing_base_are_faults(child):
    child("", "other.yaml", "./child.yaml")
    (cycle,) = faults(child("", base="other.yaml"))
    assert "child.yaml → other.yaml → child.yaml" in cycle.message and cycle.place.file.endswith("other.yaml")
    (missing,) = faults(child("", base="nowhere.yaml"))
    assert "nowhere.yaml" in missing.message and missing.place.column == 10


@pytest.mark.parametrize("source", [MAIN, tourcast.load(MAIN)], ids=["file", "loaded"])
def test_an_override_changes_one_setting(source):
    lines = ["models.paper.solver.alpha=0.5", "forecast.models.1=naive", "title=Plan B: lower", "forecast.levels=[50]"]
    spec = tourcast.plan(source, overrides=[*lines, "what_ifs.health_campaign.adjust.0.from=2026"]).spec
    assert (spec.models["paper"].solver.alpha, spec.models["paper"].solver.mutation_rate) == (0.5, 0.2)
    assert (spec.forecast.models, spec.title, spec.forecast.levels) == (("auto", "naive"), "Plan B: lower", (50,))
    (adjustment,) = spec.what_ifs["health_campaign"].adjust
    assert (str(adjustment.from_), adjustment.extra_growth_per_year) == ("2026", 0.05)


@pytest.mark.parametrize("file", sorted((ROOT / "specs").glob("*.yaml")), ids=lambda file: file.stem)
def test_an_override_of_a_loaded_spec_leaves_the_rest_as_it_is(file):
    spec = tourcast.load(file)
    assert dict(tourcast.load(spec, overrides={"seed": 77})) == dict(spec) | {"seed": 77}


@pytest.mark.parametrize(
    "line", ["horizon", "=3", "forecast.horizn=3", "forecast.models.2=naive", "forecast.models=[a", "seed.x=1"]
)
def test_a_bad_override_is_shown_as_it_was_typed(line):
    (fault,) = faults(MAIN, overrides=["seed=2", line])
    assert (fault.place.file, fault.place.line, fault.place.text) == ("--set", 2, line)


def test_a_misspelt_override_is_one_fault_where_it_would_displace_another_setting():
    (fault,) = faults(MAIN, overrides=["forecast.untl=2031"])
    assert fault.place.file == "--set"


def test_json_is_one_object_whether_a_command_succeeds_or_fails(tmp_path):
    def answer(status, *arguments, through=cli):
        done = through(*arguments, "--json", cwd=tmp_path)
        assert done.returncode == status, done.stderr
        found = json.loads(done.stdout, parse_constant=pytest.fail)
        assert found["ok"] == (not found["problems"]) == (status == 0)
        return found

    settings = ["--set", "forecast.horizon=12", "--set", "forecast.models=auto", "--set", "scenarios.backtest.folds=1"]
    applied = answer(0, "apply", MAIN, *settings, through=cli_process)
    assert applied["horizon"] == 12 and applied["metrics"] and (tmp_path / applied["report"]).exists()
    assert all(step["cached"] for step in answer(0, "plan", MAIN, *settings)["steps"])
    (problem,) = answer(2, "validate", MAIN, "--set", "forecast.horizn=2")["problems"]
    assert (problem["kind"], problem["path"]) == ("unknown_setting", "forecast.horizn") and "horizon" in problem["fix"]
    assert "--jobs" in answer(2, "apply", MAIN, "--jobs", "0")["problems"][0]["message"]


def test_the_command_prints_the_packages_version():
    assert cli("--version").stdout == f"tourcast {tourcast.__version__}\n"

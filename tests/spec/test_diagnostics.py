import copy
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, cli_process

import tourcast
from tourcast import InputError
from tourcast.spec.yaml_reader import read_yaml

DATA = "year,country,visitors\n" + "".join(
    f"{year},{country},{100 + year % 7}\n" for country in ("NO", "NA", "1.10") for year in range(2010, 2020)
)
HEAD = "data: {path: data.csv}\nseries: {period: year, keys: [country], value: visitors}\n"


@pytest.fixture
def write(tmp_path):
    (tmp_path / "data.csv").write_text(DATA)

    def spec_file(text, encoding="utf-8"):
        (tmp_path / "spec.yaml").write_bytes(text.encode(encoding))
        return tmp_path / "spec.yaml"

    return spec_file


def problems(spec):
    with pytest.raises(InputError) as caught:
        tourcast.plan(spec)
    return caught.value.problems


def test_five_mistakes_get_five_located_messages(write):
    spec = write(
        """\
version: 1
data: {path: data.csv}
series:
  period: year
  keys: [country]
  value: visitor
models:
  paper:
    kind: fractional_polynomial
    solver: {kind: ga, population: many}
forecast:
  horizn: 3
  models: [paper, niave]
scenarios:
  test: {kind: backtst}
"""
    )
    done = cli_process("validate", spec)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    found = re.findall(r"spec\.yaml:(\d+):(\d+): .+\n    .+\n  fix: (.+)", done.stderr)
    assert [(int(line), int(column)) for line, column, _ in found] == [(6, 10), (10, 36), (12, 3), (13, 19), (15, 16)]
    for (*_, fix), meant in zip(found, ["visitors", "whole number", "horizon", "naive", "backtest"], strict=True):
        assert meant in fix


def test_mistakes_in_one_section_are_all_reported(write):
    text = "forecast: {horizon: -1, levels: [80, 150], until: soon, models: [ato]}\nshocks: {a: {from: 2019, to: 2015}}"
    assert len(problems(write(HEAD + text))) == 5


def test_values_are_read_as_the_person_meant(write):
    spec = write(
        HEAD
        + """\
title: 2030
shocks:
  no: {from: 2015-01-01, to: 2015, where: {country: [NO, NA, 1.10]}}
models:
  paper: {kind: fractional_polynomial, bounds: {eta: 1e-3}, ignore_shocks: yes}
scenarios:
"""
    )
    read = tourcast.plan(spec).spec
    assert read.title == "2030" and read.models["paper"].bounds.eta == 0.001 and read.models["paper"].ignore_shocks
    assert read.shocks["no"].where == {"country": ("NO", "NA", "1.10")} and str(read.shocks["no"].from_) == "2015-01"


def test_a_key_written_twice_names_both_lines(write):
    (problem,) = problems(write(HEAD + "forecast:\n  horizon: 2\n  horizon: 3\n"))
    assert "lines 4 and 5" in problem.message


def test_anchors_and_merges_work(write):
    text = "scenarios:\n  a: &base {kind: backtest, folds: 2}\n  b: {<<: *base, folds: 1}\n"
    assert [item.folds for item in tourcast.load(write(HEAD + text)).scenarios.values()] == [2, 1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spec_saved_on_windows_is_the_same(write, encoding):
    assert tourcast.load(write((HEAD + "title: Türkiye\n").replace("\n", "\r\n"), encoding)).title == "Türkiye"


def test_a_spec_copied_from_a_web_page_is_the_same(write):
    assert tourcast.load(write(HEAD + 'version: "1"\nforecast:\n\xa0\xa0horizon:\xa03')).forecast.horizon == 3


def test_another_encoding_is_named_not_guessed(write):
    (problem,) = problems(write(HEAD + "title: Türkiye\n", "cp1254"))
    assert (problem.place.line, problem.place.column) == (3, 9) and "UTF-8" in problem.fix


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("forecast:\n\thorizon: 2", "spaces, not tabs"),
        ("title: [unclosed", "brackets"),
        ("title: !!python/name:os.getcwd ''", "plain values"),
        ("targets: {a: {period: 2020, at_least: 60,000,000}}", "no separators"),
        ("forecast: {adjust: {from: 2020, step: '5', reason: x}}", "with a % sign"),
        ("version: 2", "Write 1"),
        ("forecast: {horizon: true}", "whole number"),
        ("forecast: {horizon: 9999}", "50 years"),
        ("forecast: {until: 2015}", "already runs to 2019"),
        ("models: {naive: {kind: drift}}", "built-in name"),
        ("models: {mine: {exponents: [1]}}", "has no `kind`"),
        ("models: {mine: {kind: fractional_polynomial, bounds: {eta: {XX: 1}}}}", "no series 'XX'"),
        ("models: {mine: {kind: fractional_polynomial, bounds: {eta: loose}}}", "positive number"),
        ("models: {mine: {kind: naive, features: {holidays: easter}}}", "does not use `holidays`"),
        ("features: {holidays: [ramadhan]}", "'ramadan'"),
        ("scenarios: {a: {kind: backtest, folds: 20}}", "Lower `folds`"),
        ("scenarios: {a: {kind: holdout}}", "`test_from` is missing"),
        ("scenarios: {a: {kind: holdout, test_from: 2020}}", "up to 2019"),
        ("shocks: {a: {form: 2015}}", "Did you mean 'from'"),
    ],
)
def test_each_mistake_gets_one_message_with_its_fix(write, text, said):
    (problem,) = problems(write(HEAD + text))
    assert said in str(problem) and problem.place.line >= 3


@pytest.mark.parametrize(
    "text",
    [
        "a: " + "[" * 5000,
        "a: &a [*a]",
        "a: &a0 [x, x]\n" + "".join(f"b{n}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]\n" for n in range(20)),
        "#" * 300_000,
    ],
    ids=["deep", "circular", "aliases", "large"],
)
def test_a_spec_past_a_limit_is_refused(write, text):
    (problem,) = problems(write(text))
    assert re.search("more than|at most", problem.message)


@pytest.mark.parametrize("text", ["", "just words", "- a\n- b", "version: 1"])
def test_what_is_not_a_spec_is_refused(write, text):
    assert len(problems(write(text))) == 1


def test_a_mapping_is_a_spec_and_is_not_changed():
    content = {"series": {"period": "year"}, "forecast": {"horizn": 2}}
    with pytest.raises(InputError, match=r"forecast\.horizn"):
        tourcast.load(content)
    assert content["forecast"] == {"horizn": 2}


def paths(node, path=()):
    if isinstance(node, dict | list):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            yield from [(*path, key), *paths(value, (*path, key))]


TURKIYE = read_yaml(ROOT / "specs" / "turkiye_reasons.yaml")[0]
TURKIYE["data"]["path"] = str(ROOT / "specs" / TURKIYE["data"]["path"])


FIT_NOWHERE = [{"x": 1}, [{"x": 1}]]


@settings(max_examples=200)
@given(
    st.sampled_from(list(paths(TURKIYE))),
    st.sampled_from([None, "x", "", -1, 0, 1e30, True, [], [[]], {}, *FIT_NOWHERE]),
)
def test_any_wrong_value_anywhere_is_a_message_or_a_plan(path, value):
    content = node = copy.deepcopy(TURKIYE)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    try:
        plan = tourcast.plan(content)
    except InputError as error:
        assert error.problems and all(problem.fix for problem in error.problems)
    else:
        assert plan.steps and value not in FIT_NOWHERE


def test_the_resolved_spec_plans_the_same_run(turkiye):
    resolved = copy.deepcopy(turkiye.run["spec"])
    resolved["data"]["path"] = TURKIYE["data"]["path"]
    # A step's key holds all that its output depends on.
    assert [step.key for step in tourcast.plan(resolved).steps] == [step.key for step in turkiye.plan.steps]


def test_a_tilde_that_names_no_user_is_part_of_the_file_name(write):
    spec = write(HEAD.replace("data.csv", "~copy.csv"))
    assert "There is no file" in problems(spec)[0].message
    (spec.parent / "~copy.csv").write_text(DATA)
    assert tourcast.plan(spec).panel.n_series == 3

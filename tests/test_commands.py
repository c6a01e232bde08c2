"""The command line, and every command that the docs give."""

import json
import subprocess
import sys

import day_support
import pandas as pd
import pytest
import yaml
from support import ROOT, cli, cli_process, spec_of

from tourcast.runs.csv_files import read_csv

MAIN = ROOT / "specs" / "turkiye_reasons.yaml"


def test_the_main_job_runs_from_any_folder_and_plan_knows_the_cache(tmp_path, turkiye):
    assert " 0 cached" in cli("plan", MAIN, cwd=tmp_path).stdout
    assert not list(tmp_path.iterdir())
    done = cli_process("apply", MAIN, cwd=tmp_path)
    assert done.returncode == 0 and "backtest" in done.stderr
    out = tmp_path / "out" / "turkiye_reasons"
    names = {
        "report.html",
        "results.xlsx",
        "forecast.csv",
        "history.csv",
        "metrics.csv",
        "predictions.csv",
        "what_if.csv",
        "targets.csv",
    }
    assert names <= json.loads((out / "run.json").read_bytes())["files"].keys()
    written = read_csv(out / "forecast.csv", ["reason", "period", "model"])
    assert list(written) == ["reason", "period", "model", "forecast", "lo_80", "hi_80", "lo_95", "hi_95"]
    pd.testing.assert_frame_equal(written, turkiye.forecast, check_exact=True)
    assert pd.read_csv(out / "history.csv").query("period == 2021").value.sum() == 23_940_020
    assert " 0 to run" in cli("plan", MAIN, cwd=tmp_path).stdout


@pytest.mark.parametrize("frequency", ["daily", "weekly", "monthly", "quarterly", "yearly"])
def test_every_command_takes_every_frequency(tmp_path, frequency):
    table = day_support.days("2012-01-02" if frequency == "yearly" else "2022-01-03", "2025-12-31")[0]
    table.iloc[500:560, 0] *= 0.4
    day_support.rows(table).to_csv(tmp_path / "new.csv", index=False)
    day_support.rows(table[:"2024"]).to_csv(tmp_path / "old.csv", index=False)
    spec = spec_of({"frequency": frequency, "totals": True}, data={"path": "new.csv"}, forecast={"until": 2026})
    (tmp_path / "spec.yaml").write_text(yaml.safe_dump(spec))
    for *arguments, said in [
        ("validate", "spec.yaml", frequency),
        ("plan", "spec.yaml", "forecast: auto"),
        ("apply", "spec.yaml", "--data", "old.csv", "--label", "earlier", "report.html"),
        ("apply", "spec.yaml", "report.html"),
        ("runs", "out/spec", "earlier"),
        ("diff", "out/spec", "diff.html"),
    ]:
        done = cli(*arguments, cwd=tmp_path)
        assert done.returncode == 0 and said in done.stdout, arguments


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["validate", "nowhere.yaml"], "nowhere.yaml"),
        (["validate", MAIN, "--data", "nowhere.csv"], "no file"),
        (["apply", ROOT / "specs" / "data" / "turkiye_reasons.csv"], "not a spec"),
        (["apply", MAIN, "--out", MAIN], "a folder is needed"),
        (["apply", MAIN, "--jobs", "0"], "--jobs"),
        (["diff", "."], "no run of tourcast"),
    ],
    ids=["no spec", "no data", "data as spec", "out is a file", "no jobs", "no runs"],
)
def test_a_users_mistake_is_status_two_and_is_named(tmp_path, arguments, said):
    done = cli(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr


def test_help_imports_no_numeric_library():
    loaded = subprocess.check_output([sys.executable, "-c", "import sys, tourcast.cli; print(*sys.modules)"], text=True)
    assert not {"numpy", "pandas", "pydantic"} & set(loaded.split())


def test_the_schema_accepts_every_spec_and_refuses_a_misspelt_key():
    from jsonschema import Draft202012Validator
    from yaml import safe_load

    validator = Draft202012Validator(json.loads(cli("schema").stdout))
    for file in (ROOT / "specs").glob("*.yaml"):
        validator.validate(json.loads(json.dumps(safe_load(file.read_bytes()), default=str)))  # dates are text
    assert not validator.is_valid({"series": {}, "forecast": {"horizn": 2}})

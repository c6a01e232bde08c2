"""A run folder that release 0.1.0 wrote, byte for byte, must open in every later release."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import cli

import tourcast


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "stored")


def test_its_two_runs_can_be_compared(stored):
    done = cli("diff", stored / "folder")
    assert done.returncode == 0, done.stderr
    assert "to 2017-Q4" in done.stdout and "to 2018-Q4" in done.stdout
    assert (stored / "folder" / "diff.html").stat().st_size


def test_its_runs_are_listed_and_can_be_named(stored):
    first, second = (run["name"] for run in json.loads(cli("runs", stored / "folder", "--json").stdout)["runs"])
    assert second in cli("runs", stored / "folder").stdout
    tourcast.apply(stored / "spec.yaml", data=stored / "synthetic_2018.csv", out=stored / "folder")
    done = cli("diff", stored / "folder", "--against", first)
    assert "Total in 2018 came in at" in done.stdout and "The settings are the same." in done.stdout


def test_a_new_run_takes_it_for_its_own_and_is_compared_with_it(stored):
    table = pd.read_csv(stored / "synthetic_2018.csv")
    table.loc[3, "value"] += 500
    earlier = {file: file.read_bytes() for file in (stored / "folder" / "runs").glob("*/*")}
    results = tourcast.apply(stored / "spec.yaml", data=table, out=stored / "folder")
    assert "edit_kept" not in {notice.kind for notice in results.notices}
    assert all(file.read_bytes() == content for file, content in earlier.items())
    done = cli("diff", stored / "folder")
    assert done.returncode == 0 and "2013-Q4" in done.stdout


def test_the_same_data_is_known_as_the_same(stored):
    record = json.loads((stored / "folder" / "run.json").read_text(encoding="utf-8"))
    results = tourcast.apply(stored / "spec.yaml", data=stored / "synthetic_2018.csv")
    assert results.run["data_hash"] == record["data_hash"]


def test_the_spec_that_it_recorded_still_runs(stored):
    record = json.loads((stored / "folder" / "run.json").read_text(encoding="utf-8"))
    spec = record["spec"] | {"report": {}}
    forecast = tourcast.apply(spec, data=stored / "synthetic_2018.csv").forecast
    issued = pd.read_csv(stored / "folder" / "forecast.csv")
    pd.testing.assert_frame_equal(forecast.select_dtypes(exclude="number"), issued.select_dtypes(exclude="number"))
    assert list(forecast) == list(issued)
    now, then = (table.query("model == 'auto'")["forecast"].to_numpy() for table in (forecast, issued))
    assert len(now) == 24 and now == pytest.approx(then, rel=0.1)

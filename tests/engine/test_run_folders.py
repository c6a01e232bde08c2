import errno
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from support import CHEAP, command, frame_of, seasonal, spec_of

import tourcast
from tourcast.runs.csv_files import read_csv, write_csv
from tourcast.runs.history import checksum, kept_runs, stored_run

OLD, NEW = (frame_of(seasonal(3, years, 1), 1) for years in (10, 11))


def apply(out, data=OLD, **sections):
    return tourcast.apply(spec_of(forecast={"models": "naive"}, scenarios=CHEAP, **sections), data=data, out=out)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and ".cache" not in file.parts)
    return {str(file.relative_to(folder)): checksum(file) for file in files if file.name != ".lock"}


def assert_whole(folder):
    run = stored_run(folder)
    assert {name: checksum(folder / name) for name in run.files} == run.files and "report.html" in run.files


def test_every_run_is_kept(tmp_path):
    for data, title in (OLD, "first"), (OLD, "second"), (NEW, "third"):
        apply(tmp_path, data, title=title)
    assert [run.record["spec"]["title"] for run in kept_runs(tmp_path)] == ["first", "second", "third"]
    for folder in tmp_path, *(run.folder for run in kept_runs(tmp_path)):
        assert_whole(folder)


def test_a_file_that_tourcast_did_not_write_is_never_touched(tmp_path):
    (tmp_path / "forecast.csv").write_text("mine")
    with pytest.raises(tourcast.InputError, match="did not write"):
        apply(tmp_path)
    (tmp_path / "forecast.csv").rename(tmp_path / "targets.csv")
    apply(tmp_path)
    note = kept_runs(tmp_path)[0].folder / "note.txt"
    note.write_text("mine too")
    apply(tmp_path)
    assert (tmp_path / "targets.csv").read_text() == "mine" and note.exists()


def test_an_edited_output_is_kept_under_another_name(tmp_path):
    apply(tmp_path)
    (tmp_path / "forecast.csv").write_text("my notes")
    assert apply(tmp_path).notices[-1].kind == "edit_kept"
    assert [file.read_text() for file in tmp_path.glob("forecast.edited-*.csv")] == ["my notes"]
    assert_whole(tmp_path)


def test_an_edited_record_is_kept_too(tmp_path):
    apply(tmp_path)
    (tmp_path / "run.json").write_text((tmp_path / "run.json").read_text().replace("{", '{"mine": 1,', 1))
    apply(tmp_path)
    assert ['"mine"' in file.read_text() for file in tmp_path.glob("run.edited-*.json")] == [True]


def test_a_table_that_the_spec_no_longer_makes_does_not_linger(tmp_path):
    apply(tmp_path, what_ifs={"same": {}})
    assert (tmp_path / "what_if.csv").exists()
    apply(tmp_path)
    assert not (tmp_path / "what_if.csv").exists()


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_while_writing_changes_nothing(tmp_path, monkeypatch, failure):
    apply(tmp_path)
    before = contents(tmp_path)

    def write_half(results, file):
        file.write_text("<html>")
        raise failure

    monkeypatch.setattr("tourcast.report.files.write_report", write_half)
    with pytest.raises(type(failure)):
        apply(tmp_path, NEW)
    assert contents(tmp_path) == before


def test_a_file_that_cannot_be_replaced_changes_nothing(tmp_path, monkeypatch):
    apply(tmp_path, what_ifs={"same": {}})
    before, replace = contents(tmp_path), Path.replace

    def refuse_the_workbook(source, target):
        if target == tmp_path / "results.xlsx":
            raise PermissionError(errno.EACCES, "It is open in another program")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refuse_the_workbook)
    with pytest.raises(PermissionError):
        apply(tmp_path, NEW)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(("method", "calls"), [("rename", 1), ("replace", 1), ("replace", 4)])
def test_ctrl_c_just_after_a_step_changes_nothing(tmp_path, monkeypatch, method, calls):
    apply(tmp_path)
    before, step, done = contents(tmp_path), getattr(Path, method), []

    def then_interrupted(source, target):
        moved = step(source, target)
        done.extend([target] * (".draft" in source.parts))
        if len(done) == calls and done[-1] == target:
            raise KeyboardInterrupt
        return moved

    monkeypatch.setattr(Path, method, then_interrupted)
    with pytest.raises(KeyboardInterrupt):
        apply(tmp_path, NEW)
    assert contents(tmp_path) == before


@pytest.fixture
def spec_file(tmp_path):
    NEW.to_csv(tmp_path / "new.csv", index=False)
    OLD.to_csv(tmp_path / "old.csv", index=False)
    slow = {"kind": "fractional_polynomial", "solver": {"kind": "ga", "generations": 400}, "bounds": {"eta": 1}}
    sections = {"models": {"slow": slow}, "scenarios": {"test": {"kind": "backtest", "models": "slow", "folds": 4}}}
    (tmp_path / "spec.yaml").write_text(yaml.safe_dump(spec_of(data={"path": "new.csv"}, **sections)))
    return tmp_path / "spec.yaml"


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_leaves_the_last_one_whole_and_resumes(tmp_path, spec_file, name):
    out = tmp_path / "out"
    apply(out)
    before = contents(out)
    with subprocess.Popen(command("apply", spec_file, "--out", out), stderr=subprocess.PIPE, text=True) as process:
        process.stderr.readline()
        process.send_signal(getattr(signal, name))
        assert "Traceback" not in process.stderr.read()
    assert process.returncode != 0 and contents(out) == before
    steps = tourcast.apply(spec_file, out=out).run["timings"]["steps"]
    assert 0 < sum(step["cached"] for step in steps) < len(steps)
    assert_whole(out)


def test_two_runs_into_one_folder_both_finish_whole(tmp_path, spec_file):
    out = tmp_path / "out"
    runs = [
        subprocess.Popen(command("apply", spec_file, "--out", out, "--data", tmp_path / name))
        for name in ("old.csv", "new.csv")
    ]
    assert [process.wait() for process in runs] == [0, 0]
    assert len(kept_runs(out)) == 2
    assert_whole(out)


def test_text_that_looks_like_a_formula_stays_text_and_reads_back(tmp_path):
    names = ["=1+1", "-x", "@a", "+1", "'=quoted", 'a, "b"', "NA", "007", "İstanbul"]
    table = pd.DataFrame({"=key": names, "value": [-0.1 * n for n in range(8)] + [None]})
    write_csv(table, tmp_path / "table.csv")
    raw = pd.read_csv(tmp_path / "table.csv", dtype=str, keep_default_na=False)
    assert not any(text[0] in "=+-@" for text in [*raw.columns, *raw.iloc[:, 0]])
    pd.testing.assert_frame_equal(read_csv(tmp_path / "table.csv", ["=key"]), table, check_exact=True)

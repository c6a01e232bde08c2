"""A cluster or a machine that lacks something gives a short message, in bounded time."""

import os
import subprocess
import sys
import threading
import time

import pytest
from support import frame_of, seasonal, spec_of

import tourcast
from tourcast.core.shell import shell_word
from tourcast.core.steps import Step
from tourcast.engine import cluster as cluster_module
from tourcast.engine.runner import run_steps

distributed = pytest.importorskip("distributed")
UNINSTALL = "__import__('sys').modules.update(tourcast=None)"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(cluster_module, "PATIENCE", 2)


@pytest.fixture
def scheduler(tmp_path):
    """In a process of its own, on the loopback interface."""
    file = tmp_path / "scheduler.json"
    options = ["--host", "127.0.0.1", "--port", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", *options, "--scheduler-file", file]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            with distributed.Client(scheduler_file=file, set_as_default=False, timeout=60) as client:
                process.address = client.scheduler.address
            yield process
        finally:
            process.kill()


@pytest.fixture
def worker(scheduler):
    options = ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--nthreads", "1"]
    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.address, *options]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            with distributed.Client(scheduler.address, set_as_default=False) as client:
                client.wait_for_workers(1, timeout=60)
            yield process
        finally:
            process.kill()


def refusal(scheduler):
    with pytest.raises(tourcast.InputError) as error:
        tourcast.apply(spec_of(), data=frame_of(seasonal(2)), cluster=scheduler.address)
    return str(error.value)


def test_a_cluster_without_workers_and_then_without_tourcast(scheduler):
    assert "has had no worker" in refusal(scheduler)
    with distributed.Client(scheduler.address, set_as_default=False) as client:
        client.run_on_scheduler(eval, UNINSTALL)
    assert f"not installed on {scheduler.address}" in refusal(scheduler)


def test_a_worker_without_tourcast_is_named(scheduler, worker):
    with distributed.Client(scheduler.address, set_as_default=False) as client:
        (address,) = client.run(eval, UNINSTALL)
    assert f"not installed on {address}" in refusal(scheduler)


@pytest.mark.parametrize(("lost", "said"), [("scheduler", "stopped answering"), ("worker", "has had no worker")])
def test_what_is_lost_midway_is_named(scheduler, worker, tmp_path, capfd, lost, said):
    begun = tmp_path / "begun"

    def slow():
        begun.touch()
        time.sleep(60)

    def kill():
        while not begun.exists():
            time.sleep(0.05)
        {"scheduler": scheduler, "worker": worker}[lost].kill()

    threading.Thread(target=kill, daemon=True).start()
    with pytest.raises(tourcast.InputError, match=said):
        run_steps([Step("slow", slow, {})], cluster=scheduler.address)
    assert "Traceback" not in capfd.readouterr().err


def test_a_good_run_on_workers_is_silent_without_psutil_or_pgrep():
    script = """
import sys
sys.modules["psutil"] = None
from tourcast.engine.workers import process_pool
with process_pool(2) as workers:
    print(workers.executor.submit(abs, -3).result())
"""
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("3\n", "")


@pytest.mark.parametrize(
    ("text", "word"), [(r"data\a.yaml", r"data\a.yaml"), ("my spec.yaml", '"my spec.yaml"'), ("R&D.yaml", '"R&D.yaml"')]
)
def test_a_printed_command_is_quoted_for_cmd(text, word):
    assert shell_word(text, windows=True) == word


@pytest.mark.parametrize(
    "line",
    [
        "data: {path: PATH}",
        "extends: PATH",
        "series: {drivers: {gdp: {data: {path: PATH}}}}",
        "what_ifs: {low: {drivers: {gdp: {data: {path: PATH}}}}}",
        "models: {saved: {kind: chronos, folder: PATH}}",
        "report: {logo: PATH}",
        "report: {compare_with: PATH}",
        "report: {compare_with: [plan.csv, {path: PATH}]}",
    ],
)
def test_a_windows_path_in_double_quotes_is_explained(tmp_path, line):
    (tmp_path / "spec.yaml").write_text(line.replace("PATH", r'"data\tourism\arrivals.csv"'))
    with pytest.raises(tourcast.InputError, match="single quotes"):
        tourcast.load(tmp_path / "spec.yaml")


def test_an_escape_in_other_text_is_meant(tmp_path):
    (tmp_path / "spec.yaml").write_text('series: {}\ndata: {where: {path: "a\\tb"}}\nreport: {notes: "One\\nTwo"}')
    assert tourcast.load(tmp_path / "spec.yaml").report.notes == ("One\nTwo",)

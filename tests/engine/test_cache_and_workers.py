import io
import os
import pickle
import shutil
import threading
import time

import numpy as np
import pytest
from support import CHEAP, cli, frame_of, seasonal, spec_of
from threadpoolctl import threadpool_info, threadpool_limits

import tourcast
from tourcast.core.steps import Step
from tourcast.engine import cache as cache_module
from tourcast.engine import runner
from tourcast.engine.cache import Cache
from tourcast.engine.packing import pack
from tourcast.engine.workers import process_pool

DATA = frame_of(seasonal(5, 8))
SPEC = spec_of(
    {"totals": True},
    shocks={"dip": {"from": 2004, "to": 2004}},
    models={"trees": {"kind": "hgb", "params": {"max_iter": 5}}, "mix": {"kind": "vote", "of": ["linear", "trees"]}},
    forecast={"models": ["auto", "mix"]},
    scenarios={"test": {"kind": "backtest", "models": ["auto", "ets", "naive"], "folds": 4}},
    what_ifs={"up": {"adjust": {"from": 2008, "step": "5%"}}},
)


def apply(out, spec=SPEC, data=DATA, jobs=1, **options):
    return tourcast.apply(spec, data=data, out=out, jobs=jobs, **options)


def recomputed(results):
    return [step["step"] for step in results.run["timings"]["steps"] if not step["cached"]]


def tables(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.csv")}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    return apply(tmp_path_factory.mktemp("one_process")).folder


@pytest.fixture
def expected(first_run):
    return tables(first_run)


def test_two_workers_and_the_cache_give_the_same_bytes(tmp_path, expected, monkeypatch):
    monkeypatch.setattr(runner, "WORTH_WORKERS", 0)
    assert tables(apply(tmp_path, jobs=2).folder) == expected
    assert recomputed(apply(tmp_path)) == []
    assert tables(tmp_path) == expected and len(expected) > 5


def test_dask_gives_the_same_bytes_with_a_worker_killed_midway(tmp_path, expected):
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options, silence_logs=50) as cluster, Client(cluster, set_as_default=False) as client:
        processes, killed = client.run(os.getpid), []

        def kill_a_busy_worker():
            while not killed and not (tmp_path / "run.json").exists():
                if busy := [address for address, tasks in client.processing().items() if tasks]:
                    os.kill(processes[busy[0]], 9)
                    killed.append(busy[0])
                time.sleep(0.02)

        killer = threading.Thread(target=kill_a_busy_worker, daemon=True)
        killer.start()
        apply(tmp_path, cluster=cluster.scheduler_address)
        killer.join()
    assert killed and tables(tmp_path) == expected


def test_a_step_has_one_thread_in_this_process():
    def count():
        return {"threads": max(pool["num_threads"] for pool in threadpool_info())}

    with threadpool_limits(2):
        assert count() == {"threads": 2}
        assert list(runner.run_steps([Step("", count, {})], jobs=1).outputs.values()) == [{"threads": 1}]


def test_accelerate_is_told_of_one_thread_in_a_worker_and_by_the_command(monkeypatch):
    """No call can limit Apple's library once it is loaded."""
    name, seen = "VECLIB_MAXIMUM_THREADS", []
    monkeypatch.setenv(name, "8")
    with process_pool(1) as workers:
        seen.append(workers.executor.submit(os.getenv, name).result())
    monkeypatch.setattr("tourcast.cli.app", lambda **_: seen.append(os.getenv(name)))
    cli("schema")
    assert seen == ["1", "1"]


def test_a_run_without_the_cache_neither_reads_nor_writes_it(tmp_path):
    spec = spec_of(forecast={"models": "naive"}, scenarios=CHEAP)
    steps = recomputed(apply(tmp_path, spec, cache=False))
    assert steps and recomputed(apply(tmp_path, spec)) == steps == recomputed(apply(tmp_path, spec, cache=False))


def test_an_edit_reruns_only_what_it_affects(tmp_path, first_run):
    shutil.copytree(first_run, tmp_path, dirs_exist_ok=True)
    renamed = SPEC | {
        "title": "New",
        "shocks": {"other": SPEC["shocks"]["dip"]},
        "scenarios": {"b": SPEC["scenarios"]["test"]},
    }
    assert recomputed(apply(tmp_path, renamed)) == []
    bolder = SPEC | {"what_ifs": {"up": {"adjust": {"from": 2008, "step": "9%"}}}}
    assert recomputed(apply(tmp_path, bolder)) == ["up: totals and ranges of auto"]
    revised = DATA.copy()
    revised.loc[95, "value"] += 1
    assert {label.split(":")[0] for label in recomputed(apply(tmp_path, data=revised))} == {"forecast", "up"}


def test_a_damaged_entry_is_recomputed(tmp_path, first_run, expected):
    shutil.copytree(first_run, tmp_path, dirs_exist_ok=True)
    first, second, third, fourth, *_ = sorted((tmp_path / ".cache").iterdir())
    first.write_bytes(b"")
    second.write_bytes(second.read_bytes()[:-40] + bytes(40))
    third.write_bytes(fourth.read_bytes())
    assert len(recomputed(apply(tmp_path))) == 3
    assert tables(tmp_path) == expected


def double(number):
    return {"twice": np.full(1000, 2.0 * number)}


class Touches:
    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return self.file.touch, ()


def test_a_pickle_in_the_cache_is_never_loaded(tmp_path):
    cache, step, archive = Cache(tmp_path), Step("", double, {"number": 1}), io.BytesIO()
    np.savez(archive, tree=np.array([Touches(tmp_path / "ran")], dtype=object))
    for content in archive.getvalue(), pickle.dumps(Touches(tmp_path / "ran")):
        cache.put(step, content)
        assert cache.get(step) is None and not (tmp_path / "ran").exists()


def test_other_code_does_not_reuse_an_entry(tmp_path, monkeypatch):
    cache, step = Cache(tmp_path), Step("", double, {"number": 1})
    cache.put(step, pack(double(1)))
    assert cache.get(step)["twice"][0] == 2
    monkeypatch.setattr(cache_module, "code_version", lambda: "another")
    assert cache.get(step) is None


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    cache, steps = Cache(tmp_path, most_bytes=20_000), [Step("", double, {"number": n}) for n in range(4)]
    for step in [*steps[:2], steps[0], *steps[2:3]]:
        runner.run_steps([step], cache=cache)
        time.sleep(0.02)
    assert [cache.get(step) is not None for step in steps] == [True, False, True, False]


def test_ones_own_model_is_run_afresh_each_time(tmp_path):
    class Flat:
        level = 1.0

        def forecast(self, past, future, *, seed):
            return tourcast.Forecast(np.full((past.n_series, future.horizon), self.level))

    model = Flat()
    for model.level in 1.0, 2.0:
        results = apply(tmp_path, spec_of(forecast={"models": "flat"}, scenarios=CHEAP), models={"flat": model})
        assert set(results.forecast.forecast) == {model.level}

"""A step's blocks of series, shared among threads and processes."""

import os
import threading
import time

import numpy as np
import pytest
from support import frame_of, seasonal, spec_of

import tourcast
from tourcast.core import parallel
from tourcast.core.parallel import apart, in_blocks, side_by_side, thread_pool
from tourcast.core.steps import Step
from tourcast.engine import runner
from tourcast.engine.workers import cores_for
from tourcast.pipeline import steps

two_cores = pytest.mark.skipif(cores_for(2) < 2, reason="needs two cores")


def awkward(count):
    values = seasonal(count, 7)
    values[::5, :20], values[3, 40], values[4, 50], values[7, 60:66] = np.nan, 0, np.nan, 1
    return frame_of(values)


def test_results_come_in_order_from_both_threads():
    together = threading.Barrier(2, timeout=30)

    def work(item):
        if item < 2:
            together.wait()
        return item

    with thread_pool(2) as pool:
        assert pool.submit(lambda: list(side_by_side(work, range(20)))).result() == list(range(20))


def test_a_pool_whose_every_thread_asks_for_help_still_ends():
    def nested(depth):
        return sum(side_by_side(nested, [depth - 1] * 3)) if depth else 1

    with thread_pool(2) as pool:
        assert list(pool.map(nested, [3, 3], timeout=30)) == [27, 27]


def test_after_ctrl_c_a_thread_stops_at_its_next_block():
    done, started = [], threading.Event()

    def block(item):
        started.set()
        time.sleep(0.01)
        done.append(item)

    with pytest.raises(KeyboardInterrupt), thread_pool(2) as pool:
        pool.submit(lambda: list(side_by_side(block, range(3000))))
        started.wait()
        raise KeyboardInterrupt
    assert len(done) < 1500


def test_blocks_are_joined_in_the_order_of_the_series():
    values = np.arange(3 * parallel.SERIES_PER_BLOCK + 1.0)
    doubled, sizes = in_blocks(lambda block: (2 * block, np.full(len(block), len(block))), values)
    assert (doubled == 2 * values).all() and set(sizes) == {parallel.SERIES_PER_BLOCK, 1}


@two_cores
def test_threads_give_the_same_numbers_as_one_core_and_blocks_as_one_array(monkeypatch):
    spec, data = spec_of({"totals": True}), awkward(30)
    whole = tourcast.apply(spec, data=data, jobs=1)
    for module in ("tourcast.core.parallel", "tourcast.models.auto.grid"):
        monkeypatch.setattr(f"{module}.SERIES_PER_BLOCK", 7)
    monkeypatch.setattr(steps, "_LARGE", 0)
    alone, shared = (tourcast.apply(spec, data=data, jobs=jobs) for jobs in (1, 2))
    assert {step.labour for step in shared.plan.steps} == {"arrays"}
    for name, table in alone.tables.items():
        assert table.equals(shared.tables[name]), name
    numbers = ["forecast", "lo_80", "hi_95"]
    assert alone.forecast[numbers].to_numpy() == pytest.approx(whole.forecast[numbers].to_numpy(), rel=1e-4)


def one_step():
    # A lambda travels whole, where a function of this file would need the worker to import the tests.
    return {"here": os.getpid(), "blocks": list(apart(lambda _: os.getpid(), range(4)))}


@two_cores
def test_one_step_sends_its_series_to_the_workers():
    step = Step("one", one_step, {}, seconds=60, labour="series")
    output = runner.run_steps([step], jobs=2).outputs[step.key]
    assert output["here"] == os.getpid() and len(output["blocks"]) == 4 and os.getpid() not in output["blocks"]


@two_cores
def test_a_regression_in_blocks_gives_the_same_numbers(monkeypatch):
    spec = spec_of(forecast={"models": ["arimax"]}, features={"holidays": ["easter"]})
    monkeypatch.setattr(steps, "_MANY_SERIES", 9)
    monkeypatch.setattr(runner, "WORTH_WORKERS", 0)
    alone, shared = (tourcast.apply(spec, data=awkward(9), jobs=jobs) for jobs in (1, 2))
    assert shared.plan.steps[0].labour == "series"
    for name, table in alone.tables.items():
        assert table.equals(shared.tables[name]), name

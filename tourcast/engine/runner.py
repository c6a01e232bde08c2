"""Runs a graph of steps, each at most once."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from tourcast.core.parallel import Help, helped_by
from tourcast.core.steps import Output, Step
from tourcast.engine.cache import Cache
from tourcast.engine.cluster import dask_cluster
from tourcast.engine.packing import unpack
from tourcast.engine.progress import progress_of
from tourcast.engine.workers import Call, Workers, cores_for, process_pool, run_all, run_calls, threads

WORTH_WORKERS = 1.5
"""Workers are started only if they could save about this many seconds."""


@dataclass
class Outcome:
    outputs: dict[str, Output] = field(default_factory=dict)
    """By step key."""
    seconds: dict[str, float] = field(default_factory=dict)
    """By step key, for the steps that were run and not found in the cache."""


def run_steps(
    steps: Sequence[Step],
    *,
    cache: Cache | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
) -> Outcome:
    """`steps` holds each step once, after those that it needs."""
    outcome = Outcome()
    for step in steps if cache else ():
        if cache and (output := cache.get(step)) is not None:
            outcome.outputs[step.key] = output
    pending = [step for step in steps if step.key not in outcome.outputs]
    try:
        with _workers(pending, jobs, cluster) as workers, progress_of(pending, progress) as ended:
            _Run(outcome, cache, ended).complete(pending, workers)
    finally:
        if cache and pending:
            cache.trim()
    return outcome


def _tasks(steps: Iterable[Step]) -> list[list[Step]]:
    """Steps joined by group, the costliest task first so that no worker is left with it at the end."""
    tasks: dict[tuple[str, bool], list[Step]] = {}
    for step in steps:
        tasks.setdefault((step.group or step.key, step.local), []).append(step)
    return sorted(tasks.values(), key=_cost, reverse=True)


def _cost(task: list[Step]) -> float:
    return sum(step.seconds for step in task)


def _workers(steps: list[Step], jobs: int | None, cluster: str | None) -> AbstractContextManager[Workers | None]:
    shared = [step for step in steps if not step.local]
    tasks = _tasks(shared)
    if cluster and tasks:
        return dask_cluster(cluster)
    if shared and all(step.labour == "arrays" for step in shared):
        return threads(size) if (size := cores_for(jobs)) > 1 else nullcontext()
    in_blocks = _cost([step for step in shared if step.labour == "series"])
    if max(sum(map(_cost, tasks[1:])), in_blocks / 2) <= WORTH_WORKERS:
        return nullcontext()
    size = cores_for(jobs) if in_blocks else min(cores_for(jobs), len(tasks))
    return process_pool(size) if size > 1 else nullcontext()


@dataclass
class _Run:
    outcome: Outcome
    cache: Cache | None
    ended: Callable[[Step], None]

    def complete(self, pending: list[Step], workers: Workers | None) -> None:
        running: dict[Future[list[tuple[bytes, float]]], list[Step]] = {}
        while pending or running:
            ready = {step for step in pending if all(need.key in self.outcome.outputs for need in step.needs.values())}
            here = []
            for task in _tasks(step for step in pending if step in ready):
                if workers is None or task[0].local or all(step.labour == "series" for step in task):
                    here.append(task)
                else:
                    running[workers.executor.submit(run_all, list(map(self._call, task)))] = task
            with helped_by(Help(map_apart=workers.map) if workers else Help()):
                for task in here:
                    self._record(task, run_calls(list(map(self._call, task))))
            pending = [step for step in pending if step not in ready]
            for future in workers.ended(running) if workers else ():
                self._record(running.pop(future), future.result())

    def _call(self, step: Step) -> Call:
        return step.function, {
            **step.arguments,
            **{name: self.outcome.outputs[need.key] for name, need in step.needs.items()},
        }

    def _record(self, task: list[Step], results: Iterable[tuple[bytes, float]]) -> None:
        for step, (packed, seconds) in zip(task, results, strict=True):
            # Fresh outputs go through the same bytes as cached ones, so the two cannot differ.
            self.outcome.outputs[step.key], self.outcome.seconds[step.key] = unpack(packed), seconds
            if self.cache:
                self.cache.put(step, packed)
            self.ended(step)

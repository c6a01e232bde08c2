"""Where steps run: in this process, in a pool of processes, or on a Dask cluster."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

from tourcast.core.memo import sharing
from tourcast.core.problems import InputError, Problem
from tourcast.core.steps import Output
from tourcast.core.threads import ONE_THREAD
from tourcast.engine.packing import pack

Call = tuple[Callable[..., Output], Mapping[str, Any]]

_IDLE_SECONDS = 10  # after which a worker whose parent was killed ends itself
_CONNECT_SECONDS = 10


def run_calls(calls: Sequence[Call]) -> Iterator[tuple[bytes, float]]:
    """Each call's packed output and its seconds. One thread, so that sums are taken in the same order anywhere."""
    with threadpool_limits(1), sharing():
        for function, arguments in calls:
            started = time.perf_counter()
            yield pack(function(**arguments)), time.perf_counter() - started


def run_all(calls: Sequence[Call]) -> list[tuple[bytes, float]]:
    return list(run_calls(calls))


def usable_cores() -> int:
    """Heeds a container's quota and the process's affinity."""
    from loky import cpu_count

    return cpu_count()


@contextmanager
def process_pool(size: int) -> Iterator[Executor]:
    # loky needs no `if __name__ == "__main__"` in the user's script, and does not fork a threaded process.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(size, timeout=_IDLE_SECONDS, env=ONE_THREAD)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(Problem.of("no_dask", ("--cluster",))) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(Problem.of("no_cluster", ("--cluster",), address=address, error=error)) from None
    with client:
        yield client.get_executor(pure=False)

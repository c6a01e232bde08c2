"""Where steps run: in this process, or in a pool of processes."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from threadpoolctl import threadpool_limits

from tourcast.core.memo import sharing
from tourcast.core.steps import Output
from tourcast.core.threads import ONE_THREAD
from tourcast.engine.packing import pack

Call = tuple[Callable[..., Output], Mapping[str, Any]]

_IDLE_SECONDS = 10  # after which a worker whose parent was killed ends itself


@dataclass(frozen=True)
class Workers:
    executor: Executor
    check: Callable[[], None] = lambda: None
    """Called now and then while steps are running. Raises `InputError` if they can no longer end."""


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
def process_pool(size: int) -> Iterator[Workers]:
    # loky needs no `if __name__ == "__main__"` in the user's script, and does not fork a threaded process.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(size, timeout=_IDLE_SECONDS, env=ONE_THREAD)
    try:
        yield Workers(pool)
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()

"""Where steps run: in this process, on its threads, or in a pool of processes."""

import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from tourcast.core.memo import sharing
from tourcast.core.parallel import thread_pool
from tourcast.core.steps import Output
from tourcast.core.threads import ONE_THREAD
from tourcast.engine.packing import pack

T = TypeVar("T")
Call = tuple[Callable[..., Output], Mapping[str, Any]]

_CHECK_SECONDS = 1
_IDLE_SECONDS = 10  # after which a worker whose parent was killed ends itself


@dataclass(frozen=True)
class Workers:
    executor: Executor
    check: Callable[[], None] = lambda: None
    """Called now and then while steps are running. Raises `InputError` if they can no longer end."""

    def ended(self, futures: Collection[Future[T]]) -> set[Future[T]]:
        """Those that have ended after a short wait."""
        done = wait(futures, _CHECK_SECONDS, FIRST_COMPLETED).done
        if futures and not done:
            self.check()
        return done

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        for future in [self.executor.submit(function, item) for item in items]:
            while not self.ended([future]):
                pass
            yield future.result()


def _one_thread() -> AbstractContextManager[object]:
    return _libraries(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _libraries(modules_loaded: int) -> ThreadpoolController:
    """Finding them takes longer than a small step, and only an import can add one."""
    return ThreadpoolController()


def run_calls(calls: Sequence[Call]) -> Iterator[tuple[bytes, float]]:
    """Each call's packed output and its seconds. One thread, so that sums are taken in the same order anywhere."""
    with _one_thread(), sharing():
        for function, arguments in calls:
            started = time.perf_counter()
            yield pack(function(**arguments)), time.perf_counter() - started


def run_all(calls: Sequence[Call]) -> list[tuple[bytes, float]]:
    return list(run_calls(calls))


def cores_for(jobs: int | None) -> int:
    """Heeds a container's quota and the process's affinity."""
    from loky import cpu_count

    return min(jobs or cpu_count(), cpu_count())


@contextmanager
def threads(size: int) -> Iterator[Workers]:
    # The limit is the whole process's, so it must not be lifted when the first of the threads' steps ends.
    with _one_thread(), thread_pool(size) as pool:
        yield Workers(pool)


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

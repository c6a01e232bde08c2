"""Sharing a step's blocks of series among cores. The blocks are the same on any machine, and so are the results."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from tourcast.core.arrays import Array, blocks

SERIES_PER_BLOCK = 512

A = TypeVar("A")
T = TypeVar("T")


@dataclass(frozen=True)
class Help:
    """What the engine lends to the code that it runs. By default there is none, and blocks run in turn."""

    threads: Executor | None = None
    count: int = 1
    map_apart: Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]] = map


_HELP: ContextVar[Help] = ContextVar("help", default=Help())  # noqa: B039 (it is frozen)


@contextmanager
def helped_by(lent: Help) -> Iterator[None]:
    token = _HELP.set(lent)
    try:
        yield
    finally:
        _HELP.reset(token)


@contextmanager
def thread_pool(count: int) -> Iterator[Executor]:
    """Threads that can lend each other a hand. After a failure or Ctrl-C, each stops at its next block."""
    pool: ThreadPoolExecutor = ThreadPoolExecutor(count, initializer=lambda: _HELP.set(Help(pool, count)))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def apart(function: Callable[[A], T], items: Iterable[A]) -> Iterable[T]:
    """`map` over other processes, for work that is mostly Python. The function and the items must pickle."""
    return _HELP.get().map_apart(function, items)


def side_by_side(function: Callable[[A], T], items: Iterable[A]) -> Iterator[T]:
    """`map` over threads, for work on large arrays. It runs only a few items ahead of its reader."""
    lent = _HELP.get()
    if lent.threads is None:
        yield from map(function, items)
        return
    begun: deque[tuple[A, Future[T]]] = deque()
    for item in items:
        begun.append((item, lent.threads.submit(function, item)))
        if len(begun) > 2 * lent.count:
            yield _first_result(function, begun)
    while begun:
        yield _first_result(function, begun)


def in_blocks(function: Callable[..., T], *arrays: Array) -> T:
    """A function that treats each series apart, on a block of them at a time, so that its working arrays stay in the
    processor's cache. It gives an array or a tuple of them. Series come first in all of these."""
    if (count := len(arrays[0])) <= SERIES_PER_BLOCK:
        return function(*arrays)
    parts: list[Any] = list(
        side_by_side(lambda rows: function(*(each[rows] for each in arrays)), blocks(count, SERIES_PER_BLOCK))
    )
    if isinstance(parts[0], tuple):
        return cast(T, tuple(np.concatenate(each) for each in zip(*parts, strict=True)))
    return cast(T, np.concatenate(parts))


def _first_result(function: Callable[[A], T], begun: deque[tuple[A, Future[T]]]) -> T:
    """Rather than wait, take back items that no thread has started. So it never waits for a pool that is busy."""
    for position in range(len(begun)):
        item, future = begun[position]
        if begun[0][1].done():
            break
        if future.cancel():
            begun[position] = item, Future()
            begun[position][1].set_result(function(item))
    return begun.popleft()[1].result()

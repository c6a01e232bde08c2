"""Sharing fits between the steps of one group, such as the forest that three ensembles hold."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from tourcast.core.fingerprint import fingerprint

T = TypeVar("T")

_MEMO: ContextVar[dict[str, Any] | None] = ContextVar("memo", default=None)


@contextmanager
def sharing() -> Iterator[None]:
    """Keep what `remember` computes until the outermost such block ends."""
    outer = _MEMO.get()
    token = _MEMO.set({} if outer is None else outer)
    try:
        yield
    finally:
        _MEMO.reset(token)


def remember(inputs: object, compute: Callable[[], T]) -> T:
    """The result of `compute`, which must depend on `inputs` alone and must not be changed afterwards."""
    memo = _MEMO.get()
    if memo is None:
        return compute()
    key = fingerprint(inputs)
    if key not in memo:
        memo[key] = compute()
    return memo[key]

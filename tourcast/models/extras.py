"""The kinds whose libraries come with an extra of the same name."""

from collections.abc import Iterator
from importlib.util import find_spec

from tourcast.core.problems import Problem

EXTRAS = ("lightgbm", "chronos")
"""Each is the name of a kind, of its extra and of the module that it imports."""


def is_available(kind: str) -> bool:
    return kind not in EXTRAS or find_spec(kind) is not None


def check_available(kind: str) -> Iterator[Problem]:
    if not is_available(kind):
        yield Problem.of("needs_extra", extra=kind)

"""Giving memory back between the stages of a run, so that a large one needs only what its largest stage does."""

import ctypes
import sys

_LARGE = 500_000  # a smaller run would only wait to be given its memory again


def release_unused(values: int) -> None:
    """glibc keeps what one thread has freed from the others, and from the system."""
    if values >= _LARGE and sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

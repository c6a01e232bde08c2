"""Giving memory back between the stages of a run, so that a large one needs only what its largest stage does."""

import ctypes
import sys


def release_unused() -> None:
    """glibc keeps what one thread has freed from the others, and from the system."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

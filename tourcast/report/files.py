"""The files that are made for people, rather than for programs."""

from collections.abc import Callable
from pathlib import Path

from tourcast.results.results import Results

WRITERS: dict[str, Callable[[Results, Path], None]] = {}
"""By file name."""

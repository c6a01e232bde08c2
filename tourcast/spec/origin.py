"""Where a spec came from, so that its paths can be followed and a fault shown at its line."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from tourcast.core.problems import InputError, Place, Problem, SpecPath


def beside(folder: Path, path: str) -> Path:
    """A path of the spec in `folder`, even one written on Windows."""
    return folder / os.path.expanduser(path.replace("\\", "/"))  # noqa: PTH111 (Path's raises on an unknown user)


@dataclass(frozen=True)
class Origin:
    """The default is a spec given as a mapping."""

    file: Path | None = None
    folder: Path = field(default_factory=Path)
    """What the spec's paths are relative to."""
    keys: Mapping[SpecPath, Place] = field(default_factory=dict)
    values: Mapping[SpecPath, Place] = field(default_factory=dict)
    """The places of scalar values."""

    @property
    def name(self) -> str:
        return self.file.stem if self.file else "forecast"

    def place(self, path: SpecPath) -> Place | None:
        """The value at the path, or the nearest thing above it that was written."""
        for length in range(len(path), -1, -1):
            if found := self.values.get(path[:length]) or self.keys.get(path[:length]):
                return found
        return None

    def error(self, problems: Iterable[Problem]) -> InputError:
        """The problems placed, each once, in the order of their lines."""
        placed = {
            str(problem): problem
            for problem in (replace(item, place=item.place or self.place(item.path)) for item in problems)
        }
        return InputError(*sorted(placed.values(), key=self._order))

    def _order(self, problem: Problem) -> tuple[bool, str, int, int]:
        place = problem.place or Place(str(self.file))
        return place.file != str(self.file), place.file, place.line, place.column

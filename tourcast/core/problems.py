"""Faults in a spec or in its data, told so that the user can mend them."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from tourcast.core.messages import Message

SpecPath = tuple[str | int, ...]

_CHOICES_LISTED = 20
_LINE_SHOWN = 160


@dataclass(frozen=True)
class Place:
    """A line and column of a text file, or a row and column of a sheet, counted from 1."""

    file: str
    line: int = 1
    column: int = 1
    text: str = ""
    """The line itself."""


@dataclass(frozen=True)
class Problem:
    """What is wrong and the likely fix. Give a `place` in a data file, or a `path` in the spec, from which
    the place is looked up."""

    fault: Message
    remedy: Message
    path: SpecPath = ()
    place: Place | None = None

    @classmethod
    def of(
        cls,
        kind: str,
        path: SpecPath = (),
        /,
        place: Place | None = None,
        fix: Message | None = None,
        **parameters: Any,
    ) -> Self:
        """From its entry in the catalogue of problems, which has the fix too unless `fix` is given."""
        fault, remedy = (Message(f"problems.{kind}.{part}", **parameters) for part in ("fault", "fix"))
        return cls(fault, fix or remedy, path, place)

    @property
    def message(self) -> str:
        return str(self.fault)

    @property
    def fix(self) -> str:
        return str(self.remedy)

    def under(self, *parents: str | int) -> Self:
        return replace(self, path=(*parents, *self.path))

    def __str__(self) -> str:
        fix = Message("phrases.fix", fix=self.remedy)
        if self.place is None:
            return f"{'.'.join(map(str, self.path)) or 'spec'}: {self.message}\n  {fix}"
        place = self.place
        line = f"\n    {place.text.strip()[:_LINE_SHOWN]}" if place.text.strip() else ""
        return f"{place.file}:{place.line}:{place.column}: {self.message}{line}\n  {fix}"


class Invalid(ValueError):
    """What a validator of settings raises. The spec's reader gives the problem its path."""

    def __init__(self, kind: str, /, **parameters: Any) -> None:
        self.problem = Problem.of(kind, **parameters)
        super().__init__(f"{self.problem.message}. {self.problem.fix}")


class InputError(ValueError):
    """One or more faults in the spec or the data. The command line exits with status 2."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.problems))


class BrokenTool(RuntimeError):
    """A library or program that does not work, whatever its input. The command line exits with status 1."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.problem.message}\n  {Message('phrases.fix', fix=self.problem.remedy)}"


def nearest(name: str, choices: Iterable[str]) -> str | None:
    by_folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.7)
    return by_folded[close[0]] if close else None


def suggest(name: str, choices: Iterable[str]) -> Message:
    """The fix for a name that does not exist: the nearest that does, or else the choices."""
    listed = list(dict.fromkeys(choices))
    if close := nearest(name, listed):
        return Message("phrases.did_you_mean", name=close)
    if not listed:
        return Message("phrases.no_choice")
    kind = "phrases.choose_from_many" if listed[_CHOICES_LISTED:] else "phrases.choose_from"
    return Message(kind, names=", ".join(listed[:_CHOICES_LISTED]))

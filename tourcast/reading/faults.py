"""Limits on the input, and ways to report faults that every stage of reading shares."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from tourcast.core.arrays import Array
from tourcast.core.messages import Message, first_few
from tourcast.core.problems import InputError, Place, Problem

MAX_BYTES = 500_000_000
"""Of a file, and of an archive or a workbook once unpacked."""
MAX_CELLS = 50_000_000
"""Of a table, and of series × periods."""
MAX_SHEET_CELLS = 10_000_000
MAX_COLUMNS = 100_000
MAX_GAP_YEARS = 50

_REPEATS_SHOWN = 5


def file_fault(file: str, kind: str, /, **parameters: Any) -> InputError:
    return InputError(Problem.of(kind, place=Place(file), **parameters))


@contextmanager
def damage_reported(file: str, kind: str, *errors: type[Exception]) -> Iterator[None]:
    """Turns a library's errors on a file of this kind into a fault of the file."""
    try:
        yield
    except InputError:
        raise
    except errors as error:
        if "password" in str(error).lower():
            raise file_fault(file, "password") from None
        raise file_fault(file, "damaged_file", kind=Message(f"phrases.formats.{kind}"), error=str(error)[:80]) from None


def no_rows(file: str) -> InputError:
    return file_fault(file, "no_rows")


def check_limit(file: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise file_fault(file, "too_large", count=count, noun=Message(f"phrases.units.{unit}"), limit=limit)


def refuse(cases: Sequence[Any] | Array, problem: Callable[[Any], Problem]) -> None:
    """Raise the first few cases of one kind of fault, if there are any, and count the rest."""
    problems = [problem(case) for case in cases[:_REPEATS_SHOWN]]
    if more := len(cases) - len(problems):
        problems[-1] = replace(problems[-1], fault=Message("phrases.more_like_it", fault=problems[-1].fault, more=more))
    if problems:
        raise InputError(*problems)


class Faults:
    """Gathers the problems of independent checks, to raise them together."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems += error.problems

    def raise_any(self) -> None:
        if self.problems:
            raise InputError(*dict.fromkeys(self.problems))


def listed(labels: Iterable[str | int]) -> str:
    return first_few([repr(label) for label in dict.fromkeys(labels)])

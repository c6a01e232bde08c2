"""Limits on the input, and ways to report faults that every stage of reading shares."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from tourcast.core.panel import Array
from tourcast.core.problems import InputError, Place, Problem
from tourcast.core.wording import first_few

MAX_BYTES = 500_000_000
"""Of a file, and of a workbook once unpacked."""
MAX_CELLS = 50_000_000
"""Of a table, and of series × periods."""
MAX_SHEET_CELLS = 10_000_000
MAX_COLUMNS = 100_000
MAX_GAP_YEARS = 50

_REPEATS_SHOWN = 5


def file_fault(file: str, message: str, fix: str) -> InputError:
    return InputError(Problem(message, fix, place=Place(file)))


def no_rows(file: str) -> InputError:
    return file_fault(file, "The table has no rows of data.", "Export it again, with its rows.")


def check_limit(file: str, count: int, limit: int, noun: str) -> None:
    if count > limit:
        message = f"The data has {count:,} {noun}, and the limit is {limit:,}."
        raise file_fault(file, message, "Save only the rows and columns that you need to a new file.")


def refuse(cases: Sequence[Any] | Array, problem: Callable[[Any], Problem]) -> None:
    """Raise the first few cases of one kind of fault, if there are any, and count the rest."""
    problems = [problem(case) for case in cases[:_REPEATS_SHOWN]]
    if more := len(cases) - len(problems):
        problems[-1] = replace(problems[-1], message=f"{problems[-1].message} {more:,} more are like it.")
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

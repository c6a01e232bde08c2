"""Formulas whose results are not in the file. They matter only in cells that are read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pyarrow.compute as pc

from tourcast.core.arrays import Array
from tourcast.core.problems import InputError, Problem
from tourcast.reading.cells.grid import Cells, Grid
from tourcast.reading.cells.number_text import UNSAVED


def refuse_unsaved(grid: Grid, cells: Cells, read: Array) -> None:
    if (
        grid.sheet is not None
        and (unsaved := cells.among(UNSAVED)).any()
        and (met := unsaved[cells.codes] & read).any()
    ):
        raise InputError(Problem.of("unsaved_formula", place=grid.place(*cells.position(met.shape, met.argmax()))))


def refuse_any_unsaved(grid: Grid, rows: Sequence[int] | None = None) -> None:
    if grid.sheet is not None and pc.index(grid.texts, UNSAVED).as_py() >= 0:
        refuse_unsaved(grid, grid.cells(range(grid.height) if rows is None else rows), np.ones(1, dtype=bool))


@contextmanager
def unsaved_suspected(grids: Sequence[Grid]) -> Iterator[None]:
    """Where no table is found, formulas in place of its header or its periods are the first thing to mend."""
    try:
        yield
    except InputError as error:
        try:
            for grid in (grid for grid in grids if not grid.hidden):
                refuse_any_unsaved(grid)
        except InputError as cause:
            raise InputError(*cause.problems, *error.problems) from None
        raise

"""Making the forecast meet the numbers that the analyst has set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tourcast.aggregate.amounts import TOLERANCE, Amount
from tourcast.core.arrays import Array, ratio
from tourcast.core.problems import InputError, Problem

_ROUNDS, _ROUNDS_SPARING = 2000, 200


@dataclass(frozen=True)
class Overridden:
    """Series × horizon. Every path is multiplied by `factor`, so the ranges move with the forecast."""

    factor: Array
    added: Array
    """Where the model forecast nothing, such as for a market that the analyst expects to reopen."""

    def applied(self, draws: Array, rows: slice = slice(None)) -> Array:
        return draws * self.factor[rows, :, None].astype(draws.dtype) + self.added[rows, :, None].astype(draws.dtype)


def overridden(
    amounts: Sequence[Amount], line: Array, weights: Array | None, now: int, limited: Callable[[Array], Array]
) -> Overridden:
    """`line` is the past and then the forecast, and `limited` applies the limits to a forecast. The narrowest
    amounts are met first, and a wider one is shared among the cells that those leave free."""
    points = np.nan_to_num(line[:, now:])
    ahead = np.ones(points.shape) if weights is None else weights[:, now:]
    factor, added, taken = np.ones(points.shape), np.zeros(points.shape), np.zeros(points.shape, dtype=bool)
    wanted = []
    for each in sorted(amounts, key=lambda each: each.cells(now, points.shape[1]).sum()):
        cells = each.cells(now, points.shape[1])
        free = cells & ~taken if (cells & ~taken).any() else cells
        added[free] += not (points + added)[free].any()
        wanted.append((np.flatnonzero(cells), np.flatnonzero(free), max(each.room(line[:, :now], weights), 0)))
        taken |= cells
    for attempt in range(_ROUNDS):
        values, are_met = (limited(factor * (points + added)) * ahead).ravel(), True
        for cells, free, room in wanted:
            gap = room - values[cells].sum()
            are_met &= abs(gap) <= 1e-12 * room
            # Amounts that cross, such as a market's year and the total's month, may need each other's cells.
            can_spare = (
                attempt < _ROUNDS_SPARING and values[free].sum() + gap >= -TOLERANCE * room and values[free].any()
            )
            moved = free if can_spare else cells
            change = max(1 + float(ratio(gap, values[moved].sum(), otherwise=0)), 0)
            values[moved] *= change
            factor.flat[moved] *= change
        if are_met or factor.max() > 1e9:
            break
    values = (limited(factor * (points + added)) * ahead).ravel()
    if any(abs(room - values[cells].sum()) > 1e-3 * room for cells, _, room in wanted):
        raise InputError(Problem.of("overrides_out_of_reach", ("forecast", "adjust")))
    return Overridden(factor, factor * added)

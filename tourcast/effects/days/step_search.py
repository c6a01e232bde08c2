"""Finding where a series' level changed for good, or left its course for some weeks and came back.

Each such move is a regressor. They are added one by one, the likeliest first, for as long as one explains far more
than the season, the holidays and the level's usual wandering can.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tourcast.core.arrays import Array, median, shifted
from tourcast.core.timeline import WEEKLY
from tourcast.models.days.weeks import Account, Weeks, Whitened

_ACCOUNTS = (Account(0.7, 0.7, 0.7), Account(1, 1, 3), Account(1, 1, 12), Account(3, 3, 2))
_COST = 30  # of a move, in twice the logarithm of the likelihood
_SPELLS = (1, 2, 3, 4, 6)  # the weeks that one lasts. A longer one is found as two steps.
_CHANGES = (1, 4, 8, 13)  # the weeks that a lasting change takes
_MOST_MOVES = 8
WEEKS_ROUND = 3  # on either side of a step, by which its day is found
_SEASON_MOVES = 2  # weeks by which a season may start earlier or later than the year before
_YEAR = WEEKLY.season_length


@dataclass(frozen=True)
class Move:
    row: int
    first: int
    stop: int
    """The positions over which a lasting change is made, or for which a spell lasts."""
    lasts: bool
    size: float
    """The change of the logarithm."""

    def course(self, positions: Array) -> Array:
        if self.lasts:
            return self.size * ((positions - self.first + 1) / (self.stop - self.first)).clip(0, 1)
        return self.size * ((self.first <= positions) & (positions < self.stop))


def moves_in(weeks: Weeks, now: int) -> Iterator[Move]:
    """`now` is the length of the data. A spell of one week is left to the model, which caps stray values."""
    start = now - weeks.periods[0].size
    for rows, known in weeks.groups():
        if known[-1] - known[0] < _YEAR:
            continue
        firsts, stops, lasts = _candidates(len(known))
        searches = [_search(weeks.whitened(rows, known, account), firsts, stops, lasts) for account in _ACCOUNTS]
        misfits, chosen, sizes = map(np.array, zip(*searches, strict=True))
        best = misfits.argmin(axis=0), np.arange(len(rows))
        chosen, sizes = chosen[best], sizes[best]
        for at in np.flatnonzero(sizes.any(axis=1)):
            row, own = int(rows[at]), zip(chosen[at], sizes[at].tolist(), strict=True)
            moves = [Move(row, firsts[which], stops[which], lasts[which], size) for which, size in own if size]
            moves = [move for move in moves if move.lasts or move.stop - move.first > 1]
            for move in _told_from_season(moves, weeks.logs[row], known):
                first, stop = _dated(move, weeks.periods[row], known)
                yield replace(move, first=int(start + first), stop=int(start + stop))


def _candidates(count: int) -> tuple[Array, Array, Array]:
    """Each one's first week, its stop, and whether it lasts."""
    firsts, lengths = np.meshgrid(np.arange(1, count), [*_CHANGES, *_SPELLS])
    lasts = np.broadcast_to(np.arange(len(lengths))[:, None] < len(_CHANGES), lengths.shape)
    # A later week must show that a spell or a slow change is over.
    fits = firsts + lengths < count + (lasts & (lengths == 1))
    return firsts[fits], (firsts + lengths)[fits], lasts[fits]


def _search(fit: Whitened, firsts: Array, stops: Array, lasts: Array) -> tuple[Array, Array, Array]:
    """Each series' misfit with the cost of its moves; and series × turn, which candidates they are and their sizes."""
    left, misfit = fit.surprises.copy(), fit.misfit(fit.surprises)
    chosen, sizes = np.zeros((len(left), _MOST_MOVES), dtype=int), np.zeros((len(left), _MOST_MOVES))
    # The surprises that each would bring. A spell is a step up and a step down, and a slow change is a mean of steps.
    steps = _summed_back(fit.inverse.T)
    table, skip = np.vstack([steps, _summed_back(steps)]).astype(np.float32), lasts * len(steps)
    shapes = table[firsts + skip] - table[stops + skip]
    norms = np.sqrt(np.einsum("cw,cw->c", shapes, shapes))
    rows = np.arange(len(left))
    for turn in range(_MOST_MOVES):
        chosen[rows, turn] = (np.abs(left[rows].astype(np.float32) @ shapes.T) / norms).argmax(axis=1)
        which = chosen[rows, : turn + 1]
        design = shapes[which] / np.where(lasts, stops - firsts, 1)[which][..., None]
        gram = design @ design.swapaxes(1, 2) + 1e-6 * np.eye(turn + 1)
        tried = np.linalg.solve(gram, design @ fit.surprises[rows, :, None])
        after = left.copy()
        after[rows] = fit.surprises[rows] - (tried * design).sum(axis=1)
        with_it = fit.misfit(after)[rows] + _COST * (turn + 1)
        is_kept = with_it < misfit[rows]
        rows = rows[is_kept]
        if not rows.size:
            break
        left[rows], misfit[rows], sizes[rows, : turn + 1] = after[rows], with_it[is_kept], tried[is_kept, :, 0]
    return misfit, chosen, sizes


def _summed_back(rows: Array) -> Array:
    """The sum of each row and all after it, and then a row of zeros."""
    return np.pad(np.cumsum(rows[::-1], axis=0)[::-1], ((0, 1), (0, 0)))


def _told_from_season(moves: list[Move], logs: Array, known: Array) -> list[Move]:
    """A move that came again a year later is the season. So may one be at a time of year that the series has seen only
    once, unless it is what makes the weeks differ from those of a year before."""

    def recurs(move: Move) -> bool:
        apart = [abs(known[other.first] - known[move.first]) for other in moves if other.size * move.size > 0]
        return any(abs(weeks - _YEAR) <= _SEASON_MOVES for weeks in apart)

    def is_repeated(move: Move) -> bool:
        before, after = known[max(move.first - _SEASON_MOVES, 0)], known[move.first]
        return bool(np.count_nonzero(~np.isnan(logs + shifted(logs, after - before))[after % _YEAR :: _YEAR]) > 1)

    moves = [move for move in moves if not recurs(move)]
    sure = [move for move in moves if is_repeated(move)]

    def unexplained(by: list[Move]) -> float:
        left = logs.copy()
        left[known] -= sum(move.course(np.arange(len(known))) for move in by)
        return float(np.nansum(np.abs(left - shifted(left, _YEAR))))

    with_rest = [move for move in moves if move.lasts or move in sure]
    return with_rest if unexplained(with_rest) < unexplained(sure) / 2 else sure


def _dated(move: Move, periods: Array, known: Array) -> tuple[int, int]:
    """Its first period and its stop, counted from the first week's first period."""
    if move.lasts and move.stop - move.first > 1:
        return known[move.first] * periods.shape[1] - periods.shape[1] // 2, known[move.stop] * periods.shape[1]
    first = _day_of_step(periods, known, move.first, move.size)
    return first, first + 1 if move.lasts else _day_of_step(periods, known, move.stop, -move.size)


def _day_of_step(periods: Array, known: Array, at: int, size: float) -> int:
    """The first period after a step between the known weeks `at` - 1 and `at`."""
    near, per_week = known[max(at - WEEKS_ROUND, 0) : at + WEEKS_ROUND], periods.shape[1]
    values, is_after = periods[near].ravel(), np.repeat(near >= known[at], per_week)
    positions = (near[:, None] * per_week + np.arange(per_week)).ravel()
    before = values - median(values - size * is_after)
    gains = np.nan_to_num(np.abs(before) - np.abs(before - size))
    totals = np.cumsum(gains[::-1])[::-1]
    is_close = (positions > known[at - 1] * per_week) & (positions < (known[at] + 1) * per_week)
    return int(positions[np.where(is_close, totals, -np.inf).argmax()])

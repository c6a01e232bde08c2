"""A sharp move that has held for the last few periods, but not yet long enough for a model to believe it."""

from dataclasses import replace

import numpy as np

from tourcast.core.arrays import mean, median, ratio, shifted
from tourcast.core.measure import floored_log
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.effects.base import Removal
from tourcast.effects.outliers import MOVES_NAMED

_SPREADS, _LEAST_MOVE = 5.0, 0.3  # of each of those periods from the ones before, as logarithms
_DOUBT = 0.55  # of the move, as a scale of t
_MOST_YEARS = 1 / 3


class LatestShift:
    """Such moves are undone about as often as they last. The models go part of the way, and the range spans both."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        year, now = past.per_year, past.n_periods
        if year == 1 or now < 2 * year:
            return Removal.of(past, horizon)
        values = past.values[:, -5 * year :]
        logs = floored_log(values)
        changes = logs - shifted(logs, year)
        jumps = np.abs(np.diff(changes, axis=1))
        least = np.maximum(_SPREADS * np.fmax(median(jumps), median(jumps[:, -year:])), _LEAST_MOVE)
        # Against two years before as well, so that an odd patch a year ago is no move now.
        both = np.array([changes, logs - shifted(logs, 2 * year)])
        length, move = np.zeros(past.n_series, dtype=int), np.ones(past.n_series)
        for count in range(max(int(_MOST_YEARS * year), 2), 1, -1):
            moves = both[..., -count:] - median(both[..., -count - year // 2 : -count])[..., None]
            moves = np.where(np.isnan(moves[1]), moves[0], moves) * np.sign(moves[0, :, -1:])
            new = (moves.min(axis=(0, 2)) > least) & (length == 0)
            before = slice(-count - year // 2, -count)
            growth = ratio(values[:, before].sum(axis=1), shifted(values, year)[:, before].sum(axis=1))
            size = ratio(values[:, -count:].sum(axis=1), growth * values[:, -count - year : -year].sum(axis=1))
            # A low season says little of the rest of the year.
            new &= (
                (size > 0)
                & np.isfinite(size)
                & (mean(values[:, -count - year : -year]) > 0.4 * mean(values[:, -2 * year : -year]))
            )
            length[new], move[new] = count, size[new]
        rows = np.flatnonzero(length)
        if not rows.size:
            return Removal.of(past, horizon)
        notices = tuple(
            Notice.of(
                "sharp_move.lasting",
                [past.labels[row]],
                period=past.period(past.stop - length[row]),
                change=move[row] - 1,
            )
            for row in sorted(rows, key=lambda row: -values[row, -1] * abs(1 - 1 / move[row]))[:MOVES_NAMED]
        )
        doubt = np.minimum(_DOUBT * np.abs(np.log(move)), 0.7)[:, None] * np.ones(horizon)
        return replace(Removal.of(past, horizon, notices=notices), doubt=doubt)

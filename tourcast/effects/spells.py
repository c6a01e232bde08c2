"""A spell that began suddenly and has passed, as after an attack or an eruption, or during a fair. A model would
repeat it in the same months of every year, and lower or raise the level for it.

A spell shows against every neighbouring year, whereas a change of season comes again in the next.
"""

from functools import partial

import numpy as np

from tourcast.core.arrays import Array, any_in_row, mean
from tourcast.core.notices import notice_for
from tourcast.core.panel import Panel
from tourcast.core.parallel import in_blocks
from tourcast.effects.base import Removal, Replaced
from tourcast.effects.other_years import YEARS_SEARCHED, OtherYears, telling_logs

_LEAST_DEPTH = 0.2  # as a logarithm
_ORDINARY = 0.5  # of a clear change, within which a series is on its usual course


class PassedSpells:
    def remove(self, past: Panel, horizon: int) -> Removal:
        """Its values are replaced by what the neighbouring years suggest."""
        year, measure = past.per_year, past.measure
        if year == 1 or past.n_periods <= 2 * year:
            return Removal.of(past, horizon)
        depths = in_blocks(partial(_depths, year), measure.unbounded(past.observed[:, -YEARS_SEARCHED * year :]))
        if not depths.any():
            return Removal.of(past, horizon)
        values, inside = past.values.copy(), np.pad(depths != 0, ((0, 0), (past.n_periods - depths.shape[1], 0)))
        values[inside] = measure.from_unbounded(measure.unbounded(values[inside]) / np.exp(depths[depths != 0]))
        return Removal.of(
            past.with_values(values),
            horizon,
            replaced=Replaced.where("stray", inside, values),
            notices=notice_for(past, any_in_row(inside), "outliers_repaired"),
        )


def _depths(year: int, values: Array) -> Array:
    """Series × period: how far a spell moved the logarithm, and zero elsewhere."""
    logs, quarter = telling_logs(values, year), max(year // 4, 1)
    years = OtherYears.of(logs, year, _LEAST_DEPTH)
    rows, first = years.jumps().nonzero()

    # These arrays are year compared × candidate × period.
    before, since = years.around(rows, first, year, 2 * year)
    level = years.level(before)[..., None]
    gaps, lead = since - level, mean(before[0, :, -quarter:] - level[0])
    gaps[0, :, year:] = np.nan  # that would compare the spell with itself
    is_seen = ~np.isnan(gaps)
    # The year after can lie in the spell too, so it only settles which of the earlier years is right.
    typical = np.where(is_seen.all(axis=0), np.sort(gaps, axis=0)[1], mean(gaps[::2], axis=0))
    sign, clear = np.sign(typical[:, :1]), years.clear[rows]
    surely = np.where(is_seen.sum(axis=0) > 1, np.fmin.reduce(gaps * sign, axis=0), np.nan)

    length = (typical * sign > _ORDINARY * clear[:, None]).argmin(axis=1)
    beyond = np.arange(2 * year) - length[:, None]
    surely = np.where(beyond < 0, surely, np.nan)
    left = mean(np.where((beyond >= 0) & (beyond < quarter), typical, np.nan))
    is_sudden = (surely[:, 0] > _ORDINARY * clear) & (np.fmax(surely[:, 0], surely[:, 1]) > clear)
    is_spell = is_sudden & (mean(surely) > _ORDINARY * clear)
    is_spell &= np.max(np.abs([lead, left]), axis=0) < _ORDINARY * np.minimum(clear, mean(surely))

    found = np.zeros(logs.shape)
    for at in np.flatnonzero(is_spell):
        place = found[rows[at], first[at] : first[at] + length[at]]
        if not place.any():
            place[:] = typical[at, : length[at]]
    return found

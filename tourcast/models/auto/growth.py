"""Long-run growth: a typical rate, corrected by the panel's history and then by each series' own."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, mean, median, ratio, shifted
from tourcast.core.measure import Measure

_TYPICAL = 0.04  # tourism's usual yearly change of the logarithm
_YEARS_USED = 30
_PANEL_SPREAD = 0.03  # how far a panel's lasting growth tends to lie from that
_BOOM_KEPT = 0.2  # of a panel's growth above the typical rate. A mature panel stays slow, but a boom ends.
_SPREAD_OF_FEW = 0.2
_OWN_SPREAD = 0.01  # how far a series' lasting growth tends to lie from its panel's
_FADING = 0.95  # of unsteady growth, each year
_STEADY_SPREAD, _STEADY_SHARE = 0.02, 0.2
"""Growth is steady if it varies between years by less than this spread plus this share of itself."""
_YEARS_TO_BE_STEADY = 6
_STILL = 0.002
FASTEST = 0.1  # the most growth that lasts for good
_EXCESS_FADING = 0.75  # of steady growth beyond that, each year
_DOUBT = 0.02  # the spread of the yearly growth that a series turns out to have, unless it is steady


@dataclass(frozen=True)
class LongRun:
    """Arrays are over series, and rates are yearly changes of the logarithm."""

    usual: Array
    """The rate of a series that is not steady."""
    own: Array
    steadiness: Array
    """From 0 to 1: how far the series' own rate is taken as it is."""
    spread: Array
    """The standard deviation of its yearly changes."""
    years: Array
    """How many yearly changes it has."""

    @classmethod
    def of(cls, changes: Array, measure: Measure) -> Self:
        """`changes` is series × year, from `YearlyChanges`. A rate or a ratio typically does not grow, and drivers
        replace the growth that they explain."""
        typical = (0 if measure.is_rate or measure.per else _TYPICAL) - measure.explained_growth
        years = (~np.isnan(changes)).sum(axis=1)
        own = np.nan_to_num(mean(changes))
        # One made-up year of ordinary spread keeps a short run of like years from passing for steady.
        squares = np.nansum(np.square(changes - own[:, None]), axis=1)
        spread = np.sqrt((squares + np.square(2 * _STEADY_SPREAD)) / np.maximum(years, 1))
        shared = median(changes.T)
        known = np.count_nonzero(~np.isnan(shared))
        panel = np.median(own[years >= np.median(years)]) - typical
        panel *= _trust(_PANEL_SPREAD, np.nan_to_num(np.sqrt(mean(np.square(shared - mean(shared))))), np.array(known))
        base, trust = (
            typical + (panel if measure.per else min(panel, _BOOM_KEPT * panel)),
            _trust(_OWN_SPREAD, spread, years),
        )
        unsteady = (spread / (_STEADY_SPREAD + _STEADY_SHARE * np.abs(own))) ** 4
        steadiness = np.clip((years - 2) / (_YEARS_TO_BE_STEADY - 2), 0, 1) / (1 + unsteady)
        # A series that does not move at all needs no long history to be believed.
        steadiness = np.where((years > 0) & (np.sqrt(squares) + np.abs(own) < _STILL), 1, steadiness)
        return cls(np.clip(base + trust * (own - base), -FASTEST, FASTEST), own, steadiness, spread, years)

    def by_year(self, count: int) -> Array:
        """Series × year: the growth in each of the years ahead."""
        ahead, lasting = np.arange(count), np.clip(self.own, -FASTEST, FASTEST)[:, None]
        steady = lasting + (self.own[:, None] - lasting) * _EXCESS_FADING**ahead
        share = self.steadiness[:, None]
        return share * steady + (1 - share) * self.usual[:, None] * _FADING**ahead

    @property
    def doubt(self) -> Array:
        of_steady = self.spread / np.sqrt(np.maximum(self.years, 1)) + _STEADY_SHARE * np.abs(self.own)
        return self.steadiness * of_steady + (1 - self.steadiness) * _DOUBT


def _trust(prior_spread: float, spread: Array, years: Array) -> Array:
    """The weight of a mean of so many yearly changes, against a normal prior. A few changes can agree by chance."""
    spread = np.maximum(spread, _SPREAD_OF_FEW / np.maximum(years, 1))
    return prior_spread**2 * years / (prior_spread**2 * years + np.square(spread))


class YearlyChanges:
    """The change of the logarithm from each year's sum to the next, over the periods that both years have."""

    def __init__(self, values: Array, per_year: int) -> None:
        earlier = shifted(values, per_year)
        paired = ~np.isnan(values + earlier)
        self._per_year = per_year
        self._sums = [
            np.cumsum(np.pad(np.where(paired, each, 0), ((0, 0), (1, 0))), axis=1) for each in (values, earlier, paired)
        ]

    def before(self, origin: int) -> Array:
        """Series × year, for the years that end with the first `origin` periods."""
        ends = np.arange(origin, -1, -self._per_year)[: _YEARS_USED + 1][::-1]
        now, earlier, count = (np.diff(sums[:, ends], axis=1) for sums in self._sums)
        usable = (3 * count >= self._per_year) & (now > 0) & (earlier > 0)
        return np.log(np.where(usable, ratio(now, earlier), np.nan)).round(9)


def long_run_of(values: Array, per_year: int, measure: Measure) -> LongRun:
    return LongRun.of(YearlyChanges(values, per_year).before(values.shape[1]), measure)

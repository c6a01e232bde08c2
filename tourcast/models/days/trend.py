"""Growth that has held so steadily, week after week, that it is expected to last."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tourcast.core.arrays import Array, softmax
from tourcast.core.timeline import WEEKLY
from tourcast.models.auto.growth import LongRun
from tourcast.models.days.weeks import Account, Weeks

_ACCOUNTS = [Account(wander, bend, 1) for wander, bend in ((0.1, 0), (0.5, 0), (1, 1), (2.5, 2.5))]
_EVIDENCE = 0.5  # the accounts are only roughly true, so their likelihood is tempered
_STEEPEST = 0.25  # that is carried on in full, even for a year
_YEARS_TO_TELL = 1.0, 2.0  # with less than the first, growth cannot be told from the season


@dataclass(frozen=True)
class Trend:
    """Arrays are over series."""

    slope: Array
    """The yearly change of the logarithm, if it is steady."""
    steadiness: Array
    """The chance that it is."""

    @classmethod
    def of(cls, weeks: Weeks) -> Self:
        slope, steadiness = np.zeros((2, len(weeks.logs)))
        is_straight = np.array([account.bend == 0 for account in _ACCOUNTS])
        for rows, known in weeks.groups():
            if (span := (known[-1] - known[0]) / WEEKLY.per_year) <= _YEARS_TO_TELL[0]:
                continue
            fits = [weeks.whitened(rows, known, account) for account in _ACCOUNTS]
            chances = softmax(-_EVIDENCE / 2 * np.array([fit.misfit(fit.surprises) for fit in fits]), axis=0)
            chances, slopes = chances[is_straight], np.array([fit.slopes(known) for fit in fits])[is_straight]
            slope[rows] = (chances * slopes).sum(axis=0) / chances.sum(axis=0)
            steadiness[rows] = chances.sum(axis=0) * np.interp(span, _YEARS_TO_TELL, (0, 1))
        return cls(slope.clip(-_STEEPEST, _STEEPEST), steadiness)

    @property
    def lasting(self) -> Array:
        return self.slope * self.steadiness

    def by_year(self, long_run: LongRun, count: int) -> Array:
        """Series × year: the growth in each of the years ahead. `long_run` is what yearly sums alone would suggest."""
        steady = replace(long_run, own=self.slope, steadiness=np.ones_like(self.slope)).by_year(count)
        share = self.steadiness[:, None]
        return share * steady + (1 - share) * long_run.by_year(count)

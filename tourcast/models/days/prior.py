"""What is expected of a series before its data is seen.

Each part of the logarithm has a spread, and a number of days over which it fades. Only the ratios between the spreads
matter, since every series has its own scale. benchmarks/daily_settings.py measures each with a place left out.
"""

from typing import NamedTuple

import numpy as np

from tourcast.core.arrays import Array


class Part(NamedTuple):
    spread: float
    days: float

    def at(self, apart: Array) -> Array:
        """Its covariance between days that are so far apart."""
        return self.spread**2 * np.exp(-apart / self.days)

    def smoothly_at(self, apart: Array) -> Array:
        """The same for a part that has a slope, as growth does: a Matérn process of order 3/2."""
        return self.at(apart) * (1 + apart / self.days)


class Variant(NamedTuple):
    """A kind of series."""

    noise: float
    wander: float
    """What the spreads of the noise and of the level's moves are multiplied by."""
    cap: float
    """The most that one surprise counts for, in usual surprises."""


class Prior(NamedTuple):
    noise: float = 0.03
    weather: Part = Part(0.032, 2)
    # The level
    spell: Part = Part(0.015, 14)
    phase: Part = Part(0.018, 100)
    level: Part = Part(0.11, 3650)
    growth: Part = Part(0.2, 1000)
    # The time of year. Days are counted round the year.
    season: Part = Part(0.22, 35)
    season_detail: Part = Part(0.04, 19)
    date: Part = Part(0.016, 2)
    season_memory: float = 16 * 365
    # The weekday
    weekday: float = 0.065
    weekday_lately: Part = Part(0.015, 300)
    weekday_by_season: Part = Part(0.04, 30)
    weekday_last_year: Part = Part(0.028, 5)
    # Days off, whether weekends or holidays
    day_off: float = 0.1
    day_off_by_season: float = 0.033
    next_to_day_off: float = 0.055
    any_holiday: float = 0.15
    long_break: float = 0.06
    own_long_break: float = 0.046
    # Each holiday. Days are counted from its first.
    holiday: Part = Part(0.12, 3.5)
    holiday_reach: float = 8
    holiday_itself: Part = Part(0.18, 0.8)
    holiday_by_weekday: Part = Part(0.075, 3)
    holiday_season: Part = Part(0.05, 10)
    holiday_memory: float = 17 * 365
    unnamed_feast: float = 0.2
    """What the spreads of a moving feast that the spec does not name are multiplied by."""
    event: float = 0.5
    floor: float = 0.15
    """Of the series' mean, added before the logarithm."""
    variants: tuple[Variant, ...] = (
        Variant(1, 1, 5),
        Variant(0.45, 0.45, 5),
        Variant(2.5, 2.5, 2.7),
        Variant(5, 1.6, 1.8),
    )


PRIOR = Prior()

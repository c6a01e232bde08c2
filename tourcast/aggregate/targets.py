"""The `targets` section: policy goals, and the chance of meeting them."""

from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.problems import Invalid, Problem
from tourcast.core.settings import Text, When
from tourcast.core.timeline import Timeline
from tourcast.core.window import Selection


class Target(Selection):
    """A level to reach, for the total or for the sum of the series that `where` picks."""

    period: When = Field(description="A period of the data, or a longer one such as a whole year.")
    at_least: float | None = Field(None, ge=0, description="The level to reach, in the data's units.")
    at_most: float | None = Field(None, ge=0, description="Or a level not to pass.")
    measure: Text | None = Field(
        None, description="A measure, or a derived one such as `spending_real`. By default, the value."
    )

    @model_validator(mode="after")
    def _one_level(self) -> Self:
        if (self.at_least is None) == (self.at_most is None):
            raise Invalid("target_levels")
        return self

    @property
    def level(self) -> float:
        return self.at_least if self.at_least is not None else self.at_most or 0.0

    def check_against(self, panel: Panel, horizon: int, has_totals: bool) -> Iterator[Problem]:
        yield from self.check(panel)
        span = panel.timeline.extent(self.period)
        if self.period.frequency.per_year > panel.per_year:
            yield Problem.of("target_too_fine", ("period",), name=panel.timeline.frequency.name)
        elif span.stop > panel.n_periods + horizon:
            yield Problem.of(
                "target_after_forecast", ("period",), period=panel.period(panel.stop + horizon - 1), target=self.period
            )
        elif span.start < 0:
            yield Problem.of("target_before_data", ("period",), first_period=panel.periods[0])
        if panel.n_series > 1 and not (self.where or has_totals):
            yield Problem.of("target_without_total")

    def assess(self, timeline: Timeline, forecast: Callable[[slice], float], draws: Array) -> dict[str, Any]:
        """`forecast` gives the one total that it is about over any span, and `draws` are that total's outcomes."""
        span = timeline.extent(self.period)

        def value(years_back: int) -> float:
            return forecast(timeline.extent(self.period.years_before(years_back)))

        expected = value(0)
        reached = draws >= self.level if self.at_least is not None else draws <= self.level
        result = {"expected": expected, "chance": np.nan if np.isnan(expected) else float(reached.mean())}
        if np.isnan(expected):
            return result | {"status": "unknown"}
        if span.stop <= len(timeline):
            return result | {"status": "met" if reached.all() else "missed"}
        for back in range(1, int(span.start) // timeline.season_length + 2):
            earlier = timeline.extent(self.period.years_before(back))
            # Growth is counted from the latest year of which more than half is known.
            if earlier.start >= 0 and earlier.start + earlier.stop < 2 * len(timeline) and value(back) > 0:
                base = str(self.period.years_before(back))
                growth = (self.level / value(back)) ** (1 / back) - 1
                return result | {
                    "status": "open",
                    "base_period": base,
                    "base": value(back),
                    "growth_needed": growth,
                }
        return result | {"status": "open"}

"""The `targets` section: policy goals, and the chance of meeting them."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from tourcast.core.panel import Array, Panel
from tourcast.core.periods import FREQUENCY_NAMES
from tourcast.core.problems import Problem
from tourcast.core.settings import When
from tourcast.core.window import Selection
from tourcast.forecasting.hierarchy import over_span


class Target(Selection):
    """A level to reach, for the total or for the sum of the series that `where` picks."""

    period: When = Field(description="A period of the data, or a longer one such as a whole year.")
    at_least: float | None = Field(None, ge=0, description="The level to reach, in the data's units.")
    at_most: float | None = Field(None, ge=0, description="Or a level not to pass.")

    @model_validator(mode="after")
    def _one_level(self) -> Self:
        if (self.at_least is None) == (self.at_most is None):
            raise ValueError("a target has one level. Give either `at_least` or `at_most`.")
        return self

    @property
    def level(self) -> float:
        return self.at_least if self.at_least is not None else self.at_most or 0.0

    def span(self, panel: Panel) -> slice:
        year = panel.per_year
        return slice(self.period.first(year) - panel.start, self.period.last(year) + 1 - panel.start)

    def check_against(self, panel: Panel, horizon: int, has_totals: bool) -> Iterator[Problem]:
        yield from self.check(panel)
        span = self.span(panel)
        if self.period.per_year > panel.per_year:
            yield Problem(f"the data is {FREQUENCY_NAMES[panel.per_year]}", "Name a longer period.", ("period",))
        elif span.stop > panel.n_periods + horizon:
            message = f"the forecast ends in {panel.period(panel.stop + horizon - 1)}, before the target"
            yield Problem(message, f"Set `forecast: {{until: {self.period}}}`.", ("period",))
        elif span.start < 0:
            yield Problem(f"the data starts in {panel.periods[0]}", "Name a later period.", ("period",))
        if panel.n_series > 1 and not (self.where or has_totals):
            yield Problem("there is no total to aim for", "Set `series.totals: true`, or pick series with `where`.")

    def assess(self, panel: Panel, line: Array, draws: Array, weights: Array | None) -> dict[str, Any]:
        """`line` is the history and then the forecast; `draws` are possible values for the target's period."""
        span, year = self.span(panel), panel.per_year

        def value(years_back: int) -> float:
            part = slice(span.start - years_back * year, span.stop - years_back * year)
            return float(over_span(line[None, part], None if weights is None else weights[None, part])[0])

        expected = value(0)
        reached = draws >= self.level if self.at_least is not None else draws <= self.level
        result = {"expected": expected, "chance": np.nan if np.isnan(expected) else float(reached.mean())}
        if np.isnan(expected):
            return result | {"status": "unknown"}
        if span.stop <= panel.n_periods:
            return result | {"status": "met" if reached.all() else "missed"}
        for back in range(-((panel.n_periods - span.stop) // year), span.start // year + 1):
            if value(back) > 0:
                base = str(type(self.period)(self.period.ordinal - back * self.period.per_year, self.period.per_year))
                growth = (self.level / value(back)) ** (1 / back) - 1
                return result | {
                    "status": "open",
                    "base_period": base,
                    "base": value(back),
                    "growth_needed": growth,
                }
        return result | {"status": "open"}

"""Steps and extra growth, for what-ifs and for the analyst's judgement."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.problems import Invalid
from tourcast.core.settings import Change, Text
from tourcast.core.window import Window


class Adjustment(Window):
    """A change to the forecast. It never changes actuals."""

    step: Change | None = Field(None, description="A change of level from `from` to `to`, such as `-10%`.")
    extra_growth_per_year: Change | None = Field(
        None,
        description="Growth on top of the forecast's own: `5%` raises the first twelve months by 5%, the "
        "next by 10.25%, and so on. What has been gained by `to` stays.",
    )
    driver: Text | None = Field(None, description="Change this driver in place of the series themselves.")
    reason: Text = Field("", description="Why, in a sentence for the report.")

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.step is None and self.extra_growth_per_year is None:
            raise Invalid("adjustment_without_size")
        return self

    def has_begun(self, panel: Panel) -> bool:
        return bool(self.step) and panel.timeline.span(self.from_).start < panel.n_periods

    def factor(self, panel: Panel, horizon: int) -> Array:
        """Series × horizon. Growth counts from the first forecast period at the earliest."""
        active = self.covers(panel, horizon)[:, panel.n_periods :]
        years = np.ceil(np.cumsum(active, axis=1) / panel.per_year)
        return (1 + (self.step or 0)) ** active * (1 + (self.extra_growth_per_year or 0)) ** years


def combined_factor(adjustments: tuple[Adjustment, ...], panel: Panel, horizon: int, driver: str | None) -> Array:
    """The product of the adjustments to one driver, or with None, to the series."""
    factor = np.ones((panel.n_series, horizon))
    for adjustment in adjustments:
        if adjustment.driver == driver:
            factor *= adjustment.factor(panel, horizon)
    return factor

"""Steps, extra growth and set numbers, for what-ifs and for the analyst's judgement."""

from typing import Any, Self

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from tourcast.aggregate.amounts import Amount
from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.problems import Invalid
from tourcast.core.settings import Change, Text, When
from tourcast.core.window import Window
from tourcast.effects.roster import Roster


class Adjustment(Window):
    """A change to the forecast. It never changes actuals."""

    # Editors should not ask for `from` where `period` stands in for it.
    model_config = ConfigDict(json_schema_extra={"required": []})

    period: When | None = Field(None, description="One period or year, in place of `from` and `to`.")
    set_: float | None = Field(
        None,
        ge=0,
        alias="set",
        description="What the series add up to in `period`. Parts that are not set themselves share the difference.",
    )
    step: Change | None = Field(None, description="A change of level from `from` to `to`, such as `-10%`.")
    extra_growth_per_year: Change | None = Field(
        None,
        description="Growth on top of the forecast's own: `5%` raises the first twelve months by 5%, the "
        "next by 10.25%, and so on. What has been gained by `to` stays.",
    )
    compound: bool = Field(True, description="With `false`, extra growth rises on a straight line: 5%, 10%, 15%.")
    driver: Text | None = Field(None, description="Change this driver in place of the series themselves.")
    measure: Text | None = Field(None, description="Change this measure in place of the value.")
    reason: Text = Field("", description="Why, in a sentence for the report.")

    @model_validator(mode="before")
    @classmethod
    def _period_is_window(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if (period := given.get("period")) is None:
            if given.get("set") is not None:
                raise Invalid("set_without_period")
            return given
        if any(str(given.get(end) or period) != str(period) for end in ("from", "to")):
            raise Invalid("period_and_window")
        return given | {"from": period, "to": period}

    @model_validator(mode="after")
    def _changes_one_thing(self) -> Self:
        is_relative = self.step is not None or self.extra_growth_per_year is not None
        if self.set_ is None and not is_relative:
            raise Invalid("adjustment_without_size")
        if self.set_ is not None and (is_relative or self.driver):
            raise Invalid("set_with_more")
        if self.driver and self.measure:
            raise Invalid("driver_and_measure")
        return self

    def amount(self, roster: Roster) -> Amount:
        return Amount(
            roster.picked(self.where) & ~roster.ended, roster.panel.timeline.span(self.from_), self.set_ or 0.0
        )

    def has_begun(self, panel: Panel) -> bool:
        return bool(self.step) and panel.timeline.span(self.from_).start < panel.n_periods

    def has_expired(self, panel: Panel) -> bool:
        """A step that ends with the data has not, since the return from it is still to come."""
        return self.to is not None and self.to.last(panel.timeline) < panel.stop - bool(self.step)

    def factor(self, panel: Panel, horizon: int) -> Array:
        """Series × horizon. Growth counts from the first forecast period at the earliest."""
        active = self.covers(panel, horizon)[:, panel.n_periods :]
        years = np.ceil(np.cumsum(active, axis=1) / panel.per_year)
        rate = self.extra_growth_per_year or 0
        return (1 + (self.step or 0)) ** active * (
            (1 + rate) ** years if self.compound else np.maximum(1 + rate * years, 0)
        )


def in_force(adjustments: tuple[Adjustment, ...], panel: Panel) -> tuple[Adjustment, ...]:
    """Less those that the data has passed, which last year's spec may still hold."""
    return tuple(each for each in adjustments if not each.has_expired(panel))


def combined_factor(adjustments: tuple[Adjustment, ...], panel: Panel, horizon: int, driver: str | None) -> Array:
    """The product of the adjustments to one driver, or with None, to the series."""
    factor = np.ones((panel.n_series, horizon))
    for adjustment in adjustments:
        if adjustment.driver == driver:
            factor *= adjustment.factor(panel, horizon)
    return factor

"""The `shocks` section: windows in which demand was not itself."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.problems import Problem
from tourcast.core.settings import Change, Fraction, Settings
from tourcast.core.window import Window


class Recovery(Settings):
    """How demand returns after a shock. What is left out is estimated for each series."""

    half_life: float | None = Field(
        None, gt=0, description="The periods that it takes to close half the gap to the ceiling."
    )
    ceiling: Fraction | None = Field(
        None, gt=0, le=5, description="Where demand settles, as a share of the path without the shock."
    )


class Shock(Window):
    """A window that models keep out of trend, season and interval width."""

    recovery: Recovery = Field(Recovery(), description="How demand returns afterwards.")
    effect: Change | None = Field(
        None,
        description="For a shock that starts after the data: the change while it lasts, such as `-40%`. Once "
        "the data reaches the shock, the change is measured instead.",
    )

    def has_begun(self, panel: Panel) -> bool:
        return self.from_.first(panel.timeline) < panel.stop

    def as_seen_by(self, past: Panel) -> Self:
        """When a shock that was under way would end is hindsight, which a test of accuracy may not use."""
        if self.to is None or not self.has_begun(past) or self.to.last(past.timeline) < past.stop:
            return self
        return self.model_copy(update={"to": None})

    def half_life_on(self, panel: Panel) -> float:
        """Unless it is stated, a quarter of the shock's length, and at most a year."""
        timeline, half_life = panel.timeline, float(panel.per_year)
        if self.to:
            half_life = min((self.to.last(timeline) + 1 - self.from_.first(timeline)) / 4, half_life)
        return self.recovery.half_life or half_life

    def coming_factor(self, panel: Panel, horizon: int) -> Array:
        """Series × horizon: what a shock that has not begun does to the forecast."""
        ordinals = np.arange(panel.stop, panel.stop + horizon)
        since_end = np.maximum(ordinals - self.to.last(panel.timeline), 0) if self.to else 0 * ordinals
        ceiling, half_life = self.recovery.ceiling or 1.0, self.half_life_on(panel)
        course = ceiling + (1 + (self.effect or 0) - ceiling) * 0.5 ** (since_end / half_life)
        struck = panel.matching(self.where)[:, None] & (ordinals >= self.from_.first(panel.timeline))
        return np.where(struck, course, 1.0)

    def check(self, panel: Panel) -> Iterator[Problem]:
        yield from super().check(panel)
        if self.effect is None and not self.has_begun(panel):
            yield Problem.of("shock_without_effect", last_period=panel.periods[-1])


def inside_any(shocks: tuple[Shock, ...], panel: Panel) -> Array:
    """Series × period: True inside any of the windows."""
    inside = np.zeros(panel.values.shape, dtype=bool)
    for shock in shocks:
        inside |= shock.covers(panel)
    return inside

"""One cut in time."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from tourcast.core.problems import Problem
from tourcast.core.settings import When
from tourcast.scenarios.base import Context
from tourcast.scenarios.temporal import Fold, Temporal


class Holdout(Temporal):
    """Models are fitted on everything before one period, and scored on everything from it on."""

    kind: Literal["holdout"] = "holdout"
    test_from: When = Field(description="The first period that is held out.")

    def cuts(self, context: Context) -> list[Fold]:
        origin = self.test_from.first(context.panel.timeline)
        return [(origin, context.panel.stop - origin)]

    def check(self, context: Context) -> Iterator[Problem]:
        yield from super().check(context)
        panel = context.panel
        if not panel.start < self.test_from.first(panel.timeline) < panel.stop:
            yield Problem.of(
                "holdout_outside_data",
                ("test_from",),
                test_from=self.test_from,
                first_period=panel.periods[0],
                last_period=panel.periods[-1],
            )

"""A stretch of periods, for all series or some."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.problems import Invalid, Problem, suggest
from tourcast.core.settings import Settings, When, Where


class Selection(Settings):
    where: Where = Field({}, description="The series concerned, as in `{reason: health}`. By default, all.")

    def check(self, panel: Panel) -> Iterator[Problem]:
        problems = list(self._unknown_names(panel))
        yield from problems
        if not problems and not panel.matching(self.where).any():
            yield Problem.of("empty_selection", ("where",))

    def _unknown_names(self, panel: Panel) -> Iterator[Problem]:
        for name, wanted in self.where.items():
            if name not in panel.key_names:
                yield Problem.of("unknown_key", ("where", name), fix=suggest(name, panel.key_names), name=name)
                continue
            position = panel.key_names.index(name)
            present = dict.fromkeys(key[position] for key in panel.keys)
            for value in wanted:
                if value not in present:
                    yield Problem.of(
                        "unknown_series", ("where", name), fix=suggest(value, present), name=name, value=value
                    )


class Window(Selection):
    from_: When = Field(alias="from", description="The first period. A year stands for all its periods.")
    to: When | None = Field(None, description="The last period, included. By default there is no end.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.to and self.to.ends_before(self.from_):
            raise Invalid("window_reversed", last=self.to, first=self.from_)
        return self

    def covers(self, panel: Panel, horizon: int = 0) -> Array:
        """Series × (past + horizon): True inside the window."""
        ordinals = np.arange(panel.start, panel.stop + horizon)
        inside = ordinals >= self.from_.first(panel.timeline)
        if self.to:
            inside &= ordinals <= self.to.last(panel.timeline)
        return panel.matching(self.where)[:, None] & inside

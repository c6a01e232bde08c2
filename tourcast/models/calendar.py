"""The part of `features` that comes from dates: holidays and events."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field, field_validator

from tourcast.core.panel import Array, Panel
from tourcast.core.problems import Problem, suggest
from tourcast.core.settings import Change, Many, Settings, Text, When
from tourcast.core.window import Window
from tourcast.data.calendars import FEASTS, days_per_period, holiday_names, years_known


class Event(Window):
    """A dated event, past or future, such as an Expo."""

    to: When = Field(description="The last period, included.")
    effect: Change | None = Field(
        None, description="Its effect while it lasts, such as `15%`. By default it is learned from the data."
    )
    like: Text | None = Field(None, description="Another event, whose effect this one shares.")

    @field_validator("effect")
    @classmethod
    def _leaves_something(cls, effect: float | None) -> float | None:
        if effect == -1:
            raise ValueError("an event cannot take away everything. Declare a closure under `shocks`.")
        return effect


class Calendar(Settings):
    holidays: Many[Text] = Field(
        (),
        description=f"Holidays, counted as days in each period: {', '.join(f'`{name}`' for name in FEASTS)}, "
        "or a country's ISO code, such as `TR`, for its public holidays.",
    )
    events: dict[Text, Event] = Field({}, description="Dated events, past or future, by name.")

    @field_validator("holidays")
    @classmethod
    def _known(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if name not in FEASTS and name not in holiday_names():
                raise ValueError(f"{name!r} is not a feast or a country code. {suggest(name, holiday_names())}")
        return names

    def calendar_columns(self, past: Panel, horizon: int) -> dict[str, Array]:
        """Series × (past + horizon) for each holiday, and for each event whose effect is to be learned."""
        shape = (past.n_series, past.n_periods + horizon)
        columns = {
            name: np.broadcast_to(days_per_period(name, past.start, past.stop + horizon, past.per_year), shape)
            for name in self.holidays
        }
        for name, event in self.events.items():
            if self._effect(event) is None:
                column = event.like or name
                columns[column] = np.maximum(columns.get(column, 0.0), event.covers(past, horizon))
        return columns

    def stated_effects(self, past: Panel, horizon: int) -> Array:
        """Series × (past + horizon): the product of the effects that are stated."""
        factor = np.ones((past.n_series, past.n_periods + horizon))
        for event in self.events.values():
            if (effect := self._effect(event)) is not None:
                factor[event.covers(past, horizon)] *= 1 + effect
        return factor

    def check_calendar(self, panel: Panel, horizon: int) -> Iterator[Problem]:
        for name in self.holidays:
            known = years_known(name)
            if panel.start // panel.per_year < known[0] or (panel.stop + horizon - 1) // panel.per_year > known[-1]:
                yield Problem(
                    f"the dates of {name} are known from {known[0]} to {known[-1]} only",
                    "Set `series.from`, or shorten the forecast.",
                    ("holidays",),
                )
        for name, event in self.events.items():
            for problem in self._check_event(event, panel):
                yield problem.under("events", name)

    def _check_event(self, event: Event, panel: Panel) -> Iterator[Problem]:
        yield from event.check(panel)
        originals = {name: other for name, other in self.events.items() if other.like is None}
        if event.like is not None and event.like not in originals:
            message = f"{event.like!r} is not an event with an effect of its own"
            yield Problem(message, suggest(event.like, originals), ("like",))
        elif event.effect is None and event.like is None and event.from_.first(panel.per_year) >= panel.stop:
            yield Problem(
                "the event lies after the data, so its effect cannot be learned",
                "State it, as in `effect: 15%`, or name a past event with `like`.",
            )

    def _effect(self, event: Event) -> float | None:
        return self.events[event.like].effect if event.like and event.effect is None else event.effect

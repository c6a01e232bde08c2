"""The part of `features` that comes from dates: holidays and events."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from pydantic import Field, field_validator

from tourcast.core.arrays import Array
from tourcast.core.calendars import FEASTS, days_per_period, holiday_names, years_known
from tourcast.core.panel import Panel
from tourcast.core.problems import Invalid, Problem, suggest
from tourcast.core.settings import Change, Many, Settings, Text, When
from tourcast.core.window import Window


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
            raise Invalid("total_event")
        return effect


class Calendar(Settings):
    holidays: Many[Text] = Field(
        (),
        description=f"Holidays, counted as days in each period: {', '.join(f'`{name}`' for name in FEASTS)}, "
        "or a country's ISO code, such as `TR`, for its public holidays.",
    )
    feasts: Many[Literal["easter", "chinese_new_year", "ramadan", "eid_al_fitr", "hajj", "leap_day"]] = Field(
        ("easter", "chinese_new_year", "ramadan", "eid_al_fitr", "hajj", "leap_day"),
        description="What `auto` and its members try on each series, and use where it shows. `[]` tries none.",
    )
    events: dict[Text, Event] = Field({}, description="Dated events, past or future, by name.")

    @field_validator("holidays")
    @classmethod
    def _known(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if name not in FEASTS and name not in holiday_names():
                raise Invalid("unknown_holiday", name=name, suggestion=suggest(name, holiday_names()))
        return names

    def calendar_columns(self, past: Panel, horizon: int) -> dict[str, Array]:
        """Series × (past + horizon) for each holiday, and for each event whose effect is to be learned."""
        shape = (past.n_series, past.n_periods + horizon)
        columns = {
            name: np.broadcast_to(days_per_period(name, past.timeline.extended(horizon)), shape)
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
        for name in (name for name in self.holidays if name in FEASTS):
            known, years = years_known(name), panel.timeline.extended(horizon).calendar_years
            if years.start < known.start or years.stop > known.stop:
                yield Problem.of("holiday_years", ("holidays",), name=name, first_known=known[0], last_known=known[-1])
        for name, event in self.events.items():
            for problem in self._check_event(event, panel):
                yield problem.under("events", name)

    def _check_event(self, event: Event, panel: Panel) -> Iterator[Problem]:
        yield from event.check(panel)
        originals = {name: other for name, other in self.events.items() if other.like is None}
        if event.like is not None and event.like not in originals:
            yield Problem.of("unknown_event", ("like",), fix=suggest(event.like, originals), like=event.like)
        elif event.effect is None and event.like is None and event.from_.first(panel.timeline.frequency) >= panel.stop:
            yield Problem.of("event_without_effect")

    def _effect(self, event: Event) -> float | None:
        return self.events[event.like].effect if event.like and event.effect is None else event.effect

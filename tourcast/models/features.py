"""The `features` section: the table that learners see."""

from collections.abc import Collection, Iterator
from typing import Annotated, Literal, Self

from pydantic import Field

from tourcast.core.panel import Panel
from tourcast.core.problems import Problem, suggest
from tourcast.core.settings import Many, Text
from tourcast.models.calendar import Calendar
from tourcast.models.learners.smogn import Smogn

YEAR = "year"
ALL_LAGS = "lags"

Lags = Many[Annotated[int, Field(ge=1, le=120)]]


class Features(Calendar):
    """The table that learners see, and the holidays and events that `auto` uses too."""

    use: Many[Text] | None = Field(
        None,
        description="The columns: `year`, `month` or `quarter`, keys and drivers. By default all of them, less "
        "`year` under `scale: level` where time is kept in order. Holidays, events and lags are added to these.",
    )
    scale: Literal["level", "max", "none"] = Field(
        "level",
        description="`level` divides the target and the drivers by each series' recent level, so that trees can "
        "follow growth. `max` divides them by their largest training value.",
    )
    missing: Literal["mean", "median", "drop"] = Field(
        "mean", description="Fill a missing feature from the training rows, or `drop` such training rows."
    )
    lags: Lags | None = Field(
        None,
        max_length=36,
        description="Earlier values of the target, in periods. By default one year under `scale: level` with no "
        "`use`, and otherwise none.",
    )
    driver_lags: dict[Text, Annotated[Lags, Field(max_length=36)]] = Field(
        {},
        description="Earlier values of drivers, in periods, as in `{seats: [1, 3]}`. Each is a further column, such "
        "as `seats_lag_3`, for learners, `prophet`, `arimax` and `chronos`.",
    )
    augment: Smogn | None = Field(None, description="Adds synthetic training rows, as in `{kind: smogn, k: 5}`.")

    def used(self, panel: Panel) -> tuple[str, ...]:
        if self.use is not None:
            return self.use
        return tuple(name for name in _plain_columns(panel) if name != YEAR or self.scale != "level")

    def lags_used(self, panel: Panel) -> dict[str, int]:
        """By the names of their columns."""
        by_default = (panel.per_year,) if self.scale == "level" and self.use is None else ()
        return {f"lag_{lag}": lag for lag in (by_default if self.lags is None else self.lags)}

    def drivers_used(self, panel: Panel) -> tuple[str, ...]:
        return tuple(dict.fromkeys(driver for driver, _ in self.driver_columns(panel).values()))

    def driver_columns(self, panel: Panel) -> dict[str, tuple[str, int]]:
        """By the names of their columns, each with its driver and its lag."""
        lagged = {_lagged(name, lag): (name, lag) for name in panel.drivers for lag in self.driver_lags.get(name, ())}
        return {name: (name, 0) for name in panel.drivers if name in self.used(panel)} | lagged

    @property
    def dated(self) -> tuple[str, ...]:
        """The columns of `Future.calendar` that are these features' own."""
        learned = (event.like or name for name, event in self.events.items() if self._effect(event) is None)
        return tuple(dict.fromkeys([*self.holidays, *learned]))

    def columns(self, panel: Panel) -> tuple[str, ...]:
        plain = (name for name in self.used(panel) if name in _plain_columns(panel))
        return tuple(dict.fromkeys([*plain, *self.dated, *self.lags_used(panel), *self.driver_columns(panel)]))

    def without_columns(self, names: Collection[str], panel: Panel) -> Self:
        if not names:
            return self
        use = tuple(name for name in self.used(panel) if name not in names)
        lags = tuple(lag for name, lag in self.lags_used(panel).items() if name not in names and ALL_LAGS not in names)
        driver_lags = {
            driver: tuple(lag for lag in own if _lagged(driver, lag) not in names)
            for driver, own in self.driver_lags.items()
            if driver not in names
        }
        return self.model_copy(update={"use": use, "lags": lags, "driver_lags": driver_lags})

    def with_year(self, panel: Panel) -> Self:
        """For a table with no recent level or lags, in which only the year can stand for growth."""
        return self if self.use is not None else self.model_copy(update={"use": _plain_columns(panel)})

    def unscaled(self, panel: Panel) -> Self:
        """The same columns as they are in the data, with no row dropped for a gap."""
        same = {"use": self.used(panel), "lags": tuple(self.lags_used(panel).values())}
        return self.model_copy(update=same | {"scale": "none", "missing": "mean"})

    def check(self, panel: Panel, horizon: int) -> Iterator[Problem]:
        yield from self.check_calendar(panel, horizon)
        known = [*_plain_columns(panel), *self.holidays, *self.events]
        for position, name in enumerate(self.use or ()):
            if name == panel.measure.name:
                yield Problem.of("target_as_feature", ("use", position), name=name)
            elif name not in known:
                yield Problem.of("unknown_feature", ("use", position), name=name, suggestion=suggest(name, known))
        for position, lag in enumerate(self.lags or ()):
            if lag >= panel.n_periods:
                yield Problem.of("lag_too_long", ("lags", position), n_periods=panel.n_periods, lag=lag)
        for name, lags in self.driver_lags.items():
            if name not in panel.drivers:
                yield Problem.of(
                    "driver_lag_of_unknown", ("driver_lags", name), fix=suggest(name, panel.drivers), name=name
                )
            elif (lag := max(lags, default=0)) >= panel.n_periods:
                yield Problem.of("lag_too_long", ("driver_lags", name), n_periods=panel.n_periods, lag=lag)


def _lagged(driver: str, lag: int) -> str:
    return f"{driver}_lag_{lag}"


def _plain_columns(panel: Panel) -> tuple[str, ...]:
    return tuple(dict.fromkeys([YEAR, panel.timeline.frequency.noun, *panel.key_names, *panel.drivers]))

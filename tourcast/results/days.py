"""The rows of parameters.csv that only daily data has."""

from collections.abc import Iterator, Mapping
from typing import Any

from tourcast.core.arrays import Array, mean, ratio

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
HOLIDAY_PARTS = ("before_holiday", "holiday", "after_holiday")


def weekday_effects(amounts: Array) -> Array:
    """Row × weekday: each against the average day."""
    return ratio(amounts, mean(amounts)[:, None]) - 1


def day_parameters(details: Mapping[str, Any]) -> Iterator[tuple[str, Array]]:
    if "weekdays" in details:
        effects = weekday_effects(details["weekdays"]).T
        yield from ((f"weekday.{name}", effect) for name, effect in zip(WEEKDAYS, effects, strict=True))
    for holiday in details.get("holidays", ()):
        effects = (ratio(holiday["value"], holiday["usual"]) - 1).T
        yield from ((f"{part}.{holiday['name']}", effect) for part, effect in zip(HOLIDAY_PARTS, effects, strict=True))

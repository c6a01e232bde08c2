"""Dates with a time of day. Local midnight that was converted to UTC may fall in the month before or after."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tourcast.core.problems import InputError, Place, Problem
from tourcast.reading.cells.period_text import Part, of_date, time_of_day

_DAY, _MINUTE, _NONE = timedelta(days=1), timedelta(minutes=1), timedelta()
_ZONE_STEP, _HOUR = timedelta(minutes=15), timedelta(hours=1)
# Zones run from 12 hours behind UTC to 14 ahead, so midnight on either side of the date line falls in these hours.
_EARLIEST_EAST, _LATEST_WEST = timedelta(hours=10), timedelta(hours=12)


def local_dates(
    labels: list[str], parts: list[Part], zone: str | None, place: Callable[[str], Place]
) -> dict[str, Part]:
    """For each date that has a time, its day where the figures were counted."""
    stamps = {
        label: (datetime(part.year, part.position, part.day, tzinfo=UTC), *time)
        for label, part in zip(labels, parts, strict=True)
        if part.day and part.year and (time := time_of_day(label))
    }
    if zone:
        return {
            label: of_date((day + time - (offset or _NONE)).astimezone(ZoneInfo(zone)))
            for label, (day, time, offset) in stamps.items()
        }
    unzoned = {label: day + time for label, (day, time, offset) in stamps.items() if offset is None}
    if _lost_their_zone(list(unzoned.values())):
        raise _ambiguous(next(iter(unzoned)), place)
    return _at_midnight({label: day + time for label, (day, time, offset) in stamps.items() if offset == _NONE}, place)


def _at_midnight(instants: dict[str, datetime], place: Callable[[str], Place]) -> dict[str, Part]:
    """Each instant of UTC opens a local day, or as its last minute closes one."""
    midnights = {
        label: midnight
        for label, instant in instants.items()
        for midnight in (instant, instant + _MINUTE)
        if not _time(midnight) % _ZONE_STEP
    }
    times = {_time(midnight) for midnight in midnights.values()}
    # Summer time moves the hour, and beside the date line only zones to the east of Greenwich have it.
    is_east = len(times) > 1 and min(times) >= _EARLIEST_EAST
    dates = {}
    for label, midnight in midnights.items():
        west = midnight - _DAY * (midnight != instants[label])
        east, time = west + _DAY, _time(midnight)
        if _EARLIEST_EAST <= time <= _LATEST_WEST and len(times) == 1 and west.month != east.month:
            raise _ambiguous(label, place)
        dates[label] = of_date(east if is_east or time > _LATEST_WEST else west)
    return dates


def _lost_their_zone(instants: list[datetime]) -> bool:
    """Round hours late on the last day of every month, other than plain noon, look like UTC that does not say so.
    So do days whose hour moves by one with summer time."""
    times = set(map(_time, instants))
    late = all(time >= _EARLIEST_EAST and not time % _ZONE_STEP for time in times)
    if len(times) == 2 and abs(max(times) - min(times)) in (_HOUR, _DAY - _HOUR) and max(times) > _LATEST_WEST:
        return not any(time % _ZONE_STEP for time in times) and len({instant.day for instant in instants}) > 20
    return late and not times <= {_LATEST_WEST} and all((instant + _DAY).day == 1 for instant in instants)


def _time(instant: datetime) -> timedelta:
    return timedelta(hours=instant.hour, minutes=instant.minute)


def _ambiguous(label: str, place: Callable[[str], Place]) -> InputError:
    return InputError(Problem.of("ambiguous_time", ("data", "time_zone"), place(label), label=label))

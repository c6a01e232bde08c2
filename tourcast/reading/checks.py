"""Faults in the `data` and `series` sections that show without the file."""

import re
from collections import Counter
from collections.abc import Iterator
from zoneinfo import available_timezones

from tourcast.core.problems import Problem, SpecPath, suggest
from tourcast.reading.cells.labels import quoted
from tourcast.reading.layout.search import measure_paths
from tourcast.reading.settings import OUTPUT_COLUMNS, DataSettings, SeriesSettings

_BOUND = re.compile(r"(lo|hi)_[\d.]+")


def is_output_column(name: str) -> bool:
    return name in OUTPUT_COLUMNS or bool(_BOUND.fullmatch(name))


def settings_problems(data: DataSettings, series: SeriesSettings) -> Iterator[Problem]:
    if not series.period:
        yield Problem.of("no_period_column", ("series", "period"))
    roles = Counter([*series.period, *series.keys, series.value, *series.drivers])
    for name in (name for name, count in roles.items() if count > 1):
        yield Problem.of("column_named_twice", ("series",), name=name)
    labels = {*series.period, *series.keys, *data.across, data.headings, data.measures}
    numbers = measure_paths(series) | ({data.values: ("data", "values")} if data.measures else {})
    for name, path in numbers.items():
        if name in labels and roles[name] < 2:
            yield Problem.of("labels_and_numbers", path, name=name)
    if data.measures in roles:
        yield Problem.of("measures_under_series", ("data", "measures"), measures=data.measures)
    for position, key in enumerate(series.keys):
        if is_output_column(key):
            is_own_name = key in data.across or key in data.columns or key == data.headings
            kind = "reserved_name" if is_own_name else "reserved_column"
            yield Problem.of(kind, ("series", "keys", position), key=key, new=f"{key}_name", yaml_key=quoted(key))
    levels = () if isinstance(series.totals, bool) else series.totals
    named: list[tuple[str, SpecPath]] = [(key, ("totals", at)) for at, level in enumerate(levels) for key in level]
    named += [(key, (field, key)) for field in ("groups", "top", "not_totals") for key in getattr(series, field)]
    for key, path in named:
        if key not in series.keys:
            yield Problem.of("not_among_keys", ("series", *path), fix=suggest(key, series.keys), key=key)
    if series.from_ and series.to and series.to.ends_before(series.from_):
        yield Problem.of("data_window_reversed", ("series", "to"), last=series.to, first=series.from_)
    if data.values != DataSettings.model_fields["values"].default and not data.measures:
        yield Problem.of("values_without_measures", ("data", "values"))
    if data.time_zone and data.time_zone not in (zones := available_timezones()):
        fix = suggest(data.time_zone, sorted(zones))
        yield Problem.of("unknown_time_zone", ("data", "time_zone"), fix=fix, zone=data.time_zone)
    yield from _rate_problems(series)


def _rate_problems(series: SeriesSettings) -> Iterator[Problem]:
    if series.kind == "count":
        for field in ("weight", "maximum"):
            if getattr(series, field) is not None:
                yield Problem.of("only_for_rates", ("series", field), field=field)
    elif series.weight == series.value:
        yield Problem.of("rate_is_own_weight", ("series", "weight"))
    elif not series.weight and series.keys:
        for field in ("totals", "groups", "top"):
            if getattr(series, field):
                yield Problem.of("rate_without_weight", ("series", field), field=field)

"""Faults in the `data` and `series` sections that show without the file."""

import re
from collections import Counter
from collections.abc import Iterator

from tourcast.core.problems import Problem, SpecPath, suggest
from tourcast.data.labels import quoted
from tourcast.data.search import measure_paths
from tourcast.data.settings import OUTPUT_COLUMNS, DataSettings, SeriesSettings

_BOUND = re.compile(r"(lo|hi)_[\d.]+")


def is_output_column(name: str) -> bool:
    return name in OUTPUT_COLUMNS or bool(_BOUND.fullmatch(name))


def settings_problems(data: DataSettings, series: SeriesSettings) -> Iterator[Problem]:
    if not series.period:
        yield Problem("No column is named for the period.", "Name one.", ("series", "period"))
    roles = Counter([*series.period, *series.keys, series.value, *series.drivers])
    for name in (name for name, count in roles.items() if count > 1):
        fix = "Name each column once among period, keys, value and drivers."
        yield Problem(f"{name!r} is named twice.", fix, ("series",))
    labels = {*series.period, *series.keys, *data.across, data.headings, data.measures}
    numbers = measure_paths(series) | ({data.values: ("data", "values")} if data.measures else {})
    for name, path in numbers.items():
        if name in labels and roles[name] < 2:
            yield Problem(f"{name!r} names both labels and numbers.", "Give one of them another name.", path)
    if data.measures in roles:
        fix = "Remove it from there: its labels are the names of the value and the drivers."
        yield Problem(f"{data.measures!r} is also named under series.", fix, ("data", "measures"))
    for position, key in enumerate(series.keys):
        if is_output_column(key):
            new = f"{key}_name"
            if key in data.across or key in data.columns or key == data.headings:
                fix = f"Write {new} here and under data."
            else:
                fix = f"Write {new} here, and set data.columns to {{{new}: {quoted(key)}}}."
            yield Problem(f"The output tables have their own column {key!r}.", fix, ("series", "keys", position))

    levels = () if isinstance(series.totals, bool) else series.totals
    named: list[tuple[str, SpecPath]] = [(key, ("totals", at)) for at, level in enumerate(levels) for key in level]
    named += [(key, (field, key)) for field in ("groups", "top") for key in getattr(series, field)]
    for key, path in named:
        if key not in series.keys:
            yield Problem(f"{key!r} is not one of series.keys.", suggest(key, series.keys), ("series", *path))
    if series.from_ and series.to and series.from_.first(12) > series.to.last(12):
        yield Problem(f"{series.to} is before {series.from_}.", "Swap `from` and `to`.", ("series", "to"))
    yield from _rate_problems(series)


def _rate_problems(series: SeriesSettings) -> Iterator[Problem]:
    if series.kind == "count":
        for field in ("weight", "maximum"):
            if getattr(series, field) is not None:
                yield Problem(f"Only a rate has a {field}.", "Add `kind: rate`, or remove it.", ("series", field))
    elif series.weight == series.value:
        yield Problem("A rate cannot be its own weight.", "Name another column.", ("series", "weight"))
    elif not series.weight and series.keys:
        for field in ("totals", "groups", "top"):
            if getattr(series, field):
                fix = f"Name the column to average it by, such as rooms, in series.weight, or remove `{field}`."
                yield Problem("A rate cannot be summed, and it has no weight.", fix, ("series", field))

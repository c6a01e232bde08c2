"""What the periods that a spec names mean on its data: years start as `series.year_starts` states, and a date may
stand for a longer period."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tourcast.core.notices import Notice
from tourcast.core.problems import Problem, SpecPath
from tourcast.core.settings import Settings
from tourcast.core.timeline import UNSTATED, YEARLY, Frequency, Period
from tourcast.spec.model import Spec

_PLANNED = ("series", "forecast", "targets", "limits", "measures", "what_ifs", "report")
"""The sections in which a plain year is a fiscal one. A shock or an event happens in calendar time."""


def in_own_years(spec: Spec) -> tuple[Spec, list[Problem], list[Notice]]:
    year_starts = spec.series.year_starts
    problems: list[Problem] = []
    plain: dict[str, str] = {}

    def bound(value: Period, path: SpecPath) -> Period:
        is_planned = value.frequency == YEARLY and path[0] in _PLANNED and "shocks" not in path[2:3]
        if value.year_starts == UNSTATED and year_starts == 1:
            problems.append(Problem.of("fiscal_year_unstated", path, year=str(value)))
        elif value.year_starts == UNSTATED or (is_planned and year_starts > 1):
            fiscal = replace(value, year_starts=year_starts)
            plain.update({str(value): str(fiscal)} if value.year_starts == 1 else {})
            return fiscal
        return value

    spec = _with_periods(spec, bound)
    return (
        spec,
        problems,
        [Notice.of("plain_years", years=[f"{old} → {new}" for old, new in plain.items()])] * bool(plain),
    )


def with_dates_on(spec: Spec, frequency: Frequency) -> Spec:
    """Each date as the period of the data that it stands for. Those that cut the file may be finer than its sums."""
    return _with_periods(spec, lambda period, path: period if path[0] == "series" else period.on(frequency))


def _with_periods(value: Any, change: Callable[[Period, SpecPath], Period], path: SpecPath = ()) -> Any:
    if isinstance(value, Period):
        return change(value, path)
    if isinstance(value, Settings):
        fields = type(value).model_fields
        new = {
            name: _with_periods(getattr(value, name), change, (*path, fields[name].alias or name))
            for name in value.model_fields_set & fields.keys()
        }
        return value.model_copy(update=new)
    if isinstance(value, dict):
        return {key: _with_periods(item, change, (*path, key)) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(_with_periods(item, change, (*path, at)) for at, item in enumerate(value))
    return value

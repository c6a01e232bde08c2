"""The settings that a user gives to `init`, where the file can be read in more than one way."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from tourcast.core.problems import InputError, Problem, suggest
from tourcast.reading.settings import DataSettings

STATABLE = (
    *("sheet", "block", "decimal", "date_order", "time_zone", "year", "year_starts", "year_named_by"),
    *("missing", "zero", "separator", "encoding"),
)


def stated_settings(assignments: Sequence[str]) -> dict[str, Any]:
    """From texts such as `decimal=,`."""
    stated: dict[str, Any] = {}
    for assignment in assignments:
        name, _, text = assignment.removeprefix("data.").partition("=")
        if name not in STATABLE:
            raise InputError(Problem.of("not_statable", ("data", name), fix=suggest(name, STATABLE), name=name))
        try:
            value = getattr(DataSettings.model_validate({name: text}), name)
        except ValidationError:
            about = DataSettings.model_fields[name].description
            raise InputError(Problem.of("badly_stated", ("data", name), text=text, about=about)) from None
        stated[name] = [*stated.get(name, ()), *value] if isinstance(value, tuple) else value
    return stated

"""The `sweep` section: settings to vary, and the values to try."""

import math
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from tourcast.core.problems import Invalid
from tourcast.core.settings import Many

MOST_VARIANTS = 100

_NOT_SWEPT = ("sweep", "what_ifs", "targets", "report", "title", "version")
"""They change no score and no forecast."""


def _dotted(given: Any) -> Any:
    """`{a: {b: [1, 2]}}`, as `--set sweep.a.b=…` gives it, is `{a.b: [1, 2]}`."""
    if not isinstance(given, dict):
        return given
    flat: dict[str, Any] = {}
    for key, value in given.items():
        inner = _dotted(value)
        flat |= {f"{key}.{more}": each for more, each in inner.items()} if isinstance(inner, dict) else {key: inner}
    return {key: values for key, values in flat.items() if values is not None}


def _bearable(sweep: dict[str, tuple[Any, ...]]) -> dict[str, tuple[Any, ...]]:
    for key in (key for key in sweep if key.partition(".")[0] in _NOT_SWEPT):
        raise Invalid("not_swept", key=key)
    if (count := math.prod(map(len, sweep.values()))) > MOST_VARIANTS:
        raise Invalid("too_many_variants", count=count, most=MOST_VARIANTS)
    return sweep


Sweep = Annotated[
    dict[str, Annotated[Many[Any], Field(min_length=1)]], BeforeValidator(_dotted), AfterValidator(_bearable)
]

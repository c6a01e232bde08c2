"""The base class and field types of everything that a spec can say."""

import datetime
import inspect
import re
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)
from pydantic.json_schema import JsonSchemaValue

from tourcast.core.problems import Invalid
from tourcast.core.timeline import Period

T = TypeVar("T")


class Settings(BaseModel):
    """Frozen, and strict about unknown keys. Describe every field: the reference is made from them."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def describe(self) -> str:
        """The first paragraph of the class's docstring, which the report and the reference show."""
        return " ".join(inspect.cleandoc(type(self).__doc__ or "").split("\n\n")[0].split())

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, given: Any) -> Any:
        """A key with nothing after it, as when its lines are commented out, keeps its default. And `true` is
        not the number 1."""
        if not isinstance(given, dict):
            return {} if given is None else given
        types = {field.alias or name: field.annotation for name, field in cls.model_fields.items()}
        return {
            key: _as_text(value) if isinstance(value, bool) and types.get(key) in _NUMBERS else value
            for key, value in given.items()
            if value is not None or key not in types
        }


_NUMBERS = (int, float, int | None, float | None)


def _as_text(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float | datetime.date) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_period(value: Any) -> Period:
    return value if isinstance(value, Period) else Period.parse(str(value))


def _as_fraction(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        try:
            return float(value.strip()[:-1].replace("−", "-")) / 100
        except ValueError:
            raise Invalid("not_a_percentage", value=value) from None
    return value


def _as_change(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+\.?\d*", value.strip()):
        value = float(value)
    if isinstance(value, int | float) and abs(value) > 1:
        raise Invalid("ambiguous_change", value=value, times_100=value * 100)
    return _as_fraction(value)


def _schema(*types: str, **more: Any) -> WithJsonSchema:
    schema: JsonSchemaValue = {"type": list(types), **more}
    return WithJsonSchema(schema)


def _one_or_many_schema(schema: dict[str, Any]) -> None:
    many = {key: schema.pop(key) for key in ("type", "items", "minItems", "maxItems") if key in schema}
    if many:
        schema["anyOf"] = [many, many["items"]]


Text = Annotated[str, BeforeValidator(_as_text), _schema("string", "number")]
"""Text, even where YAML would see a number: a column named 2019, a region coded 01."""

Many = Annotated[tuple[T, ...], BeforeValidator(_as_list), Field(json_schema_extra=_one_or_many_schema)]
"""A list, or one item without brackets."""

When = Annotated[
    Period, PlainValidator(_as_period), PlainSerializer(str), _schema("string", "integer", format="period")
]

Fraction = Annotated[float, BeforeValidator(_as_fraction), _schema("number", "string", format="percent")]
"""0.2 or 20%."""

Change = Annotated[float, Field(ge=-1), BeforeValidator(_as_change), _schema("number", "string", format="percent")]
"""A relative change: 5%, -40% or 0.05."""

Where = dict[Text, Many[Text]]
"""For each key named, the values that a series may have."""

"""The limits on the polynomial's weights."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator, model_validator

from tourcast.core.panel import Array, Panel
from tourcast.core.problems import Problem, suggest
from tourcast.core.settings import Many, Settings, Text

Eta = Annotated[float, Field(gt=0, le=1e9)] | Literal["auto"]


class Bounds(Settings):
    """Either `eta`, or `lower` and `upper`."""

    eta: Eta | dict[Text, Eta] = Field(
        "auto",
        description="η in `|w| ≤ η × max(y) / max(b)`: a number, `auto`, or one for each series by its label "
        "(`auto` for those left out). `auto` takes the loosest bound whose forecast is stable.",
    )
    lower: Many[float] | None = Field(None, description="The least raw weights: one, or one for each term.")
    upper: Many[float] | None = Field(None, description="The greatest raw weights, constant term first.")

    @field_validator("eta", mode="wrap")
    @classmethod
    def _one_message(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise ValueError(
                f"{value!r} is not a bound. Write a positive number, `auto`, or one for each series."
            ) from None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.lower is None) != (self.upper is None):
            raise ValueError("only one of `lower` and `upper` is given. Give both.")
        if self.lower is not None and self.eta != "auto":
            raise ValueError("both `eta` and explicit bounds are given. Keep one form.")
        return self

    def etas(self, panel: Panel) -> Array:
        """η for each series, NaN where it is `auto`."""
        etas = [self.eta.get(name, "auto") if isinstance(self.eta, dict) else self.eta for name in panel.labels]
        return np.array([np.nan if eta == "auto" else eta for eta in etas])

    def check(self, panel: Panel, terms: int) -> Iterator[Problem]:
        for label in self.eta if isinstance(self.eta, dict) else ():
            if label not in panel.labels:
                yield Problem(f"there is no series {label!r}", suggest(label, panel.labels), ("eta", label))
        if self.lower is None or self.upper is None:
            return
        if not {len(self.lower), len(self.upper)} <= {1, terms}:
            fix = "Give one bound, or one for the constant and one for each exponent."
            yield Problem(f"the polynomial has {terms} weights, and the bounds do not", fix, ("lower",))
        elif np.greater(self.lower, self.upper).any():
            yield Problem("a lower bound is above its upper bound", "Swap them.", ("lower",))

"""The limits on the polynomial's weights."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator, model_validator

from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.core.problems import Invalid, Problem, suggest
from tourcast.core.settings import Many, Settings, Text

Eta = Annotated[float, Field(gt=0, le=1e9)] | Literal["auto"]


class Bounds(Settings):
    """Either `eta`, or `lower` and `upper`."""

    eta: Eta | dict[Text, Eta] = Field(
        "auto",
        description="η in `|w| ≤ η × max(y) / max(b)`: a number, `auto`, or one for each series by its label "
        "(`auto` for those left out). `auto` takes the loosest bound whose forecast is stable and, after a collapse, "
        "returns to an ordinary level.",
    )
    lower: Many[float] | None = Field(None, description="The least raw weights: one, or one for each term.")
    upper: Many[float] | None = Field(None, description="The greatest raw weights, constant term first.")

    @field_validator("eta", mode="wrap")
    @classmethod
    def _one_message(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise Invalid("not_a_bound", value=value) from None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.lower is None) != (self.upper is None):
            raise Invalid("one_sided_bounds")
        if self.lower is not None and self.eta != "auto":
            raise Invalid("eta_and_bounds")
        return self

    def etas(self, panel: Panel) -> Array:
        """η for each series, NaN where it is `auto`."""
        etas = [self.eta.get(name, "auto") if isinstance(self.eta, dict) else self.eta for name in panel.labels]
        return np.array([np.nan if eta == "auto" else eta for eta in etas])

    def check(self, panel: Panel, terms: int) -> Iterator[Problem]:
        for label in self.eta if isinstance(self.eta, dict) else ():
            if label not in panel.labels:
                yield Problem.of("eta_of_unknown_series", ("eta", label), fix=suggest(label, panel.labels), label=label)
        if self.lower is None or self.upper is None:
            return
        if not {len(self.lower), len(self.upper)} <= {1, terms}:
            yield Problem.of("bounds_count", ("lower",), terms=terms)
        elif np.greater(self.lower, self.upper).any():
            yield Problem.of("bounds_reversed", ("lower",))

"""What the pipeline gives for the series themselves, before totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.effects.base import MeasuredShock, Replaced
from tourcast.uncertainty.spread import Spread


@dataclass(frozen=True)
class Prediction:
    points: Array
    """Series × horizon: medians. NaN only for a series that has ended, or has no past at all."""
    spread: Spread | None
    fitted: Array | None
    details: Mapping[str, Any]
    shocks: tuple[MeasuredShock, ...]
    replaced: tuple[Replaced, ...]
    drivers: Mapping[str, Array]
    """Series × horizon: the values of the drivers that the model was given."""
    notices: tuple[Notice, ...]
    bounds: Sequence[tuple[Array, Array]] = ()
    """The lower and upper bounds at each level that its step was asked for."""

    @classmethod
    def from_output(cls, output: Mapping[str, Any]) -> Self:
        nested = {
            "spread": output["spread"] and Spread.from_output(output["spread"]),
            "shocks": tuple(MeasuredShock(**shock) for shock in output["shocks"]),
            "replaced": tuple(Replaced(**each) for each in output["replaced"]),
            "notices": tuple(map(Notice.from_json, output["notices"])),
        }
        return cls(**{**output, **nested})

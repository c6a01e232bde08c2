"""What the pipeline gives for the series themselves, before totals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from tourcast.core.notices import Notice
from tourcast.core.panel import Array
from tourcast.forecasting.spread import Spread


@dataclass(frozen=True)
class ShockEffect:
    """One shock as it was measured. Arrays are over all series, with NaN for those that it did not touch."""

    declared: int | None
    """Its position among the shocks of the `Setup`; None if it was detected."""
    first: int
    last: int
    """The ordinals of the window, as far as the data goes."""
    without: Array
    """Series × period from `first` on: the path without the shock."""
    ceiling: Array
    half_life: Array


@dataclass(frozen=True)
class Prediction:
    points: Array
    """Series × horizon: medians. NaN only for a series with no past at all."""
    spread: Spread | None
    fitted: Array | None
    details: Mapping[str, Any]
    shocks: tuple[ShockEffect, ...]
    drivers: Mapping[str, Array]
    """Series × horizon: the values of the drivers that the model was given."""
    notices: tuple[Notice, ...]

    @classmethod
    def from_output(cls, output: Mapping[str, Any]) -> Self:
        nested = {
            "spread": output["spread"] and Spread(**output["spread"]),
            "shocks": tuple(ShockEffect(**shock) for shock in output["shocks"]),
            "notices": tuple(map(Notice.from_json, output["notices"])),
        }
        return cls(**{**output, **nested})

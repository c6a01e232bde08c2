"""The pieces of `Results`. Arrays over *nodes* have the totals first, then the series."""

from collections.abc import Mapping
from dataclasses import dataclass

from tourcast.aggregate.projection import Projection
from tourcast.core.arrays import Array
from tourcast.effects.shocks.settings import Shock
from tourcast.models.base import Model
from tourcast.pipeline.prediction import Prediction


@dataclass(frozen=True)
class ModelResult:
    model: Model
    prediction: Prediction
    """Over the series: fitted values, the model's details, the drivers that it was given."""
    projection: Projection
    """Over nodes: what is published."""
    further: Mapping[str, Prediction]
    """Of each further measure, or of its ratio."""


@dataclass(frozen=True)
class WhatIfResult:
    model: str
    baseline: Projection
    projection: Projection
    shocks: Mapping[str, Shock]
    """The shocks that it changes or adds, after merging."""


@dataclass(frozen=True)
class ShockResult:
    """A past shock, as the headline measured it."""

    name: str
    detected: bool
    first: int
    last: int
    """The ordinals of its window, as far as the data goes."""
    without: Array
    """Node × period from `first` on: the path without the shock. NaN where it was not measured."""
    values: Array
    """The same shape: the actuals, and then the headline before any adjustments."""
    ceiling: Array
    half_life: Array
    """For each series, stated or estimated; NaN for those that it did not touch."""

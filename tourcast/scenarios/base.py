"""What the planner may ask of any scenario, and what a scenario gives back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.core.problems import Problem, SpecPath
from tourcast.core.settings import Settings
from tourcast.core.steps import Work
from tourcast.models.base import Model
from tourcast.pipeline.measures import FurtherMeasure
from tourcast.pipeline.setup import Setup


@dataclass(frozen=True)
class Context:
    """The parts of a spec, and its data, that scenarios work from."""

    panel: Panel
    models: Mapping[str, Model]
    """Every model that the spec names anywhere, resolved."""
    forecast_models: tuple[str, ...]
    horizon: int
    levels: tuple[float, ...]
    setup: Setup
    measures: tuple[FurtherMeasure, ...] = ()
    total_labels: Mapping[str, list[str]] = field(default_factory=dict)
    """By key, the labels that the data gives as totals of its other labels."""

    def subtotals(self) -> Array:
        """The series that have such a label. They are forecast, but not scored or ranked beside their parts."""
        masks = [self.panel.matching({key: labels}) for key, labels in self.total_labels.items()]
        return np.any([np.zeros(self.panel.n_series, dtype=bool), *masks], axis=0)


@dataclass(frozen=True)
class ScenarioResult:
    metrics: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The columns of metrics.csv, less `scenario`."""
    predictions: pd.DataFrame = field(default_factory=pd.DataFrame)
    """`model`, `fold`, `series` (a row of the panel), `ordinal`, `step`, `actual`, `forecast`, any bounds such
    as `lo_80`, and `in_shock`. `series` and `ordinal` become keys and a period in predictions.csv."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """Whatever else the scenario's template shows."""
    notices: tuple[Notice, ...] = ()
    further: Mapping[str, "ScenarioResult"] = field(default_factory=dict)
    """The same for each further measure, if this kind scores them."""
    scored_rows: Mapping[str, dict[str, Array]] = field(default_factory=dict)
    """For each model of a scenario that cuts in time, the test rows outside shocks, with all that their scores need."""


class Scenario(Settings):
    """An experiment. The first paragraph of a subclass's docstring says what it does, for the report and the
    reference. The report shows its result through `templates/scenarios/<kind>.html`."""

    kind: str

    def references(self) -> Iterator[tuple[SpecPath, str]]:
        """The names of the models that the settings hold, each with its path."""
        return iter(())

    def check(self, context: Context) -> Iterator[Problem]:
        """Faults, with paths relative to the scenario's settings."""
        return iter(())

    def cautions(self, context: Context) -> Iterator[Notice]:
        """What `plan` should say before the wait."""
        return iter(())

    def plan(self, name: str, context: Context) -> Work[ScenarioResult]:
        """`name` is for the steps' labels alone."""
        raise NotImplementedError

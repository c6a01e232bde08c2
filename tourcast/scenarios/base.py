"""What the planner may ask of any scenario, and what a scenario gives back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from tourcast.core.notices import Notice
from tourcast.core.panel import Array, Panel
from tourcast.core.problems import Problem, SpecPath
from tourcast.core.settings import Settings
from tourcast.core.steps import Work
from tourcast.forecasting.detection import find_collapses
from tourcast.forecasting.setup import Setup
from tourcast.forecasting.shocks import inside_any
from tourcast.models.base import Model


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

    def shocked(self, models: Iterable[Model]) -> Array:
        """Series × period: the declared shocks, and a collapse of the whole panel if one of the models would
        treat it as a shock."""
        declared = inside_any(self.setup.shocks, self.panel)
        if not any(map(self.setup.detects_for, models)):
            return declared
        found = tuple(shock for shock in find_collapses(self.panel, declared) if not shock.where)
        return declared | inside_any(found, self.panel)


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

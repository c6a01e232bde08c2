"""What a forecaster is given, and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel


@dataclass(frozen=True, eq=False)
class Future:
    """What may be known of the periods to forecast. Never the target."""

    horizon: int
    """How many periods, from `past.stop` on."""
    drivers: Mapping[str, Array] = field(default_factory=dict)
    """Series × horizon, for each driver that the model uses."""
    calendar: Mapping[str, Array] = field(default_factory=dict)
    """Series × (past + horizon): a holiday's days in each period, or 1 while an event lasts."""
    replay_from: tuple[int, ...] = ()
    """Earlier lengths of the past, ascending, from which forecasts are wanted to calibrate intervals."""
    replay_horizon: int = 0
    long_run_growth: Array | None = None
    """For each series, the yearly growth that the spec states for the long run, such as 0.05. NaN where it does not."""


@dataclass(frozen=True, eq=False)
class Forecast:
    points: Array
    """Series × horizon. A series left as NaN falls back to seasonal naive, with a notice."""
    fitted: Array | None = None
    """Series × past: the model's own estimate of each period that it was fitted on."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """JSON values and arrays for the report, such as a fitted formula."""
    notices: tuple[Notice, ...] = ()
    replays: Array | None = None
    """Origin × series × `replay_horizon`, from a model that has them at little cost. Otherwise the pipeline
    refits the model at a few of the origins."""
    alternative: Array | None = None
    """Series × horizon: a less likely course that the ranges should allow for. NaN for a series that has none."""
    quantiles: Mapping[float, Array] | None = None
    """Series × horizon for each of some shares, such as 0.1 and 0.9. The ranges then come from these."""
    stand_ins: Array | None = None
    """Series × past: what the model itself used in place of each stray value, and NaN for any other."""


@runtime_checkable
class Forecaster(Protocol):
    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast: ...

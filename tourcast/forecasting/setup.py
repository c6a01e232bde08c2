"""Everything in a spec, besides the model, that shapes a forecast."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from tourcast.core.panel import Panel
from tourcast.forecasting.breaks import Break
from tourcast.forecasting.shocks import Shock
from tourcast.models.base import Model


@dataclass(frozen=True)
class Setup:
    """It holds no names, so renaming a shock reruns nothing."""

    seed: int = 0
    shocks: tuple[Shock, ...] = ()
    breaks: tuple[Break, ...] = ()
    detect_shocks: bool = True
    driver_models: Mapping[str, Model] = field(default_factory=dict)
    """The forecaster of each driver that is not known in advance."""
    total_levels: tuple[tuple[str, ...], ...] = ()
    """The keys kept at each level of totals."""

    def detects_for(self, model: Model) -> bool:
        return self.detect_shocks and model.detects_shocks and not model.ignore_shocks

    def narrowed(self, model: Model, past: Panel) -> Self:
        """Only what bears on this model and this past, so that other edits leave its step's key alone."""
        used = set(model.drivers_used(past)) - set(past.ahead)
        return replace(
            self,
            shocks=() if model.ignore_shocks else tuple(s for s in self.shocks if s.has_begun(past)),
            breaks=tuple(item for item in self.breaks if item.has_happened(past)),
            driver_models={name: own for name, own in self.driver_models.items() if name in used},
            total_levels=self.total_levels if model.reconciles else (),
        )

"""Everything in a spec, besides the model, that shapes a forecast."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from tourcast.aggregate.adjustments import Adjustment
from tourcast.core.arrays import Array
from tourcast.core.panel import Panel
from tourcast.effects.breaks import Break
from tourcast.effects.shocks.settings import Shock
from tourcast.models.auto.stated_growth import GrowthRate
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
    driver_changes: tuple[Adjustment, ...] = ()
    driver_futures: Mapping[str, Array] = field(default_factory=dict)
    """A what-if's own figures after the data: series × any length, with NaN where it has none."""
    begun_steps: tuple[Adjustment, ...] = ()
    """The steps of `forecast.adjust` that start before the data ends."""
    long_run_growth: tuple[GrowthRate, ...] = ()
    spared: tuple[int, ...] = ()
    """The series that the shocks did not touch, whatever their `where` says."""

    def detects_for(self, model: Model) -> bool:
        return self.detect_shocks and model.detects_shocks and not model.ignore_shocks

    def heeded_by(self, model: Model) -> Model:
        """The model, with its own search for what is undeclared turned off if the spec's is."""
        is_off = model.detects_shocks and not self.detects_for(model)
        return model.model_copy(update={"detect_shocks": False}) if is_off else model

    def at_origin(self, past: Panel) -> Self:
        """For a forecast from earlier in the data, without what the spec knows of later years."""
        return replace(self, long_run_growth=(), shocks=tuple(shock.as_seen_by(past) for shock in self.shocks))

    def narrowed(self, model: Model, past: Panel) -> Self:
        """Only what bears on this model and this past, so that other edits leave its step's key alone."""
        used = set(model.drivers_needed(past))
        parts = [part for part, _ in model.shares()]
        heeded = not all(part.ignore_shocks for part in parts)
        return replace(
            self,
            shocks=tuple(shock for shock in self.shocks if heeded and shock.has_begun(past)),
            breaks=tuple(item for item in self.breaks if item.has_happened(past)),
            driver_models={name: own for name, own in self.driver_models.items() if name in used},
            driver_futures={name: own for name, own in self.driver_futures.items() if name in used},
            long_run_growth=self.long_run_growth if any(part.heeds_long_run for part in parts) else (),
            total_levels=self.total_levels if any(part.reconciles for part in parts) else (),
        )

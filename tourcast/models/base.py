"""What the pipeline and the planner may ask of any model."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field, SerializationInfo, field_serializer

from tourcast.core.forecast import Forecast, Future
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel
from tourcast.core.problems import Problem, SpecPath
from tourcast.core.settings import Settings
from tourcast.core.steps import Labour
from tourcast.models.features import Features


class Model(Settings):
    """A model is its frozen settings and one method. The first paragraph of a subclass's docstring is the
    method in words, for the report and the reference."""

    kind: str
    ignore_shocks: bool = Field(False, description="Fit the data as it is, shocks and all.")
    features: Features = Field(Features(), description="Overrides the spec's `features`, key by key.")

    feature_fields: ClassVar[Collection[str]] = ("events",)
    """The keys of `features` that this kind heeds. The pipeline applies stated events to every model."""
    needs_cleaning: ClassVar[bool] = False
    """Whether holidays and stray values are removed before it sees the past."""
    takes_elasticities: ClassVar[bool] = False
    """Whether its drivers are removed as an effect, in place of being shown to it."""
    heeds_long_run: ClassVar[bool] = False
    """Whether it follows `Future.long_run_growth`."""
    takes_days: ClassVar[bool] = False
    """Whether it can forecast daily and weekly data."""
    reconciles: ClassVar[bool] = False
    """Whether totals may be forecast in their own right and reconciled with the parts."""
    labour: ClassVar[Labour] = "python"
    """Where its time goes on a large panel."""

    @field_serializer("features")
    def _only_overrides(self, features: Features, info: SerializationInfo) -> dict[str, Any]:
        """Writing out the defaults would turn them into overrides."""
        return features.model_dump(mode=info.mode, by_alias=bool(info.by_alias), include=features.model_fields_set)

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        """Every series of `past` has at least one value."""
        raise NotImplementedError

    # The grammar

    def references(self) -> Iterator[tuple[SpecPath, str]]:
        """The names of other models that the settings hold, each with its path."""
        return iter(())

    def located(self, path_of: Callable[[str], Path]) -> Self:
        """A copy whose paths no longer depend on where the spec is."""
        return self

    def resolved(self, lookup: Callable[[str], "Model"], inherited: Features) -> Self:
        """A copy that holds models in place of names, and its full features. Everything below is asked of
        resolved models only. `lookup` gives unresolved ones, so that an ensemble can hand its features down."""
        own = {name: getattr(self.features, name) for name in self.features.model_fields_set}
        heeded = {name: getattr(inherited, name) for name in self.feature_fields} | own
        return self.model_copy(update={"features": Features().model_copy(update=heeded)})

    @property
    def members(self) -> tuple["Model", ...]:
        return ()

    @property
    def feasts(self) -> tuple[str, ...]:
        return self.features.feasts if self.needs_cleaning else ()

    def shares(self) -> list[tuple["Model", float]]:
        """The models that each go through the pipeline on their own, with their shares of the forecast."""
        return [(self, 1.0)]

    def walk(self) -> Iterator["Model"]:
        """This model and all that it holds, at any depth."""
        yield self
        for member in self.members:
            yield from member.walk()

    @property
    def is_learner(self) -> bool:
        return False

    @property
    def detects_shocks(self) -> bool:
        return False

    @property
    def is_users_code(self) -> bool:
        return any(member.is_users_code for member in self.members)

    # Inputs

    def drivers_used(self, panel: Panel) -> tuple[str, ...]:
        """The drivers that `Future.drivers` must hold."""
        return tuple(dict.fromkeys(name for member in self.members for name in member.drivers_used(panel)))

    def drivers_needed(self, panel: Panel) -> tuple[str, ...]:
        """Those that it uses, and a price index, which is removed for every model."""
        return tuple(
            dict.fromkeys([*self.drivers_used(panel), *(name for name in panel.drivers if panel.role(name).deflates)])
        )

    def without(self, names: Collection[str], panel: Panel) -> Self:
        """A copy that does not see these features, drivers, holidays or events."""
        holidays = tuple(name for name in self.features.holidays if name not in names)
        feasts = tuple(name for name in self.features.feasts if name not in names)
        events = {
            name: event for name, event in self.features.events.items() if name not in names and event.like not in names
        }
        features = self.features.model_copy(update={"holidays": holidays, "events": events, "feasts": feasts})
        if "use" in self.feature_fields:
            features = features.without_columns(names, panel)
        return self.model_copy(update={"features": features})

    # Planning

    def check(self, panel: Panel) -> Iterator[Problem]:
        """Faults of this model, not of its members, with paths relative to its settings."""
        return iter(())

    def cautions(self, panel: Panel) -> Iterator[Notice]:
        """What `plan` should say before the wait."""
        return iter(())

    def fits(self, panel: Panel) -> int:
        """How many fits one forecast takes."""
        return 1

    def seconds(self, panel: Panel) -> float:
        """A rough cost of one forecast, on one core."""
        return 2e-8 * panel.values.size

    @property
    def refits(self) -> int:
        """At how many earlier origins the model is refitted to calibrate its intervals. A costly model says 1,
        and one whose forecast brings `replays` says 0."""
        return min((member.refits for member in self.members if member.refits), default=0 if self.members else 12)

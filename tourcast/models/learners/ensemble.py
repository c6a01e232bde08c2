"""A model that holds other models."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, ClassVar, Self, cast

from tourcast.core.panel import Panel
from tourcast.core.problems import Problem, SpecPath
from tourcast.models.base import Model
from tourcast.models.features import Features
from tourcast.models.learners.base import TableModel


class Ensemble(TableModel):
    """Its `holds` fields have names as the spec is read, and the models themselves once it is resolved."""

    holds: ClassVar[tuple[str, ...]] = ("of",)
    """The first lists the members that read the table."""

    def references(self) -> Iterator[tuple[SpecPath, str]]:
        return self._held()

    def resolved(self, lookup: Callable[[str], Model], inherited: Features) -> Self:
        model = super().resolved(lookup, inherited)
        return model._mapped(lambda name: lookup(name).resolved(lookup, model.features))

    @property
    def members(self) -> tuple[Model, ...]:
        return tuple(member for _, member in self._held())

    @property
    def learners(self) -> Sequence[TableModel]:
        return cast(Sequence[TableModel], getattr(self, self.holds[0]))

    @property
    def is_learner(self) -> bool:
        return all(member.is_learner for member in self.members)

    def table_features(self) -> list[Features]:
        return [features for learner in self.learners if learner.is_learner for features in learner.table_features()]

    def drivers_used(self, panel: Panel) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for learner in self.learners for name in learner.drivers_used(panel)))

    def with_features(self, change: Callable[[Features], Features]) -> Self:
        return super().with_features(change)._mapped(lambda member: member.with_features(change))

    def without(self, names: Collection[str], panel: Panel) -> Self:
        return super().without(names, panel)._mapped(lambda member: member.without(names, panel))

    def check(self, panel: Panel) -> Iterator[Problem]:
        for path, member in self._held():
            if not member.is_learner:
                yield Problem.of("member_not_learner", path, kind=self.kind, member=member.kind)
        yield from self.check_table()

    def _held(self) -> Iterator[tuple[SpecPath, Any]]:
        for field in self.holds:
            held = getattr(self, field)
            if isinstance(held, tuple):
                yield from (((field, position), item) for position, item in enumerate(held))
            else:
                yield (field,), held

    def _mapped(self, change: Callable[[Any], Model]) -> Self:
        held = {field: getattr(self, field) for field in self.holds}
        update = {k: tuple(map(change, v)) if isinstance(v, tuple) else change(v) for k, v in held.items()}
        return self.model_copy(update=update)

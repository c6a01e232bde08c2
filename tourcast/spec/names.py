"""The models that a spec names: its own, the built-in kinds, and any passed from Python."""

from collections.abc import Iterator, Mapping
from functools import partial

from tourcast.core.problems import InputError, Problem, SpecPath, suggest
from tourcast.models.base import Model
from tourcast.models.external.installed import Installed, installed_kinds
from tourcast.models.extras import EXTRAS, check_available
from tourcast.models.registry import MODEL_KINDS, built_in
from tourcast.reading.settings import KNOWN, USUAL_FUTURE
from tourcast.scenarios.backtest import BENCHMARK
from tourcast.spec.model import Spec
from tourcast.spec.origin import beside

MOST_MEMBERS = 500


class Names:
    def __init__(self, spec: Spec, own: Mapping[str, Model]) -> None:
        self.spec, self.own = spec, own
        path_of = partial(beside, spec.origin.folder)
        self.defined: dict[str, Model] = {name: each.located(path_of) for name, each in spec.models.items()} | dict(own)
        for _, name in self._references():
            if name not in self.defined and name not in MODEL_KINDS and name in installed_kinds():
                self.defined[name] = Installed(kind=name)
        self._sizes: dict[str, int | None] = {}

    def lookup(self, name: str) -> Model:
        model = self.defined.get(name) or built_in(name)
        assert model is not None
        return model

    def resolved(self) -> dict[str, Model]:
        """Every model that is named anywhere and can be built."""
        names = dict.fromkeys(
            [
                *self.defined,
                *(name for _, name in self._references()),
                BENCHMARK,
                *[USUAL_FUTURE] * bool(self.spec.series.drivers),
            ]
        )
        return {
            name: self.lookup(name).resolved(self.lookup, self.spec.features)
            for name in names
            if 0 < (self._size(name) or 0) <= MOST_MEMBERS
        }

    def unavailable(self) -> Iterator[Problem]:
        """Kinds whose extra is not installed, and those of other packages that cannot be made."""
        places = {name: path for path, name in reversed(list(self._references()))}
        for name, path in (places | {name: ("models", name) for name in self.spec.models}).items():
            model = self.defined.get(name)
            yield from (problem.under(*path) for problem in check_available(model.kind if model else name))
            if isinstance(model, Installed):
                try:
                    model.made()
                except InputError as error:
                    self._sizes[name] = None
                    yield from (problem.under(*path) for problem in error.problems)

    def unknown(self) -> Iterator[Problem]:
        choices = [*self.defined, *filter(built_in, MODEL_KINDS)]
        for path, name in self._references():
            if name in MODEL_KINDS and name not in choices:
                yield Problem.of("model_needs_settings", path, name=name)
            elif name not in choices:
                yield Problem.of("unknown_model", path, fix=suggest(name, [*choices, *installed_kinds()]), name=name)

    def malformed(self) -> Iterator[Problem]:
        in_cycles: set[str] = set()
        for name in self.defined:
            path = ("models", name)
            # A spec may give the name of an extra to a model of its own.
            if (name in MODEL_KINDS and name not in EXTRAS) or name == KNOWN:
                yield Problem.of("built_in_name", path, name=name)
            elif name in self.own and name in self.spec.models:
                yield Problem.of("name_also_passed", path, name=name)
            elif name not in in_cycles and (cycle := self._cycle(name)):
                in_cycles |= set(cycle)
                yield Problem.of("model_cycle", path, cycle=" → ".join(cycle))
            elif (self._size(name) or 0) > MOST_MEMBERS:
                yield Problem.of("ensemble_too_large", path, most_members=MOST_MEMBERS)

    def _references(self) -> Iterator[tuple[SpecPath, str]]:
        spec = self.spec
        yield from ((("forecast", "models", position), name) for position, name in enumerate(spec.forecast.models))
        for label, model in spec.models.items():
            yield from ((("models", label, *path), name) for path, name in model.references())
        for label, scenario in spec.scenarios.items():
            yield from ((("scenarios", label, *path), name) for path, name in scenario.references())
        for label, what_if in spec.what_ifs.items():
            for name, driver in what_if.drivers.items():
                if driver.future != KNOWN:
                    yield ("what_ifs", label, "drivers", name, "future"), driver.future
            if what_if.model:
                yield ("what_ifs", label, "model"), what_if.model
        for label, driver in spec.series.drivers.items():
            if driver.future != KNOWN:
                yield ("series", "drivers", label, "future"), driver.future

    def _held(self, name: str) -> list[str]:
        model = self.defined.get(name) or built_in(name)
        return [held for _, held in model.references()] if model else []

    def _size(self, name: str) -> int | None:
        """How many models it holds with itself, or None if one is unknown or holds itself."""
        if name not in self._sizes:
            self._sizes[name] = None
            sizes = [self._size(held) for held in self._held(name)]
            if (name in self.defined or built_in(name)) and None not in sizes:
                self._sizes[name] = 1 + sum(filter(None, sizes))
        return self._sizes[name]

    def _cycle(self, name: str) -> list[str] | None:
        trails, seen = [[name]], set()
        while trails:
            trail = trails.pop()
            for held in self._held(trail[-1]):
                if held == name:
                    return [*trail, name]
                if held not in seen:
                    seen.add(held)
                    trails.append([*trail, held])
        return None

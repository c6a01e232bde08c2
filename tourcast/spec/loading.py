"""From a file or a mapping to a Spec, with every fault at once."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tourcast.core.problems import Problem, SpecPath, nearest
from tourcast.spec.diagnostics import explain, keys_beside, written_path
from tourcast.spec.layers import DISPLACES, Layer, Overrides, plain, with_bases, with_overrides
from tourcast.spec.model import Spec
from tourcast.spec.origin import Origin

SpecSource = Spec | Mapping[str, Any] | str | os.PathLike[str]

_STAND_INS: dict[str, Any] = {"series": {}, "models": {"kind": "linear"}}


@dataclass(frozen=True)
class Draft:
    """What is left of a spec without its faulty parts, so that the later checks can still run."""

    spec: Spec
    problems: tuple[Problem, ...] = ()
    dropped: tuple[SpecPath, ...] = ()

    def with_problems(self, later: Iterable[Problem]) -> "Draft":
        """Add those that are not mere echoes of a dropped part."""
        fresh = (problem for problem in later if not any(_overlap(problem.path, path) for path in self.dropped))
        return replace(self, problems=(*self.problems, *fresh))

    def intact(self, *path: str) -> bool:
        return not any(_overlap(path, dropped) for dropped in self.dropped)

    def finished(self) -> Spec:
        if self.problems:
            raise self.spec.origin.error(self.problems)
        return self.spec


def draft_of(source: SpecSource, overrides: Overrides = ()) -> Draft:
    if isinstance(source, Spec) and not overrides:
        return Draft(source)
    return validated(with_overrides(layer_of(source), overrides))


def layer_of(source: SpecSource) -> Layer:
    if isinstance(source, Spec):
        return Layer(source.model_dump(mode="json", by_alias=True, exclude_unset=True), source.origin)
    return with_bases(Layer(plain(source), Origin()) if isinstance(source, Mapping) else Layer.read(Path(source)))


def validated(layer: Layer) -> Draft:
    content, origin, problems = plain(layer.content), layer.origin, list(layer.problems)
    dropped: list[SpecPath] = []
    while True:
        try:
            return Draft(Spec.model_validate(content).coming_from(origin), tuple(problems), tuple(dropped))
        except ValidationError as failure:
            # A misspelt key also shows as a missing one, so mend those first.
            error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        path = written_path(error, content)
        problem = explain(error, path, content)
        if error["type"] == "extra_forbidden":
            problems.append(replace(problem, place=origin.keys.get(path)))
            if meant := _respell(content, path):
                origin = replace(
                    origin, keys=_moved(origin.keys, path, meant), values=_moved(origin.values, path, meant)
                )
            continue
        if not any(_overlap(path, earlier) for earlier in dropped):
            problems.append(problem)
        dropped.append(_drop(content, path))


def _overlap(one: SpecPath, other: SpecPath) -> bool:
    return bool(one) and one[: len(other)] == other[: len(one)]


def _at(content: Any, path: SpecPath) -> Any:
    for part in path:
        content = content[part]
    return content


def _respell(content: Any, path: SpecPath) -> SpecPath | None:
    """Give an unknown key its nearest name, or remove it."""
    section = _at(content, path[:-1])
    meant = nearest(str(path[-1]), keys_beside(path, content).keys() - section.keys())
    value = section.pop(path[-1])
    if meant is None:
        return None
    section[meant] = value
    section.pop(DISPLACES.get((*path[:-1], meant)), None)  # or a slip in an override would be told as two faults
    return (*path[:-1], meant)


def _moved(places: Mapping[SpecPath, Any], old: SpecPath, new: SpecPath) -> dict[SpecPath, Any]:
    return {(*new, *path[len(old) :]) if path[: len(old)] == old else path: place for path, place in places.items()}


def _drop(content: dict[str, Any], path: SpecPath) -> SpecPath:
    """Remove the smallest part that leaves the rest meaningful, and say which."""
    if path == ("series",) or (path[0] == "models" and len(path) > 1):
        path = path[:2]
        _at(content, path[:-1])[path[-1]] = dict(_STAND_INS[str(path[0])])
        return path
    # Taking an item out of a list would renumber the rest, and a missing key takes its section with it.
    while isinstance(path[-1], int) or path[-1] not in (_at(content, path[:-1]) or ()):
        path = path[:-1]
    del _at(content, path[:-1])[path[-1]]
    return path

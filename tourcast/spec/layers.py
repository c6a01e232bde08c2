"""A spec as layers: the file that it extends, its own lines, and overrides on top."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from tourcast.core.problems import InputError, Place, Problem, SpecPath
from tourcast.spec.origin import Origin, beside
from tourcast.spec.path_settings import is_path_setting
from tourcast.spec.yaml_reader import MOST_DEPTH, read_value, read_yaml

Overrides = Mapping[str, Any] | Sequence[str]
"""Values by dotted key, or lines such as `forecast.horizon=12`."""

DISPLACES: dict[SpecPath, str] = {("forecast", "horizon"): "until", ("forecast", "until"): "horizon"}
"""Two ways to say one thing: a later layer that uses one drops the other."""


@dataclass(frozen=True)
class Layer:
    """Settings as written, with their places and the faults that did not stop the reading."""

    content: dict[str, Any]
    origin: Origin
    problems: tuple[Problem, ...] = ()

    @classmethod
    def read(cls, file: Path) -> "Layer":
        content, origin, problems = read_yaml(file)
        if not isinstance(content, dict):
            raise origin.error([Problem.of("not_a_spec")])
        return cls(content, origin, tuple(problems))


def with_bases(layer: Layer, extending: tuple[Path, ...] = ()) -> Layer:
    """The layer over the file that it extends, and so on down. `extending` are the files that led here."""
    content, origin = dict(layer.content), layer.origin
    written = content.pop("extends", None)
    if written is None:
        return replace(layer, content=content)

    def refuse(kind: str, **parameters: Any) -> InputError:
        return origin.error([*layer.problems, Problem.of(kind, ("extends",), **parameters)])

    if not isinstance(written, str):
        raise refuse("extends_not_a_path")
    file = beside(origin.file.parent if origin.file else origin.folder, written)
    extending = (*extending, *filter(None, [origin.file]))
    if not os.path.isfile(file):  # noqa: PTH113 (Path's raises on a name that is too long)
        raise refuse("extends_missing", file=str(file))
    if any(map(file.samefile, extending)):
        raise refuse("extends_cycle", cycle=" → ".join(each.name for each in (*extending, file)))
    if len(extending) > MOST_DEPTH:
        raise refuse("extends_too_deep", most=MOST_DEPTH)
    base = with_bases(Layer.read(file), extending)
    moved = _seen_from(PureWindowsPath(written).parent, base.content, ())
    return _laid_over(replace(base, content=moved), replace(layer, content=content))


def with_overrides(layer: Layer, overrides: Overrides) -> Layer:
    """A path in an override is relative to the spec, as if it were written there."""
    if isinstance(overrides, Mapping):
        for key, value in overrides.items():
            layer = overridden(layer, key, plain(value), Place("overrides", text=f"{key}={value}"))
        return layer
    for number, line in enumerate([overrides] if isinstance(overrides, str) else overrides, 1):
        place = Place("--set", number, text=line)
        key, equals, text = line.partition("=")
        if not equals:
            raise InputError(Problem.of("override_without_value", place=place))
        layer = overridden(layer, key.strip(), read_value(text.strip(), place), place)
    return layer


def overridden(layer: Layer, key: str, value: Any, place: Place | None) -> Layer:
    """With one setting changed. In the dotted `key`, a number counts a list's items from 0."""
    parts = key.split(".")
    if "" in parts or parts[0] == "extends" or len(parts) > MOST_DEPTH:
        raise InputError(Problem.of("override_key", place=place, key=key))
    stated: list[SpecPath] = []

    def nested(node: Any, path: SpecPath) -> Any:
        if len(path) == len(parts):
            stated.extend(_paths_in(value, path))
            return value
        part = parts[len(path)]
        if not isinstance(node, list):
            inner = node.get(part) if isinstance(node, dict) else None
            stated.extend([(*path, part)] * (not isinstance(inner, dict | list)))
            return {part: nested(inner, (*path, part))}
        if not part.isdecimal() or int(part) >= len(node):
            raise InputError(Problem.of("override_item", place=place, name=parts[len(path) - 1], last=len(node) - 1))
        item = int(part)
        changed = _merged(node[item], nested(node[item], (*path, item)), (*path, item), None)
        return [*node[:item], changed, *node[item + 1 :]]

    content = _merged(layer.content, nested(layer.content, ()), (), None)
    places = dict.fromkeys(stated, place) if place else {}
    origin = replace(layer.origin, keys={**layer.origin.keys, **places}, values={**layer.origin.values, **places})
    return replace(layer, content=content, origin=origin)


def plain(value: Any) -> Any:
    """A copy in the types that YAML gives, so that the caller's mapping is never changed."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def _laid_over(base: Layer, top: Layer) -> Layer:
    keys, values = top.origin.keys, top.origin.values
    content = _merged(base.content, top.content, (), values if top.origin.file else None)
    restated = set(_paths_in(top.content, ()))
    origin = replace(
        top.origin,
        keys={path: place for path, place in base.origin.keys.items() if path not in restated} | dict(keys),
        values={path: place for path, place in base.origin.values.items() if path not in restated} | dict(values),
    )
    return Layer(content, origin, (*base.problems, *top.problems))


def _merged(base: Any, top: Any, path: SpecPath, written: Mapping[SpecPath, Place] | None) -> Any:
    """Mappings merge, unless they are of different kinds, and anything else replaces. `null` removes a key. In a
    file, whose values have their places in `written`, a key with nothing after it changes nothing."""
    if not (isinstance(base, dict) and isinstance(top, dict)):
        return top
    if "kind" in base and top.get("kind", base["kind"]) != base["kind"]:
        return top
    merged = dict(base)
    for key, value in top.items():
        if value is None and key in base:
            if written is None or (*path, key) in written:
                del merged[key]
            continue
        merged[key] = _merged(base.get(key), value, (*path, key), written)
        if value is not None and (other := DISPLACES.get((*path, key))) and other not in top:
            merged.pop(other, None)
    return merged


def _paths_in(node: Any, path: SpecPath) -> list[SpecPath]:
    items = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    return [path, *(inner for key, item in items for inner in _paths_in(item, (*path, key)))]


def _seen_from(folder: PureWindowsPath, node: Any, path: SpecPath) -> Any:
    """With each file's path led through `folder`. Windows' rules read the paths of every system."""
    if isinstance(node, list):
        return [_seen_from(folder, item, (*path, position)) for position, item in enumerate(node)]
    if isinstance(node, dict):
        return {key: _seen_from(folder, item, (*path, key)) for key, item in node.items()}
    if isinstance(node, str) and is_path_setting(path) and not node.startswith("~"):
        return (folder / node).as_posix()
    return node

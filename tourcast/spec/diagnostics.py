"""pydantic's errors in the user's terms."""

from collections.abc import Iterator
from typing import Annotated, Any, get_args, get_origin

from pydantic_core import ErrorDetails

from tourcast.core.problems import Problem, SpecPath, suggest
from tourcast.core.settings import Settings
from tourcast.spec.model import Spec

_MAPPING = "keys and values, as in `{key: value}` or on indented lines"
_EXPECTED = {
    "int": "a whole number, with no separators",
    "float": "a number, with a dot for decimals and no separators",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text",
    "tuple": "a list, as in `[a, b]`",
    "dict": _MAPPING,
    "model": _MAPPING,
}
_LIMITS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


def written_path(error: ErrorDetails, content: Any) -> SpecPath:
    """The error's location, less what pydantic adds to it and the user did not write."""
    path: list[str | int] = []
    node, tagged = content, False
    for part in error["loc"]:
        if isinstance(node, dict) and node.get("kind") == part and not tagged:
            tagged = True
        elif (isinstance(node, dict) and part in node) or (isinstance(node, list) and isinstance(part, int)):
            node, tagged = node[part], False  # type: ignore[index]
            path.append(part)
    return (*path, error["loc"][-1]) if error["type"] == "missing" else tuple(path)


def explain(error: ErrorDetails, path: SpecPath, content: Any) -> Problem:
    kind, given, context = error["type"], error["input"], error.get("ctx", {})
    name = next((f"`{part}`" for part in reversed(path) if isinstance(part, str)), "the spec")
    if kind == "extra_forbidden":
        return Problem(f"{name} is not a setting here", suggest(str(path[-1]), keys_beside(path, content)), path)
    if kind == "missing":
        field = keys_beside(path, content).get(str(path[-1]))
        return Problem(f"{name} is missing", f"Add it. {field or ''}".strip(), path)
    if kind == "union_tag_not_found":
        return Problem(f"{name} has no `kind`", suggest("", _kinds(path, content)), path)
    if kind == "union_tag_invalid":
        return Problem(
            f"there is no kind {context['tag']!r}",
            suggest(context["tag"], _kinds(path, content)),
            (*path, "kind"),
        )
    if kind == "literal_error":
        return Problem(f"{name} cannot be {given!r}", f"Write {context['expected']}.", path)
    if kind in ("value_error", "assertion_error"):
        message, _, fix = str(context["error"]).partition(". ")
        return Problem(message, fix or "Correct the value.", path)
    if limit := next((limit for limit in _LIMITS if limit in context), None):
        return Problem(f"{name} cannot be {given}", f"Write a value {_LIMITS[limit]} {context[limit]:g}.", path)
    if kind == "too_short":
        return Problem(f"{name} has too few items", f"List at least {context['min_length']}.", path)
    if kind == "too_long":
        return Problem(f"{name} has too many items", f"List at most {context['max_length']}.", path)
    shown = "a list" if isinstance(given, list) else "a mapping" if isinstance(given, dict) else repr(given)
    expected = _EXPECTED.get(kind.split("_")[0])
    return Problem(f"{name} cannot be {shown}", f"Write {expected}." if expected else f"{error['msg']}.", path)


def keys_beside(path: SpecPath, content: Any) -> dict[str, str | None]:
    """The keys that the section holding `path` takes, with their descriptions."""
    return {
        field.alias or name: field.description
        for section in _sections(Spec, path[:-1], content)
        for name, field in section.model_fields.items()
    }


def _kinds(path: SpecPath, content: Any) -> list[str]:
    return [kind for section in _sections(Spec, path, content, any_kind=True) for kind in _own_kinds(section)]


def _own_kinds(section: type[Settings]) -> tuple[str, ...]:
    return get_args(section.model_fields["kind"].annotation) if "kind" in section.model_fields else ()


def _sections(annotation: Any, path: SpecPath, node: Any, any_kind: bool = False) -> Iterator[type[Settings]]:
    """The settings classes that could hold what was written at `path`."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is tuple and not isinstance(node, list):
        yield from _sections(arguments[0], path, node, any_kind)
    elif origin in (dict, tuple) and path:
        yield from _sections(arguments[origin is dict], path[1:], node[path[0]], any_kind)
    elif origin is not None:
        options = arguments[:1] if origin is Annotated else arguments
        found = [section for option in options for section in _sections(option, path, node, any_kind)]
        written = node.get("kind") if isinstance(node, dict) and not path and not any_kind else None
        yield from [section for section in found if written in _own_kinds(section)] or found
    elif isinstance(annotation, type) and issubclass(annotation, Settings):
        if not path:
            yield annotation
        for name, field in annotation.model_fields.items():
            if path and (field.alias or name) == path[0]:
                yield from _sections(field.annotation, path[1:], node[path[0]], any_kind)

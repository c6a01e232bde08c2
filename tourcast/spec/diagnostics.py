"""pydantic's errors in the user's terms."""

from collections.abc import Iterator
from typing import Annotated, Any, get_args, get_origin

from pydantic_core import ErrorDetails

from tourcast.core.messages import Message, entry
from tourcast.core.problems import Invalid, Problem, SpecPath, suggest
from tourcast.core.settings import Settings
from tourcast.spec.model import Spec

_LIMITS = ("ge", "gt", "le", "lt")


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
    name = next((f"`{part}`" for part in reversed(path) if isinstance(part, str)), Message("phrases.the_spec"))
    if kind == "extra_forbidden":
        return Problem.of("unknown_setting", path, fix=suggest(str(path[-1]), keys_beside(path, content)), name=name)
    if kind == "missing":
        field = keys_beside(path, content).get(str(path[-1]))
        return Problem.of("missing_setting", path, name=name, description=field or "")
    if kind == "union_tag_not_found":
        return Problem.of("no_kind", path, fix=suggest("", _kinds(path, content)), name=name)
    if kind == "union_tag_invalid":
        return Problem.of(
            "unknown_kind", (*path, "kind"), fix=suggest(context["tag"], _kinds(path, content)), tag=context["tag"]
        )
    if kind == "literal_error":
        return Problem.of("not_an_option", path, name=name, given=given, expected=context["expected"])
    if isinstance(context.get("error"), Invalid):
        return context["error"].problem.under(*path)
    if limit := next((limit for limit in _LIMITS if limit in context), None):
        return Problem.of(
            "out_of_range",
            path,
            name=name,
            given=given,
            limit=Message(f"phrases.limits.{limit}"),
            context=context[limit],
        )
    if kind == "too_short":
        return Problem.of("too_few_items", path, name=name, min_length=context["min_length"])
    if kind == "too_long":
        return Problem.of("too_many_items", path, name=name, max_length=context["max_length"])
    shown = Message(f"phrases.given.{type(given).__name__}") if type(given) in (list, dict) else repr(given)
    if (wanted := kind.split("_")[0]) in entry("phrases.expected"):
        return Problem.of("wrong_type", path, name=name, given=shown, expected=Message(f"phrases.expected.{wanted}"))
    return Problem.of("wrong_value", path, name=name, given=shown, reason=error["msg"])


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

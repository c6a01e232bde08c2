"""The reference of every setting, made from the spec's own fields.

To bring it up to date, run `python -m tourcast.spec.reference` from the root of the project.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tourcast.spec.model import Spec

Schema = dict[str, Any]

FILE = Path("docs/reference.md")

_INTRODUCTION = """\
# Spec reference

Every setting of a spec. `python -m tourcast.spec.reference` makes this page from the code, so edit the
fields' descriptions there. `NAME` is a name of your choice. Periods are written `2021`, `2021-Q3` or
`2021-07`, and a fraction as `0.2` or `20%`.
"""
_TYPES = {"string": "text", "integer": "whole number", "boolean": "true or false", "object": "mapping"}
_FORMATS = {"period": "period", "percent": "fraction"}
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def reference() -> str:
    return _Reference(Spec.model_json_schema()).text()


class _Reference:
    def __init__(self, root: Schema) -> None:
        self.root = root
        self.headings: dict[str, str] = {}
        """For each definition, its heading: the first place in a spec where it can stand."""
        self._visit(root, "")

    def text(self) -> str:
        sections = [self._section("Top level", self.root)]
        sections += [self._section(heading, self.root["$defs"][name]) for name, heading in self.headings.items()]
        return "\n".join([_INTRODUCTION, *sections])

    def _visit(self, schema: Schema, path: str) -> None:
        if (name := _referred(schema)) and name not in self.headings:
            schema = self.root["$defs"][name]
            kinds = _choices(schema.get("properties", {}).get("kind", {}))
            self.headings[name] = f"`{path}`" + (f", kind `{kinds[0]}`" if len(kinds) == 1 else "")
        for field, inner in schema.get("properties", {}).items():
            self._visit(inner, f"{path}.{field}".lstrip("."))
        for inner in (*_alternatives(schema), *([schema["items"]] if "items" in schema else [])):
            self._visit(inner, path)
        if isinstance(schema.get("additionalProperties"), dict):
            self._visit(schema["additionalProperties"], f"{path}.NAME")

    def _section(self, heading: str, schema: Schema) -> str:
        about = " ".join(schema.get("description", "").partition("\n\n")[0].split())
        rows = list(self._rows(schema))
        table = ["| setting | takes | default | meaning |", "|---|---|---|---|", *rows, ""] if rows else []
        return "\n".join([f"## {heading}", "", *([about, ""] if about else []), *table])

    def _rows(self, schema: Schema) -> Iterator[str]:
        for field, inner in schema.get("properties", {}).items():
            if field == "kind" and len(_choices(inner)) == 1:
                continue
            default = "required" if field in schema.get("required", ()) else _default(inner)
            # pydantic leaves out a field's description where it is the same as its type's.
            described = self.root["$defs"].get(_referred(inner), {}) | inner
            cells = (f"`{field}`", self._type(inner), default, described.get("description", ""))
            yield "| " + " | ".join(" ".join(cell.replace("|", "\\|").split()) for cell in cells) + " |"

    def _type(self, schema: Schema) -> str:
        if name := _referred(schema):
            anchor = "".join(letter for letter in self.headings[name] if letter.isalnum() or letter in "_ ")
            return f"[{self.headings[name].split(', kind ')[-1]}](#{anchor.lower().replace(' ', '-')})"
        if choices := _choices(schema):
            return ", ".join(f"`{choice}`" for choice in choices)
        if options := [option for option in _alternatives(schema) if option.get("type") != "null"]:
            if len(options) == 2 and options[0].get("items") == options[1]:
                return f"{self._type(options[1])} (one or a list)"
            return " or ".join(dict.fromkeys(map(self._type, options)))
        if schema.get("type") == "array":
            return f"list of {self._type(schema.get('items') or schema['prefixItems'][0])}"
        if isinstance(schema.get("additionalProperties"), dict):
            return f"`NAME`: {self._type(schema['additionalProperties'])}"
        kind = schema.get("type", "anything")
        kind = kind[0] if isinstance(kind, list) else kind
        bounds = [f"{sign} {schema[bound]:g}" for bound, sign in _BOUNDS.items() if bound in schema]
        noun = _FORMATS.get(schema.get("format", "")) or _TYPES.get(kind, kind)
        return f"{noun} {', '.join(bounds)}".strip()


def _referred(schema: Schema) -> str:
    return schema.get("$ref", "").rpartition("/")[2]


def _alternatives(schema: Schema) -> list[Schema]:
    return [*schema.get("anyOf", ()), *schema.get("oneOf", ())]


def _choices(schema: Schema) -> list[Any]:
    return [schema["const"]] if "const" in schema else schema.get("enum", [])


def _default(schema: Schema) -> str:
    default = schema.get("default")
    if default is None or default in ("", []) or isinstance(default, dict):
        return ""
    return "`" + json.dumps(default, ensure_ascii=False).replace('"', "") + "`"


if __name__ == "__main__":
    FILE.write_text(reference(), encoding="utf-8")

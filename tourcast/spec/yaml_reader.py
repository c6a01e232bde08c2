"""YAML read as people mean it, with the position of everything.

Only `true`, `false`, `null` and plain numbers are anything but text, so `NO` is Norway and `2023-01-01` is
left for the field to read. Nothing is constructed from tags.
"""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from tourcast.core.problems import InputError, Place, Problem, SpecPath
from tourcast.spec.origin import Origin

MOST_BYTES = 256_000
MOST_DEPTH = 30
MOST_VALUES = 100_000

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}")
_FLOAT = re.compile(r"[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_PLAIN_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "map", "seq", "int", "float", "bool", "null")}


class _Written(float):
    """A number that remembers its spelling, in case it is a code such as 1.10."""

    text: str

    def __str__(self) -> str:
        return self.text


class _Composer(yaml.BaseLoader):
    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise _too_deep(self.peek_event().start_mark)  # type: ignore[no-untyped-call]
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


def _too_deep(mark: Any) -> yaml.MarkedYAMLError:
    problem = f"the spec is nested more than {MOST_DEPTH} deep"
    return yaml.MarkedYAMLError(None, None, problem, mark, "Flatten it, and let no alias hold itself.")


def read_yaml(file: Path) -> tuple[Any, Origin, list[Problem]]:
    """The file's content, its positions, and any faults that did not stop the reading."""
    try:
        with file.open("rb") as stream:
            raw = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(
            Problem(f"cannot read the spec: {error.strerror}", "Check the path.", place=Place(str(file)))
        ) from None
    hint = "If this is a data file, start with `tourcast init`."
    if len(raw) > MOST_BYTES:
        raise InputError(Problem(f"a spec holds at most {MOST_BYTES // 1000} kB", hint, place=Place(str(file))))
    try:
        text = raw.decode(json.detect_encoding(raw))  # YAML allows the same Unicode encodings as JSON
    except UnicodeDecodeError as error:
        place = Place(str(file), raw.count(b"\n", 0, error.start) + 1, error.start - raw.rfind(b"\n", 0, error.start))
        raise InputError(Problem("the encoding is not UTF-8", f"Save the spec as UTF-8. {hint}", place=place)) from None
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # what a spec copied from a web page is indented with
    reader = _Reader(file, text)
    try:
        root = yaml.compose(text, _Composer)
        content = None if root is None else reader.read(root, ())
    except yaml.MarkedYAMLError as error:
        raise InputError(reader.syntax_problem(error)) from None
    except yaml.reader.ReaderError as error:
        place = reader.place(text.count("\n", 0, error.position), 0)
        raise InputError(Problem("the line holds a control character", "Type it again.", place=place)) from None
    return content, Origin(file, file.absolute().parent, reader.keys, reader.values), reader.problems


class _Reader:
    def __init__(self, file: Path, text: str) -> None:
        self.file, self.lines = str(file), text.splitlines()
        self.keys: dict[SpecPath, Place] = {(): self.place(0, 0)}
        self.values: dict[SpecPath, Place] = {}
        self.problems: list[Problem] = []
        self.count = 0

    def place(self, line: int, column: int) -> Place:
        return Place(self.file, line + 1, column + 1, self.lines[line] if line < len(self.lines) else "")

    def at(self, node: yaml.Node) -> Place:
        return self.place(node.start_mark.line, node.start_mark.column)

    def read(self, node: yaml.Node, path: SpecPath, depth: int = 0) -> Any:
        self.count += 1
        if depth > MOST_DEPTH:
            raise _too_deep(node.start_mark)
        if self.count > MOST_VALUES:
            problem = f"aliases expand the spec to more than {MOST_VALUES:,} values"
            raise yaml.MarkedYAMLError(None, None, problem, node.start_mark, "Use fewer aliases.")
        if node.tag not in _PLAIN_TAGS:
            problem = f"a spec holds plain values, not the tag {node.tag}"
            raise yaml.MarkedYAMLError(None, None, problem, node.start_mark, "Remove it, or put the text in quotes.")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path, depth + 1)
        if isinstance(node, yaml.SequenceNode):
            self.keys |= {(*path, position): self.at(item) for position, item in enumerate(node.value)}
            return [self.read(item, (*path, position), depth + 1) for position, item in enumerate(node.value)]
        assert isinstance(node, yaml.ScalarNode)
        if node.value:
            self.values[path] = self.at(node)
        return node.value if node.style else _scalar(node.value)

    def _mapping(self, node: yaml.MappingNode, path: SpecPath, depth: int) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key = key_node.value
            if not isinstance(key, str):
                self.problems.append(Problem("a key must be plain text", "Put it in quotes.", place=self.at(key_node)))
            elif node.flow_style and not value_node.value and re.fullmatch(r"\d{3}", key):
                problem = "a comma inside a number splits it in two"
                raise yaml.MarkedYAMLError(None, None, problem, key_node.start_mark, "Write it with no separators.")
            elif key == "<<":
                for source in value_node.value if isinstance(value_node, yaml.SequenceNode) else [value_node]:
                    if not isinstance(source, yaml.MappingNode):
                        raise yaml.MarkedYAMLError(None, None, "`<<` merges mappings only", source.start_mark)
                    inherited = self.read(source, path, depth) | inherited
            elif key in own:
                message = (
                    f"{key!r} is written twice, on lines {self.keys[*path, key].line} and {self.at(key_node).line}"
                )
                self.problems.append(Problem(message, "Keep one, or join them.", place=self.at(key_node)))
            else:
                self.keys[*path, key] = self.at(key_node)
                own[key] = self.read(value_node, (*path, key), depth)
        return inherited | own

    def syntax_problem(self, error: yaml.MarkedYAMLError) -> Problem:
        mark = error.problem_mark or error.context_mark
        assert mark is not None
        place = self.place(mark.line, mark.column)
        opened = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
        if error.note:
            fix = error.note
        elif "\t" in place.text:
            fix = "Use spaces, not tabs."
        elif place.text.startswith("```"):
            fix = "Remove the lines of backticks: they belong to the page that the spec was copied from."
        elif "escape" in str(error.problem):
            fix = "Put a Windows path in single quotes, or write it with /."
        else:
            fix = "Check the indentation and the brackets, and put text that holds : # % or * in quotes."
        return Problem(f"{error.problem}{opened}", fix, place=place)


def _scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text):
        number = _Written(text)
        number.text = text
        return number
    return text

"""YAML read as people mean it, with the position of everything.

Only `true`, `false`, `null` and plain numbers are anything but text, so `NO` is Norway and `2023-01-01` is
left for the field to read. Nothing is constructed from tags.
"""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from tourcast.core.messages import Message
from tourcast.core.problems import InputError, Place, Problem, SpecPath
from tourcast.spec.origin import Origin
from tourcast.spec.path_settings import is_path_setting

MOST_BYTES = 256_000
MOST_DEPTH = 30
MOST_VALUES = 100_000

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}")
_FLOAT = re.compile(r"[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_ESCAPED = re.compile(r"[\x00-\x1f\x85\xa0\u2028\u2029]")  # what \t, \a, \N and their like turn into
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
            raise _Refused(self.peek_event().start_mark, "too_deep", most=MOST_DEPTH)  # type: ignore[no-untyped-call]
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


class _Refused(Exception):
    """Valid YAML that a spec may not hold."""

    def __init__(self, mark: Any, kind: str, **parameters: object) -> None:
        self.mark, self.problem = mark, Problem.of(kind, (), None, None, **parameters)


def read_yaml(file: Path) -> tuple[Any, Origin, list[Problem]]:
    """The file's content, its positions, and any faults that did not stop the reading."""
    try:
        with file.open("rb") as stream:
            raw = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(Problem.of("spec_unreadable", place=Place(str(file)), strerror=error.strerror)) from None
    if len(raw) > MOST_BYTES:
        raise InputError(Problem.of("spec_too_large", place=Place(str(file)), kilobytes=MOST_BYTES // 1000))
    try:
        text = raw.decode(json.detect_encoding(raw))  # YAML allows the same Unicode encodings as JSON
    except UnicodeDecodeError as error:
        place = Place(str(file), raw.count(b"\n", 0, error.start) + 1, error.start - raw.rfind(b"\n", 0, error.start))
        raise InputError(Problem.of("spec_encoding", place=place)) from None
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # what a spec copied from a web page is indented with
    reader = _Reader(file, text)
    try:
        root = yaml.compose(text, _Composer)
        content = None if root is None else reader.read(root, ())
    except _Refused as error:
        raise InputError(replace(error.problem, place=reader.place(error.mark.line, error.mark.column))) from None
    except yaml.MarkedYAMLError as error:
        raise InputError(reader.syntax_problem(error)) from None
    except yaml.reader.ReaderError as error:
        place = reader.place(text.count("\n", 0, error.position), 0)
        raise InputError(Problem.of("control_character", place=place)) from None
    return content, Origin(file, file.absolute().parent, reader.keys, reader.values), reader.problems


def read_value(text: str, place: Place) -> Any:
    """One value as it would be read after a key. Only a bracket or a quote makes it more than a plain scalar."""
    if not text.startswith(("[", "{", '"', "'")):
        return _scalar(text)
    reader = _Reader(Path(place.file), text)
    try:
        root = yaml.compose(text, _Composer)
        value = root and reader.read(root, ())
    except (_Refused, yaml.YAMLError):
        raise InputError(Problem.of("override_value", place=place)) from None
    if reader.problems:
        raise InputError(*(replace(problem, place=place) for problem in reader.problems))
    return value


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
            raise _Refused(node.start_mark, "too_deep", most=MOST_DEPTH)
        if self.count > MOST_VALUES:
            raise _Refused(node.start_mark, "too_many_values", most=MOST_VALUES)
        if node.tag not in _PLAIN_TAGS:
            raise _Refused(node.start_mark, "yaml_tag", tag=node.tag)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path, depth + 1)
        if isinstance(node, yaml.SequenceNode):
            self.keys |= {(*path, position): self.at(item) for position, item in enumerate(node.value)}
            return [self.read(item, (*path, position), depth + 1) for position, item in enumerate(node.value)]
        assert isinstance(node, yaml.ScalarNode)
        if node.value:
            self.values[path] = self.at(node)
        if node.style == '"' and _ESCAPED.search(node.value) and is_path_setting(path):
            raise _Refused(node.start_mark, "escape_in_path")
        return node.value if node.style else _scalar(node.value)

    def _mapping(self, node: yaml.MappingNode, path: SpecPath, depth: int) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key = key_node.value
            if not isinstance(key, str):
                self.problems.append(Problem.of("complex_key", place=self.at(key_node)))
            elif node.flow_style and not value_node.value and re.fullmatch(r"\d{3}", key):
                raise _Refused(key_node.start_mark, "comma_in_number")
            elif key == "<<":
                for source in value_node.value if isinstance(value_node, yaml.SequenceNode) else [value_node]:
                    if not isinstance(source, yaml.MappingNode):
                        raise _Refused(source.start_mark, "bad_merge")
                    inherited = self.read(source, path, depth) | inherited
            elif key in own:
                self.problems.append(
                    Problem.of(
                        "repeated_key",
                        place=self.at(key_node),
                        key=key,
                        line=self.keys[*path, key].line,
                        other_line=self.at(key_node).line,
                    )
                )
            else:
                self.keys[*path, key] = self.at(key_node)
                own[key] = self.read(value_node, (*path, key), depth)
        return inherited | own

    def syntax_problem(self, error: yaml.MarkedYAMLError) -> Problem:
        mark = error.problem_mark or error.context_mark
        assert mark is not None
        place = self.place(mark.line, mark.column)
        if "\t" in place.text:
            cause = "tabs"
        elif place.text.startswith("```"):
            cause = "backticks"
        else:
            cause = "escape" if "escape" in str(error.problem) else "other"
        return Problem.of(
            "yaml_syntax_inside" if error.context_mark else "yaml_syntax",
            place=place,
            fix=Message(f"phrases.yaml.{cause}"),
            reason=error.problem,
            context=error.context,
            line=error.context_mark and error.context_mark.line + 1,
        )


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

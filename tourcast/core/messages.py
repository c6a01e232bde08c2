"""A message is a kind and its parameters. Words are put to it at the edge, from a catalogue in `tourcast/words`.

A catalogue's text is a format string. `{names:list}` writes the first few items of a list and counts the rest,
and `{names:quoted}` does so in quotes. A parameter may itself be a message. An entry with the wordings `one` and
`other` is chosen by the parameter `count`. `str` gives English; `report/locale` gives the reader's language.
"""

import string
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

CATALOGUES = Path(__file__).parents[1] / "words" / "en"
LISTED = 5


@dataclass(frozen=True, init=False)
class Message:
    kind: str
    """The catalogue's name, then the entry's: `notices.fallback`."""
    parameters: Mapping[str, Any] = field(hash=False)

    def __init__(self, kind: str, /, **parameters: Any) -> None:
        object.__setattr__(self, "kind", kind)
        object.__setattr__(self, "parameters", parameters)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Message":
        parameters = fields["parameters"].items()
        return cls(fields["kind"], **{k: cls.from_json(v) if isinstance(v, Mapping) else v for k, v in parameters})

    def __str__(self) -> str:
        words = entry(self.kind)
        if not isinstance(words, str):
            words = words["one" if self.parameters["count"] == 1 else "other"]
        return _Formatter().vformat(words, (), self.parameters)


def entry(kind: str) -> Any:
    name, *path = kind.split(".")
    found = catalogue(name)
    for part in path:
        found = found[part]
    return found


@cache
def catalogue(name: str) -> Any:
    """The entries of `NAME.toml`, and of each `NAME.TOPIC.toml` beside it."""
    files = [*CATALOGUES.glob(f"{name}.toml"), *sorted(CATALOGUES.glob(f"{name}.*.toml"))]
    return {kind: words for file in files for kind, words in tomllib.loads(file.read_text(encoding="utf-8")).items()}


def first_few(names: Sequence[str], most: int = LISTED) -> str:
    """As in "a, b and 3 more"."""
    shown = ", ".join(names[:most])
    return str(Message("phrases.and_more", names=shown, more=len(names) - most)) if names[most:] else shown


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in ("list", "quoted"):
            return first_few([(repr if format_spec == "quoted" else str)(item) for item in value])
        return super().format_field(value, format_spec.removesuffix("term"))

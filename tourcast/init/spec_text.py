"""A draft as commented YAML. Every text from the file goes through `quoted`, in comments too."""

from collections.abc import Mapping
from typing import Any

from tourcast.core.messages import Message, entry
from tourcast.reading.cells.labels import quoted
from tourcast.reading.settings import DataSettings

_ORDER = [*DataSettings.model_fields, "period", "keys", "value", "kind", "maximum", "frequency"]


def section_lines(name: str, settings: Mapping[str, Any], doubts: Mapping[str, Message] | None = None) -> list[str]:
    lines = [f"{name}:"]
    for setting in sorted(settings, key=_ORDER.index):
        if not settings[setting]:
            continue
        if doubts and setting in doubts:
            lines.append(f"  # {printable(str(Message('init.comments.check', doubt=doubts[setting])))}")
        value = inline(settings[setting], bare=setting != "keys")
        comment = f"  # {Message(f'init.comments.{setting}')}" if setting in entry("init.comments") else ""
        lines.append(f"  {setting}: {value}{comment}")
    return lines


def inline(value: Any, bare: bool = True) -> str:
    """YAML on one line. With `bare`, a list of one item is written as the item."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{quoted(key)}: {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return inline(value[0]) if bare and len(value) == 1 else f"[{', '.join(map(inline, value))}]"
    return quoted(value) if isinstance(value, str) else str(value)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)

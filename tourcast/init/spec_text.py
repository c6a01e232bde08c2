"""A draft as commented YAML. Every text from the file goes through `quoted`, in comments too."""

from collections.abc import Mapping
from typing import Any

from tourcast.reading.cells.labels import quoted

_COMMENTS = {
    "sheet": "",
    "across": "a name for each header row",
    "columns": "new names for the file's columns",
    "carry_down": "an empty cell repeats the label above",
    "headings": "the labels that stand alone above blocks of rows",
    "measures": "its labels name the value and any drivers",
    "values": "the column that holds the numbers",
    "drop": "",
    "rename": "",
    "decimal": "",
    "date_order": "",
    "keys": "what tells one series from another",
    "value": "what to forecast",
    "kind": "bounded, and never summed",
    "frequency": "a coarser one sums whole periods",
}
_ORDER = ["path", "period", *_COMMENTS]


def section_lines(name: str, settings: Mapping[str, Any], doubts: Mapping[str, str] | None = None) -> list[str]:
    lines = [f"{name}:"]
    for setting in sorted(settings, key=_ORDER.index):
        if not settings[setting]:
            continue
        if doubts and setting in doubts:
            lines.append(f"  # Check this: {printable(doubts[setting])}")
        value = inline(settings[setting], bare=setting != "keys")
        comment = _COMMENTS.get(setting)
        lines.append(f"  {setting}: {value}" + (f"  # {comment}" if comment else ""))
    return lines


def inline(value: Any, bare: bool = True) -> str:
    """YAML on one line. With `bare`, a list of one item is written as the item."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{quoted(key)}: {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return inline(value[0]) if bare and len(value) == 1 else f"[{', '.join(map(inline, value))}]"
    return quoted(value)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)

"""The whole text of the spec that `init` writes, with what it only proposes as comments."""

import re

from tourcast.core.messages import Message
from tourcast.core.panel import Panel
from tourcast.init.draft import Sections
from tourcast.init.guessing import Guess
from tourcast.init.spec_text import inline, section_lines
from tourcast.init.vocabulary import Quantity, is_change, quantity
from tourcast.reading.cells.labels import quoted

SCHEMA_FILE = "tourcast.schema.json"

_MOST_OFFERED = 3


def spec_file_text(guess: Guess, name: str, path: str, shocks: str, horizon: int) -> str:
    draft, panel = guess.draft, guess.reading.panel
    title = re.sub(r"[_\s]+", " ", name).strip()
    lines = [
        f"# yaml-language-server: $schema={SCHEMA_FILE}",
        "version: 1",
        f"title: {quoted(title[:1].upper() + title[1:])}",
        "",
        *section_lines("data", {"path": path, **draft.data}, draft.doubts),
        f"  # source: {Message('init.comments.source')}",
        "",
        *section_lines("series", draft.series | {"frequency": panel.timeline.frequency.name}),
    ]
    if panel.key_names and not panel.measure.is_rate and _counts_one_thing(panel):
        lines.append(f"  # totals: true  # {Message('init.comments.totals')}")
    others = [name for name in draft.other_measures if name not in draft.measures]
    if others and not panel.timeline.counts_days:
        lines.append(f"  # drivers: {inline({name: _as_driver(name) for name in others[:_MOST_OFFERED]})}")
    lines += _measure_lines(
        draft, [name for name in others if quantity(name) != Quantity.AVERAGE and not is_change(name)]
    )
    if panel.timeline.counts_days:
        lines += ["", f"# features: {{holidays: [US]}}  # {Message('init.days.holidays')}"]
    if shocks:
        lines += ["", f"# {Message('init.comments.collapses')}"]
        lines += [f"# {line}" for line in shocks.splitlines()]
    periods = Message("init.comments.horizon", noun=panel.timeline.frequency.noun)
    lines += ["", "forecast:", f"  horizon: {horizon}  # {periods}", ""]
    return "\n".join(lines)


def _counts_one_thing(panel: Panel) -> bool:
    """Whether no key sets visitors beside nights, money or an average."""
    kinds = (
        {quantity(label) for label in set(labels)} - {Quantity.UNKNOWN} for labels in zip(*panel.keys, strict=True)
    )
    return all(len(each) < 2 and Quantity.AVERAGE not in each for each in kinds)


def _as_driver(name: str) -> dict[str, str]:
    return {"future": "auto"} | ({"kind": "rate"} if quantity(name) == Quantity.AVERAGE else {})


def _measure_lines(draft: Sections, possible: list[str]) -> list[str]:
    """The plain measures, and as comments the other columns that may be sums."""
    if not draft.measures and not possible:
        return []
    return [
        "",
        f"{'' if draft.measures else '# '}measures:  # {Message('init.comments.further_measures')}",
        *(f"  {quoted(name)}: {inline(settings)}" for name, settings in draft.measures.items()),
        *(
            f"{'  # ' if draft.measures else '#   '}{quoted(name)}: {{}}  # {Message('init.comments.if_a_sum')}"
            for name in possible[:_MOST_OFFERED]
        ),
    ]

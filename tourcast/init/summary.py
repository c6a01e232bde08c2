"""What `init` understood, in plain text."""

from dataclasses import replace
from pathlib import Path

from tourcast.core.messages import Message
from tourcast.core.shell import shell_word
from tourcast.effects.shocks.episodes import Episode
from tourcast.init.guessing import Guess
from tourcast.init.spec_text import inline, printable
from tourcast.reading.faults import listed


def summary(guess: Guess, spec_file: Path, collapses: list[Episode]) -> str:
    draft, panel = guess.draft, guess.reading.panel

    def span(first: int, last: int) -> Message:
        return Message("init.facts.span", first=panel.periods[first], last=panel.periods[last])

    frequency, count = panel.timeline.frequency.name, panel.n_series
    others = [name for name in draft.other_measures if name not in draft.measures]
    facts = {
        "sheet": _with_aside(listed(draft.data.get("sheet", [])), "other_tables", guess.other_sheets),
        "layout": draft.layout,
        "period": Message("init.facts.period", columns=draft.series["period"], frequency=frequency, span=span(0, -1)),
        "keys": _with_aside(listed(panel.key_names) or Message("init.facts.no_keys"), "not_needed", draft.unused),
        "value": _with_aside(repr(panel.measure.name), "other_figures", others),
        "measures": ", ".join(
            str(Message("init.facts.measure", name=name, per=each["per"])) for name, each in draft.measures.items()
        ),
        "series": Message("init.facts.series", count=count, labels=panel.labels) if panel.key_names else count,
        "collapse": ", ".join(str(span(each.first, each.stop - 1)) for each in collapses)
        or Message("init.facts.no_collapse"),
    }
    lines = [
        Message("init.wrote", spec=spec_file),
        *(
            Message("init.fact", name=str(Message(f"init.headings.{name}")), fact=fact)
            for name, fact in facts.items()
            if fact
        ),
        *(Message("init.note", notice=replace(notice, snippet="")) for notice in guess.reading.notices),
        *(
            Message("init.check", name=name, value=inline(draft.data[name]), doubt=doubt)
            for name, doubt in draft.doubts.items()
        ),
        Message("init.next", spec=shell_word(spec_file)),
    ]
    return "\n".join(printable(str(line)) for line in lines)


def _with_aside(fact: Message | str, kind: str, names: list[str]) -> Message | str:
    return Message(f"init.{kind}", fact=fact, names=names) if names else fact

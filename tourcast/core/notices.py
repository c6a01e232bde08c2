"""What a run tells its user besides the numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from tourcast.core.arrays import Array
from tourcast.core.messages import Message, first_few
from tourcast.core.panel import Panel


@dataclass(frozen=True)
class Notice:
    """A fallback, a filled gap or a guard that acted."""

    kind: str
    """A stable snake_case name that programs can filter on."""
    content: Message | str
    """A model of the user's own brings its own words."""
    series: tuple[str, ...] = ()
    """The labels of the series concerned; empty when it is about the whole run."""
    source: str = ""
    """The model or scenario that it came from. Steps leave this empty: they know no labels."""
    snippet: str = ""
    """Lines to paste into the spec."""

    @classmethod
    def of(cls, entry: str, /, series: Iterable[str] = (), snippet: str = "", **parameters: Any) -> Self:
        """From its entry in the catalogue of notices. A kind with several wordings has entries `kind.wording`."""
        return cls(entry.partition(".")[0], Message(f"notices.{entry}", **parameters), tuple(series), "", snippet)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        content = fields["content"]
        content = content if isinstance(content, str) else Message.from_json(content)
        return cls(**{**fields, "content": content, "series": tuple(fields["series"])})

    @property
    def message(self) -> str:
        return str(self.content)

    @property
    def parameters(self) -> Mapping[str, Any]:
        return {} if isinstance(self.content, str) else self.content.parameters

    def in_words(self) -> dict[str, Any]:
        """As run.json and the templates have it."""
        return {name: getattr(self, name) for name in ("kind", "message", "series", "source", "snippet")}

    def __str__(self) -> str:
        named = first_few(self.series)
        return (
            (f"{self.source}: " if self.source else "")
            + self.message
            + (f" ({named})" if named else "")
            + (f"\n{self.snippet}" if self.snippet else "")
        )


def notice_for(panel: Panel, concerned: Array, entry: str, /, **parameters: Any) -> tuple[Notice, ...]:
    """One notice for the series in the mask `concerned`, or none if it is empty."""
    labels = [panel.labels[row] for row in concerned.nonzero()[0]]
    return (Notice.of(entry, labels, **parameters),) if labels else ()


def merged(notices: Iterable[Notice]) -> tuple[Notice, ...]:
    """Join the notices that differ only in their series or their source."""
    groups: dict[tuple[str, str, str], list[Notice]] = {}
    for notice in notices:
        groups.setdefault((notice.kind, notice.message, notice.snippet), []).append(notice)
    return tuple(
        replace(
            group[0],
            series=tuple(dict.fromkeys(label for notice in group for label in notice.series)),
            source=", ".join(dict.fromkeys(notice.source for notice in group if notice.source)),
        )
        for group in groups.values()
    )

"""What a run tells its user besides the numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from tourcast.core.panel import Array, Panel
from tourcast.core.wording import first_few


@dataclass(frozen=True)
class Notice:
    """A fallback, a filled gap or a guard that acted."""

    kind: str
    """A stable snake_case name that programs can filter on."""
    message: str
    series: tuple[str, ...] = ()
    """The labels of the series concerned; empty when it is about the whole run."""
    source: str = ""
    """The model or scenario that it came from. Steps leave this empty: they know no labels."""
    snippet: str = ""
    """Lines to paste into the spec."""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(**{**fields, "series": tuple(fields["series"])})

    def __str__(self) -> str:
        named = first_few(self.series)
        return (
            (f"{self.source}: " if self.source else "")
            + self.message
            + (f" ({named})" if named else "")
            + (f"\n{self.snippet}" if self.snippet else "")
        )


def notice_for(panel: Panel, concerned: Array, kind: str, message: str) -> tuple[Notice, ...]:
    """One notice for the series in the mask `concerned`, or none if it is empty."""
    labels = tuple(panel.labels[row] for row in concerned.nonzero()[0])
    return (Notice(kind, message, labels),) if labels else ()


def merged(notices: Iterable[Notice]) -> tuple[Notice, ...]:
    """Join the notices that differ only in their series or their source."""
    groups: dict[tuple[str, str, str], list[Notice]] = {}
    for notice in notices:
        groups.setdefault((notice.kind, notice.message, notice.snippet), []).append(notice)
    return tuple(
        Notice(
            kind,
            message,
            series=tuple(dict.fromkeys(label for notice in group for label in notice.series)),
            source=", ".join(dict.fromkeys(notice.source for notice in group if notice.source)),
            snippet=snippet,
        )
        for (kind, message, snippet), group in groups.items()
    )

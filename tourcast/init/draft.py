"""The `data` and `series` sections as `init` builds them up."""

from dataclasses import dataclass, field
from typing import Any

from tourcast.core.messages import Message
from tourcast.reading.settings import DataSettings, SeriesSettings


@dataclass
class Sections:
    data: dict[str, Any] = field(default_factory=dict)
    series: dict[str, Any] = field(default_factory=dict)
    layout: Message | None = None
    period_parts: set[str] = field(default_factory=set)
    """What the table itself gives: the whole period, or the year, the quarter or the month."""
    other_measures: list[str] = field(default_factory=list)
    measures: dict[str, dict[str, str]] = field(default_factory=dict)
    """The spec's `measures`: those of the other figures that are plainly sums, each with its `per`."""
    unused: list[str] = field(default_factory=list)
    """Columns of labels that are not needed as keys."""
    doubts: dict[str, Message] = field(default_factory=dict)
    """For each setting that the file did not settle, what the user should check."""

    def settings(self) -> tuple[DataSettings, SeriesSettings]:
        return DataSettings.model_validate(self.data), SeriesSettings.model_validate(self.series)

    def add(self, setting: str, name: str, value: object) -> None:
        self.data.setdefault(setting, {})[name] = value

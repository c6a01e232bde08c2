"""The `report` section."""

from collections.abc import Iterator
from pathlib import Path

from tourcast.core.problems import Problem
from tourcast.core.settings import Settings


class ReportSettings(Settings):
    """What the report shows, and how."""

    def check(self, folder: Path) -> Iterator[Problem]:
        """Faults, with paths relative to this section. `folder` holds the spec."""
        return iter(())

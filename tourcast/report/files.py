"""The files that are made for people, rather than for programs."""

from collections.abc import Callable
from pathlib import Path

from tourcast.report.page import write_report
from tourcast.report.workbook import write_workbook
from tourcast.results.results import Results
from tourcast.spec.report import ReportSettings


def writers_for(settings: ReportSettings) -> dict[str, Callable[[Results, Path], None]]:
    """By file name."""
    writers: dict[str, Callable[[Results, Path], None]] = {"report.html": write_report, "results.xlsx": write_workbook}
    if settings.slides:
        from tourcast.report.slides.deck import write_slides  # only slides wait for their library

        writers["briefing.pptx"] = write_slides
    return writers

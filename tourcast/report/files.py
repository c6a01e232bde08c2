"""The files that are made for people, rather than for programs."""

from collections.abc import Callable
from pathlib import Path

from tourcast.report.page import write_report
from tourcast.report.workbook import write_workbook
from tourcast.results.results import Results

WRITERS: dict[str, Callable[[Results, Path], None]] = {"report.html": write_report, "results.xlsx": write_workbook}
"""By file name."""

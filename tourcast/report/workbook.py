"""results.xlsx: a sheet about the run, then one for each table."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from xlsxwriter import Workbook

from tourcast.core.arrays import Array
from tourcast.core.figures import MEASURE
from tourcast.report.audit import notice_views
from tourcast.report.page import title_of, unit_of
from tourcast.report.scenarios import caveats
from tourcast.results.results import Results
from tourcast.results.tables import measure_column, series_history

Columns = list[tuple[str, Array]]

MOST_CELLS = 2_500_000
MOST_CELLS_OF = {"history": 150_000} | dict.fromkeys(
    ("predictions", "shocks", "changes", "parameters", "scores", "convergence", "sweep_forecast"), 50_000
)
"""A sheet past its limit names its CSV file instead. Records of the working have lower limits than forecasts."""

_SHARES = ("chance", "growth_needed")
_SYNTHETIC = "SYNTHETIC DATA: these figures are generated, and say nothing about any real place."


def write_workbook(results: Results, file: Path) -> None:
    with file.open("wb") as stream, Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"title": title_of(results)})
        about, contents = book.add_worksheet("about"), []
        for name in results.tables:
            sheet = book.add_worksheet(name)
            if results.spec.data.synthetic:
                sheet.set_header("&C" + _SYNTHETIC)
            rows, width = _shape(results, name)
            if rows * width > MOST_CELLS_OF.get(name, MOST_CELLS) or width > 16_000:
                contents.append((name, f"Too large for this workbook: all of it is in {name}.csv."))
                sheet.write_string(0, 0, contents[-1][1])
                continue
            columns = _columns(results, name)
            _head(book, sheet, columns, name)
            _fill(sheet, [values for _, values in columns])
            contents.append((name, f"{rows:,} row{'s' * (rows != 1)}, from {name}.csv."))
        _describe(book, about, results, contents)


def _fill(sheet: Any, columns: list[Array]) -> None:
    """Each type has its own call, so text is never taken for a formula or a link. A gap stays empty."""
    writers = {str: sheet.write_string, float: sheet.write_number, int: sheet.write_number, bool: sheet.write_boolean}
    for row, cells in enumerate(zip(*(values.tolist() for values in columns), strict=True), 1):
        for column, cell in enumerate(cells):
            if cell is not None and (type(cell) is not float or math.isfinite(cell)):
                writers[type(cell)](row, column, cell)


def _shape(results: Results, name: str) -> tuple[int, int]:
    panel = results.panel
    return (
        (panel.n_series * len(results.figures), len(panel.key_names) + panel.n_periods)
        if name == "history"
        else results.tables[name].shape
    )


def _columns(results: Results, name: str) -> Columns:
    panel = results.panel
    if name == "history":  # a column for each period, as people keep such data
        keys = np.array(panel.keys, dtype=object).reshape(panel.n_series, -1)
        past = series_history(results)
        columns = list(zip(panel.key_names, np.tile(keys.T, len(past)), strict=True))
        columns += [
            (heading, np.repeat(np.array(list(past), dtype=object), panel.n_series))
            for heading in measure_column(results)
        ]
        columns += zip(panel.periods, np.vstack(list(past.values())).T, strict=True)
    else:
        columns = [(str(heading), values.to_numpy()) for heading, values in results.tables[name].items()]
    if name in ("metrics", "predictions"):
        labels = {key: ", ".join(caveats(results, *scenario)) for key, scenario in results.scenarios.items()}
        if any(labels.values()):
            columns.append(("not forecast accuracy", results.tables[name]["scenario"].map(labels).to_numpy()))
    if results.spec.data.synthetic:
        columns.append(("data", np.full(len(columns[0][1]), "synthetic", dtype=object)))
    return columns


def _head(book: Any, sheet: Any, columns: Columns, name: str) -> None:
    heading_format = book.add_format({"bold": True, "bottom": 1, "bg_color": "#E9EDF1"})
    formats: dict[str, Any] = {}
    for position, (heading, values) in enumerate(columns):
        pattern, width = _look(heading, values, name, is_mixed=name == "parameters" or MEASURE in dict(columns))
        if pattern not in formats:
            formats[pattern] = book.add_format({"num_format": pattern})
        sheet.set_column(position, position, min(max(width, len(heading) + 2) + 2, 50), formats[pattern])
        sheet.write_string(0, position, heading, heading_format)
    labels = next((at for at, (_, values) in enumerate(columns) if values.dtype.kind == "f"), 0)
    sheet.freeze_panes(1, min(labels, 3))
    sheet.autofilter(0, 0, len(columns[0][1]), len(columns) - 1)


def _look(heading: str, values: Array, name: str, is_mixed: bool) -> tuple[str, int]:
    """A column's number format, and its width in characters."""
    if values.dtype.kind != "f":
        return "General", max((len(str(value)) for value in values[:: len(values) // 200 + 1]), default=0)
    if heading in _SHARES or name == "growth":
        return "0.0%", 8
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    if largest >= 1000 and is_mixed:  # such as spending above a length of stay
        return "[<1000]#,##0.00;#,##0", max(len(f"{largest:,.0f}") + 1, 9)
    pattern = "#,##0.000" if name == "metrics" or largest < 10 else "#,##0.0" if largest < 1000 else "#,##0"
    return pattern if largest >= 0.1 else "General", max(len(f"{largest:,.0f}") + len(pattern) - 4, 9)


def _describe(book: Any, sheet: Any, results: Results, contents: list[tuple[str, str]]) -> None:
    run, spec, level = results.run, results.spec, f"{results.levels[0]:g}"
    lines = [
        ("Title", title_of(results)),
        *[("Warning", _SYNTHETIC)] * spec.data.synthetic,
        ("Stands in for" if spec.data.synthetic else "Source", spec.data.source),
        (
            "Data",
            f"{results.panel.n_series:,} {run['frequency']} series, {run['first_period']} to {run['last_period']}",
        ),
        ("Unit", unit_of(results)),
        ("Headline model", results.headline),
        ("Columns", f"A series' forecast is its median. lo_{level} and hi_{level} bound its {level}% range."),
        *(("Adjustment", item.reason) for item in spec.forecast.adjust),
        ("Made", f"{run['created'][:10]} by tourcast {run['versions']['tourcast']}"),
        *((f"Sheet {name}", text) for name, text in contents),
        *(("Notice", notice["message"]) for notice in notice_views(results)),
    ]
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 24, book.add_format({"bold": True, "valign": "top"}))
    sheet.set_column(1, 1, 100, book.add_format({"text_wrap": True, "valign": "top"}))
    for row, (label, text) in enumerate(line for line in lines if line[1]):
        sheet.write_string(row, 0, label)
        sheet.write_string(row, 1, text)

"""results.xlsx: a sheet about the run, one for each table, and the series by year."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter import Workbook

from tourcast.core.arrays import Array
from tourcast.core.figures import MEASURE
from tourcast.core.messages import Message, catalogue
from tourcast.core.panel import TOTAL
from tourcast.report.audit import notice_views
from tourcast.report.briefing import title_of
from tourcast.report.outlook import Outlook
from tourcast.report.scenarios import caveats
from tourcast.report.units import stated_unit
from tourcast.report.years import YearTable
from tourcast.results.results import Results
from tourcast.results.tables import measure_column, series_history
from tourcast.spec.checks import BASELINE

MOST_CELLS = 500_000
_OF_SCORES = ("metrics", "scores", "sweep")
MOST_CELLS_OF = {"history": 150_000} | dict.fromkeys(
    ("predictions", "shocks", "changes", "parameters", "scores", "convergence", "sweep_forecast"), 20_000
)
"""A sheet past its limit names its CSV file instead. Records of the working have lower limits than forecasts."""
BY_YEAR = "by_year"

_MOST_COLUMNS = 16_000
_SHARES = ("chance", "growth_needed")
_OUR_WORDS = ("basis", "status", "reason", "change_reason", "split", "drivers", "data", "growth_from")
"""The columns whose cells are translated, unless a key has the same name."""


@dataclass(frozen=True)
class _Column:
    heading: Message | str
    values: Array
    pattern: str = ""
    """Its number format. By default, one that suits its values."""


def write_workbook(results: Results, file: Path) -> None:
    outlook = Outlook(results)
    words = outlook.words
    with file.open("wb") as stream, Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"title": words(title_of(results))})
        about, contents = book.add_worksheet("about"), []
        for name in [*results.table_names, BY_YEAR]:
            sheet = book.add_worksheet(name)
            if results.spec.data.synthetic:
                sheet.set_header("&C" + words(Message("workbook.synthetic")))
            columns = _by_year(outlook) if name == BY_YEAR else _table(results, name)
            if columns is None:
                contents.append(
                    (name, Message("workbook.too_large", name="forecast_yearly" if name == BY_YEAR else name))
                )
                sheet.write_string(0, 0, words(contents[-1][1]))
                continue
            count = len(columns[0].values)
            columns += [_Column("data", np.full(count, "synthetic", dtype=object))] * results.spec.data.synthetic
            columns = [_translated(outlook, column) for column in columns]
            _head(book, sheet, columns, name, is_mixed=name == "parameters" or bool(results.measures))
            _fill(sheet, columns)
            contents.append(
                (name, Message("workbook.by_year" if name == BY_YEAR else "workbook.rows", count=count, name=name))
            )
        _describe(book, about, outlook, contents)
        for sheet in book.worksheets() if words.is_right_to_left else ():
            sheet.right_to_left()


def _fill(sheet: Any, columns: list[_Column]) -> None:
    """Each type has its own call, so text is never taken for a formula or a link. A gap stays empty."""
    writers = {str: sheet.write_string, float: sheet.write_number, int: sheet.write_number, bool: sheet.write_boolean}
    for row, cells in enumerate(zip(*(column.values.tolist() for column in columns), strict=True), 1):
        for position, cell in enumerate(cells):
            if cell is not None and (type(cell) is not float or math.isfinite(cell)):
                writers[type(cell)](row, position, cell)


def _fits(name: str, rows: int, width: int) -> bool:
    return rows * width <= MOST_CELLS_OF.get(name, MOST_CELLS) and width <= _MOST_COLUMNS


def _places(results: Results, keys: list[tuple[str, ...]]) -> list[_Column]:
    """The keys of some nodes, once for each figure."""
    labels, figures = np.array(keys, dtype=object).reshape(len(keys), -1), np.array(list(results.figures), dtype=object)
    return [
        *map(_Column, results.panel.key_names, np.tile(labels.T, len(figures))),
        *(_Column(heading, np.repeat(figures, len(keys))) for heading in measure_column(results)),
    ]


def _table(results: Results, name: str) -> list[_Column] | None:
    """None if it is too large."""
    panel = results.panel
    if name == "history":  # a column for each period, as people keep such data
        if not _fits(name, panel.n_series * len(results.figures), len(panel.key_names) + panel.n_periods):
            return None
        past = np.vstack(list(series_history(results).values()))
        return [*_places(results, list(panel.keys)), *map(_Column, panel.periods, past.T)]
    table = getattr(results, name)
    if not _fits(name, *table.shape):
        return None
    columns = [
        _Column(
            str(heading), values.to_numpy(), "0.0%" * (heading in _SHARES or (name, heading) == ("growth", "value"))
        )
        for heading, values in table.items()
    ]
    if name in (*_OF_SCORES, "comparisons", "predictions"):
        labels = {key: ", ".join(caveats(results, *scenario)) for key, scenario in results.scenarios.items()}
        if any(labels.values()):
            columns.append(_Column("not forecast accuracy", table["scenario"].map(labels).to_numpy()))
    return columns


def _by_year(outlook: Outlook) -> list[_Column] | None:
    """The figures, their growth and their index, side by side."""
    results, nodes = outlook.results, outlook.order
    tables = [YearTable.of(outlook, figure) for figure in results.figures.values()]
    first, places = tables[0], _places(results, [results.nodes[node] for node in nodes])
    years = [
        year if at < first.n_actual else Message("report.heading.forecast_year", period=year)
        for at, year in enumerate(first.years)
    ]
    if not _fits(BY_YEAR, len(nodes) * len(tables), 3 * len(years)):
        return None

    def stacked(part: str) -> Array:
        return np.vstack([getattr(table, part)[nodes] for table in tables]).T

    columns = places or [_Column(MEASURE, np.array(outlook.names, dtype=object))]
    columns += map(_Column, years, stacked("values"))
    kind, pattern = ("workbook.change", "") if results.panel.measure.is_rate else ("workbook.growth", "0.0%")
    growth = list(zip(first.years, stacked("growth"), strict=True))[1:]
    columns += [_Column(Message(kind, year=year), values, pattern) for year, values in growth]
    if first.base is not None:
        columns += [
            _Column(Message("workbook.index", year=year, base=first.years[first.base]), values, "0.0")
            for year, values in zip(first.years, stacked("index"), strict=True)
        ]
    return columns


def _translated(outlook: Outlook, column: _Column) -> _Column:
    """In English, a heading is that of the CSV file."""
    words, heading, values = outlook.words, column.heading, column.values
    if isinstance(heading, Message) or words.language == "en":
        return _Column(words(heading), values, column.pattern)
    if heading in outlook.results.panel.key_names:
        return _Column(heading, np.where(values == TOTAL, words.term(TOTAL), values))
    if heading == "scenario":
        values = np.where(values == BASELINE, words.term(BASELINE), values)
    if heading in (*_OUR_WORDS, "not forecast accuracy"):
        codes, distinct = pd.factorize(values)
        values = np.array([*(", ".join(map(words.term, each.split(", "))) for each in distinct), None])[codes]
    if bound := re.fullmatch(r"(lo|hi)_([\d.]+)", heading):
        heading = words(Message(f"workbook.{bound[1]}", level=float(bound[2]) / 100))
    elif heading in catalogue("workbook")["columns"]:
        heading = words.term(heading)
    return _Column(heading, values, column.pattern)


def _head(book: Any, sheet: Any, columns: list[_Column], name: str, is_mixed: bool) -> None:
    heading_format = book.add_format({"bold": True, "bottom": 1, "bg_color": "#E9EDF1"})
    formats: dict[str, Any] = {}
    for position, column in enumerate(columns):
        pattern, width = (column.pattern, 8) if column.pattern else _look(column.values, name, is_mixed)
        if pattern not in formats:
            formats[pattern] = book.add_format({"num_format": pattern})
        sheet.set_column(position, position, min(max(width, len(str(column.heading)) + 2) + 2, 50), formats[pattern])
        sheet.write_string(0, position, column.heading, heading_format)
    labels = next((at for at, column in enumerate(columns) if column.values.dtype.kind == "f"), 0)
    sheet.freeze_panes(1, min(labels, 3))
    sheet.autofilter(0, 0, len(columns[0].values), len(columns) - 1)


def _look(values: Array, name: str, is_mixed: bool) -> tuple[str, int]:
    """A column's number format, and its width in characters."""
    if values.dtype.kind != "f":
        return "General", max((len(str(value)) for value in values[:: len(values) // 200 + 1]), default=0)
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    if largest >= 1000 and is_mixed and name not in _OF_SCORES:  # such as spending above a length of stay
        return "[<1000]#,##0.00;#,##0", max(len(f"{largest:,.0f}") + 1, 9)
    pattern = "#,##0.000" if name in _OF_SCORES or largest < 10 else "#,##0.0" if largest < 1000 else "#,##0"
    return pattern if largest >= 0.1 else "General", max(len(f"{largest:,.0f}") + len(pattern) - 4, 9)


def _describe(book: Any, sheet: Any, outlook: Outlook, contents: list[tuple[str, Message]]) -> None:
    results, words = outlook.results, outlook.words
    run, spec, level = results.run, results.spec, results.levels[0]
    first, last = run["first_period"], run["last_period"]
    lines: list[tuple[str, Message | str]] = [
        ("title", title_of(results)),
        *[("warning", Message("workbook.synthetic"))] * spec.data.synthetic,
        ("stands_in_for" if spec.data.synthetic else "source", spec.data.source),
        (
            "data",
            Message("workbook.data", count=results.panel.n_series, frequency=run["frequency"], first=first, last=last),
        ),
        ("unit", stated_unit(results)),
        ("headline", results.headline),
        ("columns", Message("workbook.bounds", name=f"{level:g}", level=level / 100)),
        *(("adjustment", item.reason) for item in outlook.adjustments),
        ("made", Message("workbook.made", day=run["created"][:10], version=run["versions"]["tourcast"])),
    ]
    rows: list[tuple[Message, Message | str]] = [
        *((Message(f"workbook.label.{label}"), text) for label, text in lines if text),
        *((Message("workbook.label.sheet", name=name), text) for name, text in contents),
        *((Message("workbook.label.notice"), notice["message"]) for notice in notice_views(outlook)),
    ]
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 24, book.add_format({"bold": True, "valign": "top"}))
    direction = {"align": "right", "reading_order": 2} if words.is_right_to_left else {}
    sheet.set_column(1, 1, 100, book.add_format({"text_wrap": True, "valign": "top", **direction}))
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            sheet.write_string(row, column, words(text))

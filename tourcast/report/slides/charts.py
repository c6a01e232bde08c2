"""A chart's description, as `templates/macros/charts.html` has it, drawn as a chart of PowerPoint's own."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION, XL_MARKER_STYLE, XL_TICK_LABEL_POSITION, XL_TICK_MARK
from pptx.enum.dml import MSO_LINE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt
from xlsxwriter import Workbook

from tourcast.core.messages import Message
from tourcast.report.locale.words import Words
from tourcast.report.slides.canvas import INK, MUTED, WASH, colour, writable, write_into

View = dict[str, Any]

_PALETTE = ("0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9")  # as in static/marks.js
_NAMED_COLOURS = {"ink": INK, "grey": "7B8794"}
_DASHES = {"dash": MSO_LINE.DASH, "dot": MSO_LINE.SQUARE_DOT}
_LABEL_WIDTH = Pt(75)


@dataclass(frozen=True)
class _Series:
    name: str
    values: list[float | None]
    layer: View
    is_floor: bool = False
    """A band is an area stacked on an unseen one, which reaches its lower bound."""


class _TextStaysText(CategoryChartData):
    @property
    def xlsx_blob(self) -> bytes:
        """The sheet behind the chart. The library's own would turn a name that starts with = into a formula."""
        stream = io.BytesIO()
        with Workbook(stream, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
            sheet = book.add_worksheet()
            for row, category in enumerate(self.categories, 1):
                sheet.write_string(row, 0, category.label)
            for column, series in enumerate(self, 1):
                sheet.write_string(0, column, series.name)
                sheet.write_column(1, column, series.values)
        return stream.getvalue()


def add_chart(slide: Any, chart: View, place: tuple[int, int, int, int], words: Words) -> None:
    """Lines with one band, or horizontal bars."""
    is_bars = chart["mark"] == "bar"
    layers = [
        {"x": chart.get("x"), "colour": at} | layer
        for at, layer in enumerate(chart["layers"])
        if not layer.get("is_detail")
    ]
    labels = chart["x"] if is_bars else sorted({period for layer in layers for period in layer["x"]})
    drawn = [each for layer in layers for each in _series(layer, labels, words)]
    drawn.sort(key=lambda each: each.layer.get("mark") != "band")
    if not any(value is not None for each in drawn for value in each.values):
        return
    data: Any = _TextStaysText()  # type: ignore[no-untyped-call]
    data.categories = [writable(label) for label in labels]
    for each in drawn:
        data.add_series(_directed(writable(each.name), words), each.values)
    frame = slide.shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED if is_bars else XL_CHART_TYPE.LINE, *place, data)
    made, title = frame.chart, words(chart["title"])
    if (unit := chart.get("y_title")) and unit != title:
        title = words(Message("report.figure.in_unit", name=title, unit=unit))
    made.font.size, made.font.color.rgb = Pt(12), colour(MUTED)
    made.has_title, made.has_legend = bool(title), len(drawn) > 1
    if title:
        write_into(made.chart_title.text_frame.paragraphs[0], _directed(title, words), words, 15, bold=True)
    if made.has_legend:
        made.legend.position, made.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    made.category_axis.major_tick_mark = made.value_axis.major_tick_mark = XL_TICK_MARK.NONE
    made.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    largest = max((abs(value) for each in drawn for value in each.values if value is not None), default=0)
    pattern = "+0.0%;−0.0%;0.0%" if chart.get("format") == "change" else _pattern(largest, words)
    if is_bars:
        _style_bars(made, drawn, pattern)
    else:
        _style_lines(made, drawn, pattern, skip=-(-len(labels) * _LABEL_WIDTH // place[2]))


def _series(layer: View, labels: Sequence[str], words: Words) -> list[_Series]:
    def laid_out(values: Any, at_join: float | None = None) -> list[float | None]:
        known = {label: float(value) for label, value in zip(layer["x"], values, strict=True) if np.isfinite(value)}
        if join := layer.get("join"):
            known[join["x"]] = float(join["y"] if at_join is None else at_join)
        return [known.get(label) for label in labels]

    if layer.get("mark") != "band":
        return [_Series(words(layer["name"]), laid_out(layer["y"]), layer)]
    return [
        _Series(
            words(Message("slides.band_floor", range=layer["name"])), laid_out(layer["lower"]), layer, is_floor=True
        ),
        _Series(words(layer["name"]), laid_out(layer["upper"] - layer["lower"], at_join=0), layer),
    ]


def _directed(text: str, words: Words) -> str:
    """Text in a chart runs from left to right, unless it is marked otherwise."""
    return f"\u202b{text}\u202c" if words.is_right_to_left and " " in text.replace("\xa0", " ") else text


def _colour_of(layer: View) -> str:
    return _NAMED_COLOURS.get(layer["colour"]) or _PALETTE[layer["colour"] % len(_PALETTE)]


def _pattern(largest: float, words: Words) -> str:
    """A number format in which each trailing comma divides by a thousand."""
    for size, wording in words.numbers.suffixes:
        if largest >= size:
            digits = ("#,##0" if largest >= 8 * size else "0.0") + "," * round(np.log10(size) / 3)
            before, _, after = _directed(wording, words).partition("{number}")
            return f'"{before}"' * bool(before) + f'{digits}"{after}";;0'
    return "#,##0" if largest >= 100 else "0.0#"


def _style_bars(made: Any, drawn: list[_Series], pattern: str) -> None:
    made.category_axis.reverse_order, made.value_axis.visible, made.value_axis.has_major_gridlines = True, False, False
    values = [value for each in drawn for value in each.values if value is not None]
    # Left to itself, the axis may start near the shortest bar.
    made.value_axis.minimum_scale, made.value_axis.maximum_scale = 1.2 * min(0, *values), 1.1 * max(1e-9, *values)
    made.plots[0].gap_width, made.plots[0].vary_by_categories = max(40, 400 // len(values)), False
    made.font.size = Pt(11)
    _skip_labels(made, 1)
    for series, each in zip(made.plots[0].series, drawn, strict=True):
        series.invert_if_negative = False
        series.format.fill.solid()
        series.format.fill.fore_color.rgb = colour(_colour_of(each.layer))
        labels = series.data_labels
        labels.show_value, labels.number_format, labels.number_format_is_linked = True, pattern, False


def _skip_labels(made: Any, skip: int) -> None:
    made.category_axis._element.xpath("c:lblOffset")[0].addnext(_element("tickLblSkip", f'val="{skip}"'))


def _style_lines(made: Any, drawn: list[_Series], pattern: str, skip: int) -> None:
    axis = made.value_axis
    axis.minimum_scale, axis.tick_labels.number_format, axis.tick_labels.number_format_is_linked = 0, pattern, False
    axis.major_gridlines.format.line.color.rgb = colour(WASH)
    axis.format.line.fill.background()
    _skip_labels(made, skip)
    if skip > 1:  # LibreOffice skips no labels, and would break each over two lines
        made.category_axis.tick_labels.font.size = Pt(12)
        made.category_axis._element.xpath("c:txPr/a:bodyPr")[0].set("rot", str(-45 * 60_000))
    lines, areas = made.plots[0]._element, []
    for series, each in zip(list(made.plots[0].series), drawn, strict=True):
        code = _colour_of(each.layer)
        if each.layer.get("mark") == "band":
            areas.append(_as_area(series, None if each.is_floor else code))
            continue
        series.smooth, line = False, series.format.line
        line.color.rgb, line.width, line.dash_style = colour(code), Pt(2.25), _DASHES.get(each.layer.get("dash", ""))
        if each.layer.get("markers") or sum(value is not None for value in each.values) == 1:
            series.marker.style, series.marker.size = XL_MARKER_STYLE.CIRCLE, 6
            series.marker.format.fill.solid()
            series.marker.format.fill.fore_color.rgb = colour(code)
    if areas:
        # The library has no call for a chart of two kinds. The areas share the lines' axes.
        axes = "".join(f'<c:axId val="{each.get("val")}"/>' for each in lines.xpath("c:axId"))
        stack = _element("areaChart", inner=f'<c:grouping val="stacked"/><c:varyColors val="0"/>{axes}')
        stack[2:2] = areas
        lines.addprevious(stack)
        made.legend._element[0].addnext(_element("legendEntry", inner='<c:idx val="0"/><c:delete val="1"/>'))


def _as_area(series: Any, code: str | None) -> Any:
    if code:
        series.format.fill.solid()
        series.format.fill.fore_color.rgb = colour(code)
        series._element.xpath("c:spPr//a:srgbClr")[0].append(parse_xml(f'<a:alpha {nsdecls("a")} val="20000"/>'))
    else:
        series.format.fill.background()
    series.format.line.fill.background()
    for only_for_lines in series._element.xpath("c:marker | c:smooth"):
        series._element.remove(only_for_lines)
    return series._element


def _element(name: str, attributes: str = "", inner: str = "") -> Any:
    return parse_xml(f"<c:{name} {nsdecls('c')} {attributes}>{inner}</c:{name}>")

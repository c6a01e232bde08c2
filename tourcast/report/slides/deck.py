"""Which slides there are, and what each holds."""

import itertools
from pathlib import Path
from typing import Any

from tourcast.core.messages import Message
from tourcast.report.briefing import briefing_of, title_of
from tourcast.report.futures import what_if_views
from tourcast.report.outlook import Outlook
from tourcast.report.overlays import read_overlays
from tourcast.report.series_charts import chart_of, series_charts
from tourcast.report.slides.canvas import Box, Canvas, Paragraph
from tourcast.report.slides.charts import add_chart
from tourcast.report.units import amount_of, spaced
from tourcast.results.results import Results
from tourcast.spec.origin import beside

View = dict[str, Any]

_CAUTIONS = ("trust", "recovery", "models", "note", "data")
_ROWS, _YEARS_AHEAD = 11, 5


def write_slides(results: Results, file: Path) -> None:
    deck = _Deck(Outlook(results))
    deck.cover()
    for section, add in (
        ("summary", deck.answer),
        ("so_far", deck.so_far),
        ("years", deck.years),
        ("forecast", deck.growth),
        ("measures", deck.measures),
        ("targets", deck.targets),
        ("what_ifs", deck.what_ifs),
        ("summary", deck.cautions),
    ):
        if section in results.spec.report.sections:
            add()
    deck.canvas.save(file)


class _Deck:
    def __init__(self, outlook: Outlook) -> None:
        overlays, data = read_overlays(outlook), outlook.results.spec.data
        self.outlook, self.results, self.found = outlook, outlook.results, briefing_of(outlook, overlays)
        self.scale = series_charts(outlook, overlays)[self.found["scale"]]
        source = Message("slides.stand_in" if data.synthetic else "slides.source", source=data.source.rstrip("."))
        self.credits = [Message("workbook.synthetic")] * data.synthetic + [source] * bool(data.source)
        self.canvas = Canvas(outlook.words, title_of(self.results), self.credits)

    def _chart(self, slide: Any, chart: View, box: Box) -> None:
        add_chart(slide, chart, self.canvas.placed(box), self.outlook.words)

    def _of_series(self, show: str, node: int, title: Message | str) -> View:
        return chart_of(self.outlook, self.scale, show, node) | {"title": title}

    def _points(self, title: Message, cautions: bool) -> None:
        points = [each for each in self.found["points"] if (each["kind"] in _CAUTIONS) == cautions]
        points.sort(key=lambda each: each["kind"] != "trust")
        paragraphs = [Paragraph([self.found["answer"]])] * (not cautions)
        paragraphs += [Paragraph(each["sentences"], each["label"]) for each in points]
        paragraphs += [Paragraph([note]) for note in self.results.spec.report.notes if not cautions]
        self.canvas.text_slides(title, paragraphs)

    def cover(self) -> None:
        run, spec = self.results.run, self.results.spec
        first, last = run["first_period"], run["last_period"]
        lines = [Message("slides.byline", frequency=run["frequency"], first=first, last=last), *self.credits]
        logo = beside(spec.origin.folder, spec.report.logo) if spec.report.logo else None
        self.canvas.cover([*lines, Message("slides.made", day=run["created"][:10])], logo)

    def answer(self) -> None:
        slide, untested = self.canvas.slide(self.found["answer"]), self.found["trust"]["untested_from"]
        chart = self._of_series("model:0", self.outlook.lead, self.found["lead"]["name"])
        self._chart(slide, chart, Box(height=0.92))
        if untested:
            self.canvas.note(slide, Message("report.trust.untested", period=untested))
        self._points(Message("slides.in_brief"), cautions=False)

    def so_far(self) -> None:
        if so_far := self.found["so_far"]:
            slide = self.canvas.slide(so_far["title"])
            self.canvas.text(slide, [Paragraph(each) for each in so_far["paragraphs"]], Box(width=0.44))
            self._chart(slide, so_far["chart"], Box(left=0.46, width=0.54))

    def years(self) -> None:
        if not self.found["years"]:
            return
        table, *others = self.found["years"]
        ahead = range(table["n_actual"] + 1, len(table["columns"]))
        kept = sorted({*range(table["n_actual"] + 1), *ahead[: _YEARS_AHEAD - 1], *ahead[-1:]})
        columns, rows = (
            [table["columns"][at] for at in kept],
            [[row[at] for at in kept] for row in table["rows"][:_ROWS]],
        )
        for index in others[1:]:
            heading = Message("slides.index", year=index["columns"][-1][0], base=str(self.results.spec.report.index_to))
            columns.append((heading, "number"))
            rows = [[*row, own[-1]] for row, own in zip(rows, index["rows"], strict=False)]
        slide = self.canvas.slide(table["title"])
        self.canvas.table(slide, columns, rows, Box(height=0.92), bold=table["totals"])
        largest = [Message("slides.largest")] * (len(rows) < len(self.outlook.names))
        self.canvas.note(slide, *table["notes"], *largest)

    def growth(self) -> None:
        if chart := self.found["growth"]["chart"]:
            slide = self.canvas.slide(chart["title"])
            layers = [layer for layer in chart["layers"] if layer["view"] in (None, self.results.headline)]
            self._chart(slide, chart | {"layers": layers, "title": ""}, Box(height=0.92))
            self.canvas.note(slide, chart["note"])

    def measures(self) -> None:
        charts = [each["chart"] for each in self.found["measures"][1:] if not each["per"]]
        for start in range(0, len(charts), 3):
            slide, row = self.canvas.slide(Message("slides.measures")), charts[start : start + 3]
            for at, chart in enumerate(row):
                self._chart(slide, chart, Box(left=at / len(row), width=1 / len(row)))

    def targets(self) -> None:
        targets = self.found["targets"]
        size = max((_ROWS - 4) // max((len(each["rows"]) for each in targets), default=1), 1)
        for start in range(0, len(targets), min(size, 3)):
            group, slide = targets[start : start + min(size, 3)], self.canvas.slide(Message("slides.targets"))
            self.canvas.text(slide, [Paragraph([each["verdict"], *each["growth"]]) for each in group], Box(height=0.36))
            rows = [
                [
                    spaced(target["name"]),
                    self.outlook.words.term(row["scenario"])
                    if row["scenario"] == "baseline"
                    else spaced(row["scenario"]),
                    row["model"],
                    amount_of(self.results, row["expected"], target["settings"].measure),
                    row["chance"] if row["status"] == "open" else self.outlook.words.term(row["status"]),
                ]
                for target in group
                for row in target["rows"]
            ]
            styles = {"target": "text", "future": "text", "model": "text", "forecast": "number", "chance": "chance"}
            columns = [(Message(f"slides.heading.{name}"), style) for name, style in styles.items()]
            self.canvas.table(slide, columns, rows, Box(top=0.38, height=0.62))

    def what_ifs(self) -> None:
        views = list(enumerate(what_if_views(self.outlook, self.outlook.order)))
        for pair in (list(filter(None, pair)) for pair in itertools.zip_longest(views[::2], views[1::2])):
            slide, width = self.canvas.slide(Message("slides.what_if")), 1 / len(pair)
            top = 0.28 if any(view["measure_outcomes"] for _, view in pair) else 0.14
            for place, (at, view) in enumerate(pair):
                node = self.outlook.order[view["node"] if view["only_series"] is None else view["only_series"]]
                sentences = [view["outcome"], *view["measure_outcomes"]]
                paragraph = Paragraph(sentences, Message("slides.named", name=spaced(view["name"])))
                self.canvas.text(slide, [paragraph], Box(left=place * width, width=width, height=top))
                chart = self._of_series(f"what_if:{at}", node, self.outlook.names[node])
                self._chart(slide, chart, Box(left=place * width, top=top, width=width, height=0.92 - top))
            self.canvas.note(slide, Message("slides.assumption"))

    def cautions(self) -> None:
        self._points(Message("slides.trust"), cautions=True)

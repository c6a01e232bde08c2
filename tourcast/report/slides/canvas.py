"""Slides, and the text and tables on them, in either direction of writing."""

import datetime
import math
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Inches, Pt

from tourcast.core.messages import Message
from tourcast.report.locale.words import Words, has_right_to_left

INK, MUTED, WASH = "1D2733", "56626F", "E9EDF1"

_WIDTH, _HEIGHT, _MARGIN = 13.333, 7.5, 0.6  # inches
_BODY_TOP, _BODY_HEIGHT = 1.5, 5.4
_COVER_LAYOUT, _TITLE_LAYOUT = 0, 5
_LARGEST_TEXT, _SMALLEST_TEXT, _COMFORTABLE_TEXT = 20, 9, 15  # points
_LETTER_WIDTH, _LINE_HEIGHT = 0.53, 1.3  # of the font's size
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # Office's "No Style, No Grid"
_LANGUAGES = {"en": "en-GB", "tr": "tr-TR", "ar": "ar-SA"}
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Box:
    """Shares of the space under a slide's title. `left` is measured from the side at which writing starts."""

    left: float = 0
    top: float = 0
    width: float = 1
    height: float = 1


@dataclass(frozen=True)
class Paragraph:
    sentences: Sequence[Message | str]
    label: Message | str = ""
    """Leads it, in bold."""


def writable(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return _UNWRITABLE.sub(" ", text)


def colour(code: str) -> Any:
    return RGBColor.from_string(code)  # type: ignore[no-untyped-call]


def write_into(paragraph: Any, text: str, words: Words, size: float, code: str = INK, bold: bool = False) -> None:
    run = paragraph.add_run()
    run.text, run.font.size, run.font.bold, run.font.color.rgb = writable(text), Pt(size), bold, colour(code)
    run.font._element.set("lang", _LANGUAGES[words.language])
    if words.is_right_to_left and has_right_to_left(text):
        paragraph._p.get_or_add_pPr().set("rtl", "1")


class Canvas:
    def __init__(self, words: Words, title: Message | str, credits: Sequence[Message]) -> None:
        """Every slide carries the `credits`, since slides are passed on one by one."""
        self._words, self._title, self._credits = words, title, credits
        self._deck: Any = Presentation()
        self._start = PP_ALIGN.RIGHT if words.is_right_to_left else PP_ALIGN.LEFT
        # The library's template is 4:3.
        stretch = Inches(_WIDTH) / self._deck.slide_width
        for shape in (
            each for layout in (self._deck.slide_master, *self._deck.slide_layouts) for each in layout.shapes
        ):
            if shape._element.spPr.xfrm is not None:
                shape.left, shape.width = int(shape.left * stretch), int(shape.width * stretch)
        self._deck.slide_width, self._deck.slide_height = Inches(_WIDTH), Inches(_HEIGHT)
        about = self._deck.core_properties
        about.title, about.author, about.last_modified_by, about.comments = writable(words(title))[:255], "", "", ""
        about.created = about.modified = datetime.datetime.now(datetime.UTC)

    def save(self, file: Path) -> None:
        self._deck.save(str(file))

    def placed(self, box: Box) -> tuple[int, int, int, int]:
        """Left, top, width and height, in the library's units."""
        left, room = 1 - box.left - box.width if self._words.is_right_to_left else box.left, _WIDTH - 2 * _MARGIN
        top, height = _BODY_TOP + box.top * _BODY_HEIGHT, box.height * _BODY_HEIGHT
        return Inches(_MARGIN + left * room), Inches(top), Inches(box.width * room), Inches(height)

    def cover(self, lines: Sequence[Message], logo: Path | None) -> None:
        slide = self._deck.slides.add_slide(self._deck.slide_layouts[_COVER_LAYOUT])
        title, byline = slide.placeholders
        self._fill(title, [Paragraph([], self._title)], Box(height=0.4), 40, anchor=MSO_ANCHOR.BOTTOM)
        self._fill(byline, [Paragraph([line]) for line in lines], Box(top=0.45, height=0.45), 18, MUTED)
        with suppress(OSError, ValueError):  # PowerPoint's format has no place for an SVG or WebP picture alone
            if logo:
                slide.shapes.add_picture(str(logo), Inches(_MARGIN), Inches(_MARGIN), height=Inches(0.8))

    def slide(self, title: Message | str) -> Any:
        slide = self._deck.slides.add_slide(self._deck.slide_layouts[_TITLE_LAYOUT])
        self._fill(slide.shapes.title, [Paragraph([], title)], Box(top=-0.21, height=0.2), 28, anchor=MSO_ANCHOR.MIDDLE)
        if self._credits:
            self.text(slide, [Paragraph(self._credits)], Box(top=1.01, height=0.08), 11, MUTED)
        return slide

    def text(
        self, slide: Any, paragraphs: Sequence[Paragraph], box: Box, size: int = _LARGEST_TEXT, code: str = INK
    ) -> None:
        self._fill(slide.shapes.add_textbox(*self.placed(box)), paragraphs, box, size, code)

    def note(self, slide: Any, *sentences: Message | str) -> None:
        if sentences:
            self.text(slide, [Paragraph(sentences)], Box(top=0.93, height=0.08), 13, MUTED)

    def text_slides(self, title: Message, paragraphs: Sequence[Paragraph]) -> None:
        """As many as it takes to keep the text easy to read."""
        pages: list[list[Paragraph]] = []
        for paragraph in paragraphs:
            if not pages or not self._fits([*pages[-1], paragraph], Box(), _COMFORTABLE_TEXT):
                pages.append([])
            pages[-1].append(paragraph)
        for page in pages:
            self.text(self.slide(title), page, Box())

    def _joined(self, paragraph: Paragraph) -> str:
        return " ".join(filter(None, map(self._words, paragraph.sentences)))

    def _fits(self, paragraphs: Sequence[Paragraph], box: Box, size: int) -> bool:
        """By an estimate, since the reader's fonts are not known."""
        _, _, width, height = self.placed(box)
        letters = width / Pt(size) / _LETTER_WIDTH
        texts = (f"{self._words(each.label)} {self._joined(each)}" for each in paragraphs)
        lines = sum(math.ceil(max(len(line), 1) / letters) for text in texts for line in text.split("\n"))
        return (lines * _LINE_HEIGHT + 0.6 * (len(paragraphs) - 1)) * Pt(size) <= height

    def _fill(
        self,
        shape: Any,
        paragraphs: Sequence[Paragraph],
        box: Box,
        size: int,
        code: str = INK,
        anchor: Any = MSO_ANCHOR.TOP,
    ) -> None:
        """In the largest type that fits, up to `size`."""
        size = next(
            (each for each in range(size, _SMALLEST_TEXT, -1) if self._fits(paragraphs, box, each)), _SMALLEST_TEXT
        )
        shape.left, shape.top, shape.width, shape.height = self.placed(box)
        frame = shape.text_frame
        frame.word_wrap, frame.vertical_anchor, frame.auto_size = True, anchor, MSO_AUTO_SIZE.NONE
        for at, each in enumerate(paragraphs):
            paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
            paragraph.alignment, paragraph.space_before = self._start, Pt(0.6 * size * bool(at))
            label, text = self._words(each.label), self._joined(each)
            if label:
                write_into(paragraph, label + " " * bool(text), self._words, size, code, bold=True)
            for number, line in enumerate(text.split("\n") if text else ()):
                if number:
                    paragraph.add_line_break()
                write_into(paragraph, line, self._words, size, code)

    def table(
        self,
        slide: Any,
        columns: Sequence[tuple[Any, str]],
        rows: Sequence[Sequence[Any]],
        box: Box,
        bold: Collection[int] = (),
    ) -> None:
        """`columns` are pairs of heading and format, as for the page's tables."""
        words, (left, top, width, height) = self._words, self.placed(box)

        def written(value: Any, style: str) -> str:
            return words(value) if isinstance(value, Message | str) else words.formats[style](value)

        texts = [[words(heading) for heading, _ in columns]]
        texts += [[written(value, style) for value, (_, style) in zip(row, columns, strict=True)] for row in rows]
        # A heading may wrap; a number may not.
        letters = [
            min(max(map(len, [*heading.split(" "), *cells])), 30) + 3 for heading, *cells in zip(*texts, strict=True)
        ]
        size = int(min(15, width / sum(letters) / Pt(_LETTER_WIDTH + 0.03), height / (len(texts) + 1) / Pt(2)))
        table = slide.shapes.add_table(len(texts), len(columns), left, top, width, Pt(2 * size) * len(texts)).table
        table._tbl.tblPr[0].text = _PLAIN_TABLE
        # Not every program heeds a table's own direction, so the columns change places.
        order = range(len(columns))[:: -1 if words.is_right_to_left else 1]
        for place, at in enumerate(order):
            table.columns[place].width = width * letters[at] // sum(letters)
            for down, row in enumerate(texts):
                cell = table.cell(down, place)
                cell.vertical_anchor, paragraph = MSO_ANCHOR.MIDDLE, cell.text_frame.paragraphs[0]
                paragraph.alignment = self._start if columns[at][1] == "text" else PP_ALIGN.RIGHT
                write_into(paragraph, row[at], words, max(size, _SMALLEST_TEXT), bold=not down or down - 1 in bold)
                if down % 2 == 0:
                    cell.fill.solid()
                    cell.fill.fore_color.rgb = colour("F6F8FA" if down else WASH)

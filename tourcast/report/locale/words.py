"""Putting the reader's words, numbers and direction of writing to a message."""

import re
import string
from collections.abc import Mapping
from functools import cache
from typing import Any, Self

from babel import Locale
from babel.lists import format_list
from markupsafe import Markup, escape

from tourcast.core.messages import LISTED, Message, entry
from tourcast.report.locale.catalogues import ENGLISH, translated
from tourcast.report.numbers import Numbers

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202c]")
_BOLD = re.compile("</?b>")


class Words:
    """`words(message)` is a message as text. In its wording, a parameter can name one of the formats of `Numbers`,
    as in `{total:short}`, or one of Python's. `:term` translates a word such as "month", and `:terms` a list of them.
    `:list` and `:quoted` write the first few items of a list, and `:and` and `:or` all of them."""

    def __init__(self, language: str = ENGLISH, locale: str | None = None) -> None:
        self.language, self.numbers = language, Numbers(locale or language, language)
        self.is_right_to_left = Locale.parse(language).text_direction == "rtl"
        self.formats = self.numbers.formats()

    @classmethod
    def of(cls, report: Mapping[str, Any]) -> Self:
        """From the `report` section of a run's record. Those of format 1 state no language."""
        return cls(report.get("language", ENGLISH), report["locale"])

    def __call__(self, message: Message | str) -> str:
        """Text that is no message is the user's own, and stays as it is."""
        if isinstance(message, str):
            return message
        return self._filled(_BOLD.sub("", self._wording(message)), message.parameters, as_html=False)

    def marked_up(self, message: Message) -> str:
        """HTML if its wording sets part of it in bold, and else plain text."""
        wording = self._wording(message)
        return self._filled(wording, message.parameters, as_html=bool(_BOLD.search(wording)))

    def say(self, english: str, plural: str | None = None, /, **parameters: Any) -> str:
        """What templates call as `_`. The result is HTML if the wording or a parameter is, and else plain text."""
        wording = translated(self.language, english, plural, parameters.get("count", 1))
        as_html = "<" in english or any(isinstance(value, Markup) for value in parameters.values())
        return self._filled(wording, parameters, as_html)

    def term(self, english: str) -> str:
        return translated(self.language, english)

    def _wording(self, message: Message) -> str:
        found = entry(message.kind)
        if isinstance(found, str):
            return translated(self.language, found)
        return translated(self.language, found["one"], found["other"], message.parameters["count"])

    def _filled(self, wording: str, parameters: Mapping[str, Any], as_html: bool) -> str:
        """Not `str.format`, whose `{name.attribute}` would lead a user's template out of its sandbox."""
        parts = []
        for literal, name, style, conversion in _parsed(wording):
            parts.append(literal)
            if name is not None:
                text = self._written(repr(parameters[name]) if conversion else parameters[name], style or "")
                parts.append(self._in_html(text) if as_html else self.apart(text))
        return Markup("".join(parts)) if as_html else "".join(parts)

    def _written(self, value: Any, style: str) -> str:
        if isinstance(value, Message):
            return self(value)
        if style in self.formats:
            return self.formats[style](value)
        if style == "term":
            return self.term(value)
        if style == "terms":
            return self._listed([self.term(each) for each in value], "list")
        if style in ("list", "quoted", "and", "or"):
            return self._listed(list(value), style)
        if isinstance(value, int | float):
            return self.numbers.localized(format(value, style))
        return value if isinstance(value, str) else str(value)

    def _listed(self, values: list[Any], style: str) -> str:
        items = [self.apart(repr(value) if style == "quoted" else self._written(value, "")) for value in values]
        if style in ("and", "or"):
            return format_list(items, "or" if style == "or" else "standard", self.language.replace("en", "en_GB"))
        shown = self(Message("phrases.comma")).join(items[:LISTED])
        return self(Message("phrases.and_more", names=shown, more=len(items) - LISTED)) if items[LISTED:] else shown

    def _in_html(self, text: str) -> str:
        return (
            text if isinstance(text, Markup) else f"<bdi>{escape(text)}</bdi>" if self._strays(text) else escape(text)
        )

    def _strays(self, text: str) -> bool:
        """Whether it is written against the direction of the sentence that holds it."""
        if _DIRECTION_MARKS.search(text):  # a phrase of ours, whose parts are set apart already
            return False
        return bool(text) and has_right_to_left(text) != self.is_right_to_left

    def apart(self, text: str) -> str:
        """Marked so that 2025-07 or +5% keeps its order in Arabic, and an Arabic name its place in English. These
        are Unicode's embeddings, since office programs draw its newer isolates as boxes."""
        if not self._strays(text):
            return text
        return f"\u200f\u202a{text}\u202c\u200f" if self.is_right_to_left else f"\u202b{text}\u202c\u200e"


def has_right_to_left(text: str) -> bool:
    return bool(_RIGHT_TO_LEFT.search(text))


@cache
def _parsed(wording: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(string.Formatter().parse(wording))

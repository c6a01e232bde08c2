"""Translations, as gettext catalogues that Babel reads: every `tourcast/words/LANGUAGE/TOPIC.po`."""

import gettext
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tourcast.core.messages import CATALOGUES

if TYPE_CHECKING:
    from babel.messages import Catalog

ENGLISH = "en"


def folder_of(language: str) -> Path:
    return CATALOGUES.with_name(language)


def read_catalogue(file: Path) -> "Catalog":
    from babel.messages.pofile import read_po

    with file.open("rb") as stream:
        return read_po(stream, locale=file.parent.name, abort_invalid=True)


@cache
def translations(language: str) -> dict[str, tuple[str, ...]]:
    """For each English text, its translation in each of the language's plural forms, or in its only form."""
    found = {}
    for file in sorted(folder_of(language).glob("*.po")):
        for entry in read_catalogue(file):
            forms = (entry.string,) if isinstance(entry.string, str) else tuple(entry.string or ())
            if entry.id and forms and all(forms):
                found[entry.id if isinstance(entry.id, str) else entry.id[0]] = forms
    return found


@cache
def _plural_rule(language: str) -> Callable[[int], int]:
    from babel.messages.plurals import get_plural

    return gettext.c2py(get_plural(language).plural_expr)


def translated(language: str, english: str, plural: str | None = None, count: float = 1) -> str:
    """English stands in where there is no translation, as for the words of a user's own template."""
    forms = translations(language).get(english)
    if not forms:
        return english if plural is None or count == 1 else plural
    return forms[_plural_rule(language)(int(count)) if len(forms) > 1 and count == int(count) else -1]

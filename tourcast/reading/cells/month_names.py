"""The names of the months and the weekdays, in the main languages."""

import re
from functools import cache

from tourcast.reading.cells.labels import plain

_ENGLISH = "january february march april may june july august september october november december"
_SHORTEST = 3
_BY_PREFIX = {
    name[:length]: month for month, name in enumerate(_ENGLISH.split(), 1) for length in range(_SHORTEST, len(name) + 1)
}
_LOCALES = (
    "ar ar_SY ar_DZ ar_MA bg ca cs da de de_AT el es es_PE et fi fr he hi hu id is it lt lv ms nb nl pl pt "
    "ro ru sk sl sq sr_Latn sv th tr uk"
)
_NOT_OF_THE_NAME = re.compile(r"^de |^d’|[\s.]")


def month_number(name: str) -> int | None:
    """1 to 12 for a name that has been through `plain` and has no spaces or full stops."""
    return _BY_PREFIX.get(name) or (_in_other_languages().get(name) if len(name) > 1 else None)


def is_weekday(name: str) -> bool:
    """For a word that has been through `plain`."""
    return name in _weekdays()


@cache
def _weekdays() -> frozenset[str]:
    from babel.dates import get_day_names

    locales = [*_LOCALES.split(), "en", "ja", "ko", "zh"]
    tables = (get_day_names(width, locale=locale) for locale in locales for width in ("wide", "abbreviated"))
    return frozenset(plain(name).removesuffix("-feira").rstrip(".") for table in tables for name in table.values())


@cache
def _in_other_languages() -> dict[str, int]:
    from babel.dates import get_month_names

    meanings: dict[str, set[int]] = {"mrz": {3}, "agt": {8}}
    for locale in _LOCALES.split():
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for month, name in get_month_names(width, context, locale).items():
                    meanings.setdefault(_NOT_OF_THE_NAME.sub("", plain(name)), set()).add(month)
    # A name that means different months in different languages is not read at all.
    names = {name: min(months) for name, months in meanings.items() if len(months) == 1}
    return {"fev": 2, "avr": 4, "aou": 8} | names

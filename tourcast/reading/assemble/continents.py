"""A continent beside some of its countries. Adding up cannot show that it holds them, but geography can."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from tourcast.core.arrays import Array
from tourcast.reading.cells.labels import words

_AREAS = {
    "europe": ("Europe",),
    "asia": ("Asia",),
    "africa": ("Africa",),
    "america": ("America",),
    "americas": ("America",),
    "oceania": ("Australia", "Pacific"),
}
"""By the first part of the names of their time zones."""
_FEWEST_COUNTRIES = 3


def countries_within(continent: str, values: Mapping[str, Array]) -> list[str]:
    """Its countries among the labels, if it is never less than their sum. A smaller one stands for the rest of it."""
    areas = _AREAS.get(words(continent), ())
    countries = sorted(label for label in values if _area_by_country().get(words(label)) in areas)
    whole = values[continent]
    sums = np.nansum([values[label] for label in countries], axis=0)
    holds = len(countries) >= _FEWEST_COUNTRIES and (whole > 0).any() and not (sums > whole).any()
    return countries if holds else []


@cache
def _area_by_country() -> dict[str, str]:
    from babel import Locale
    from babel.core import get_global

    names, zones = Locale("en").territories, get_global("territory_zones")
    areas = {code: {zone.partition("/")[0] for zone in own} for code, own in zones.items() if code in names}
    # Spain and Portugal have islands in other areas.
    return {words(names[code]): "Europe" if "Europe" in own else min(own) for code, own in areas.items() if own}

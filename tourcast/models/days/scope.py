"""What a fit takes in: which years of data, and which holidays."""

import numpy as np

from tourcast.core.arrays import Array, has_values
from tourcast.core.calendars import FEASTS
from tourcast.core.holiday_dates import Holiday, feast, holidays_of, is_among
from tourcast.core.timeline import Timeline
from tourcast.models.days.prior import Prior

_YEARS_FITTED, _YEARS_SEARCHED = 4.1, 8


def first_fitted(values: Array, timeline: Timeline) -> int:
    """Where the latest years with data begin, a long gap aside."""
    known = np.flatnonzero(has_values(values.T))
    known = known[known >= known[-1] - _YEARS_SEARCHED * timeline.per_year]
    return int(known[-int(_YEARS_FITTED * timeline.per_year) :][0])


def holidays_tried(
    names: tuple[str, ...], feasts: tuple[str, ...], timeline: Timeline, prior: Prior
) -> dict[Holiday, float]:
    """Those that are named in full, and the other moving feasts with a part of the usual spreads."""
    years = range(timeline.calendar_years.start - 1, timeline.calendar_years.stop + 1)
    tried = dict.fromkeys(holidays_of(names, years), 1.0)
    for each in (feast(name, years) for name in feasts if name in FEASTS):
        if each.firsts and not is_among(each, tried):
            tried[each] = prior.unnamed_feast
    return tried

"""Months and quarters that are filed under fiscal years, moved to their place in the calendar."""

import numpy as np
import pandas as pd

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Place, Problem
from tourcast.core.timeline import MONTHLY, Period
from tourcast.reading.cells.eras import YearKind
from tourcast.reading.settings import DataSettings

_LAST_MONTH_NAMED_BY_START = 6
_FEWEST_IN_ORDER = 3


def runs_past_december(year: Array, per_year: Array, position: Array) -> bool:
    """Whether the periods of every year run in order from a later month, as in April to March under 2019."""
    count = int(per_year.max())
    codes, chosen = np.broadcast_arrays(year * count + position - 1, (year > 0) & (per_year == count))
    years, positions = np.divmod(pd.unique(codes[chosen]), count)
    runs = [positions[years == each] for each in np.unique(years)]
    wrapping = [run for run in runs if (np.diff(run) < 0).any()]
    return (
        any(len(run) >= _FEWEST_IN_ORDER for run in wrapping)
        and all((np.diff(run) % count == 1).all() for run in runs)
        and all(run[0] == wrapping[-1][0] for run in runs[1:])
    )


def calendar_ordinals(
    year: Array, kind: Array, per_year: Array, position: Array, counted: Array, data: DataSettings, place: Place
) -> tuple[Array, list[Notice]]:
    """`counted` marks the quarters that are numbered from the start of their fiscal year. A month, or a quarter that
    is named by its months, keeps its season, and moves to the next year if it comes before the start."""
    moved = (kind != YearKind.CALENDAR) & (per_year > 1)
    named = moved & (kind == YearKind.FISCAL)
    starts = data.year_starts
    if not starts:
        raise InputError(Problem.of("fiscal_year", ("data", "year_starts"), place))
    if (starts - 1) % 3 and (moved & (per_year == 4)).any():
        raise InputError(Problem.of("fiscal_quarters_misfit", ("data", "year_starts"), place, starts=starts))
    notices = []
    if named.any() and starts > 1 and not data.year_named_by:
        example = int(np.broadcast_to(year, named.shape)[named][0])
        refuse_doubtful_name(example, starts, place)
        notices.append(naming_notice(example, starts))
    lead = (starts - 1) * per_year.astype(np.int32) // 12
    year = year - (named & (starts > 1) & (data.year_named_by == "end"))
    return year * per_year + position - 1 + moved * np.where(counted, lead, (position <= lead) * per_year), notices


def refuse_doubtful_name(year: int, starts: int, place: Place) -> None:
    """A fiscal year that starts late is as often named by its end as by its start."""
    if starts > _LAST_MONTH_NAMED_BY_START:
        raise InputError(Problem.of("fiscal_year_name", ("data", "year_named_by"), place, year=year))


def naming_notice(year: int, starts: int) -> Notice:
    return Notice.of("fiscal_year_named", year=year, first=str(Period(year * 12 + starts - 1, MONTHLY)))

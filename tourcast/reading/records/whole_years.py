"""A file's whole years, where the spec's own years start in another month than January."""

from collections.abc import Callable

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.notices import Notice
from tourcast.core.problems import InputError, Place, Problem
from tourcast.reading.cells.eras import YearKind
from tourcast.reading.records.fiscal_years import naming_notice, refuse_doubtful_name
from tourcast.reading.records.period_columns import Periods
from tourcast.reading.settings import DataSettings


def as_fiscal_years(
    periods: Periods, chosen: Array, data: DataSettings, starts: int, place: Callable[[Array], Place]
) -> tuple[Array, list[Notice]]:
    """For the `chosen` cells, the calendar year in which each fiscal year starts. Calendar years cannot be cut anew,
    so they are refused."""
    if data.year_starts not in (None, starts):
        raise InputError(Problem.of("other_fiscal_years", ("series", "year_starts"), own=data.year_starts))
    # A date stands for the fiscal year that it opens or closes.
    is_date, since_start = periods.per_year == 12, periods.ordinal - (starts - 1)
    is_fiscal = np.where(is_date, (since_start + 1) % 12 < 2, periods.year_kind != YearKind.CALENDAR)
    if (calendar := chosen & ~is_fiscal).any() and not data.year_starts:
        raise InputError(Problem.of("calendar_years", ("series", "year_starts"), place(calendar), starts=starts))
    named, notices = chosen & ~is_date & (periods.year_kind != YearKind.SPLIT), []
    if named.any() and not data.year_named_by:
        example = int(np.broadcast_to(periods.ordinal, named.shape)[named][0])
        if (named & is_fiscal).any():
            refuse_doubtful_name(example, starts, place(named))
        notices.append(naming_notice(example, starts))
    return np.where(is_date, since_start // 12, periods.ordinal - named * (data.year_named_by == "end")), notices

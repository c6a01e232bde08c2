"""The `breaks` section: lasting changes of level that are not growth."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from tourcast.core.arrays import Array, mean, ratio
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Panel
from tourcast.core.problems import Problem
from tourcast.core.settings import Change, When
from tourcast.core.timeline import DAILY
from tourcast.core.window import Selection
from tourcast.effects.base import Removal
from tourcast.effects.expected import expected_path


class Break(Selection):
    """A lasting change of level, such as a new survey. Models see the earlier data at the new level."""

    from_: When = Field(alias="from", description="The first period at the new level.")
    effect: Change | None = Field(
        None,
        gt=-1,
        description="The size of the change, such as `12%`. By default it is measured: the first year at the "
        "new level against its forecast from the old.",
    )

    def has_happened(self, panel: Panel) -> bool:
        return panel.start < self.from_.first(panel.timeline) < panel.stop

    def check_against(self, panel: Panel, shocked: Array) -> Iterator[Problem]:
        if problems := list(self.check(panel)):
            yield from problems
            return
        cut = panel.timeline.span(self.from_).start
        if (
            self.effect is None
            and cut > 0
            and shocked[panel.matching(self.where), cut - 1 : cut + panel.per_year].any()
        ):
            yield Problem.of("break_in_shock")
        if self.from_.first(panel.timeline) >= panel.stop:
            yield Problem.of("break_after_data", ("from",), last_period=panel.periods[-1])


@dataclass(frozen=True)
class Breaks:
    breaks: tuple[Break, ...]
    hidden: Array
    """Series × past: the periods not to measure by."""

    def remove(self, past: Panel, horizon: int) -> Removal:
        """The factor is the old level as a share of the latest one."""
        if not self.breaks:
            return Removal.of(past, horizon)
        factor, now = np.ones((past.n_series, past.n_periods + horizon)), past.n_periods
        notices: tuple[Notice, ...] = ()
        ordered = sorted(self.breaks, key=lambda item: item.from_.first(DAILY))
        cuts = [past.timeline.span(item.from_).start for item in ordered]
        for item, cut in zip(ordered, cuts, strict=True):
            rows = past.matching(item.where)
            if item.effect is not None:
                factor[rows, :cut] /= 1 + item.effect
                continue
            usable = past.with_values(np.where(self.hidden, np.nan, past.values / factor[:, :now])).select(rows)
            stop = min([later for later in cuts if later > cut], default=now)
            change = measured_change(usable.before(past.start + stop), cut)
            factor[rows, :cut] /= change[:, None]
            notices += notice_for(past, rows, "break_measured", first=str(item.from_), median=np.median(change) - 1)
        return Removal.of(past, horizon, factor, notices=notices)


def measured_change(panel: Panel, cut: int) -> Array:
    """For each series, the year from the position `cut` on over its forecast from before."""
    after = panel.values[:, cut:]
    first_year = np.where(np.cumsum(~np.isnan(after), axis=1) <= panel.per_year, after, np.nan)
    expected = expected_path(panel.before(panel.start + cut), after.shape[1])
    change = ratio(mean(first_year), mean(expected + 0 * first_year))
    # Beyond a hundredfold, one side is next to nothing and the ratio is noise.
    return np.where((change > 0.01) & (change < 100), change, 1.0)

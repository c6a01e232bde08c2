"""The `breaks` section: lasting changes of level that are not growth."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from pydantic import Field

from tourcast.core.arrays import mean, ratio
from tourcast.core.notices import Notice, notice_for
from tourcast.core.panel import Array, Panel
from tourcast.core.problems import Problem
from tourcast.core.settings import Change, When
from tourcast.core.window import Selection
from tourcast.forecasting.reference import expected_path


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
        return panel.start < self.from_.first(panel.per_year) < panel.stop

    def check_against(self, panel: Panel, shocked: Array) -> Iterator[Problem]:
        if problems := list(self.check(panel)):
            yield from problems
            return
        cut = self.from_.first(panel.per_year) - panel.start
        if (
            self.effect is None
            and cut > 0
            and shocked[panel.matching(self.where), cut - 1 : cut + panel.per_year].any()
        ):
            fix = "State its size, as in `effect: 12%`."
            yield Problem("the break falls in or next to a shock, so the two cannot be told apart", fix)
        if self.from_.first(panel.per_year) >= panel.stop:
            fix = "Put a change that is still to come under `forecast.adjust`."
            yield Problem(f"the data ends in {panel.periods[-1]}, before the break", fix, ("from",))


def break_factors(past: Panel, breaks: tuple[Break, ...], hidden: Array) -> tuple[Array, tuple[Notice, ...]]:
    """Series × past: the old level as a share of the latest one. `hidden` marks periods not to measure by."""
    factor = np.ones(past.values.shape)
    notices: tuple[Notice, ...] = ()
    ordered = sorted(breaks, key=lambda item: item.from_.first(12))
    cuts = [item.from_.first(past.per_year) - past.start for item in ordered]
    for item, cut in zip(ordered, cuts, strict=True):
        rows = past.matching(item.where)
        if item.effect is not None:
            factor[rows, :cut] /= 1 + item.effect
            continue
        usable = np.where(hidden, np.nan, past.values / factor)[rows]
        stop = min([later for later in cuts if later > cut], default=past.n_periods)
        change = _measured(replace(past.select(rows), values=usable[:, :stop]), cut)
        factor[rows, :cut] /= change[:, None]
        message = f"The break in {item.from_} measures {np.median(change) - 1:+.1%} for the median series."
        notices += notice_for(past, rows, "break_measured", message)
    return factor, notices


def _measured(panel: Panel, cut: int) -> Array:
    after = panel.values[:, cut:]
    first_year = np.where(np.cumsum(~np.isnan(after), axis=1) <= panel.per_year, after, np.nan)
    expected = expected_path(panel.before(panel.start + cut), after.shape[1])
    change = ratio(mean(first_year), mean(expected + 0 * first_year))
    # Beyond a hundredfold, one side is next to nothing and the ratio is noise.
    return np.where((change > 0.01) & (change < 100), change, 1.0)

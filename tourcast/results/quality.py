"""What each series holds: its span, gaps, zeros and outliers."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from tourcast.core.panel import Panel
from tourcast.effects.base import Replaced

_OUTLIERS_NAMED = 6


def describe(panel: Panel, replaced: Iterable[Replaced]) -> pd.DataFrame:
    """A row for each series, in the panel's order. A gap is a missing period between the first and last. The
    outliers are those that the headline's effects `replaced`."""
    seen = ~np.isnan(panel.values)
    first, last = seen.argmax(1), panel.n_periods - 1 - seen[:, ::-1].argmax(1)
    observed = seen.sum(1)
    outliers = np.zeros_like(seen)
    for each in (each for each in replaced if each.reason == "stray"):
        outliers[each.series, each.position] = True
    periods = np.array(panel.periods, dtype=object)
    named = np.full(panel.n_series, "", dtype=object)
    for row in np.flatnonzero(outliers.any(1)):
        found = periods[outliers[row]]
        named[row] = ", ".join(found[:_OUTLIERS_NAMED]) + (", …" if len(found) > _OUTLIERS_NAMED else "")
    return pd.DataFrame(
        {
            "series": panel.labels,
            "first": periods[first],
            "last": periods[last],
            "observed": observed,
            "gaps": last - first + 1 - observed,
            "zeros": (panel.values == 0).sum(1),
            "outliers": outliers.sum(1),
            "outlier_periods": named,
        }
    )

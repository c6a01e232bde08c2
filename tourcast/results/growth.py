"""Each year's growth, split into trend, recovery, each driver and judgement.

The parts multiply, so each series and period is weighted by the logarithmic mean of its two values. The
contributions then add up exactly, in totals too (Ang, 2005, the logarithmic mean Divisia index).
"""

from typing import TYPE_CHECKING

import numpy as np

from tourcast.core.arrays import Array, ratio, shifted

if TYPE_CHECKING:
    from tourcast.results.results import Results

TREND, RECOVERY, JUDGEMENT = "trend", "recovery", "judgement"


def growth_parts(results: "Results") -> dict[str, Array]:
    """Node × year, as shares of the year before. Judgement holds limits and shocks to come as well."""
    made, panel, roster = results.models[results.headline], results.panel, results.roster
    if "elasticities" not in made.prediction.details or panel.measure.is_rate:
        return {}
    published = made.projection.periods.point[-panel.n_series :]
    line, year = np.hstack([roster.completed, published]), panel.per_year
    line[list(roster.renamed)] = 0
    line = np.nan_to_num(line)
    judgement = ratio(published, made.prediction.points, otherwise=1)
    logs = {RECOVERY: 0 * published, **made.prediction.parts, JUDGEMENT: np.log(np.where(judgement > 0, judgement, 1))}
    before = shifted(line, year)
    are_positive = (line > 0) & (before > 0)
    weights = ratio(line - before, np.log(np.where(are_positive, ratio(line, before), 1)))
    weights = np.where(are_positive, np.where(np.isnan(weights), line, weights), 0)
    years = panel.timeline.following(results.horizon) if year == 1 else results.years

    def by_year(values: Array) -> Array:
        sums = np.reshape(
            [values[:, span].sum(axis=1) for span in panel.timeline.spans(years)], (len(years), len(values))
        )
        return results.hierarchy.with_totals(sums.T)

    gains = {}
    for name, own in logs.items():
        own = np.pad(own, ((0, 0), (line.shape[1] - own.shape[1], 0)))
        gains[name] = by_year(weights * np.nan_to_num(own - shifted(own, year), posinf=0, neginf=0))
    gains = {TREND: by_year(line - before) - sum(gains.values()), **gains}
    return {name: ratio(gain, by_year(before)) for name, gain in gains.items()}

"""Ranges from a forecaster's own quantiles, in place of those that its replays would give."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tourcast.core.arrays import Array, ratio
from tourcast.core.student import t_quantile
from tourcast.uncertainty.spread import DEGREES_OF_FREEDOM, OwnQuantiles, Spread

_MATCHED = 0.9
"""Totals and years are drawn from a t whose range up to this quantile is as wide as the forecaster's."""


def with_own_quantiles(spread: Spread, points: Array, quantiles: Mapping[float, Array], doubt: Array) -> Spread:
    """`doubt` is that of the effects, such as a recovery, which the forecaster never saw. Where it has no quantiles,
    as for a series that fell back, the spread stays as it is."""
    measure, shares = spread.measure, sorted(quantiles.keys() - {0.5})
    centre = measure.unbounded(measure.bounded(points)) + spread.offset
    values = measure.unbounded(measure.bounded(np.sort([quantiles[share] for share in shares], axis=0)))
    distances = np.log(np.maximum(ratio(values + spread.offset, centre), 1e-12))
    scores = np.array([t_quantile(share, DEGREES_OF_FREEDOM) for share in shares])
    signs, sizes = np.sign(scores)[:, None, None], np.abs(scores)[:, None, None]
    distances = signs * np.hypot(np.maximum(signs * distances, 0), sizes * doubt)
    distances[:, np.isnan(distances).any(axis=0)] = np.nan
    middle = int((scores < 0).sum())
    own = OwnQuantiles(np.insert(scores, middle, 0), np.insert(distances, middle, 0, axis=0))
    matched = t_quantile(_MATCHED, DEGREES_OF_FREEDOM)
    factor = np.nan_to_num(ratio((own.at(matched) - own.at(-matched)) / (2 * matched), spread.scale), nan=1)
    by_lumps = np.isnan(distances[0, spread.lumpy]).any(axis=1)
    return replace(
        spread,
        own=own,
        surprise=spread.surprise * factor,
        lasting=spread.lasting * factor,
        doubt=spread.doubt * factor,
        lumpy=spread.lumpy[by_lumps],
        smallest=spread.smallest[by_lumps],
        lumps=spread.lumps[by_lumps],
    )

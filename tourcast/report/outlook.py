"""Which series the page leads with, and which two moments it compares."""

from functools import cached_property

import numpy as np

from tourcast.aggregate.projection import Bands, Projection
from tourcast.core.arrays import Array, carry_forward, latest_seen, mean, padded, ratio
from tourcast.core.measure import over_axis
from tourcast.core.panel import TOTAL, label_of
from tourcast.core.timeline import Timeline
from tourcast.results.results import Results


class Outlook:
    """Growth runs from each node's *base*, its latest whole year, to the *end*, the last year of the forecast.
    Where the forecast completes no year, it runs to the last period from the same season's latest value."""

    def __init__(self, results: Results) -> None:
        panel = results.panel
        self.results, self.per_year = results, panel.per_year
        self.n_totals = len(results.hierarchy.keys)
        self.has_total = self.n_totals > 0 and set(results.nodes[0]) == {TOTAL}
        self.names = [TOTAL if set(key) == {TOTAL} else label_of(key) for key in results.hierarchy.keys]
        self.names += panel.labels

        sizes = np.nan_to_num(mean(carry_forward(results.actuals)[:, -panel.per_year :]))
        self.by_size = np.argsort(np.where(results.hierarchy.wholly_in(results.roster.ended), 1, -sizes), kind="stable")
        self.series_by_size = self.by_size[self.by_size >= self.n_totals]
        self.lead = 0 if self.has_total else int(self.series_by_size[0])
        self.order = np.concatenate([[self.lead], self.by_size[self.by_size != self.lead]])
        """The nodes as the page lists them."""

        self.first_year = panel.timeline.years.start
        self.annual = self.years_of(results.actuals, panel.start)[
            :,
            : min(panel.timeline.whole_years.stop, results.years.start if results.years else panel.stop)
            - self.first_year,
        ]
        """Node × year from `first_year` on; NaN for a year that is not whole."""

        headline = results.models[results.headline].projection
        self.by_year = bool(results.years) and not np.isnan(headline.years.point[self.lead, -1])
        """Whether the page reads years from `Projection.years`, in place of periods."""
        self.bands = self.bands_of(headline)
        ahead = panel.timeline.following(results.horizon)
        self.future = (results.years if self.by_year else ahead).names
        self.last_periods = self._year_ends(results.years) if self.by_year else ahead.ordinals
        """The ordinal with which each of `future` ends."""

    @cached_property
    def basis(self) -> Array:
        return self.results.yearly_basis()

    def bands_of(self, projection: Projection) -> Bands:
        return projection.years if self.by_year else projection.periods

    def years_of(self, values: Array, first: int) -> Array:
        """Node × period from the ordinal `first` on, as calendar years."""
        timeline, weights = self.results.panel.timeline.between(first, first + values.shape[1]), self.results.weights
        if weights is not None:
            columns = timeline.ordinals - self.results.panel.start
            weights = timeline.by_year(self.results.hierarchy.with_totals(weights.take(columns, axis=1, mode="clip")))
        return over_axis(timeline.by_year(values), weights, axis=2)

    def _year_ends(self, years: Timeline) -> Array:
        timeline = self.results.panel.timeline
        return np.array([timeline.start + span.stop - 1 for span in timeline.spans(years)], dtype=int)

    @cached_property
    def past(self) -> tuple[list[str], Array, Array]:
        """The actuals that are like the end: their labels, the ordinals with which they end, and their values."""
        panel = self.results.panel
        if self.by_year:
            years = panel.timeline.years.between(self.first_year, self.first_year + self.annual.shape[1])
            return years.names, self._year_ends(years), self.annual
        season = slice((self.last_periods[-1] - panel.start) % self.per_year, None, self.per_year)
        return panel.periods[season], panel.ordinals[season], self.results.actuals[:, season]

    @cached_property
    def base(self) -> tuple[Array, Array, Array]:
        """For each node, its label, last ordinal and value; None and NaN if it has no base."""
        labels, ordinals, values = self.past
        values = padded(values, after=1)  # what the position -1, for none, picks
        position = latest_seen(~np.isnan(values))[:, -1]
        return (
            np.array([*labels, None], dtype=object)[position],
            np.append(ordinals, np.nan)[position],
            values[np.arange(len(values)), position],
        )

    def growth(self, bands: Bands) -> Array:
        """For each node, the compound growth a year from base to end; for a rate, the change over all that time."""
        _, ordinal, base = self.base
        if self.results.panel.measure.is_rate:
            return bands.point[:, -1] - base
        return ratio(bands.point[:, -1], base) ** (self.per_year / (self.last_periods[-1] - ordinal)) - 1

    def focus(self, concerned: Array, shown: Array) -> int | None:
        """The position in `shown` of the first node that the mask `concerned` has."""
        return int(concerned[shown].argmax()) if concerned[shown].any() else None

"""Which series the page leads with, and which two moments it compares."""

from functools import cached_property

import numpy as np

from tourcast.core.arrays import carry_forward, latest_seen, mean, padded, ratio
from tourcast.core.panel import TOTAL, Array
from tourcast.core.periods import period_names
from tourcast.forecasting.hierarchy import over_span
from tourcast.forecasting.projection import Bands, Projection
from tourcast.results.results import Results


class Outlook:
    """Growth runs from each node's *base*, its latest whole year, to the *end*, the last year of the forecast.
    Where the forecast completes no year, it runs to the last period from the same season's latest value."""

    def __init__(self, results: Results) -> None:
        panel = results.panel
        self.results, self.per_year = results, panel.per_year
        self.n_totals = len(results.hierarchy.keys)
        self.has_total = self.n_totals > 0 and set(results.nodes[0]) == {TOTAL}
        self.names = [TOTAL if set(key) == {TOTAL} else " / ".join(key) for key in results.hierarchy.keys]
        self.names += panel.labels

        self.by_size = np.argsort(
            -np.nan_to_num(mean(carry_forward(results.actuals)[:, -panel.per_year :])), kind="stable"
        )
        self.series_by_size = self.by_size[self.by_size >= self.n_totals]
        self.lead = 0 if self.has_total else int(self.series_by_size[0])
        self.order = np.concatenate([[self.lead], self.by_size[self.by_size != self.lead]])
        """The nodes as the page lists them."""

        self.first_year = panel.start // panel.per_year
        self.annual = self.years_of(results.actuals, panel.start)[:, : panel.stop // panel.per_year - self.first_year]
        """Node × year from `first_year` on; NaN for a year that is not whole."""

        headline = results.models[results.headline].projection
        self.by_year = bool(results.years) and not np.isnan(headline.years.point[self.lead, -1])
        """Whether the page reads years from `Projection.years`, in place of periods."""
        self.bands = self.bands_of(headline)
        ahead = range(panel.stop, panel.stop + results.horizon)
        self.future = period_names(results.years, 1) if self.by_year else period_names(ahead, panel.per_year)
        self.last_periods = (np.array(results.years) + 1) * panel.per_year - 1 if self.by_year else np.array(ahead)
        """The ordinal with which each of `future` ends."""

    def bands_of(self, projection: Projection) -> Bands:
        return projection.years if self.by_year else projection.periods

    def years_of(self, values: Array, first: int) -> Array:
        """Node × period from the ordinal `first` on, as calendar years."""
        before, after = first % self.per_year, -(first + values.shape[1]) % self.per_year

        def folded(array: Array) -> Array:
            return padded(array, before, after).reshape(len(array), -1, self.per_year).swapaxes(1, 2)

        if self.results.weights is None:
            return over_span(folded(values), None)
        columns = np.arange(values.shape[1]) + first - self.results.panel.start
        weights = self.results.hierarchy.with_totals(self.results.weights.take(columns, axis=1, mode="clip"))
        return over_span(folded(values), folded(weights))

    @cached_property
    def past(self) -> tuple[list[str], Array, Array]:
        """The actuals that are like the end: their labels, the ordinals with which they end, and their values."""
        panel = self.results.panel
        if self.by_year:
            years = self.first_year + np.arange(self.annual.shape[1])
            return period_names(years, 1), (years + 1) * self.per_year - 1, self.annual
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
        if self.results.panel.is_rate:
            return bands.point[:, -1] - base
        return ratio(bands.point[:, -1], base) ** (self.per_year / (self.last_periods[-1] - ordinal)) - 1

    def focus(self, concerned: Array, shown: Array) -> int | None:
        """The position in `shown` of the first node that the mask `concerned` has."""
        return int(concerned[shown].argmax()) if concerned[shown].any() else None

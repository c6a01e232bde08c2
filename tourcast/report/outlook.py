"""Which series the page leads with, and which two moments it compares."""

from functools import cached_property

import numpy as np

from tourcast.aggregate.adjustments import in_force
from tourcast.aggregate.projection import Bands, Projection
from tourcast.core.arrays import Array, carry_forward, latest_seen, mean, padded, ratio
from tourcast.core.figures import Figure
from tourcast.core.measure import over_axis
from tourcast.core.messages import Message
from tourcast.core.panel import TOTAL, label_of
from tourcast.core.timeline import DAILY, MONTHLY, YEARLY, Frequency, Timeline
from tourcast.effects.shocks.settings import inside_any
from tourcast.report.locale.words import Words
from tourcast.report.units import unit_of
from tourcast.results.results import Results

_NEGLIGIBLE = 1e-4  # of all series together
_TROUGH = 1.2
"""A year is a trough if recovery alone is to lift it by this factor."""


class Outlook:
    """Each node's *base*, its latest whole year, is set against the *end*, the last year of the forecast. Where the
    forecast completes no year, the end is its last period, and the base is the same season's latest value. On
    daily data the last month that it completes takes the place of that period."""

    def __init__(self, results: Results) -> None:
        panel = results.panel
        self.results, self.per_year = results, panel.per_year
        self.words = Words(results.spec.report.language, results.spec.report.locale)
        self.unit = unit_of(results, results.figures[panel.measure.name])
        self.adjustments = in_force(results.spec.forecast.adjust, panel)
        self.n_totals = len(results.hierarchy.keys)
        self.has_total = self.n_totals > 0 and set(results.nodes[0]) == {TOTAL}
        total = self.words.term(TOTAL)
        self.names = [
            total if set(key) == {TOTAL} else label_of(tuple(total if part == TOTAL else part for part in key))
            for key in results.hierarchy.keys
        ]
        self.names += panel.labels
        self.is_sum = np.concatenate([np.ones(self.n_totals, dtype=bool), results.plan.context.subtotals()])
        """The totals, and the series that the data gives as totals of others. Neither is ranked."""

        sizes = np.nan_to_num(mean(carry_forward(results.actuals)[:, -panel.per_year :]))
        self.by_size = np.argsort(np.where(results.hierarchy.wholly_in(results.roster.ended), 1, -sizes), kind="stable")
        self.series_by_size = self.by_size[~self.is_sum[self.by_size]]
        running = self.series_by_size[~results.hierarchy.wholly_in(results.roster.ended)[self.series_by_size]]
        self.running, self.notable = running, running[sizes[running] >= _NEGLIGIBLE * sizes[running].sum()]
        """The series that have not ended, and of those, the ones that are not so small as to move at any rate."""
        self.lead = 0 if self.has_total else int(self.by_size[self.by_size >= self.n_totals][0])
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
        self.by_month = not self.by_year and bool(results.months) and panel.timeline.frequency == DAILY
        self.bands = self.bands_of(headline)
        ahead = panel.timeline.following(results.horizon)
        self.steps = results.years if self.by_year else results.months if self.by_month else ahead
        """What the page reads the forecast by."""
        self.future, self.last_periods = self.steps.names, self._ends(self.steps)
        """The ordinal with which each of `future` ends."""

    @cached_property
    def basis(self) -> Array:
        return self.results.yearly_basis(months=self.steps if self.by_month else None)

    @cached_property
    def line(self) -> Array:
        """Node × (past + horizon): the actuals, with estimates for those that are late, and then the headline."""
        results = self.results
        past = results.over_nodes(results.roster.completed, results.panel.start)
        return np.hstack([past, results.models[results.headline].projection.periods.point])

    @cached_property
    def shocked(self) -> Array:
        """Node × past: inside a shock, declared or found. A total is if most of its series are."""
        results, panel = self.results, self.results.panel
        inside = inside_any(tuple(results.spec.shocks.values()), panel)
        for shock in results.past_shocks:
            if shock.detected:
                inside[~np.isnan(shock.half_life), shock.first - panel.start : shock.last + 1 - panel.start] = True
        return results.hierarchy.with_totals(inside - 0.5) > 0

    def recovery_since(self, first: int, last: int) -> Array:
        """For each node, the factor by which the headline's recovery lifts the end above the periods between these
        ordinals, which lie in the data's last two years."""
        results = self.results
        prediction = results.models[results.headline].prediction
        if (logs := prediction.parts.get("recovery")) is None:
            return np.ones(len(self.names))
        start = results.panel.stop + results.horizon - logs.shape[1]
        end = self.last_periods[-1] + 1 - start
        before = logs[:, max(first - start, 0) : max(last - start, 0) + 1]
        lift = np.exp(mean(logs[:, max(end - self.length, 0) : end]) - mean(before))
        sizes = np.nan_to_num(self.bands.point[self.n_totals :, -1])
        with_totals = results.hierarchy.with_totals
        return ratio(with_totals(sizes), with_totals(np.nan_to_num(ratio(sizes, lift))), otherwise=1)

    @property
    def length(self) -> int:
        """Of the base and of the end, in periods."""
        return self.per_year if self.by_year else int(self.steps.days[-1]) if self.by_month else 1

    def annual_of(self, figure: Figure) -> Array:
        """As `annual`, for any figure."""

        def summed(name: str) -> Array:
            if name == self.results.panel.measure.name:
                return self.annual
            years = self.results.panel.timeline.by_year(self.results.past_of[name]).sum(axis=-1)
            return years[:, : self.annual.shape[1]]

        return figure.read(summed)

    def bands_of(self, projection: Projection) -> Bands:
        return projection.years if self.by_year else (self.by_month and projection.months) or projection.periods

    def earlier_steps(self, figure: Figure | None = None) -> tuple[Timeline, Array]:
        """Those before `steps`, and the actuals of the value or of another figure in them, for each node."""
        results, value = self.results, self.results.panel.measure.name
        figure, timeline = figure or results.figures[value], results.panel.timeline
        stop = min(self.steps.start, timeline.whole(self.steps.frequency).stop)
        earlier = self.steps.between(timeline.touched(self.steps.frequency).start, stop)
        if self.by_year:
            return earlier, self.annual_of(figure)

        def summed(name: str) -> Array:
            if name == value:
                return self.years_of(results.actuals, timeline.start, MONTHLY)[:, : len(earlier)]
            return timeline.grouped(results.past_of[name], MONTHLY).sum(axis=-1)[:, : len(earlier)]

        return earlier, figure.read(summed if self.by_month else results.past_of.__getitem__)

    def years_of(self, values: Array, first: int, frequency: Frequency = YEARLY) -> Array:
        """Node × period from the ordinal `first` on, as years or as other longer periods."""
        timeline, weights = self.results.panel.timeline.between(first, first + values.shape[1]), self.results.weights
        if weights is not None:
            columns = timeline.ordinals - self.results.panel.start
            weights = self.results.hierarchy.with_totals(weights.take(columns, axis=1, mode="clip"))
            weights = timeline.grouped(weights, frequency)
        return over_axis(timeline.grouped(values, frequency), weights, axis=2)

    def _ends(self, steps: Timeline) -> Array:
        timeline = self.results.panel.timeline
        return np.array([timeline.start + span.stop - 1 for span in timeline.spans(steps)], dtype=int)

    @cached_property
    def past(self) -> tuple[list[str], Array, Array]:
        """The actuals that are like the end: their labels, the ordinals with which they end, and their values."""
        earlier, values = self.earlier_steps()
        season = slice((self.steps.stop - 1 - earlier.start) % earlier.season_length, None, earlier.season_length)
        ends = self._ends(earlier) if self.by_year or self.by_month else earlier.ordinals
        return earlier.names[season], ends[season], values[:, season]

    @cached_property
    def base(self) -> tuple[Array, Array, Array]:
        """For each node, its label, last ordinal and value; None and NaN if it has no base."""
        return self._at(self._latest(~np.isnan(self.past[2])))

    @cached_property
    def _past_shocked(self) -> Array:
        ends = self.past[1] + 1 - self.results.panel.start
        counts = np.pad(self.shocked.cumsum(axis=1), ((0, 0), (1, 0)))
        return counts[:, ends] > counts[:, np.maximum(ends - self.length, 0)]

    @cached_property
    def base_in_shock(self) -> Array:
        base = self._latest(~np.isnan(self.past[2]))
        return (base >= 0) & (base == self._latest(self._past_shocked & ~np.isnan(self.past[2])))

    @cached_property
    def in_trough(self) -> Array:
        """The nodes whose base a shock held down, so that growth from it would be mostly recovery."""
        if np.isnan(last := self.base[1][self.lead]):
            return self.base_in_shock
        return self.base_in_shock | (self.recovery_since(int(last) + 1 - self.length, int(last)) > _TROUGH)

    @cached_property
    def start(self) -> tuple[Array, Array, Array]:
        """As `base`, for growth. It passes over a trough to the last year before the shock, if the data has one."""
        seen = ~np.isnan(self.past[2])
        before = ~self._past_shocked & (np.arange(seen.shape[1]) < self._latest(self._past_shocked)[:, None])
        return self._at(self._latest(seen & (before | ~self.in_trough[:, None])))

    @staticmethod
    def _latest(mask: Array) -> Array:
        return latest_seen(np.pad(mask, ((0, 0), (0, 1))))[:, -1]

    def _at(self, position: Array) -> tuple[Array, Array, Array]:
        labels, ordinals, values = self.past
        values = padded(values, after=1)  # what the position -1, for none, picks
        return (
            np.array([*labels, None], dtype=object)[position],
            np.append(ordinals, np.nan)[position],
            values[np.arange(len(values)), position],
        )

    def growth(self, bands: Bands) -> Array:
        """For each node, the compound growth a year from start to end; for a rate, the change over all that time."""
        _, ordinal, base = self.start
        if self.results.panel.measure.is_rate:
            return bands.point[:, -1] - base
        return ratio(bands.point[:, -1], base) ** (self.per_year / (self.last_periods[-1] - ordinal)) - 1

    def subject(self, node: int) -> Message | str:
        """A node's name, for the middle of a sentence."""
        return Message("report.the_total") if node == 0 and self.has_total else self.names[node]

    def gap(self, change: float) -> Message:
        """A change without its sign: a share of a count, or a difference of rates."""
        if self.results.panel.measure.is_rate:
            return self.unit.gap(change)
        return Message("report.amount.share", value=abs(change))

    def focus(self, concerned: Array, shown: Array) -> int | None:
        """The position in `shown` of the first node that the mask `concerned` has."""
        return int(concerned[shown].argmax()) if concerned[shown].any() else None

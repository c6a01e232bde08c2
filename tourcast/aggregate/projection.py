"""From predictions to what is published: totals, years, intervals and targets, for every measure."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np

from tourcast.aggregate.chain import Block, Chain, Quantity
from tourcast.aggregate.limits import ceiling_of, held_at
from tourcast.aggregate.overrides import Overridden
from tourcast.aggregate.targets import Target
from tourcast.aggregate.totals import Hierarchy
from tourcast.core.arrays import Array, blocks, ratio
from tourcast.core.figures import Figure, figures_of
from tourcast.core.paths import bounds_of
from tourcast.core.timeline import DAILY, MONTHLY, YEARLY, Timeline
from tourcast.effects.roster import Roster
from tourcast.uncertainty.simulate import path_count

_TOTAL_VALUES_HELD = 40_000_000  # more totals than fit in this many draws take further passes over the same paths


@dataclass(frozen=True)
class Bands:
    point: Array
    """Node × period."""
    lower: Array
    """Level × node × period."""
    upper: Array

    def part(self, periods: slice) -> "Bands":
        return Bands(self.point[:, periods], self.lower[..., periods], self.upper[..., periods])


@dataclass(frozen=True)
class Projection:
    """Arrays are over nodes: the totals, then the series."""

    periods: Bands
    years: Bands
    """The years that the forecast completes: actuals where there are any, then the forecast."""
    targets: Sequence[dict[str, Any]] = ()
    further: Mapping[str, "Projection"] = field(default_factory=dict)
    """The other measures, their ratios and their real terms."""
    overridden: Mapping[str, Overridden] = field(default_factory=dict)
    """By measure."""
    months: Bands | None = None
    """On days and weeks, the months that the forecast completes, made up like the years."""

    @classmethod
    def from_output(cls, output: Mapping[str, Any]) -> Self:
        return cls(
            Bands(**output["periods"]),
            Bands(**output["years"]),
            output["targets"],
            {name: cls.from_output(each) for name, each in output["further"].items()},
            {name: Overridden(**each) for name, each in output["overridden"].items()},
            output["months"] and Bands(**output["months"]),
        )

    def of(self, measure: str | None) -> "Projection":
        """Any other name stands for the value."""
        return self.further.get(measure or "", self)


def years_of(rosters: Iterable[Roster], horizon: int) -> Timeline:
    """The years that a forecast completes, together with the estimates of values that are late."""
    first = min(rosters, key=Roster.known_until)
    timeline, late = first.panel.timeline, first.panel.n_periods - first.known_until()
    return timeline.between(timeline.start, timeline.stop - late).completed(YEARLY, late + horizon)


def months_of(timeline: Timeline, horizon: int) -> Timeline:
    """The months that a forecast of days or weeks completes."""
    days = timeline.frequency.days
    return timeline.touched(DAILY).completed(MONTHLY, horizon * days) if days else Timeline(MONTHLY, 0, 0)


def project(
    quantities: Mapping[str, Quantity], hierarchy: Hierarchy, levels: tuple[float, ...], targets: tuple[Target, ...]
) -> Projection:
    """The value comes first, and each measure after the one that it is a ratio to."""
    (value, lead), *_ = quantities.items()
    panel, horizon, n_totals = lead.roster.panel, lead.points.shape[1], len(hierarchy.keys)
    rosters = [each.roster for each in quantities.values()]
    years, late = (
        panel.timeline.spans(years_of(rosters, horizon)),
        panel.n_periods - min(map(Roster.known_until, rosters)),
    )
    months = panel.timeline.extents(months_of(panel.timeline, horizon))
    count = path_count(max(panel.n_series, n_totals) * horizon)
    chain = Chain(quantities, late, years, count)
    picked = [lead.roster.picked(target.where) for target in targets]
    groups = hierarchy.with_groups(picked)
    totals = {name: groups.of_forecast(paths) for name, paths in chain.centre.items()}
    figures = {
        each.name: each
        for name, quantity in quantities.items()
        for each in figures_of(name, quantity.per, quantity.deflator is not None)
    }
    sheets = {
        name: _Sheet(each, quantities[each.measure], groups, totals, chain.centre, [*years, *months], levels)
        for name, each in figures.items()
    }

    assessed = []
    passes = list(blocks(len(groups.keys), max(_TOTAL_VALUES_HELD // (horizon * count * len(totals)), 1)))
    passes = passes or [slice(0, 0)] * any(sheet.needs_paths for sheet in sheets.values())
    for rows in passes if levels else ():
        sums = {name: np.zeros((rows.stop - rows.start, late + horizon, count), dtype=np.float32) for name in totals}
        for block in chain.blocks():
            for name, paths in block.items():
                groups.add_to(sums[name], rows, paths)
            for sheet in sheets.values() if rows.start == 0 else ():
                sheet.note_series(block)
        # The forecast is the sum of the parts' medians, so the paths are centred on it. This also undoes any weights.
        block = {
            name: replace(each.select(rows), draws=sums[name]).centred_on(each.draws[rows, :, 0])
            for name, each in totals.items()
        }
        for sheet in sheets.values():
            sheet.note_totals(block)
        for row in range(max(rows.start, n_totals), min(rows.stop, n_totals + len(targets))):
            target = targets[row - n_totals]
            sheet = sheets[target.measure or value]
            known = panel.timeline.between(
                panel.start, panel.start + sheet.quantity.roster.known_until(picked[row - n_totals])
            )
            own = {name: paths.select(slice(row - rows.start, row - rows.start + 1)) for name, paths in block.items()}
            assessed.append(
                target.assess(known, partial(sheet.expected, row), sheet.outcomes(own, known.extent(target.period)))
            )

    published = {
        name: Projection(*sheet.bands(hierarchy, quantities.get(sheet.figure.bottom or "")))
        for name, sheet in sheets.items()
    }
    if panel.timeline.counts_days:
        published = {
            name: replace(
                each, years=each.years.part(slice(len(years))), months=each.years.part(slice(len(years), None))
            )
            for name, each in published.items()
        }
    overridden = {name: link.overridden for name, link in chain.links.items() if link.overridden}
    return replace(published.pop(value), targets=assessed, further=published, overridden=overridden)


class _Sheet:
    """The forecast of one figure, and its bounds as they come in, over the groups' totals and then the series."""

    def __init__(
        self,
        figure: Figure,
        quantity: Quantity,
        groups: Hierarchy,
        totals: Block,
        series: Block,
        years: Sequence[slice],
        levels: tuple[float, ...],
    ) -> None:
        self.figure, self.quantity, self._groups, self._totals = figure, quantity, groups, totals
        self._years, self._levels, self._horizon = years, levels, quantity.points.shape[1]
        self._points = [
            np.concatenate([read(each)[..., 0] for each in (totals, series)])
            for read in (self._by_period, self._by_year)
        ]
        self._bounds = [np.zeros((2, len(levels), *points.shape)) for points in self._points]
        self._is_drawn = np.full(len(quantity.points), quantity.per is not None)
        """The series whose own periods have no formula for their bounds."""
        for amounts in filter(None, quantity.limits):
            self._is_drawn |= amounts[0].series
        self.needs_paths = bool(years) or self._is_drawn.any()

    def _by_period(self, block: Block) -> Array:
        return self.figure.read(lambda name: block[name].draws[:, -self._horizon :])

    def _by_year(self, block: Block) -> Array:
        return self.figure.read(lambda name: block[name].over(self._years))

    def note_series(self, block: Block) -> None:
        rows, skipped = block[self.figure.top].rows, len(self._groups.keys)
        self._note(block, slice(skipped + rows.start, skipped + rows.stop), periods=bool(self._is_drawn[rows].any()))

    def note_totals(self, block: Block) -> None:
        self._note(block, block[self.figure.top].rows, periods=True)

    def _note(self, block: Block, nodes: slice, periods: bool) -> None:
        for read, points, bounds in list(
            zip((self._by_period, self._by_year), self._points, self._bounds, strict=True)
        )[not periods :]:
            draws = read(block)
            if self.figure.bottom:  # a future with no visitors has no length of stay
                draws = np.where(np.isnan(draws), points[nodes, :, None], draws)
            # A year's forecast is the sum of its periods' medians, so its bounds are centred on that.
            found = bounds_of(draws, (*self._levels, 0))
            bounds[:, :, nodes] = found[:, :-1] * ratio(points[nodes], found[0, -1], otherwise=1)

    def expected(self, row: int, span: slice) -> float:
        return float(
            self.figure.read(lambda name: self._totals[name].select(slice(row, row + 1)).over([span]))[0, 0, 0]
        )

    def outcomes(self, block: Block, span: slice) -> Array:
        """Of one total over one span, centred like the published bounds."""
        row, draws = block[self.figure.top].rows.start, self.figure.read(lambda name: block[name].over([span]))[0, 0]
        draws *= ratio(self.expected(row, span), np.median(draws), otherwise=1)
        return held_at(draws, self._ceiling([span])[row])

    def _ceiling(self, spans: Sequence[slice]) -> Array:
        roster = self.quantity.roster
        limits = self.quantity.limits if self.figure.name == self.figure.measure else ()
        return ceiling_of(limits, self._groups, spans, roster.ended, roster.panel.measure.is_rate)

    def bands(self, hierarchy: Hierarchy, below: Quantity | None) -> tuple[Bands, Bands]:
        """By period and by year, over the nodes of `hierarchy`. `below` is what a ratio is divided by."""
        quantity, skipped = self.quantity, len(self._groups.keys)
        panel, by_formula = quantity.roster.panel, ~self._is_drawn
        if by_formula.any() and self._levels:
            points = self._points[0][skipped:]
            own = np.array([quantity.spread.bounds(quantity.points, level) for level in self._levels]).swapaxes(0, 1)
            factor = np.where(quantity.points > 0, ratio(points, quantity.points), quantity.factor)
            own = own * factor + np.where(
                quantity.points > 0, 0, points
            )  # a number may be set where nothing was forecast
            np.copyto(self._bounds[0][:, :, skipped:], own, where=by_formula[:, None])
        shown = np.r_[: len(hierarchy.keys), skipped : skipped + panel.n_series]
        periods = [slice(at, at + 1) for at in range(panel.n_periods, panel.n_periods + self._horizon)]
        is_void = hierarchy.wholly_in(quantity.roster.ended)
        if below:  # the nights of some markets over the visitors of all is no length of stay
            is_void |= ~hierarchy.wholly_in(below.roster.ended | ~quantity.roster.ended)
        bands = []
        for points, bounds, spans in zip(self._points, self._bounds, (periods, self._years), strict=True):
            if quantity.limits:
                ceiling = self._ceiling(spans)
                bounds = held_at(bounds, ceiling)
                # Rounding can leave the sum of limited parts a hair above its limit.
                points = np.where(np.isclose(points, ceiling, rtol=1e-12, atol=0), ceiling, points)
            point = np.where(is_void[:, None], np.nan, points[shown])
            lower, upper = panel.measure.bounded(bounds[:, :, shown])
            bands.append(Bands(point, np.minimum(lower, point), np.maximum(upper, point)))
        return bands[0], bands[1]

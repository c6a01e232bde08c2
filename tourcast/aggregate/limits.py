"""The `limits` section: capacities and quotas, which no possible future may pass."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from pydantic import Field

from tourcast.aggregate.amounts import Amount
from tourcast.aggregate.totals import Hierarchy
from tourcast.core.arrays import Array, ratio
from tourcast.core.settings import Text, When
from tourcast.core.window import Selection
from tourcast.effects.roster import Roster

_AT_THE_LIMIT = 0.998  # centring moves a path that was held at a limit by less than this


class Limit(Selection):
    """A ceiling on the sum of the series that `where` picks, or of all. What would pass it is lost, in proportion."""

    per: Literal["year", "period"] = Field("year", description="What the ceiling is for: each year, or each period.")
    at_most: float = Field(ge=0, description="The ceiling, in the data's units.")
    from_: When | None = Field(None, alias="from", description="The first period. By default, the first forecast.")
    to: When | None = Field(None, description="The last period, included. By default there is no end.")
    measure: Text | None = Field(None, description="The measure that it holds down. By default, the value.")

    def amounts(self, roster: Roster, horizon: int) -> list[Amount]:
        """One for each year or period of the forecast that it touches."""
        timeline, now = roster.panel.timeline, roster.panel.n_periods
        first = max(timeline.span(self.from_).start, now) if self.from_ else now
        stop = min(timeline.span(self.to).stop, now + horizon) if self.to else now + horizon
        spans = [slice(position, position + 1) for position in range(first, stop)]
        if self.per == "year" and spans:
            spans = timeline.spans(timeline.between(timeline.start + first, timeline.start + stop).years)
        series = roster.picked(self.where) & ~roster.ended
        return [Amount(series, slice(max(span.start, 0), span.stop), self.at_most, True) for span in spans]


@dataclass(frozen=True, eq=False)
class Ceilings:
    """Limits that share no series, and so can be applied at once."""

    groups: Hierarchy
    """A total for each limit, and a last one for the series that have none."""
    rooms: Sequence[tuple[int, slice, float]]
    """A limit's position, some periods of the forecast, and the most that they may add up to."""

    @classmethod
    def in_rounds(
        cls, limits: Sequence[Sequence[Amount]], line: Array, weights: Array | None, now: int, year: int
    ) -> list[Self]:
        """The narrowest limits first, so that a wider one cuts only what those have left. `line` is the past and then
        the forecast."""
        rounds: list[list[Sequence[Amount]]] = []
        for limit in sorted(filter(None, limits), key=lambda each: (each[0].series.sum(), -len(each))):
            if not rounds or any((limit[0].series & other[0].series).any() for other in rounds[-1]):
                rounds.append([])
            rounds[-1].append(limit)
        return [cls._of(each, line, weights, now, year) for each in rounds]

    @classmethod
    def _of(cls, limits: Sequence[Sequence[Amount]], line: Array, weights: Array | None, now: int, year: int) -> Self:
        parents, rooms = np.full(len(line), len(limits)), []
        for position, amounts in enumerate(limits):
            parents[amounts[0].series] = position
            for each in amounts:
                if each.span.stop > line.shape[1] and weights is None:
                    # A year that the forecast only begins has the share of the ceiling that those periods usually take.
                    before = np.nansum(
                        line[each.series, max(each.span.start - year, 0) : each.span.stop - year], axis=0
                    )
                    share = ratio(before[: line.shape[1] - each.span.stop].sum(), before.sum(), otherwise=1)
                    each = replace(each, level=each.level * float(share))
                rooms.append((position, each.ahead(now), max(each.room(line[:, :now], weights), 0)))
        return cls(Hierarchy(((),) * (len(limits) + 1), parents[None]), rooms)

    def sums(self, draws: Array, rows: slice) -> Array:
        """Limit × horizon × path, from one block of series."""
        return replace(self.groups, parents=self.groups.parents[:, rows]).totals(np.nan_to_num(draws))

    def scales(self, sums: Array, centre: Array) -> Array:
        """What to multiply by, in the shape of `sums`. The paths of a sum lie a little off the sum of the medians,
        `centre`, and are centred on it later, so the ceiling is moved by as much."""
        scales = np.ones(sums.shape, dtype=np.float32 if sums.shape[-1] > 1 else float)
        for position, periods, room in self.rooms:
            total = sums[position, periods].sum(axis=0)
            room *= float(ratio(np.median(total), centre[position, periods].sum(), otherwise=1))
            scales[position, periods] = np.minimum(ratio(room, total, otherwise=1), 1)
        return scales

    def for_series(self, scales: Array, rows: slice) -> Array:
        return scales[self.groups.parents[0, rows]]


def ceiling_of(
    limits: Sequence[Sequence[Amount]], nodes: Hierarchy, spans: Sequence[slice], ended: Array, is_rate: bool
) -> Array:
    """Node × span: the most that the limits let it be."""
    ceiling = np.full((len(nodes.keys) + len(ended), len(spans)), np.inf)
    for amounts in filter(None, limits):
        series = amounts[0].series
        held = nodes.wholly_in(series | ended)
        if is_rate:  # a part's rate may lie above the whole's
            held &= nodes.with_totals(1.0 * series) == series.sum()
        for column, span in enumerate(spans):
            if amounts[0].span.start <= span.start and span.stop <= amounts[-1].span.stop:
                levels = [each.level for each in amounts if each.span.start < span.stop and span.start < each.span.stop]
                ceiling[held, column] = np.minimum(ceiling[held, column], max(levels) if is_rate else sum(levels))
    return ceiling


def held_at(values: Array, ceiling: Array) -> Array:
    return np.where(values > _AT_THE_LIMIT * ceiling, ceiling, values)

"""The value and the further measures as one set of possible futures, each multiplied into the next path by path."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tourcast.aggregate.amounts import Amount
from tourcast.aggregate.limits import Ceilings
from tourcast.aggregate.overrides import Overridden, overridden
from tourcast.aggregate.totals import weights_through
from tourcast.core.arrays import Array, latest_seen
from tourcast.core.figures import real_name
from tourcast.core.paths import Paths
from tourcast.effects.roster import Roster
from tourcast.uncertainty.simulate import simulate
from tourcast.uncertainty.spread import Spread

_VALUES_KEPT = 10_000_000  # limits take a pass over the paths each, and up to so many are drawn only once

Block = dict[str, Paths]
"""The same series and the same futures, for each measure."""


@dataclass(frozen=True, eq=False)
class Quantity:
    """A measure as the models left it. Arrays are series × horizon, and with `per` are about its ratio."""

    roster: Roster
    """Of the measure as it is in the data."""
    points: Array
    spread: Spread
    factor: Array
    """Steps, extra growth and shocks to come."""
    seed: int
    past_ratio: Array | None = None
    """Series × past, with estimates where the measure is late."""
    deflator: Array | None = None
    """Series × (past + horizon): what turns it into real terms."""
    inherited: Overridden | None = None
    """What the baseline's overrides did, for a what-if to start from."""
    overrides: Sequence[Amount] = ()
    limits: Sequence[Sequence[Amount]] = ()

    @property
    def per(self) -> str | None:
        return self.roster.panel.measure.per


class Chain:
    """Late values are uncertain too, so the paths start with the first of them, `late` periods before the forecast."""

    def __init__(self, quantities: Mapping[str, Quantity], late: int, years: Sequence[slice], count: int) -> None:
        self.links: dict[str, Link] = {}
        self.centre: Block = {}
        """The forecast itself, as one path."""
        is_limited = any(each.limits for each in quantities.values())
        for name, quantity in quantities.items():
            link = self.links[name] = Link(quantity, late, years, count, is_limited)
            self.centre[name] = link.settled(self.centre.get(quantity.per or ""))
            for ceilings, centre in link.rounds:
                sums = sum(link.sums(ceilings, block[name]) for block in self._nominal())
                link.scales.append(ceilings.scales(np.asarray(sums), centre))
        self.centre = self._with_real(self.centre)

    def blocks(self) -> Iterator[Block]:
        return map(self._with_real, self._nominal())

    def _nominal(self) -> Iterator[Block]:
        for drawn in zip(*(link.drawn() for link in self.links.values()), strict=True):
            block: Block = {}
            for (name, link), own in zip(self.links.items(), drawn, strict=True):
                block[name] = link.finished(own, block.get(link.quantity.per or ""))
            yield block

    def _with_real(self, block: Block) -> Block:
        real = {}
        for name, link in self.links.items():
            if link.quantity.deflator is not None:
                paths = block[name]
                before, ahead = np.split(link.quantity.deflator[paths.rows], [paths.actuals.shape[1]], axis=1)
                actuals = np.where(paths.actuals == 0, 0, paths.actuals * before)
                # Only the forecast keeps a gap, so that it spoils no totals but those that hold it.
                ahead = (
                    np.nan_to_num(ahead)
                    if paths.draws.shape[-1] > 1
                    else np.where(link.quantity.roster.ended[:, None], 0, ahead)
                )
                real[real_name(name)] = replace(paths.times(ahead), actuals=actuals)
        return block | real


class Link:
    """One measure's way from its own draws to what is published."""

    def __init__(self, quantity: Quantity, late: int, years: Sequence[slice], count: int, is_reused: bool) -> None:
        roster, panel = quantity.roster, quantity.roster.panel
        self.quantity, self.late, self._years, self._count = quantity, late, years, count
        first = panel.n_periods - late
        self._own = self._given = _as_path(roster, quantity.points, first)
        if quantity.past_ratio is not None:
            line = np.nan_to_num(np.hstack([quantity.past_ratio[:, first:], quantity.points]))
            self._own = replace(self._given, draws=line[..., None])
        self._is_open = np.hstack([roster.late[:, first:], np.ones(quantity.points.shape, dtype=bool)])
        self._factor = np.hstack([np.ones((panel.n_series, late)), quantity.factor]) * ~roster.ended[:, None]
        self._kept = list(self._simulated()) if is_reused and self._own.draws.size * count <= _VALUES_KEPT else None
        self.overridden: Overridden | None = None
        self.rounds: list[tuple[Ceilings, Array]] = []
        """Each with the sums of the forecast that it meets."""
        self.scales: list[Array] = []

    def drawn(self) -> Iterable[Paths]:
        return self._simulated() if self._kept is None else self._kept

    def _simulated(self) -> Iterator[Paths]:
        quantity = self.quantity
        spread = quantity.spread.after_estimates(self._is_open[:, : self.late])
        return simulate(self._own, spread, self._years, quantity.roster.panel.per_year, self._count, quantity.seed)

    def settled(self, parent: Paths | None) -> Paths:
        """The forecast, once it meets its overrides within its limits."""
        quantity, panel = self.quantity, self.quantity.roster.panel
        paths = self.finished(self._own, parent)
        if not (quantity.overrides or quantity.limits):
            return paths
        line, now = np.hstack([paths.actuals, paths.draws[..., 0]]), panel.n_periods
        rounds = Ceilings.in_rounds(quantity.limits, line, paths.weights, now, panel.per_year)

        def limited(points: Array) -> Array:
            self.rounds, draws = [], points[..., None]
            for ceilings in rounds:
                sums = ceilings.sums(
                    draws if paths.weights is None else draws * paths.weights[:, now:, None], paths.rows
                )
                self.rounds.append((ceilings, sums))
                draws = draws * ceilings.for_series(ceilings.scales(sums, sums), paths.rows)
            return panel.measure.bounded(draws[..., 0])

        if quantity.overrides:
            self.overridden = overridden(quantity.overrides, line, paths.weights, now, limited)
            paths = self.finished(self._own, parent)
        return self._ahead(paths, lambda draws: limited(draws[..., 0])[..., None])

    def finished(self, own: Paths, parent: Paths | None) -> Paths:
        rows, paths = own.rows, own.times(self._factor[own.rows])
        if parent is not None:
            given = self._given.draws[rows] if own.draws.shape[-1] == 1 else np.nan_to_num(self._given.draws[rows])
            paths = replace(
                paths,
                draws=np.where(self._is_open[rows, :, None], paths.draws * parent.draws, given.astype(own.draws.dtype)),
            )
        for each in filter(None, (self.quantity.inherited, self.overridden)):
            paths = self._ahead(paths, partial(each.applied, rows=rows))
        for (ceilings, _), scales in zip(self.rounds, self.scales, strict=False):
            paths = self._ahead(paths, partial(np.multiply, ceilings.for_series(scales, rows)))
        return paths

    def sums(self, ceilings: Ceilings, paths: Paths) -> Array:
        weights = paths.future_weights
        return ceilings.sums((paths.draws if weights is None else paths.draws * weights)[:, self.late :], paths.rows)

    def _ahead(self, paths: Paths, change: Callable[[Array], Array]) -> Paths:
        late, ahead = np.split(paths.draws, [self.late], axis=1)
        return replace(paths, draws=np.concatenate([late, paths.measure.bounded(change(ahead))], axis=1))


def _as_path(roster: Roster, points: Array, now: int) -> Paths:
    """The forecast as one path from the position `now` on. A renamed series counts under its new name throughout."""
    panel = roster.panel
    line, weights = np.hstack([roster.completed, points]), weights_through(panel, points.shape[1])
    gone = roster.ended[:, None] & (np.arange(line.shape[1]) > roster.last[:, None])
    gone[list(roster.renamed)] = True
    gone |= latest_seen(~np.isnan(line)) < 0  # a series adds nothing before it starts
    line = np.where(gone, 0, line)
    weights = None if weights is None else np.where(gone, 0, roster.joined(weights))
    return Paths(slice(0, panel.n_series), line[:, :now], line[:, now:, None], weights, panel.measure)

"""The `measures` section: more columns of the data, most of them forecast as a ratio to another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter

import numpy as np
from pydantic import Field

from tourcast.aggregate.adjustments import Adjustment
from tourcast.core.arrays import Array, mean, padded, ratio
from tourcast.core.figures import Figure, figures_of
from tourcast.core.measure import Measure
from tourcast.core.panel import Panel
from tourcast.core.settings import Settings, Text, When
from tourcast.core.timeline import Period
from tourcast.effects.roster import Roster
from tourcast.effects.shocks.detection import episodes_of
from tourcast.effects.shocks.episodes import floored_logs
from tourcast.models.base import Model
from tourcast.pipeline.prediction import Prediction
from tourcast.pipeline.setup import Setup

_DISTORTED = 0.7  # the depth of a shock beyond which the few who still travel are not typical


class MeasureSettings(Settings):
    """A column of the data file to forecast beside `series.value`, such as nights or spending."""

    per: Text | None = Field(
        None,
        description="The value or measure that it is forecast as a ratio to. By default it is forecast on its own.",
    )
    unit: Text = Field("", description="What is counted, for the report.")
    multiply: float | None = Field(
        None, gt=0, description="A factor for this column: 1000000 for millions. By default, `data.multiply`."
    )
    prices: Text | None = Field(
        None, description="A driver that is its price index. The ratio is then forecast in real terms."
    )
    base: When | None = Field(
        None, description="The year whose prices the real figures are in. By default, the latest whole year."
    )


@dataclass(frozen=True, eq=False)
class FurtherMeasure:
    name: str
    values: Array
    """Series × past, as in the data."""
    per: str | None = None
    per_values: Array | None = None
    prices: str | None = None
    base: Period | None = None

    @property
    def figures(self) -> list[Figure]:
        return figures_of(self.name, self.per, bool(self.prices))

    def as_given(self, panel: Panel) -> Panel:
        """`panel` is that of the value, perhaps cut short."""
        measure = Measure(self.name, per=self.per)
        return Panel(self.values[:, : panel.n_periods], panel.timeline, panel.key_names, panel.keys, measure)

    def to_fit(self, panel: Panel, setup: Setup) -> Panel:
        """The measure itself, or its ratio outside the depths of shocks."""
        own = self.as_given(panel)
        if self.per_values is None:
            return own
        values = Roster.of(panel).joined(ratio(own.values, self.per_values[:, : panel.n_periods]))
        return own.with_values(np.where(_is_distorted(panel, setup) | (values == 0), np.nan, values))

    def to_forecast(self, panel: Panel, model: Model, setup: Setup) -> tuple[Panel, Model, Setup]:
        """Only the price index goes with it: the other drivers, the events and the
        analyst's views are about the value."""
        own = self.to_fit(panel, setup)

        def concerns(adjustment: Adjustment) -> bool:
            return adjustment.driver == self.prices if adjustment.driver else adjustment.measure == self.name

        changes, begun = (tuple(filter(concerns, each)) for each in (setup.driver_changes, setup.begun_steps))
        setup = replace(setup, long_run_growth=(), driver_changes=changes, begun_steps=begun)
        if self.per:
            setup = replace(setup, shocks=(), breaks=(), detect_shocks=False, total_levels=())
        if self.prices:
            role = replace(panel.role(self.prices), elasticity=1.0, is_stated=True, deflates=True)
            future = {name: values for name, values in panel.future_drivers.items() if name == self.prices}
            own = replace(
                own, drivers={self.prices: panel.drivers[self.prices]}, future_drivers=future, roles={self.prices: role}
            )
        events = [name for part in model.walk() for name in part.features.events]
        return own, model.without([*panel.drivers, *events], panel), setup

    def deflator(self, panel: Panel, prediction: Prediction) -> Array:
        """Series × (past + horizon). Real and nominal sums are equal in the base year, as in national accounts."""
        assert prediction.prices is not None and self.base
        index, year = prediction.prices, panel.timeline.span(self.base)
        spent = padded(self.values, after=prediction.points.shape[1])[:, year]
        level = ratio(spent.sum(axis=1), ratio(spent, index[:, year]).sum(axis=1))
        return ratio(np.where(np.isnan(level), mean(index[:, year]), level)[:, None], index)


def rosters_of(panel: Panel, measures: Iterable[FurtherMeasure]) -> dict[str, Roster]:
    """By measure, the value first. A series that has no figures for a measure counts as one that has ended."""
    rosters = {panel.measure.name: Roster.of(panel)}
    for measure in measures:
        own = Roster.of(measure.as_given(panel))
        leader = rosters[measure.per] if measure.per else own
        rosters[measure.name] = replace(
            own, renamed=leader.renamed, split=leader.split, known_to_have_ended=leader.ended | (own.last < 0)
        )
    return rosters


def _is_distorted(panel: Panel, setup: Setup) -> Array:
    """Series × past: where demand had collapsed. A series that has under a year besides keeps it all."""
    distorted, logs = np.zeros(panel.values.shape, dtype=bool), floored_logs(panel.values, panel.per_year)[0]
    for episode in episodes_of(
        panel, tuple(each for each in setup.shocks if each.has_begun(panel)), setup.detect_shocks
    ):
        if panel.timeline.counts_days:
            distorted[episode.series, episode.first : episode.stop] = True
        else:
            distorted[episode.series] |= episode.depth(logs[episode.series], panel.per_year) > _DISTORTED
    return distorted & ((~distorted & ~np.isnan(logs)).sum(axis=1) >= panel.per_year)[:, None]


def in_order(measures: Mapping[str, MeasureSettings]) -> list[str]:
    """Each after the one that it is a ratio to. Raises `graphlib.CycleError`."""
    order = TopologicalSorter({name: [each.per] if each.per in measures else [] for name, each in measures.items()})
    return [name for name in order.static_order() if name]

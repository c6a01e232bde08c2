"""A rolling window: the data as if it had begun later."""

from dataclasses import replace

from tourcast.core.arrays import Array
from tourcast.scenarios.base import Context


def starting_at(context: Context, ordinal: int) -> Context:
    panel = context.panel
    if ordinal <= panel.start:
        return context

    def later(values: Array) -> Array:
        return values[:, ordinal - panel.start :]

    measures = tuple(
        replace(each, values=later(each.values), per_values=None if each.per_values is None else later(each.per_values))
        for each in context.measures
    )
    shorter = replace(
        panel,
        values=later(panel.values),
        timeline=panel.timeline.between(ordinal, panel.stop),
        drivers={name: later(values) for name, values in panel.drivers.items()},
        weights=None if panel.weights is None else later(panel.weights),
        roles={name: replace(role, earlier_changes=()) for name, role in panel.roles.items()},
    )
    return replace(context, panel=shorter, measures=measures)

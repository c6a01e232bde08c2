"""The `what_ifs` section: other futures."""

from collections.abc import Mapping

from pydantic import Field

from tourcast.aggregate.adjustments import Adjustment
from tourcast.core.settings import Change, Many, Settings, Text, When, Where
from tourcast.effects.shocks.settings import Recovery, Shock
from tourcast.reading.settings import Driver


class ShockChange(Settings):
    """The keys to change in a shock of the spec, or a whole new shock."""

    where: Where = Field({}, description="The series concerned.")
    from_: When | None = Field(None, alias="from", description="The first period.")
    to: When | None = Field(None, description="The last period, included.")
    recovery: Recovery = Field(Recovery(), description="How demand returns afterwards.")
    effect: Change | None = Field(None, description="For a future shock: the change while it lasts.")

    def applied_to(self, shock: Shock | None) -> Shock:
        old = shock.model_dump(by_alias=True, exclude_unset=True) if shock else {}
        new = self.model_dump(by_alias=True, exclude_unset=True)
        recovery = Recovery(**old.get("recovery", {}) | new.get("recovery", {}))
        return Shock.model_validate(old | new | {"recovery": recovery})


class WhatIf(Settings):
    """Another future, drawn against the baseline."""

    model: Text | None = Field(None, description="The model that it starts from. By default, the headline.")
    shocks: dict[Text, ShockChange] = Field({}, description="Merged, key by key, into the spec's `shocks`.")
    drivers: dict[Text, Driver] = Field(
        {}, description="Merged, key by key, into `series.drivers`: another file gives the driver another future."
    )
    adjust: Many[Adjustment] = Field(
        (), description="Steps and extra growth, which multiply in order, and set numbers."
    )

    def merged_drivers(self, drivers: Mapping[str, Driver]) -> dict[str, Driver]:
        """Only those that it changes."""
        return {name: _merged(drivers[name], change) for name, change in self.drivers.items() if name in drivers}

    def merged_shocks(self, shocks: Mapping[str, Shock]) -> dict[str, Shock]:
        return {
            **shocks,
            **{name: change.applied_to(shocks.get(name)) for name, change in self.shocks.items()},
        }


def _merged(old: Driver, new: Driver) -> Driver:
    changes = {name: getattr(new, name) for name in new.model_fields_set}
    if old.data and new.data:
        changes["data"] = old.data.model_copy(
            update={name: getattr(new.data, name) for name in new.data.model_fields_set}
        )
    return old.model_copy(update=changes)

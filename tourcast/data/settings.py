"""The `data` and `series` sections of a spec."""

from typing import Literal

from pydantic import Field

from tourcast.core.settings import Many, Settings, Text, When

KNOWN = "known"

OUTPUT_COLUMNS = frozenset(
    {"period", "model", "forecast", "value", "scenario", "fold", "step", "actual", "in_shock", "basis"}
    | {"unadjusted", "baseline", "difference", "without_shock", "lost"}
)
"""Names that a key cannot have, besides `lo_80`, `hi_80` and the like."""


class DataSettings(Settings):
    """Where the data is, and how to read the file."""

    path: Text | None = Field(None, description="The data file, relative to the spec.")
    source: Text = Field("", description="Who published the data: the credit that the report shows.")
    synthetic: bool = Field(False, description="The file is generated, not real. `--data` clears this.")


class Driver(Settings):
    """A column that helps to explain the value, such as spending."""

    future: Text = Field(
        "auto", description="The forecaster that extends it, or `known` when the file holds its future values."
    )


class SeriesSettings(Settings):
    """Which columns make the series."""

    period: Many[Text] = Field(("period",), description="The period's column, or several: `[year, month]`.")
    keys: Many[Text] = Field((), description="The columns that tell series apart. None for one series.")
    value: Text = Field("value", description="The column to forecast.")
    unit: Text = Field("", description="What is counted, for the report: visitors, nights, %.")
    kind: Literal["count", "rate"] = Field(
        "count", description="A `rate`, such as occupancy, is bounded, averaged by a weight and never summed."
    )
    maximum: float | None = Field(
        None, gt=0, description="A rate's bound. By default 1 or 100, whichever is the first to hold the data."
    )
    weight: Text | None = Field(None, description="The column that a rate is averaged by, such as rooms.")
    drivers: dict[Text, Driver] = Field({}, description="Columns that models may use, by name.")
    totals: bool | tuple[Many[Text], ...] = Field(
        False,
        description="`true` sums over every subset of the keys. A list names the keys kept at each level, "
        "as in `[[], [region]]`.",
    )
    from_: When | None = Field(None, alias="from", description="Leave out the data before this period.")
    to: When | None = Field(None, description="Leave out the data after this period.")

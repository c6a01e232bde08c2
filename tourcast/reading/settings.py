"""The `data` and `series` sections of a spec."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field, PositiveInt

from tourcast.core.settings import Many, Settings, Text, When, Where

KNOWN, USUAL_FUTURE = "known", "auto"
TITLE = "title"

OUTPUT_COLUMNS = frozenset(
    {"period", "model", "forecast", "value", "scenario", "fold", "step", "actual", "in_shock", "basis"}
    | {"shock", "unadjusted", "baseline", "difference", "without_shock", "lost"}
)
"""Names that a key cannot have, besides `lo_80`, `hi_80` and the like."""


class DataSettings(Settings):
    """Where the data is, and how to read the file."""

    path: Text | None = Field(None, description="The data file, relative to the spec.")
    source: Text = Field("", description="Who published the data: the credit that the report shows.")
    synthetic: bool = Field(False, description="The file is generated, not real. `--data` clears this.")
    sheet: Many[Text] = Field(
        (), description="The sheet, or several to stack. By default the visible one that has the columns named."
    )
    block: PositiveInt | None = Field(
        None, description="Of tables that lie one under another, the one to read, from 1. By default all are read."
    )
    header: Many[PositiveInt] = Field(
        (), description="The number of the header's row, or of each of its rows. By default they are found."
    )
    across: Many[Text] = Field(
        (), description="For a wide table, a name for each header row, to use like a column: `[year, month]`."
    )
    columns: dict[Text, Annotated[Many[Text], Field(min_length=1)]] = Field(
        {}, description="New names for columns: `{country: column A}`. A list joins the text of several."
    )
    carry_down: Many[Text] = Field((), description="Columns in which an empty cell repeats the label above.")
    headings: Text | None = Field(
        None, description="A name, to use like a column, for labels that stand alone above a block of rows."
    )
    measures: Text | None = Field(None, description="A column whose labels name the value, the drivers and the weight.")
    values: Text = Field("value", description="With `measures`, the column that holds the numbers.")
    where: Where = Field({}, description="Keep only the rows with these labels. `*` stands for any text.")
    drop: Where = Field({}, description="Leave out the rows with these labels. `*` stands for any text.")
    rename: dict[Text, dict[Text, Text]] = Field(
        {}, description="New labels, by column: `{country: {Turkey: Türkiye}}`. A `*` carries text over."
    )
    multiply: float = Field(
        1, gt=0, description="A factor for the value and the `measures`: 1000 for a file in thousands."
    )
    decimal: Literal[".", ","] | None = Field(
        None, description="The decimal mark. By default it is decided from the whole column."
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(
        None, description="How to read 03/04/2020. By default it is decided from the whole column."
    )
    time_zone: str | None = Field(
        None, description="Where dates with a time of day are local, such as `Pacific/Fiji`. By default it is inferred."
    )
    year: Annotated[int, Field(ge=1800, le=2599)] | Literal["title"] | None = Field(
        None, description="The year of a table that has only months or quarters, or `title` to read it from above."
    )
    year_starts: int | None = Field(
        None,
        ge=1,
        le=12,
        description="The month in which the file's fiscal years, such as 2019/20 or FY2019, start: 4 for April.",
    )
    year_named_by: Literal["start", "end"] | None = Field(
        None, description="Whether the fiscal year 2019 starts or ends in 2019. It also marks plain years as fiscal."
    )
    missing: Many[Text] = Field((), description="More ways in which the file writes a missing value: `-999`.")
    zero: Many[Text] = Field((), description='Marks that mean zero, not missing: `"-"`.')
    separator: str | None = Field(
        None, pattern=r"^[\t -!#-~]$", description="What separates a text file's cells. By default it is found."
    )
    encoding: str | None = Field(
        None, description="A text file's encoding, such as `cp1254`. By default it is detected."
    )


class About(Settings):
    """An elasticity that the data updates."""

    about: float = Field(ge=-10, le=10, description="What you expect it to be.")


class Driver(Settings):
    """Something that helps to explain the value, such as income: a column of the data, or of a file of its own."""

    future: Text = Field(
        USUAL_FUTURE, description="The forecaster that extends it, or `known` when the file holds its future values."
    )
    kind: Literal["count", "rate"] = Field(
        "count", description="A `rate`, such as a price, is averaged where series or periods are joined."
    )
    data: DataSettings | None = Field(
        None, description="A file of its own, with any setting of `data`. Its values after the data are its future."
    )
    period: Many[Text] = Field((), description="That file's period column. By default, as in `series.period`.")
    keys: Many[Text] | None = Field(
        None, description="By default those of `series.keys` that the file has. With none, all series share it."
    )
    value: Text | None = Field(None, description="That file's column of figures. By default, the driver's name.")
    as_: Literal["level", "growth"] | None = Field(
        None, alias="as", description="`growth` is in percent on a year before. By default the figures are levels."
    )
    elasticity: About | Annotated[float, Field(ge=-10, le=10)] | None = Field(
        None,
        description="The percent by which `auto` moves the value for 1% more of the driver. A number is taken as "
        "stated, and `{about: 1.3}` is updated by the data.",
    )


class Top(Settings):
    """The largest labels of a key, and one more for the rest."""

    keep: PositiveInt = Field(description="How many labels to keep, by their mean over the last three years.")
    rest: Text = Field("Other", description="The label of the remainder.")


class SeriesSettings(Settings):
    """Which columns make the series."""

    is_signed: ClassVar[bool] = False
    """Whether the value may be negative, as a driver's growth may."""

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
    not_totals: Where = Field(
        {},
        description="Labels that are series of their own, though their name or their figures look like a total: "
        "`{country: [Spain]}`.",
    )
    frequency: Literal["yearly", "quarterly", "monthly", "weekly", "daily"] | None = Field(
        None, description="By default the data's own. A coarser one sums whole periods."
    )
    year_starts: int = Field(
        1, ge=1, le=12, description="The month in which the years of tables, targets and limits start: 7 for July."
    )
    groups: dict[Text, Where] = Field(
        {}, description="Labels to sum into one, by key: `{country: {Nordics: [Norway, Sweden]}}`."
    )
    top: dict[Text, Top] = Field({}, description="The largest labels to keep, by key: `{country: {keep: 10}}`.")
    from_: When | None = Field(None, alias="from", description="Leave out the data before this period.")
    to: When | None = Field(None, description="Leave out the data after this period.")

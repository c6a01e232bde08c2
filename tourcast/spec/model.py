"""The whole spec."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PrivateAttr, field_validator, model_validator

from tourcast.aggregate.adjustments import Adjustment
from tourcast.aggregate.limits import Limit
from tourcast.aggregate.targets import Target
from tourcast.core.panel import Panel
from tourcast.core.problems import Invalid
from tourcast.core.settings import Change, Many, Settings, Text, When
from tourcast.core.timeline import DAILY, WEEKLY
from tourcast.effects.breaks import Break
from tourcast.effects.shocks.settings import Shock
from tourcast.models.auto.stated_growth import GrowthRate
from tourcast.models.features import Features
from tourcast.models.registry import StatedModel
from tourcast.pipeline.measures import MeasureSettings
from tourcast.reading.settings import DataSettings, SeriesSettings
from tourcast.scenarios.registry import AnyScenario
from tourcast.spec.origin import Origin
from tourcast.spec.report import ReportSettings
from tourcast.spec.sweep import MOST_VARIANTS, Sweep
from tourcast.spec.what_if import WhatIf

MOST_YEARS_AHEAD = 50


class ForecastSettings(Settings):
    """What to forecast."""

    horizon: int | None = Field(
        None,
        ge=1,
        description="Periods after the data. By default two years, five of yearly data, 52 weeks or 91 days.",
    )
    until: When | None = Field(None, description="Or the last period to forecast.")
    models: Many[Text] = Field(("auto",), min_length=1, description="The models; the first is the headline.")
    levels: Many[Annotated[float, Field(ge=10, le=99.9)]] = Field(
        (80, 95), min_length=1, max_length=9, description="The intervals, in percent."
    )
    long_run_growth: Many[GrowthRate] = Field(
        (),
        description="The yearly growth that `auto` and its members reach by the third year ahead: a rate such as "
        "`3%`, or a list of `{where, rate}`. By default it is estimated.",
    )
    adjust: Many[Adjustment] = Field(
        (), description="The analyst's judgement on the headline. Each entry needs a `reason`."
    )

    @field_validator("long_run_growth", mode="before", json_schema_input_type=Change | Many[GrowthRate])
    @classmethod
    def _a_rate_is_enough(cls, given: Any) -> Any:
        return {"rate": given} if isinstance(given, str | int | float) else given

    @field_validator("levels")
    @classmethod
    def _ascending(cls, levels: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(sorted(set(levels)))

    @model_validator(mode="after")
    def _one_end(self) -> Self:
        if self.horizon and self.until:
            raise Invalid("horizon_and_until")
        return self

    def periods_after(self, panel: Panel) -> int:
        if self.until:
            return math.ceil(panel.timeline.extent(self.until).stop) - panel.n_periods
        return self.horizon or {DAILY: 91, WEEKLY: 52}.get(panel.timeline.frequency, max(2 * panel.per_year, 5))


class Spec(Settings):
    """A tourcast spec."""

    version: Annotated[Literal[1], BeforeValidator(lambda given: 1 if given == "1" else given)] = Field(
        1, description="The version of the spec's format."
    )
    extends: Text | None = Field(
        None,
        exclude=True,
        description="Another spec to start from. Mappings merge, lists replace, and `null` removes a setting. A path "
        "is relative to the file that states it.",
    )
    title: Text = Field("", description="The report's title.")
    seed: int = Field(0, description="Every random choice derives from it.")
    data: DataSettings = Field(DataSettings(), description="Where the data is, and how to read the file.")
    series: SeriesSettings = Field(description="Which columns make the series.")
    measures: dict[Text, MeasureSettings] = Field(
        {}, description="More columns to forecast, such as nights and spending."
    )
    shocks: dict[Text, Shock] = Field({}, description="Named windows in which demand was not itself.")
    detect_shocks: bool = Field(
        True,
        description="Let `auto` and its members allow for the pandemic and undeclared collapses, spells and steps.",
    )
    breaks: dict[Text, Break] = Field({}, description="Named lasting changes of level.")
    features: Features = Field(Features(), description="What learners see; holidays and events.")
    models: dict[Text, StatedModel] = Field(
        {}, description="Named models. Each built-in kind is already a name, with its default settings."
    )
    forecast: ForecastSettings = Field(ForecastSettings(), description="What to forecast.")
    scenarios: dict[Text, Annotated[AnyScenario, Field(discriminator="kind")]] = Field(
        {}, description="Named experiments. With none, the headline is backtested against seasonal naive."
    )
    limits: dict[Text, Limit] = Field({}, description="Named capacities and quotas, which no future passes.")
    what_ifs: dict[Text, WhatIf] = Field({}, description="Named other futures.")
    targets: dict[Text, Target] = Field({}, description="Named goals; the report gives the chance of each.")
    sweep: Sweep = Field(
        {},
        description="Settings to vary, by their dotted keys, as in `{seed: [1, 2, 3]}`. The forecast and the "
        f"scenarios are run for every combination, at most {MOST_VARIANTS}.",
    )
    report: ReportSettings = Field(ReportSettings(), description="What the report shows, and how.")

    _origin: Origin = PrivateAttr(default_factory=Origin)

    def __repr__(self) -> str:
        stated = (name for name in type(self).model_fields if name in self.model_fields_set)
        return f"<Spec {self.title or self.origin.name!r}: {', '.join(stated)}>"

    @property
    def origin(self) -> Origin:
        return self._origin

    def coming_from(self, origin: Origin) -> Self:
        spec = self.model_copy()
        spec._origin = origin
        return spec

    @property
    def headline(self) -> str:
        return self.forecast.models[0]

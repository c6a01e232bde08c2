"""Rolling-origin evaluation."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

from pydantic import Field

from tourcast.core.panel import Panel
from tourcast.core.problems import Problem
from tourcast.core.settings import When
from tourcast.core.steps import Output, Work
from tourcast.effects.shocks.settings import inside_any
from tourcast.pipeline.prediction import Prediction
from tourcast.pipeline.steps import prediction_step
from tourcast.scenarios.base import Context, ScenarioResult
from tourcast.scenarios.rolling import starting_at
from tourcast.scenarios.temporal import Fold, Temporal

BENCHMARK = "seasonal_naive"

_DEFAULT_FOLDS = 4
_SERIES_FOLDS_ENOUGH = 400
_DAYS_APART = 91  # so that four origins of days or weeks fall in the four seasons


class Backtest(Temporal):
    """Forecasts are made from several earlier origins, each knowing only what came before it, and scored
    against what followed."""

    kind: Literal["backtest"] = "backtest"
    horizon: int | None = Field(
        None,
        ge=1,
        description="Periods forecast from each origin. By default, one year (two of yearly data).",
    )
    folds: int = Field(3, ge=1, le=500, description="How many origins. The last one's horizon ends at `until`.")
    step: int = Field(1, ge=1, description="Periods between origins.")
    until: When | None = Field(None, description="The last period that is tested. By default, the data's last.")
    window: int | None = Field(
        None, ge=2, description="How many periods before each origin the models see. By default, all of them."
    )

    scores_training = False

    def cuts(self, context: Context) -> list[Fold]:
        horizon = self.horizon or max(context.panel.per_year, 2)
        last = self._stop(context.panel) - horizon
        return [(last - self.step * back, horizon) for back in reversed(range(self.folds))]

    def _stop(self, panel: Panel) -> int:
        return self.until.last(panel.timeline) + 1 if self.until else panel.stop

    def seen_from(self, context: Context, origin: int) -> Context:
        return starting_at(context, origin - self.window) if self.window else context

    @property
    def is_as_published(self) -> bool:
        return super().is_as_published and not self.window

    def check(self, context: Context) -> Iterator[Problem]:
        yield from super().check(context)
        panel = context.panel
        available, before = self._stop(panel) - panel.start, self.cuts(context)[0][0] - panel.start
        if not 0 < available <= panel.n_periods:
            yield Problem.of(
                "backtest_end_outside_data",
                ("until",),
                until=self.until,
                first_period=panel.periods[0],
                last_period=panel.periods[-1],
            )
        elif before < 1:
            yield Problem.of("backtest_too_long", n_periods=available + 1 - before, available=available)
        elif self.window and before < self.window:
            yield Problem.of("window_too_long", ("window",), window=self.window, available=before)


class DefaultBacktest(Backtest):
    """The headline is set against seasonal naive, from earlier origins that each know only what came before them."""

    @classmethod
    def fitting(cls, context: Context) -> Self | None:
        """As far ahead as the forecast if the data allows. None if the data is too short to hold anything out."""
        panel = context.panel
        step = _DAYS_APART // panel.timeline.frequency.days if panel.timeline.counts_days else panel.per_year
        spare = panel.n_periods - max(step, 2, panel.n_periods // 2)
        if spare < 1:
            return None
        horizon = min(context.horizon, max(2 * panel.per_year, 4), max(spare * 2 // 3, 1))
        # Many series give a sound score from one origin; a few need several.
        wanted = min(_DEFAULT_FOLDS, -(-_SERIES_FOLDS_ENOUGH // (2 * panel.n_series)))
        folds = min(wanted, (spare - horizon) // step + 1)
        models = tuple(dict.fromkeys([context.forecast_models[0], BENCHMARK]))
        return cls(models=models, horizon=horizon, folds=folds, step=step)

    def plan(self, name: str, context: Context) -> Work[ScenarioResult]:
        """A collapse of the whole panel that the headline's own forecast found is left out of the scores too."""
        panel, headline = context.panel, context.forecast_models[0]
        forecast = prediction_step(
            f"forecast: {headline}", panel, context.models[headline], context.horizon, context.setup
        )

        def finish(outputs: Sequence[Output]) -> ScenarioResult:
            shocked = inside_any(context.setup.shocks, panel)
            for shock in Prediction.from_output(outputs[0]).shocks:
                if shock.declared is None and shock.whole_panel:
                    shocked[:, shock.first - panel.start : shock.last + 1 - panel.start] = True
            return self.scored(context, shocked, outputs[1:])

        return Work([forecast, *super().plan(name, context).steps], finish)

"""Rolling-origin evaluation."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

from pydantic import Field

from tourcast.core.problems import Problem
from tourcast.core.steps import Output, Work
from tourcast.effects.shocks.settings import inside_any
from tourcast.pipeline.prediction import Prediction
from tourcast.pipeline.steps import prediction_step
from tourcast.scenarios.base import Context, ScenarioResult
from tourcast.scenarios.temporal import Fold, Temporal

BENCHMARK = "seasonal_naive"

_DEFAULT_FOLDS = 4
_SERIES_FOLDS_ENOUGH = 400


class Backtest(Temporal):
    """Forecasts are made from several earlier origins, each knowing only what came before it, and scored
    against what followed."""

    kind: Literal["backtest"] = "backtest"
    horizon: int | None = Field(
        None,
        ge=1,
        description="Periods forecast from each origin. By default, one year (two of yearly data).",
    )
    folds: int = Field(3, ge=1, le=500, description="How many origins. The last one's horizon ends with the data.")
    step: int = Field(1, ge=1, description="Periods between origins.")

    scores_training = False

    def cuts(self, context: Context) -> list[Fold]:
        horizon = self.horizon or max(context.panel.per_year, 2)
        last = context.panel.stop - horizon
        return [(last - self.step * back, horizon) for back in reversed(range(self.folds))]

    def check(self, context: Context) -> Iterator[Problem]:
        yield from super().check(context)
        panel = context.panel
        if (missing := panel.start + 1 - self.cuts(context)[0][0]) > 0:
            yield Problem.of("backtest_too_long", n_periods=panel.n_periods + missing, available=panel.n_periods)


class DefaultBacktest(Backtest):
    """The headline is set against seasonal naive, from earlier origins that each know only what came before them."""

    @classmethod
    def fitting(cls, context: Context) -> Self | None:
        """As far ahead as the forecast if the data allows. None if the data is too short to hold anything out."""
        panel = context.panel
        spare = panel.n_periods - max(panel.per_year, 2, panel.n_periods // 2)
        if spare < 1:
            return None
        horizon = min(context.horizon, max(2 * panel.per_year, 4), max(spare * 2 // 3, 1))
        # Many series give a sound score from one origin; a few need several.
        wanted = min(_DEFAULT_FOLDS, -(-_SERIES_FOLDS_ENOUGH // (2 * panel.n_series)))
        folds = min(wanted, (spare - horizon) // panel.per_year + 1)
        models = tuple(dict.fromkeys([context.forecast_models[0], BENCHMARK]))
        return cls(models=models, horizon=horizon, folds=folds, step=panel.per_year)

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

"""Scenarios that cut the data in time, forecast through the one pipeline, and score what followed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, product
from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from tourcast.core.arrays import Array
from tourcast.core.messages import Message
from tourcast.core.notices import Notice
from tourcast.core.problems import Problem
from tourcast.core.steps import Output, Work
from tourcast.effects.shocks.settings import inside_any
from tourcast.models.learners.base import as_learner
from tourcast.models.learners.encoding import training_table
from tourcast.models.learners.table import FeatureTable
from tourcast.pipeline.prediction import Prediction
from tourcast.pipeline.steps import measure_steps, prediction_step
from tourcast.scenarios.base import Context, ScenarioResult
from tourcast.scenarios.metrics import (
    Score,
    mase_by_series,
    mean_by_series,
    naive_error,
    scores,
)
from tourcast.scenarios.scored import Scored, metrics_table
from tourcast.scenarios.tested import Tested, put_to_test

Fold = tuple[int, int]
"""The ordinal of the first period to forecast, and how many periods."""
Rows = dict[str, Array]

FALLBACKS = "fallbacks"
"""The score that counts the predictions in which seasonal naive stood in."""
_WORKING = ["scale", "peak", "crps"]


class Temporal(Scored):
    drivers: Literal["forecast", "actual"] = Field(
        "forecast",
        description="`actual` gives models the drivers' real values in the test periods. Nobody knows those in "
        "advance, so such scores are labelled and are not forecast accuracy.",
    )

    intervals: ClassVar[bool] = True
    scores_training: ClassVar[bool] = True

    def cuts(self, context: Context) -> list[Fold]:
        raise NotImplementedError

    def seen_from(self, context: Context, origin: int) -> Context:
        """Less any early periods that are withheld from the models at this origin."""
        return context

    @property
    def is_as_published(self) -> bool:
        """Whether the models are given what they have in a real forecast."""
        return self.drivers == "forecast" and not self.without

    def check(self, context: Context) -> Iterator[Problem]:
        yield from super().check(context)
        if self.drivers == "actual" and not context.panel.drivers:
            yield Problem.of("no_drivers", ("drivers",))

    def training_tables(self, context: Context) -> Iterator[FeatureTable]:
        past = context.panel.before(self.cuts(context)[-1][0])
        return (
            training_table(as_learner(model).table_features(), past) for model in self.contestants(context).values()
        )

    def over_folds(self, folds: Sequence[Rows], levels: tuple[float, ...]) -> dict[str, Score]:
        """By default, the folds' predictions are scored as one set."""
        return scores(_joined(folds), levels)

    def plan(self, name: str, context: Context) -> Work[ScenarioResult]:
        panel, models = context.panel, self.contestants(context)
        known = panel.drivers if self.drivers == "actual" else None
        pasts = [
            (seen.panel.before(origin, known), seen.measures, horizon)
            for origin, horizon in self.cuts(context)
            for seen in [self.seen_from(context, origin)]
        ]
        options: dict[str, Any] = {
            "intervals": self.intervals,
            "fitted": self.scores_training,
            "levels": context.levels if self.intervals else (),
        }
        steps = []
        for (label, model), (past, measures, horizon) in product(models.items(), pasts):
            setup = context.setup.at_origin(past)
            inputs = f"{name}: {label} from {panel.period(past.stop)}", past, model, horizon, setup
            steps += [
                prediction_step(*inputs, **options),
                *measure_steps(*inputs, measures, **options).values(),
            ]
        # Only the declared shocks are left out, so that all of a spec's scenarios score the same periods.
        return Work(steps, partial(self.scored, context, inside_any(context.setup.shocks, panel)))

    def scored(self, context: Context, shocked: Array, outputs: Sequence[Output]) -> ScenarioResult:
        panels = {context.panel.measure.name: context.panel} | {
            each.name: each.as_given(context.panel) for each in context.measures
        }
        tested: dict[str, list[Tested]] = {name: [] for name in panels}
        for first, (origin, _) in zip(range(0, len(outputs), len(panels)), cycle(self.cuts(context))):
            made = dict(zip(panels, map(Prediction.from_output, outputs[first : first + len(panels)]), strict=True))
            for name, each in put_to_test(made, panels, origin, context.levels if self.intervals else ()).items():
                tested[name].append(each)
        found = {name: self._scored(replace(context, panel=panels[name]), shocked, tested[name]) for name in panels}
        return replace(found.pop(context.panel.measure.name), further=found)

    def _scored(self, context: Context, shocked: Array, of_all: Sequence[Tested]) -> ScenarioResult:
        panel, cuts, names = context.panel, self.cuts(context), list(self.contestants(context))
        levels = context.levels if self.intervals else ()
        yardsticks = [_yardsticks(context, origin, shocked) for origin, _ in cuts]
        metrics, tables, notices = [], [], list[Notice]()
        by_series: dict[str, dict[str, Array]] = {"mae": {}, "mase": {}}
        by_fold, scored_rows = {}, {}
        for index, name in enumerate(names):
            predictions = of_all[index * len(cuts) : (index + 1) * len(cuts)]
            tests, trains = [], []
            for fold, ((origin, _), made, yardstick) in enumerate(zip(cuts, predictions, yardsticks, strict=True), 1):
                tests.append(_rows(context, fold, origin, made.columns, shocked, yardstick))
                if made.fitted is not None:
                    trains.append(_rows(context, fold, panel.start, {"forecast": made.fitted}, shocked, yardstick))

            usual = [_outside_shocks(rows) for rows in tests]
            found = self.over_folds(usual, levels)
            if any(rows["in_shock"].any() for rows in tests):
                found |= {f"{key}_with_shocks": score for key, score in self.over_folds(tests, levels).items()}
            scored_rows[name] = scored = _joined(usual)
            if (fallback := scored["fallback"]).any():
                found[FALLBACKS] = float(fallback.sum()), fallback.size
            if stood_in := [panel.labels[row] for row in np.unique(_fallen_back(tests))]:
                notices.append(Notice("fallback", Message("notices.fallback_scored", model=name), tuple(stood_in)))
            if trains:
                metrics.append((name, "train", self.over_folds([_outside_shocks(rows) for rows in trains], ())))
            metrics.append((name, "test", found))
            tables.append(pd.DataFrame({"model": name, **_joined(tests)}).drop(columns=_WORKING, errors="ignore"))

            error = np.abs(scored["actual"] - scored["forecast"])
            by_series["mae"][name] = mean_by_series(error, scored["series"], panel.n_series)
            by_series["mase"][name] = mase_by_series(scored, panel.n_series)
            by_fold[name] = {
                "scores": [{key: score[0] for key, score in scores(rows).items()} for rows in usual],
                "details": [made.details for made in predictions],
            }
        table = pd.concat(tables, ignore_index=True)
        steps_scored = table["step"][~table["in_shock"]]
        details = {
            "folds": [(panel.period(origin), panel.period(origin + horizon - 1)) for origin, horizon in cuts],
            "overlap": sum(origin < sum(cuts[0]) for origin, _ in cuts),
            "by_series": by_series,
            "by_fold": by_fold,
            # How far ahead real forecasts were put to the test.
            "reach": int(steps_scored.max()) if len(steps_scored) and self.is_as_published else 0,
        }
        foreseen = any(role.has_file and not role.is_assumed for role in panel.roles.values())
        return ScenarioResult(
            metrics_table(metrics, "actual" if foreseen else self.drivers),
            table,
            details,
            tuple(notices),
            scored_rows=scored_rows,
        )


def _yardsticks(context: Context, origin: int, shocked: Array) -> tuple[Array, float]:
    """MASE's scale for each series, and the largest value, both from the training part alone."""
    cut = origin - context.panel.start
    training = context.panel.values[:, :cut]
    scale = naive_error(np.where(shocked[:, :cut], np.nan, training), context.panel.timeline.season_length)
    return scale, float(np.nanmax(training, initial=0))


def _rows(
    context: Context,
    fold: int,
    first: int,
    columns: Mapping[str, Array],
    shocked: Array,
    yardstick: tuple[Array, float],
) -> Rows:
    """A row for each series and period, from the ordinal `first` on, that has an actual and a prediction."""
    offset = first - context.panel.start
    span = slice(offset, offset + columns["forecast"].shape[1])
    actual = context.panel.values[:, span]
    series, position = cells = (np.isfinite(actual + columns["forecast"]) & ~context.subtotals()[:, None]).nonzero()
    return {
        "fold": np.full(series.size, fold),
        "series": series,
        "ordinal": first + position,
        "step": position + 1,
        "actual": actual[cells],
        **{name: values[cells] for name, values in columns.items()},
        "in_shock": shocked[:, span][cells],
        "scale": yardstick[0][series],
        "peak": np.full(series.size, yardstick[1]),
    }


def _fallen_back(folds: Sequence[Rows]) -> Array:
    return np.concatenate([rows["series"][rows["fallback"]] for rows in folds])


def _outside_shocks(rows: Rows) -> Rows:
    return {name: values[~rows["in_shock"]] for name, values in rows.items()}


def _joined(folds: Sequence[Rows]) -> Rows:
    return {name: np.concatenate([rows[name] for rows in folds]) for name in folds[0]}

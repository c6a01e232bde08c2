"""How a model did on the past, and against repeating last year."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tourcast.core.arrays import Array, median, ratio
from tourcast.core.messages import Message
from tourcast.report.outlook import Outlook
from tourcast.results.scores import in_common
from tourcast.scenarios.base import ScenarioResult
from tourcast.scenarios.metrics import mean_by_series

_CLEAR = 0.05
"""Errors that differ by less than this are called level."""


@dataclass(frozen=True)
class Contest:
    """A model against the benchmark, on the same periods. A period whose year before lay in a shock is left out:
    repeating such a year is a straw man."""

    scenario: str
    benchmark: str
    count: int
    left_out: int
    own_error: float
    benchmark_error: float
    by_node: Array
    """The model's error over the benchmark's, less one; infinite if only the latter is zero."""

    @property
    def excess(self) -> float:
        return float(_excess(np.array(self.own_error), np.array(self.benchmark_error)))


def contest_of(outlook: Outlook, model: str) -> Contest | None:
    """From the first scenario that made real forecasts with both."""
    results, panel = outlook.results, outlook.results.panel
    benchmarks = ["seasonal_naive"] + ["naive"] * (panel.per_year == 1)
    for name, result in results.tests_of(model).items():
        scored = result.details["by_series"]["mae"]
        if benchmark := next((each for each in benchmarks if each in scored and each != model), None):
            own, rival = in_common([result.scored_rows[each] for each in (model, benchmark)])
            series, position, step = own["series"], own["ordinal"] - panel.start, own["step"]
            season, shocked = panel.timeline.season_length, outlook.shocked[outlook.n_totals :]
            year_before, repeated = position - season, position + season * (-step // season)
            is_fair = ~(shocked[series, year_before.clip(0)] | shocked[series, repeated.clip(0)])
            errors = [np.abs(each["forecast"] - each["actual"])[is_fair] for each in (own, rival)]
            by_series = _excess(*(mean_by_series(each, series[is_fair], panel.n_series) for each in errors))
            own_error, benchmark_error = (float(ratio(each.sum(), len(each))) for each in errors)
            by_node = np.concatenate([np.full(outlook.n_totals, np.nan), by_series])
            return Contest(
                name, benchmark, int(is_fair.sum()), int((~is_fair).sum()), own_error, benchmark_error, by_node
            )
    return None


def _excess(own: Array, rival: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.isclose(own, rival, rtol=1e-9, atol=0), 0, own / rival - 1)


def trust_view(outlook: Outlook) -> dict[str, Any]:
    results, contest = outlook.results, contest_of(outlook, outlook.results.headline)
    tests = results.tests_of(results.headline)
    scenario = contest.scenario if contest else next(iter(tests), None)
    untested = results.tested_horizon < results.horizon
    view: dict[str, Any] = {
        "scenario": scenario,
        "median_miss": None if scenario is None else _median_miss(tests[scenario], results.headline),
        "benchmark": contest and contest.benchmark,
        "beaten": contest and (contest.by_node < 0).sum(),
        "scored": contest and (~np.isnan(contest.by_node)).sum(),
        "contest": contest and {name: value for name, value in vars(contest).items() if name != "by_node"},
        "untested_from": results.panel.period(results.panel.stop + results.tested_horizon) if untested else None,
    }
    if scenario is None:
        return view | {"sentences": [Message("report.trust.no_backtest")]}
    sentences = _verdict(contest, results.headline) + _record(outlook, tests[scenario], view["median_miss"])
    return view | {"sentences": sentences + [Message("report.trust.untested", period=view["untested_from"])] * untested}


def _verdict(contest: Contest | None, model: str) -> list[Message]:
    if contest is None:
        return [Message("report.trust.not_compared")] * (model not in ("naive", "seasonal_naive"))
    if not contest.count:
        return [Message("report.trust.no_fair_period")]
    if abs(contest.excess) < _CLEAR:
        verdict = Message("report.trust.level")
    elif np.isinf(contest.excess):
        verdict = Message("report.trust.rival_exact")
    else:
        verdict = Message("report.trust.better" if contest.excess < 0 else "report.trust.worse", by=abs(contest.excess))
    return [verdict] + [Message("report.trust.left_out", count=contest.count)] * bool(contest.left_out)


def _record(outlook: Outlook, result: ScenarioResult, median_miss: float) -> list[Message]:
    results = outlook.results
    own = result.metrics[(result.metrics["model"] == results.headline) & (result.metrics["split"] == "test")]
    scores = dict(zip(own["metric"], own["value"], strict=True))
    reach = Message(f"report.duration.{results.panel.timeline.frequency.noun}", count=result.details["reach"])
    sentences = [
        Message(
            "report.trust.tested_outside_shocks" if "mae_with_shocks" in scores else "report.trust.tested", reach=reach
        )
    ]
    if np.isfinite(median_miss):
        kind = "report.trust.miss_of_series" if len(outlook.names) > 1 else "report.trust.miss"
        sentences.append(Message(kind, share=median_miss))
    elif "mae" in scores:
        sentences.append(Message("report.trust.mean_error", error=outlook.unit.gap(scores["mae"])))
    if (held := scores.get(f"coverage_{results.levels[0]:g}")) is not None:
        sentences.append(Message("report.trust.held", level=results.levels[0] / 100, share=held))
    return sentences


def _median_miss(result: ScenarioResult, model: str) -> float:
    """As a share of the actual. The mean, MAPE, is ruled by the few periods in which a series was near zero."""
    rows = result.predictions
    scored = ((rows["model"] == model) & ~rows["in_shock"]).to_numpy()
    actual, forecast = rows["actual"].to_numpy()[scored], rows["forecast"].to_numpy()[scored]
    return float(median(ratio(np.abs(forecast - actual), actual)))

"""Which model wins a scenario, and whether that is more than chance. All of it is read from the output tables."""

from typing import Any

import pandas as pd

from tourcast.core.messages import Message
from tourcast.results.results import Results
from tourcast.scenarios.temporal import FALLBACKS

View = dict[str, Any]

_METRICS = ("mase", "mae", "crps")
_FEWEST_STEPS_DRAWN = 4


def of_value(results: Results, table: pd.DataFrame) -> pd.DataFrame:
    """Without the rows of the further measures."""
    return table[table["measure"] == results.panel.measure.name] if results.measures else table


def significance_view(results: Results, scenario: str) -> View | None:
    """Only for the spec's own scenarios. The summary has its own verdict on the default backtest."""
    rows = results.scenarios[scenario][1].scored_rows
    if scenario not in results.spec.scenarios or not rows:
        return None
    pairs, scores, metrics = (
        of_value(results, table[table["scenario"] == scenario])
        for table in (results.comparisons, results.scores, results.metrics)
    )
    tested = metrics[metrics["split"] == "test"]
    contests = [_contest(name, own) for name in _METRICS if len(own := pairs[pairs["metric"] == name])]
    by_step = scores[scores["step"].notna()]
    metric = "mase" if (by_step["metric"] == "mase").any() else "mae"
    return {
        "contests": contests,
        "is_tested": pairs["p_value"].notna().any(),
        "origins": max(len(set(own["fold"].tolist())) for own in rows.values()),
        "fallbacks": [
            Message("comparing.fallbacks", model=row["model"], fallen=row["value"], predictions=row["n"])
            for row in tested[tested["metric"] == FALLBACKS].to_dict("records")
        ],
        "step_metric": metric.upper(),
        "by_step": [
            {"name": model, "x": own["step"].tolist(), "y": own["value"].tolist()}
            for model, own in by_step[by_step["metric"] == metric].groupby("model", sort=False)
            if len(own) >= _FEWEST_STEPS_DRAWN
        ],
    }


def _contest(metric: str, pairs: pd.DataFrame) -> View:
    best = str((pairs["ratio"].fillna(2) > 1).groupby(pairs["model"], sort=False).sum().idxmin())
    others = pairs[pairs["against"] == best].sort_values("ratio", kind="stable")
    is_tested = others["p_value"].notna().all()
    rivals = others["model"][others["in_confidence_set"].astype(bool)].tolist()
    if not is_tested:
        verdict = Message("comparing.untested", metric=metric.upper(), best=best)
    elif rivals:
        verdict = Message("comparing.not_significant", metric=metric.upper(), best=best, rivals=rivals)
    else:
        verdict = Message("comparing.significant", metric=metric.upper(), best=best)
    return {
        "metric": metric.upper(),
        "verdict": verdict,
        "rows": [[best, 1.0, None, _answer(True) if is_tested else None]]
        + [
            [row["model"], row["ratio"], row["p_value"], _answer(row["in_confidence_set"]) if is_tested else None]
            for row in others.to_dict("records")
        ],
    }


def _answer(is_so: bool) -> Message:
    return Message("comparing.yes") if is_so else Message("comparing.no")

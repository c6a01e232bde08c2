"""The page's chart: both runs' actuals and forecasts of the lead series, and the old forecast's range."""

from typing import Any

from tourcast.core.messages import Message
from tourcast.runs.compare.findings import titled
from tourcast.runs.compare.runs import Run, lead_of
from tourcast.scenarios.metrics import bound_columns

_YEARS_EITHER_SIDE, _FEWEST_PERIODS, _MOST_PERIODS = 2, 10, 120


def chart(old: Run, new: Run) -> dict[str, Any] | None:
    """Only round the ends of the two runs' data, where they differ."""
    if not (lead := lead_of(old, new)):
        return None
    reach = min(max(_YEARS_EITHER_SIDE * new.timeline.per_year, _FEWEST_PERIODS), _MOST_PERIODS)
    earlier, later = sorted(run.timeline.stop for run in (old, new))
    shown = new.timeline.between(earlier - reach, later + reach).names
    was, now = (
        table[(table["series"] == lead) & table["period"].isin(shown)].set_index("period")
        for table in (old.headline(), new.headline())
    )
    lines = {
        "old_data": (old.actuals(lead, old.series), "grey", "dot"),
        "new_data": (new.actuals(lead, new.series), "ink", "solid"),
        "old_forecast": (was["forecast"], 1, "dash"),
        "new_forecast": (now["forecast"], 0, "solid"),
    }
    layers = [
        {"name": Message(f"diff.chart.{name}"), "x": line.index, "y": line.to_numpy(), "colour": colour, "dash": dash}
        for name, (whole, colour, dash) in lines.items()
        if len(line := whole[whole.index.isin(shown)])
    ]
    level = old.record["spec"]["forecast"]["levels"][0]
    lower, upper = (was[column].to_numpy() for column in bound_columns(level))
    band = {"name": Message("diff.chart.old_range", level=level / 100), "mark": "band", "colour": 1}
    return {
        "title": titled(lead, new),
        "unit": new.record["spec"]["series"]["unit"],
        "x_title": Message("diff.columns.period"),
        "layers": [*layers, band | {"x": was.index, "lower": lower, "upper": upper}],
    }

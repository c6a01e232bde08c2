"""What the headline would have forecast when the year under way began: the yardstick of the year so far."""

from tourcast.core.steps import Step
from tourcast.pipeline.steps import prediction_step
from tourcast.scenarios.base import Context

_LEAST_YEARS = 2


def year_start_step(context: Context) -> Step | None:
    """None if the data ends with a year, or has too little before this one."""
    panel, timeline, name = context.panel, context.panel.timeline, context.forecast_models[0]
    begun = timeline.span(timeline.year(timeline.year_of(panel.stop))).start
    if not _LEAST_YEARS * panel.per_year <= begun < panel.n_periods:
        return None
    past = panel.before(panel.start + begun)
    return prediction_step(
        f"so far: {name} from {panel.period(past.stop)}",
        past,
        context.models[name],
        panel.n_periods - begun,
        context.setup.at_origin(past),
        intervals=False,
        fitted=False,
    )

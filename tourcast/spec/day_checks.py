"""What daily and weekly data cannot be used with."""

from collections.abc import Iterator

from tourcast.core.problems import Problem
from tourcast.core.timeline import WEEKLY, YEARLY
from tourcast.scenarios.base import Context
from tourcast.spec.model import Spec


def check_days(spec: Spec, context: Context) -> Iterator[Problem]:
    frequency = context.panel.timeline.frequency
    if not frequency.days:
        return
    places = {
        name: ("scenarios", label, *path) for label, each in spec.scenarios.items() for path, name in each.references()
    }
    places |= {each.model: ("what_ifs", label, "model") for label, each in spec.what_ifs.items() if each.model}
    places |= {name: ("forecast", "models", position) for position, name in enumerate(spec.forecast.models)}
    places |= {name: ("models", name) for name in spec.models}
    for name, model in context.models.items():
        if not model.takes_days:
            yield Problem.of(
                "model_without_days", places.get(name, ("models",)), kind=model.kind, frequency=frequency.name
            )
    for at, each in enumerate(spec.forecast.adjust):
        if each.has_expired(context.panel):
            continue
        if frequency == WEEKLY and each.set_ is not None and each.from_.frequency not in (WEEKLY, YEARLY):
            yield Problem.of("weeks_make_no_month", ("forecast", "adjust", at, "period"), period=each.from_)

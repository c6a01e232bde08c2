"""The effects of days and weeks in their order, and the path that a series was on."""

from functools import partial

from tourcast.core.arrays import Array
from tourcast.core.forecast import Future
from tourcast.core.panel import Panel
from tourcast.effects.base import Effect, remove_all
from tourcast.effects.days.closures import Closures
from tourcast.effects.days.shocks import DayShocks
from tourcast.effects.days.steps import Steps
from tourcast.effects.shocks.settings import Shock
from tourcast.models.auto.combination import Auto
from tourcast.models.base import Model
from tourcast.models.days.model import DayAuto
from tourcast.models.features import Features
from tourcast.models.guard import guarded


def effects_on_days(model: Model, shocks: tuple[Shock, ...], detect: bool) -> list[Effect]:
    """Only `auto` is spared the zeros of closures, and the steps that the spec does not declare."""
    expected = partial(expected_days, holidays=model.features.holidays, has_shocks=False)
    effects: list[Effect] = [DayShocks(shocks, detect, model.features, expected)]
    return effects + _for_auto(model.features, detect) * isinstance(model, Auto)


def expected_days(past: Panel, horizon: int, holidays: tuple[str, ...] = (), has_shocks: bool = True) -> Array:
    """Series × horizon; NaN for a series with no past."""
    model = DayAuto(features=Features(holidays=holidays))
    effects = effects_on_days(model, (), True) if has_shocks else _for_auto(model.features, True)
    removal = remove_all(effects, past, horizon)
    return removal.restore(guarded(model, removal.usual, Future(horizon), seed=0)).points


def _for_auto(features: Features, detect: bool) -> list[Effect]:
    return [Closures(features.holidays), *[Steps(features)] * detect]

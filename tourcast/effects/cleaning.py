"""Fitting a model that has no terms of its own for holidays, stray values and steps."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.forecast import Forecast, Future
from tourcast.core.panel import Panel
from tourcast.effects.base import Effect, Removal, Replaced, remove_all
from tourcast.effects.calendar import LearnedCalendar
from tourcast.effects.lasting_steps import LastingSteps
from tourcast.effects.latest_shift import LatestShift
from tourcast.effects.outliers import StrayValues
from tourcast.effects.spells import PassedSpells
from tourcast.models.base import Model
from tourcast.models.guard import guarded


@dataclass(frozen=True)
class Cleaning:
    calendar: LearnedCalendar
    finds_shocks: bool

    def remove(self, past: Panel, horizon: int) -> Removal:
        feasts = self.calendar.remove(past, horizon)
        later: list[Effect] = [LatestShift(), StrayValues(feasts.factor)]
        if self.finds_shocks:
            later = [PassedSpells(), *later, LastingSteps()]
        return feasts.followed_by(remove_all(later, feasts.usual, horizon))


def cleaning_for(model: Model, calendar: Mapping[str, Array]) -> tuple[Effect, ...]:
    return (Cleaning(LearnedCalendar(calendar, model.feasts), model.detects_shocks),) if model.needs_cleaning else ()


def forecast_cleaned(model: Model, past: Panel, future: Future, seed: int) -> tuple[Forecast, Removal]:
    """The forecast, with the holidays restored, and what was removed for it."""
    removal = remove_all(cleaning_for(model, future.calendar), past, future.horizon)
    made = guarded(model, removal.usual, future, seed)
    if made.stand_ins is not None:
        strays = Replaced.where("stray", ~np.isnan(made.stand_ins), made.stand_ins)
        removal = removal.followed_by(Removal.of(removal.usual, future.horizon, replaced=strays))
    return removal.restore(made, future.replay_from), removal

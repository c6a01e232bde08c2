"""Kinds of model that installed packages add, through the entry-point group `tourcast.models`."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from pydantic import ConfigDict, PrivateAttr

from tourcast.core.problems import InputError, Problem
from tourcast.models.base import Model
from tourcast.models.external.custom import CustomForecaster, wrap
from tourcast.models.features import Features

GROUP = "tourcast.models"


@cache
def installed_kinds() -> dict[str, EntryPoint]:
    """The search takes time, so ask only about a name that is not built in. It imports nothing."""
    return {point.name: point for point in entry_points(group=GROUP)}


class Installed(Model):
    """A kind as the spec states it. Its other keys go to the package's class or function, which makes the model."""

    model_config = ConfigDict(extra="allow")
    _made: Model | None = PrivateAttr(None)

    feature_fields = tuple(Features.model_fields)

    def resolved(self, lookup: Callable[[str], Model], inherited: Features) -> Any:
        shared = {"kind": self.kind, "ignore_shocks": self.ignore_shocks, "features": self.features}
        return self.made().model_copy(update=shared).resolved(lookup, inherited)

    def made(self) -> Model:
        """Raises `InputError`."""
        if self._made is None:
            point = installed_kinds()[self.kind]
            try:
                maker = point.load()
                own = maker(**self.model_extra or {}) if callable(maker) or self.model_extra else maker
            except Exception as error:  # another package's code can raise anything
                reason = f"{type(error).__name__}: {error}"
                raise InputError(Problem.of("kind_failed", name=self.kind, maker=point.value, reason=reason)) from error
            # Only the public protocols, under which its steps are never cached: its code may change at any time.
            self._made = CustomForecaster.wrapping(own) if isinstance(own, Model) else wrap(own)
            if self._made is None:
                raise InputError(Problem.of("kind_not_a_model", name=self.kind, maker=point.value))
        return self._made

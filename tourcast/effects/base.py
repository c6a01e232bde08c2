"""An effect is removed from the past before a model sees it, and restored in the model's forecast."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol, Self

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.forecast import Forecast
from tourcast.core.notices import Notice
from tourcast.core.panel import Panel


@dataclass(frozen=True)
class Replaced:
    """Values that a fit did not take as given."""

    reason: str
    series: Array
    position: Array
    used: Array
    """What stood in for each, in the data's units. NaN where it was left out."""

    @classmethod
    def where(cls, reason: str, mask: Array, used: Array) -> tuple[Self, ...]:
        series, position = cells = mask.nonzero()
        return (cls(reason, series, position, used[cells]),) if series.size else ()


@dataclass(frozen=True)
class MeasuredShock:
    """Arrays are over all series, with NaN for those that it did not touch."""

    declared: int | None
    """Its position among the declared shocks; None if it was detected."""
    first: int
    last: int
    """The ordinals of the window, as far as the data goes."""
    without: Array
    """Series × period from `first` on: the path without the shock."""
    ceiling: Array
    half_life: Array
    whole_panel: bool


@dataclass(frozen=True)
class Removal:
    """The past without one or more effects, and the record of what that changed."""

    usual: Panel
    factor: Array
    """Series × (past + horizon): actual over usual."""
    disturbed: Array
    """Series × past: where the actual says nothing about ordinary times, so that errors there do not count."""
    doubt: Array
    """Series × horizon: how uncertain the logarithm of `factor` is."""
    replaced: tuple[Replaced, ...] = ()
    shocks: tuple[MeasuredShock, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    alternative: Array | None = None
    """Series × horizon: what `factor` would be if the latest data means the opposite. NaN where it is clear."""
    parts: Mapping[str, Array] = field(default_factory=dict)
    """Series × (past + horizon): the logarithm of the recovery's and of each driver's part in `factor`."""
    added: Array | None = None
    """Series × (past + horizon): visitors that come on top of the multiple."""

    @classmethod
    def of(cls, past: Panel, horizon: int, factor: Array | None = None, **record: Any) -> Self:
        """The past divided by `factor`, or as it is."""
        count, now = past.values.shape
        return cls(
            past if factor is None else past.with_values(past.values / factor[:, :now]),
            np.broadcast_to(1.0, (count, now + horizon)) if factor is None else factor,
            np.broadcast_to(False, (count, now)),
            np.broadcast_to(0.0, (count, horizon)),
            **record,
        )

    def restore(self, forecast: Forecast, origins: tuple[int, ...] = ()) -> Forecast:
        """A forecast of `usual` in the data's terms. `origins` are those of its replays."""
        now, fitted, replays = self.usual.n_periods, forecast.fitted, forecast.replays
        if replays is not None:
            replays = self._restored(
                replays, partial(after_origins, origins=origins, horizon=replays.shape[-1], now=now)
            )
        other = None if self.alternative is None else self.alternative * forecast.points
        return Forecast(
            points=self._restored(forecast.points, lambda each: each[:, now:]),
            fitted=None
            if fitted is None
            else np.where(self.disturbed, np.nan, self._restored(fitted, lambda each: each[:, :now])),
            details={**self.details, **forecast.details},
            notices=self.notices + forecast.notices,
            replays=replays,
            alternative=self._either(forecast.alternative, other),
            quantiles=forecast.quantiles
            and {share: self._restored(own, lambda each: each[:, now:]) for share, own in forecast.quantiles.items()},
        )

    def followed_by(self, later: "Removal") -> "Removal":
        """`later` was measured on this one's `usual`, so its record is put back into the data's units."""

        def restored(shock: MeasuredShock) -> MeasuredShock:
            factor = self.factor[:, shock.first - self.usual.start :][:, : shock.without.shape[1]]
            return replace(shock, without=shock.without * factor)

        replaced = (replace(each, used=each.used * self.factor[each.series, each.position]) for each in later.replaced)
        other = None if self.alternative is None else self.alternative * later.factor[:, self.usual.n_periods :]
        return Removal(
            later.usual,
            _joined(np.multiply, self.factor, later.factor, 1),
            _joined(np.logical_or, self.disturbed, later.disturbed, False),
            _joined(np.hypot, self.doubt, later.doubt, 0),
            (*self.replaced, *replaced),
            (*self.shocks, *map(restored, later.shocks)),
            {**self.details, **later.details},
            self.notices + later.notices,
            self._either(later.alternative, other),
            {**self.parts, **later.parts},
            self.added if later.added is None else self._restored(later.added, lambda each: each),
        )

    def _restored(self, usual: Array, matching: Callable[[Array], Array]) -> Array:
        """`matching` picks, from an array over past and horizon, the periods that `usual` is about."""
        restored = usual * matching(self.factor)
        return restored if self.added is None else restored + matching(self.added)

    def _either(self, later: Array | None, own: Array | None) -> Array | None:
        if later is None:
            return own
        restored = later * self.factor[:, self.usual.n_periods :]
        return restored if own is None else np.where(np.isnan(own), restored, own)


class Effect(Protocol):
    def remove(self, past: Panel, horizon: int) -> Removal:
        """`Removal.restore` undoes it."""


def remove_all(effects: Iterable[Effect], past: Panel, horizon: int) -> Removal:
    """In order, each from what those before it left."""
    removal = Removal.of(past, horizon)
    for effect in effects:
        removal = removal.followed_by(effect.remove(removal.usual, horizon))
    return removal


def after_origins(values: Array, origins: tuple[int, ...], horizon: int, now: int) -> Array:
    """Origin × series × horizon: what followed each origin, with NaN from the position `now` on."""
    followed = np.full((len(origins), len(values), horizon), np.nan)
    for own, origin in zip(followed, origins, strict=True):
        own[:, : max(now - origin, 0)] = values[:, origin : min(origin + horizon, now)]
    return followed


def _joined(join: np.ufunc, first: Array, second: Array, neutral: float) -> Array:
    """Most effects leave most parts alone, and a large panel should not pay for a copy of those."""
    if _is_all(second, neutral):
        return first
    return second if _is_all(first, neutral) else join(first, second)


def _is_all(values: Array, value: float) -> bool:
    return bool(((values if any(values.strides) else values[:1, :1]) == value).all())  # one number may be broadcast

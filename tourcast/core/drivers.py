"""What the pipeline knows of a driver besides its figures."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.arrays import Array, carry_forward, ratio, shifted


@dataclass(frozen=True)
class DriverRole:
    elasticity: float | None = None
    is_stated: bool = False
    """Whether the elasticity is taken as it is, and not as a prior."""
    has_future: bool = False
    """The data as read has future values for it, even if a backtest has cut them off."""
    has_file: bool = False
    is_assumed: bool = False
    """Its future values are somebody's projection, which a backtest must not know."""
    is_price_index: bool = False
    """It is the price level of a measure."""
    deflates: bool = False
    """It is the price level of this very panel, which every model then forecasts in real terms."""
    step: int = 1
    """How many periods each of its own figures was spread over."""
    phase: int = 0
    """The ordinal of a period with which one of those figures starts, less whole steps."""
    earlier_changes: tuple[float, ...] = ()
    """For each period that its file has before the data, the median change of its logarithm on a year before."""

    @property
    def is_index(self) -> bool:
        """Whether its logarithm will be taken."""
        return self.elasticity is not None or self.is_price_index

    def settled_before(self, ordinal: int) -> int:
        """The first period whose value rests on a figure that is not complete before `ordinal`. A figure that was
        spread over several periods bends the line from the middle of the one before."""
        return ordinal - (ordinal - self.phase) % self.step - self.step // 2


def departing(baseline: Array, other: Array) -> Array:
    """`other` where it has figures. Before them it is the baseline, and after them keeps its distance from it."""
    distance = carry_forward(np.where(baseline > 0, ratio(other, baseline), np.nan))
    return np.where(np.isnan(other), baseline * np.nan_to_num(distance, nan=1), other)


def spread_out(values: Array, step: int) -> Array:
    """Each value over `step` periods, on a smooth line through the middles: of logarithms, if all are positive."""
    if step == 1:
        return values
    is_positive = not (values <= 0).any()
    line = np.log(values) if is_positive else values
    later, earlier = shifted(line, -1) - line, line - shifted(line, 1)
    slopes = [
        np.nan_to_num(np.where(np.isnan(one), other, one))[..., None]
        for one, other in ((earlier, later), (later, earlier))
    ]
    place = (np.arange(step) + 0.5) / step - 0.5
    fine = (line[..., None] + place * np.where(place < 0, *slopes)).reshape(len(values), -1)
    return np.exp(fine) if is_positive else fine

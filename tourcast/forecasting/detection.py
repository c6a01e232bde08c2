"""Finding a collapse that the spec does not declare."""

from tourcast.core.notices import Notice
from tourcast.core.panel import Array, Panel
from tourcast.forecasting.shocks import Shock


def detected_shocks(past: Panel, declared: Array) -> tuple[list[tuple[Shock, Array]], tuple[Notice, ...]]:
    return [], ()

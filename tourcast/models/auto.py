"""The default forecaster."""

from typing import Literal

from tourcast.models.naive import SeasonalNaive


class Auto(SeasonalNaive):
    kind: Literal["auto"] = "auto"  # type: ignore[assignment]

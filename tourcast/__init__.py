"""Tourism forecasts from a spreadsheet and a short YAML spec."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tourcast.api import apply, load, plan
    from tourcast.core.forecast import Forecast, Forecaster, Future
    from tourcast.core.notices import Notice
    from tourcast.core.panel import Panel
    from tourcast.core.problems import InputError
    from tourcast.models.external.custom import Learner
    from tourcast.planning import Plan
    from tourcast.results.results import Results
    from tourcast.spec.model import Spec

__version__ = "0.1.0"

__all__ = [
    "Forecast",
    "Forecaster",
    "Future",
    "InputError",
    "Learner",
    "Notice",
    "Panel",
    "Plan",
    "Results",
    "Spec",
    "apply",
    "load",
    "plan",
]

_HOMES = ("core.problems", "core.notices", "core.forecast", "models.external.custom", "api")


def __getattr__(name: str) -> Any:
    """Import on first use, so that `tourcast --help` does not wait for NumPy and pandas."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"tourcast.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'tourcast' has no attribute {name!r}")

"""The versions that results depend on."""

import hashlib
import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

_LIBRARIES = (
    "tourcast",
    "numpy",
    "pandas",
    "scipy",
    "scikit-learn",
    "prophet",
    "shap",
    "holidays",
    "hijridate",
)
_OF_EXTRAS = ("lightgbm", "chronos-forecasting", "torch")


@cache
def library_versions() -> dict[str, str]:
    found = {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}}
    for name in _OF_EXTRAS:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


@cache
def code_version() -> str:
    """A hash of the source and the libraries, so that no result outlives the code that made it."""
    digest = hashlib.sha256(f"{library_versions()}{platform.machine()}{platform.system()}".encode())
    for file in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()

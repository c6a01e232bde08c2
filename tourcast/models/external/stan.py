"""Prophet's compiled Stan model, called with arrays. The library's own data frames cost five times the fit."""

import json
import logging
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.problems import BrokenTool, Problem

Values = Mapping[str, Any]

_SHORT = 100
"""Below this many values the library uses Newton's method. BFGS gets as near the optimum in a tenth of the time."""
_EASY = (
    {"T": 6, "K": 1, "S": 1, "t": np.linspace(0, 1, 6), "y": [0.5, 0.7, 0.5, 0.9, 0.7, 1], "cap": np.zeros(6)}
    | {"t_change": [0.4], "X": np.zeros((6, 1)), "sigmas": [1], "tau": 0.05, "trend_indicator": 0}
    | {"s_a": [1], "s_m": [0]},
    {"k": 0.5, "m": 0.5, "delta": [0], "beta": [0], "sigma_obs": 1},
)


def most_probable(data: Values, start: Values, seed: int) -> dict[str, Array] | None:
    """The parameters, or None if this data defeats the optimisers. Raises `BrokenTool` if Stan itself is at fault."""
    with _silenced("prophet", "prophet.models", "prophet.plot", "cmdstanpy"):
        try:
            model = _compiled()
            for algorithm in "BFGS" if data["T"] < _SHORT else "LBFGS", "Newton":
                try:
                    return _optimised(model, data, start, algorithm, seed)
                except RuntimeError as error:
                    if algorithm == "Newton" and "signal" in str(error):
                        raise
            # Stan reports a crash as it does bad data, so see whether it can solve anything.
            _optimised(model, *_EASY, "Newton", seed)
        except Exception as error:  # a library that is broken can raise anything
            reason = str(error).strip().rpartition("' failed:")[2].strip().partition("\n")[0] or type(error).__name__
            raise BrokenTool(Problem.of("stan_broken", reason=reason)) from error
    return None


@cache
def _compiled() -> Any:
    from prophet import Prophet

    return Prophet().stan_backend.model


def _optimised(model: Any, data: Values, start: Values, algorithm: str, seed: int) -> dict[str, Array]:
    with tempfile.TemporaryDirectory() as folder:
        files = {"data": Path(folder, "data.json"), "inits": Path(folder, "inits.json")}
        for file, values in zip(files.values(), (data, start), strict=True):
            file.write_text(json.dumps(values, default=lambda array: array.tolist()))
        paths = {name: str(file) for name, file in files.items()}
        fit = model.optimize(**paths, algorithm=algorithm, iter=10_000, seed=seed, output_dir=folder)
        names = np.array([name.partition("[")[0] for name in fit.column_names])
        return {name: fit.optimized_params_np[names == name] for name in start}


@contextmanager
def _silenced(*names: str) -> Iterator[None]:
    before = {logger: logger.disabled for logger in map(logging.getLogger, names)}
    for logger in before:
        logger.disabled = True
    try:
        yield
    finally:
        for logger, disabled in before.items():
            logger.disabled = disabled

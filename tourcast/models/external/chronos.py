"""Chronos-2, a pretrained model that forecasts without being fitted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field

from tourcast.core.fingerprint import fingerprint
from tourcast.core.forecast import Forecast, Future
from tourcast.core.panel import Panel
from tourcast.core.problems import InputError, Problem
from tourcast.core.settings import Text
from tourcast.models.base import Model
from tourcast.models.external.regression import regressors_of


class Chronos(Model):
    """Chronos-2: a network pretrained on many other series, which reads each series with its drivers and holidays
    and gives its own ranges."""

    kind: Literal["chronos"] = "chronos"
    checkpoint: Text = Field("amazon/chronos-2", description="The weights' name on the Hugging Face hub.")
    revision: Text | None = Field(None, description="A commit of that name, to hold the weights fixed.")
    folder: Text | None = Field(
        None, description="Or a folder with the weights, relative to the spec. Nothing is then downloaded."
    )

    feature_fields = ("events", "holidays", "use", "driver_lags")
    takes_days = True

    def located(self, path_of: Callable[[str], Path]) -> Self:
        if self.folder is None:
            return self
        folder = path_of(self.folder).absolute()
        files = [(file.name, file.stat().st_mtime_ns) for file in sorted(folder.glob("*")) if file.is_file()]
        # In place of a revision, so that new weights in the folder are no step that is cached already.
        return self.model_copy(update={"folder": str(folder), "revision": fingerprint(files)})

    def check(self, panel: Panel) -> Iterator[Problem]:
        if self.folder and not Path(self.folder, "config.json").is_file():
            yield Problem.of("no_weights_in_folder", ("folder",), folder=self.folder)
        elif not self.folder and (self.checkpoint.count("/") != 1 or self.checkpoint.startswith((".", "/", "~"))):
            yield Problem.of("not_a_checkpoint", ("checkpoint",), checkpoint=self.checkpoint)

    def forecast(self, past: Panel, future: Future, *, seed: int) -> Forecast:
        now, columns = past.n_periods, regressors_of(self.features, past, future)
        peak = np.nanmax(past.values, axis=1)
        peak = np.where(peak > 0, peak, 1)  # it works in single precision, which the data's units may overflow
        inputs = [
            {"target": past.values[row] / peak[row]}
            | {
                name: {f"x{at}": np.array(each[row, span], dtype=float) for at, each in enumerate(columns.values())}
                for name, span in (("past_covariates", slice(now)), ("future_covariates", slice(now, None)))
                if columns
            }
            for row in range(past.n_series)
        ]
        pipeline = _pipeline(self.folder or self.checkpoint, self.revision, is_folder=bool(self.folder))
        with _one_thread():
            made = pipeline.predict(inputs, prediction_length=future.horizon)
        quantiles = np.sort([each[0].numpy() for each in made], axis=1).swapaxes(0, 1) * peak[:, None]
        by_share = dict(zip(pipeline.quantiles, quantiles, strict=True))
        return Forecast(by_share[0.5], quantiles=by_share)

    def drivers_used(self, panel: Panel) -> tuple[str, ...]:
        return self.features.drivers_used(panel)

    def seconds(self, panel: Panel) -> float:
        """Each series is quick beside loading the network, which a worker would have to do again."""
        return 1e-4 * panel.values.size * (1 + len(self.drivers_used(panel)))

    @property
    def refits(self) -> int:
        return 1


@lru_cache(maxsize=1)
def _pipeline(source: str, revision: str | None, is_folder: bool) -> Any:
    try:
        from chronos import Chronos2Pipeline
        from transformers.utils import logging

        logging.disable_progress_bar()
        # Safetensors hold only numbers, where a pickled checkpoint could run code.
        return Chronos2Pipeline.from_pretrained(source, revision=None if is_folder else revision, use_safetensors=True)
    except Exception as error:  # the hub, the network and the loader each raise their own kinds
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(Problem.of("weights_unreadable", ("models",), source=source, reason=reason)) from None


@contextmanager
def _one_thread() -> Iterator[None]:
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)

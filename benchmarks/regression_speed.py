"""`prophet` and `arimax` beside plain loops over their peers, on 40 real monthly series with a year held out.

tourcast is timed twice: for the fits alone, as the loops are, and for the forecast with its ranges, which takes a
second fit from an earlier origin. Times are CPU seconds, Stan's included.
"""

import logging
import os
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import PEERS, peer_python
from prophet import Prophet
from real_panels import largest, monthly_panels

from tourcast import Future, Panel
from tourcast.core.timeline import MONTHLY, Timeline
from tourcast.models.registry import built_in
from tourcast.pipeline.predict import predict
from tourcast.pipeline.setup import Setup

HORIZON = 12


def timed(work: Callable[[], np.ndarray]) -> tuple[np.ndarray, float]:
    started = sum(os.times()[:4])
    return work(), sum(os.times()[:4]) - started


def prophet_loop(past: Panel) -> np.ndarray:
    logging.disable(logging.INFO)
    frame = pd.DataFrame({"ds": pd.to_datetime(past.timeline.extended(HORIZON).names)})
    fits = (Prophet(uncertainty_samples=0).fit(frame[:-HORIZON].assign(y=own)) for own in past.values)
    return np.array([fit.predict(frame[-HORIZON:])["yhat"] for fit in fits])


def arima_loop(past: Panel, peer: str) -> tuple[np.ndarray, float]:
    with tempfile.TemporaryDirectory() as folder:
        data, out = Path(folder, "data.npy"), Path(folder, "out.npy")
        np.save(data, past.values)
        seconds = float(subprocess.check_output([peer, PEERS / "arima_loop.py", data, out, str(HORIZON)]))
        return np.load(out), seconds


def main() -> None:
    peer = peer_python(__doc__, "statsforecast")
    table = largest(monthly_panels()["Australia"].loc[:, "2007-01":"2019-12"], 40)
    values, truth = table.to_numpy()[:, :-HORIZON], table.to_numpy()[:, -HORIZON:]
    past = Panel(values, Timeline(MONTHLY, 12 * 2007, 12 * 2019), ("series",), tuple((key,) for key in table.index))
    scale = np.abs(values[:, 12:] - values[:, :-12]).mean(axis=1)
    for kind, loop in (
        ("prophet", partial(timed, partial(prophet_loop, past))),
        ("arimax", partial(arima_loop, past, peer)),
    ):
        model = built_in(kind)
        model.forecast(past.select(slice(1)), Future(HORIZON), seed=0)  # imports
        runs = {
            "fits": timed(lambda model=model: model.forecast(past, Future(HORIZON), seed=0).points),
            "with ranges": timed(lambda model=model: predict(past, model, HORIZON, Setup()).points),
            "peer's loop": loop(),
        }
        for name, (points, seconds) in runs.items():
            print(f"{kind}, {name}: {seconds:.2f} s, MASE {(np.abs(points - truth).mean(axis=1) / scale).mean():.3f}")


if __name__ == "__main__":
    main()

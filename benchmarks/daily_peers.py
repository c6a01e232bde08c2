"""Prophet's and Chronos-2's forecasts of daily cuts. They take some minutes, so they are kept."""

import hashlib
import json
import sys

import numpy as np
import pandas as pd
from daily_cuts import Cut
from harness import PEERS, ROOT, run

KEPT = ROOT / "benchmarks" / ".envs" / "forecasts"


def as_text(pasts: list[tuple[pd.DataFrame, str, int]]) -> str:
    """Each past is day by series, with its country and horizon."""
    return json.dumps(
        [
            {
                "values": past.T.to_numpy().tolist(),
                "periods": list(past.index.strftime("%Y-%m-%d")),
                "country": country,
                "horizon": horizon,
            }
            for past, country, horizon in pasts
        ]
    )


def _kept(peer: str, text: str, *command: object) -> list[np.ndarray]:
    file = KEPT / f"daily-{peer}-{hashlib.sha256(text.encode()).hexdigest()[:16]}.json"
    if not file.exists():
        KEPT.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".cuts").write_text(text)
        run(*command, file.with_suffix(".cuts"), file)
    return [np.array(each) for each in json.loads(file.read_text())]


def by_prophet(cuts: list[Cut]) -> list[np.ndarray]:
    """For each cut, the 10%, 50% and 90% points × series × horizon."""
    text = as_text([(cut.past.loc[cut.place.calm_from :], cut.place.country, len(cut.outcome)) for cut in cuts])
    return _kept("prophet", text, sys.executable, PEERS / "prophet_days.py")


def by_chronos(python: str, cuts: list[Cut]) -> list[np.ndarray]:
    text = as_text([(cut.past, cut.place.country, len(cut.outcome)) for cut in cuts])
    return _kept("chronos", text, python, PEERS / "forecast_cuts.py", "chronos")

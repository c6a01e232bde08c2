"""What the benchmarks share: timing whole processes, and synthetic panels."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from tourcast.core.timeline import MONTHLY

ROOT = Path(__file__).parents[1]
PEERS = ROOT / "benchmarks" / "peers"
SHARED = ROOT.parent / "shared"
TOURCAST = Path(sys.executable).with_name("tourcast")


def peer_python(description: str | None, package: str) -> str:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--peer-python", required=True, help=f"the Python of an environment that has {package}")
    return parser.parse_args().peer_python


def run(*command: object) -> int:
    """Run a process to its end. Gives the peak memory of its largest process, in bytes (on Linux)."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert process.stderr
    errors = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(errors.decode())
    return usage.ru_maxrss * 1024


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time. With repeats, one more run warms up first."""
    times = []
    for _ in range(repeats + (repeats > 1)):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times[-repeats:])


def synthetic_table(series: int, years: int) -> pd.DataFrame:
    """Monthly series with a wandering trend, a season and noise, in regions of 50, with a driver."""
    random, months = np.random.default_rng(series), np.arange(12 * years)
    logs = random.normal(8, 1, (series, 1)) + random.normal(0.003, 0.02, (series, len(months))).cumsum(axis=1)
    logs += random.uniform(0, 0.6, (series, 1)) * np.sin(2 * np.pi * (months / 12 + random.random((series, 1))))
    values = np.exp(logs + random.normal(0, 0.08, logs.shape)).round().ravel()
    return pd.DataFrame(
        {
            "region": np.repeat([f"synthetic region {row // 50}" for row in range(series)], len(months)),
            "place": np.repeat([f"synthetic place {row}" for row in range(series)], len(months)),
            "period": MONTHLY.names(months + 12 * (2020 - years)) * series,
            "visitors": values,
            "spending": (values * random.lognormal(5, 0.1, values.shape)).round(),
        }
    )

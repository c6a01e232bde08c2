"""How long a CSV takes to read, and how much memory it needs: python benchmarks/reading.py

Each file is read in a process of its own. The time leaves out imports; the memory is the process's peak.
"""

import re
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from tourcast.reading.read import read_panel
from tourcast.reading.settings import DataSettings, SeriesSettings

# Series, months, layout, and how the numbers are written.
CASES = [
    (366, 300, "long", "whole"),
    (366, 300, "long", "17 digits"),
    (10_000, 240, "long", "whole"),
    (10_000, 240, "long", "17 digits"),
    (10_000, 240, "long", "decimal commas"),
    (10_000, 240, "wide", "whole"),
]
REPEATS = 3


def write(file: Path, series: int, months: int, layout: str, numbers: str) -> None:
    values = np.random.default_rng(0).lognormal(9, 1.5, (series, months))
    names = pd.Index([f"market {number}" for number in range(series)], name="market")
    periods = pd.period_range("2000-01", periods=months, freq="M", name="period").astype(str)
    written = {"whole": values.astype(int), "17 digits": values, "decimal commas": values.round(2)}[numbers]
    table = pd.DataFrame(written, names, periods)
    table = table.stack().to_frame("value") if layout == "long" else table
    table.to_csv(file, **({"sep": ";", "decimal": ","} if numbers == "decimal commas" else {}))


def measure(file: Path) -> tuple[float, int]:
    """Median seconds, and peak megabytes (on Linux)."""
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        read_panel(file, DataSettings(), SeriesSettings(keys=("market",)))
        seconds.append(time.perf_counter() - start)
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return statistics.median(seconds), int(kilobytes) // 1024


def main() -> None:
    print("| series × months | layout | numbers | seconds | peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "data.csv"
        for series, months, layout, numbers in CASES:
            write(file, series, months, layout, numbers)
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                seconds, megabytes = pool.submit(measure, file).result()
            print(f"| {series:,} × {months} | {layout} | {numbers} | {seconds:.3f} | {megabytes} |", flush=True)


if __name__ == "__main__":
    main()
